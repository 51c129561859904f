"""Sets up live play with a host: the seats, the recording and the results page."""

import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from referee.cli.live import LiveSession
from referee.cli.output import Output, note, warn
from referee.cli.seating import layout_for, round_reader_for
from referee.errors import RefereeError
from referee.language import _
from referee.rules.events import Event
from referee.session.hosted import HostedPlay
from referee.session.reading import CameraRounds
from referee.session.sessions import Sessions
from referee.store.exports import as_html
from referee.store.folders import results_page
from referee.store.history import History
from referee.store.rows import SavedChampionship, now
from referee.store.settings import Settings
from referee.store.souvenirs import souvenirs_in
from referee.store.standings import Results
from referee.store.text import write_whole
from referee.store.timing import Timing, keep_earlier, save_timing
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.writing import VideoWriter


def hosted_play(
    live: LiveSession, buffer: FrameBuffer, settings: Settings, history: History, output: Output
) -> HostedPlay:
    reader, sessions = live.reader, live.sessions(buffer, settings)
    sessions.listeners.append(output)
    sessions.policy = replace(
        sessions.policy,
        keep=live.venue.keep if settings.souvenirs and live.channel.watched else None,
    )

    def rounds_for(people: Sequence[str]) -> CameraRounds:
        seats = seats_for(layout_for(settings, len(people)), people)
        round_reader = round_reader_for(Tracker(reader, buffer), seats, history.folder)
        return CameraRounds(round_reader, footage=live.channel.watched)

    show_results = partial(_show_results, history, settings.title)
    return HostedPlay(sessions, rounds_for, history, settings.tie_points, show_results)


def _show_results(history: History, title: str, saved: SavedChampionship) -> str:
    heats = [match for match in history.matches() if match.championship == saved.key]
    path = results_page(history.folder, saved.started)
    everyone = set(saved.championship.players)
    results = Results(
        heats, [saved], [s for s in souvenirs_in(history.folder) if everyone >= set(s.players)]
    )
    souvenirs = results.since(datetime.fromisoformat(saved.started or now())).souvenirs
    write_whole(path, as_html(replace(results, souvenirs=souvenirs), title))
    note(f"The results page is {path}")
    opened = webbrowser.open(path.as_uri())
    return _("Opened {path}", path=path) if opened else _("Saved as {path}", path=path)


class Recorder:
    """Saves the footage, and beside it the latest match's timing. A failure never ends the play."""

    def __init__(self, writer: VideoWriter, sessions: Sessions, seats: str) -> None:
        self._writer, self._path, self._sessions, self._seats = writer, writer.path, sessions, seats
        self._begun = self._timed = self._stopped = False

    def take(self, frame: Frame) -> None:
        try:
            self._begin()
            if not self._stopped:
                self._writer.write(frame.time, frame.image)
        except RefereeError as error:
            self._stop(error)

    def __call__(self, event: Event) -> None:
        session = self._sessions.latest
        # The timing of a match that was played is not given up for one that has only begun.
        news = event.kind in ("round", "undo") or (event.kind == "start" and not self._timed)
        if self._stopped or not (session and news):
            return
        seen, policy = [notes.seen_beat for notes in session.log.notes], session.policy
        terms = self._seats, policy.strictness.name, policy.watch
        timing = Timing(session.match.record(), seen, list(session.rounds.players), *terms)
        self._timed |= event.kind != "start"
        try:
            self._begin()
            save_timing(self._path, timing)
        except RefereeError as error:
            self._stop(error)

    def close(self) -> None:
        try:
            self._writer.close()
        except RefereeError as error:
            warn(str(error))

    def _begin(self) -> None:
        begun, self._begun = self._begun, True
        if not begun and (kept := keep_earlier(self._path)):
            note(f"The earlier {self._path} is kept as {kept}.")

    def _stop(self, error: RefereeError) -> None:
        self._stopped = True
        warn(f"{error} The recording has stopped, and play goes on.")
