"""Runs one session after another on the same camera and screen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from referee.channel import ViewChannel
from referee.rules.computer import COMPUTER
from referee.rules.events import Listener
from referee.session.clock import FrameClock
from referee.session.driver import Driver
from referee.session.log import MatchLog
from referee.session.match import MatchSession
from referee.session.policy import Policy
from referee.session.reading import Rounds
from referee.session.states import Ending


@dataclass
class Sessions:
    clock: FrameClock
    channel: ViewChannel
    policy: Policy  # the venue's, which each kind of match changes a little
    listeners: list[Listener] = field(default_factory=list)
    latest: MatchSession | None = None

    def run(
        self, log: MatchLog, rounds: Rounds, policy: Policy, writer: Listener | None = None
    ) -> Ending:
        """The history's `writer` hears of everything first."""
        self.latest = MatchSession(log, rounds, self.clock, policy)
        listeners = [writer, *self.listeners] if writer else self.listeners
        return Driver(self.latest, self.clock, self.channel, listeners).run()


RoundsFor = Callable[[Sequence[str]], Rounds]  # seats these people, or raises InputError


def people_among(players: Sequence[str]) -> list[str]:
    return [player for player in players if player != COMPUTER]
