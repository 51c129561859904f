"""Referee a live match. Without --game and --players, a lobby asks for them."""

import math
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee.cli import options
from referee.cli.live import Show, camera_of, open_source
from referee.cli.output import Output, note, warn
from referee.cli.seating import layout_for, options_for, round_reader_for
from referee.errors import InputError
from referee.match.events import Event, Hearer
from referee.match.loop import Options, Referee
from referee.match.record import Match, from_record
from referee.rules.catalogue import find_game
from referee.rules.computer import COMPUTER
from referee.screen.lobby import Lobby
from referee.store.folders import data_folder
from referee.store.history import History, Saved, Scribe
from referee.store.settings import Settings
from referee.store.standings import careers
from referee.store.timing import Timing, save_timing
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import LiveBuffer
from referee.video.files import VideoWriter

EXAMPLES = """
  referee play
  referee play --players Sam,Julie,Abe --game trinity
  referee play --players Sam --computer
  referee play --players 4 --lead players --record party.mp4"""


def configure(parser: ArgumentParser) -> None:
    options.add_match(parser)
    parser.add_argument("--computer", action="store_true", help="add a computer player")
    parser.add_argument("--resume", action="store_true", help="go on with the unfinished match")
    options.add_lead(parser)
    parser.add_argument("--record", metavar="F.mp4", type=Path, help="save footage and timing")
    options.add_tempo(parser)
    options.add_judging(parser)
    options.add_source(parser)
    options.add_screen(parser)
    options.add_output(parser)
    options.add_settings(parser)


def _asked_for(args: Namespace, settings: Settings) -> Match:
    if args.computer:
        people = (args.players or str(find_game(args.game).min_players - 1)).strip()
        if people.isascii() and people.isdigit():
            people = ",".join(f"Player {n + 1}" for n in range(min(int(people), 99)))
        args.players = f"{people},{COMPUTER}"
    return options.match_of(args, settings)


def _unfinished(args: Namespace, history: History) -> Saved | None:
    saved = history.unfinished(crashed_only=not args.resume)
    if args.resume and not saved:
        raise InputError("There is no unfinished match to resume. Start one without --resume.")
    return saved


def run(args: Namespace) -> None:
    settings, folder = options.settings_of(args), data_folder(args.data_dir)
    output, match = Output(args, settings.source), _asked_for(args, settings)
    options.check_output(args.record, settings.source)
    writer = VideoWriter(args.record) if args.record else None
    with closing(History(folder, warn)) as history, Show(args, settings) as show:
        saved = _unfinished(args, history)
        resumed = from_record(saved.record) if saved else None
        asking = not (args.game or args.players or args.resume or show.window.headless)
        match = resumed if resumed and args.resume else match
        if not asking:
            layout_for(settings, len(set(match.players) - {COMPUTER}))
        buffer = LiveBuffer(open_source(settings, show.window.headless))
        if asking:
            chosen = show.window.choose(
                Lobby(settings.tie_points, resumed, target=match.standing.target)
            )
            if chosen is None:
                return
            match = chosen
        elif resumed and match is not resumed:
            note("The last match was cut short. `referee play --resume` goes on with it.")
        people = [player for player in match.players if player != COMPUTER]
        seats = seats_for(layout_for(settings, len(people)), people)
        round_reader = round_reader_for(Tracker(show.reader, buffer), seats, folder)
        rules = options_for(settings, camera=camera_of(settings.source) is not None)
        if COMPUTER in match.players:
            known = careers(old.record for old in history.matches(latest=200))
            rules = replace(rules, habits={career.name: career.throws for career in known})
        hearers: list[Hearer] = []
        referee = Referee(match, round_reader, show.stage, rules, hearers)
        key = saved.key if saved and match is resumed else None
        hearers += [
            Scribe(history, lambda: referee.match.record(), key),
            show.enter_context(output),
        ]
        if writer:
            show.callback(writer.close)
            buffer.taps.append(lambda frame: writer.write(frame.time, frame.image))
            hearers.append(_timekeeper(args.record, referee, rules, settings))
        referee.begin()
        show.run(buffer, lambda: referee.run(0 if show.window.headless else math.inf))
        referee.end()
    output.finish(referee.match.record())


def _timekeeper(video: Path, referee: Referee, rules: Options, settings: Settings) -> Hearer:
    def hear(event: Event) -> None:
        if event.kind in ("round", "undo") or (event.kind == "start" and not referee.seen_beats):
            match, seated = referee.match, list(referee.round_reader.players)
            seen = [referee.seen_beats.get(played.time or -1) for played in match.rounds]
            terms = settings.seats, rules.strictness.name, rules.watch
            save_timing(video, Timing(match.record(), seen, seated, *terms))

    return hear
