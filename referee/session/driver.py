"""The one loop that feeds a session its frames and commands, and passes on what comes out."""

from collections.abc import Iterator, Sequence

from referee import commands
from referee.channel import Closed, ViewChannel
from referee.rules.events import Event, Listener
from referee.session.clock import FrameClock
from referee.session.match import MatchSession
from referee.session.states import Ending

_BACKLOG = 1.0  # seconds: the players' own strokes must all be seen, so these are caught up on


class Driver:
    def __init__(
        self,
        session: MatchSession,
        clock: FrameClock,
        channel: ViewChannel,
        listeners: Sequence[Listener] = (),
    ) -> None:
        self.session, self.clock = session, clock
        self._channel, self._listeners = channel, listeners

    def publish(self, events: list[Event]) -> list[Event]:
        """The listeners go first, so whatever has been shown has been stored."""
        for event in events:
            for listener in self._listeners:
                listener(event)
        self._channel.view = self.session.view
        return events

    def step(self) -> list[Event]:
        """Obey one command, or else look at one frame."""
        session, command = self.session, self._channel.take()
        if isinstance(command, commands.BracketCommand):  # given just as this heat began
            self._channel.put_back(command)
            command = commands.Back()
        if command:
            return self.publish(session.obey(command))
        frame = self.clock.frame_at(session.wake, _BACKLOG * session.policy.players_lead)
        return self.publish(session.advance(frame))

    def close(self) -> list[Event]:
        """End the session as it stands, after the commands that are still waiting."""
        events = [event for command in self._waiting() for event in self.session.obey(command)]
        return self.publish(events + self.session.obey(commands.Back()))

    def run(self) -> Ending:
        """An unattended match that is cut short is left open, to be offered again."""
        session = self.session
        self.publish(session.begin())
        try:
            while session.ending is None:
                self.step()
        except Closed:
            if not session.policy.unattended:
                self.close()
            raise
        return session.ending

    def _waiting(self) -> Iterator[commands.Command]:
        try:
            while not self.session.ending and (command := self._channel.take()):
                yield command
        except Closed:
            return
