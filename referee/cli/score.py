"""Score typed throws: one round a line, under an optional header of names."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing

from referee import limits
from referee.cli import options
from referee.cli.output import Output, errors_in, warn
from referee.errors import InputError, RefereeError
from referee.rules.events import end_event, round_event, start_event
from referee.rules.record import Match
from referee.store.folders import data_folder
from referee.store.history import History
from referee.store.sheets.parser import parse_throws
from referee.store.sheets.sheet import Line, seated
from referee.store.text import read_text
from referee.store.writers import MatchWriter

EXAMPLES = """
  referee score throws.csv
  echo rock,spock | referee score - --players Sam,Julie --target 1 --json"""
NOT_SAVED = "It was not saved. Make room, or choose another --data-dir."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="typed throws; - reads standard input")
    options.add_match(parser)
    options.add_output(parser)
    parser.add_argument("--save", action="store_true", help="keep the match in the history")
    options.add_data(parser)


def names_in(args: Namespace, players: Sequence[str] | None) -> Sequence[str]:
    """The names that --players gives: none, if it is a count."""
    return players if players and not args.players.strip().isdigit() else ()


def warn_of_extra(lines: Sequence[Line]) -> None:
    if lines:
        count = f"{len(lines)} round{'s' * (len(lines) > 1)}"
        warn(f"The match had ended before {lines[0].place}: {count} after it ignored.")


def tell(output: Output, match: Match) -> None:
    """Give a scored match's events, as if it were being played."""
    output(start_event(match, None))
    for number in range(1, len(match.rounds) + 1):
        output(round_event(match, number, None))
    output(end_event(match, None))


def save(args: Namespace, match: Match) -> bool:
    with closing(History(data_folder(args.data_dir), warn)) as history:
        return MatchWriter(history, match).save()


def run(args: Namespace) -> None:
    options.check_outputs(args, [], [args.file])
    output, given = Output(args), options.players_of(args.players, limits.TYPED_PLAYERS)
    text = read_text(args.file, limits.THROWS_BYTES)
    names = names_in(args, given)
    with errors_in(args.file):
        sheet = parse_throws(text, names, len(given) if given else None)
    header, warnings = sheet.header, list(sheet.warnings)
    if header and given and not names and len(header.cells) != len(given):
        raise InputError(f"--players says {len(given)}, but the header names {len(header.cells)}.")
    players = names or (header.cells if header else given) or sheet.width
    match = Match(
        args.game,
        players,
        target=args.target,
        tie_points=args.tie_points is None,
        figures=args.figures,
    )
    seats: Sequence[str] = match.players
    if header and names:
        seats, replaced = seated(header, names)
        warnings += replaced
    with errors_in(args.file):
        for line in sheet.rounds:
            if match.finished:
                break
            match.play(line.throws(seats, match.standing.in_play, match.game.figures))
    for warning in warnings:
        warn(warning)
    warn_of_extra(sheet.rounds[len(match.rounds) :])
    saved = not args.save or save(args, match)
    with output:
        tell(output, match)
    output.finish(match.record())
    if not saved:
        raise RefereeError(NOT_SAVED)
