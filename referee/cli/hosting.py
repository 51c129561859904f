"""Sets up live play with a host: the seats and the results page."""

import webbrowser
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from referee.cli.live import LiveSession
from referee.cli.output import Output, note
from referee.cli.seating import layout_for, round_reader_for
from referee.language import _
from referee.session.hosted import HostedPlay
from referee.session.reading import CameraRounds
from referee.store.exports import as_html
from referee.store.folders import results_page
from referee.store.history import History
from referee.store.rows import SavedChampionship, now
from referee.store.settings import Settings
from referee.store.souvenirs import souvenirs_in
from referee.store.standings import Results
from referee.store.text import write_whole
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer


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
