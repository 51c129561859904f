"""Run Sudden Death heats of three, in which two advance, and then a classic final."""

import random
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee import limits
from referee.cli import options
from referee.cli.output import Output, note, warn
from referee.cli.score import errors_in, tell, warn_of_extra
from referee.errors import InputError
from referee.match.championship import Championship
from referee.match.events import Hearer
from referee.match.record import Match, from_record
from referee.rules.bracket import Bracket
from referee.rules.catalogue import checked_names
from referee.store.folders import data_folder
from referee.store.history import History, Scribe
from referee.store.text import read_text
from referee.store.typed import Sheet, parse_throws

EXAMPLES = """
  referee championship --players Sam,Julie,Abe,Kim,Lou
  referee championship --players Sam,Julie,Abe --throws heats.csv --json
  referee championship --resume"""
_CELEBRATION = 600.0  # seconds for which the champion stays on screen


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--players", metavar="P", help="3 to 32 names, or a count")
    parser.add_argument("--throws", metavar="FILE", help="score typed throws, with no camera")
    parser.add_argument("--seed", metavar="N", type=int, help="draw the order by lot")
    parser.add_argument("--resume", action="store_true", help="go on with the unfinished one")
    parser.add_argument("--save", action="store_true", help="keep typed heats in the history")
    options.add_lead(parser)
    options.add_tempo(parser)
    options.add_judging(parser)
    options.add_source(parser)
    options.add_screen(parser)
    options.add_output(parser)
    options.add_settings(parser)


def _drawn(players: list[str] | None, seed: int | None) -> Championship:
    if players is None or len(players) < 3:
        most = limits.CHAMPIONSHIP_PLAYERS
        raise InputError(f"A championship needs 3 to {most} players: --players Sam,Julie,Abe")
    order = players if seed is None else random.Random(seed).sample(players, len(players))
    return Championship(Bracket(tuple(order)))


def run(args: Namespace) -> None:
    players = options.players_of(args.players, limits.CHAMPIONSHIP_PLAYERS)
    output, folder = Output(args, args.throws or ""), data_folder(args.data_dir)
    championship = (
        _typed(args, players, output, folder)
        if args.throws
        else _live(args, players, output, folder)
    )
    bracket = championship.bracket
    if bracket.champion:
        output.say(f"{bracket.champion} is the champion!")
    else:
        output.say(f"The championship is unfinished. Next: {', '.join(bracket.waiting[0].players)}")
    output.finish(championship.record())


def _typed(
    args: Namespace, players: list[str] | None, output: Output, folder: Path
) -> Championship:
    text = read_text(args.throws, limits.THROWS_BYTES)
    with errors_in(args.throws):
        sheet = parse_throws(text)
    most = limits.CHAMPIONSHIP_PLAYERS
    header = checked_names(sheet.header.cells, most) if sheet.header else None
    players = players or header
    championship = _drawn(players, args.seed)
    with errors_in(args.throws):
        _score(championship, sheet, header or players or [])
    if args.save:
        with closing(History(folder, warn)) as history:
            key = history.begin_championship(championship.bracket.players)
            for match in championship.heats:
                Scribe(history, match.record, championship=key).save()
    with output:
        for match in championship.heats:
            tell(output, match)
    return championship


def _score(championship: Championship, sheet: Sheet, everyone: list[str]) -> None:
    """A line has a column for each player of the heat, or for each of the championship."""
    for number, line in enumerate(sheet.rounds):
        if championship.bracket.champion:
            warn_of_extra(sheet.rounds[number:])
            return
        match = championship.next_match()
        seats = everyone if len(line.cells) > len(match.players) else match.players
        match.play(line.throws(seats, match.standing.in_play, match.game.figures))
        championship.note(match)


def _live(args: Namespace, players: list[str] | None, output: Output, folder: Path) -> Championship:
    from referee.cli.live import Show, camera_of, open_source
    from referee.cli.seating import layout_for, options_for, round_reader_for
    from referee.match.heats import run_heats
    from referee.match.loop import Referee
    from referee.tracking.row import seats_for
    from referee.tracking.tracker import Tracker
    from referee.video.buffer import LiveBuffer

    settings = options.settings_of(args)
    layout, rules = (
        layout_for(settings, 3),
        options_for(settings, camera_of(settings.source) is not None),
    )
    with closing(History(folder, warn)) as history:
        old = history.unfinished_championship()
        if args.resume and not old:
            raise InputError("There is no unfinished championship. Start one with --players.")
        if old and not args.resume:
            if players is None:
                raise InputError("A championship is unfinished. Add --resume, or new --players.")
            note("The last championship is unfinished. Quit and add --resume to go on with it.")
        key, heat = (old[0], old[2]) if old and args.resume else (None, None)
        championship = (
            Championship(old[1], [from_record(heat.record)] if heat else [])
            if old and key
            else _drawn(players, args.seed)
        )
        with Show(args, settings) as show, output:
            buffer, reader = LiveBuffer(open_source(settings, show.window.headless)), show.reader

            def referee_for(match: Match) -> Referee:
                nonlocal key
                key = key or history.begin_championship(championship.bracket.players)
                round_reader = round_reader_for(
                    Tracker(reader, buffer), seats_for(layout, match.players), folder
                )
                title = "The final" if len(match.players) == 2 else "Heat: two of three advance"
                hearers: list[Hearer] = [output]
                referee = Referee(
                    match, round_reader, show.stage, replace(rules, title=title), hearers
                )
                saved = heat.key if heat and match.rounds else None
                hearers.insert(0, Scribe(history, lambda: referee.match.record(), saved, key))
                return referee

            linger = 0 if show.window.headless else _CELEBRATION
            show.run(
                buffer, lambda: run_heats(championship, show.stage, buffer, referee_for, linger)
            )
    return championship
