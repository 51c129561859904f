"""What --record saves. A failure stops the recording, and never the play."""

from collections.abc import Callable
from functools import partial

from referee.cli.output import note, warn
from referee.errors import RefereeError
from referee.rules.events import Event
from referee.session.sessions import Sessions
from referee.store.timing import Timing, keep_earlier, save_timing
from referee.video.frames import Frame
from referee.video.writing import VideoWriter


class Recorder:
    def __init__(self, writer: VideoWriter) -> None:
        self._writer, self._path = writer, writer.path
        self._begun = self._stopped = False

    def take(self, frame: Frame) -> None:
        self._attempt(partial(self._writer.write, frame.time, frame.image))

    def close(self) -> None:
        try:
            self._writer.close()
        except RefereeError as error:
            warn(str(error))

    def _attempt(self, write: Callable[[], None]) -> None:
        begun, self._begun = self._begun, True
        try:
            if not begun and (kept := keep_earlier(self._path)):
                note(f"The earlier {self._path} is kept as {kept}.")
            if not self._stopped:
                write()
        except RefereeError as error:
            self._stopped = True
            warn(f"{error} The recording has stopped, and play goes on.")


class MatchRecorder(Recorder):
    """Also saves the latest match's timing beside the footage."""

    def __init__(self, writer: VideoWriter, sessions: Sessions, seats: str) -> None:
        super().__init__(writer)
        self._sessions, self._seats, self._timed = sessions, seats, False

    def __call__(self, event: Event) -> None:
        session = self._sessions.latest
        # The timing of a match that was played is not given up for one that has only begun.
        news = event.kind in ("round", "undo") or (event.kind == "start" and not self._timed)
        if session and news:
            seen, policy = [notes.seen_beat for notes in session.log.notes], session.policy
            terms = self._seats, policy.strictness.name, policy.watch
            timing = Timing(session.match.record(), seen, list(session.rounds.players), *terms)
            self._timed |= event.kind != "start"
            self._attempt(partial(save_timing, self._path, timing))
