"""Run Sudden Death heats of three, in which two advance, and then a classic final."""

import itertools
import random
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing

from referee import limits
from referee.cli import options
from referee.cli.output import Output, bracket_lines, errors_in, note, warn
from referee.cli.score import NOT_SAVED, names_in, tell, warn_of_extra
from referee.errors import InputError, RefereeError
from referee.rules.catalogue import checked_names, name_key
from referee.rules.championship import Championship
from referee.rules.game import listed
from referee.rules.record import Match
from referee.store.folders import data_folder
from referee.store.history import History
from referee.store.rows import SavedChampionship
from referee.store.sheets.parser import parse_throws
from referee.store.sheets.sheet import Line, Sheet, seated
from referee.store.text import read_text
from referee.store.writers import ChampionshipWriter

EXAMPLES = """
  referee championship --players Sam,Julie,Abe,Kim,Lou
  referee championship --players Sam,Julie,Abe --throws heats.csv --json
  referee championship --resume
  referee championship --resume --withdraw Kim --add Max --rename Jlie=Julie"""
_HEAT = 3  # players
_CHANGES = {
    "withdraw": ("NAME", "their opponents advance by walkover"),
    "add": ("NAME", "a late entrant in the first stage, or a no-show who has come"),
    "rename": ("OLD=NEW", "mend a name"),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--players", metavar="P", help="3 to 32 names, or a count")
    parser.add_argument("--throws", metavar="FILE", help="score typed throws, with no camera")
    parser.add_argument("--seed", metavar="N", type=int, help="draw the order by lot")
    parser.add_argument("--resume", action="store_true", help="go on with the unfinished one")
    for name, (value, job) in _CHANGES.items():
        about = f"with --resume: {job}"
        parser.add_argument(f"--{name}", metavar=value, action="append", default=[], help=about)
    parser.add_argument("--save", action="store_true", help="keep typed heats in the history")
    options.add_hosted(parser)


def run(args: Namespace) -> None:
    players = options.players_of(args.players, limits.CHAMPIONSHIP_PLAYERS)
    changes = [f"--{name}" for name in _CHANGES if getattr(args, name)]
    if changes and not args.resume:
        raise InputError(f"{changes[0]} changes the unfinished championship. Add --resume.")
    output, saved = Output(args), True
    if args.throws or changes:
        options.check_outputs(args, [], [args.throws])
        championship, saved = _typed(args, players, output)
    else:
        championship = _live(args, players, output)
    bracket = championship.bracket
    for line in bracket_lines(bracket) if changes else ():
        output.say(line)
    if bracket.waiting:
        output.say(f"The championship is unfinished. Next: {', '.join(bracket.waiting[0].players)}")
    else:
        output.say(f"{bracket.champion or 'Nobody'} is the champion!")
    output.finish(championship.record())
    if not saved:
        raise RefereeError(NOT_SAVED)


def _drawn(players: list[str] | None, seed: int | None) -> Championship:
    if players is None or len(players) < 3:
        most = limits.CHAMPIONSHIP_PLAYERS
        raise InputError(f"A championship needs 3 to {most} players: --players Sam,Julie,Abe")
    return Championship(
        players if seed is None else random.Random(seed).sample(players, len(players))
    )


def _mismatch(args: Namespace, players: list[str] | None, resumed: Championship) -> str:
    """What is to be said if --players is not who the resumed championship has."""
    counted = players and args.players.strip().isdigit() and len(players) == len(resumed.players)
    if not players or counted or {*map(name_key, players)} == {*map(name_key, resumed.players)}:
        return ""
    own = f"The unfinished championship is between {listed(resumed.players)}, not --players."
    return f"{own} Change it with --add, --withdraw or --rename, or leave out --resume."


def _typed(args: Namespace, players: list[str] | None, output: Output) -> tuple[Championship, bool]:
    """Also whether all that was to be saved has been. Nothing is, unless all is in order."""
    sheet, header, saved = None, None, True
    names = names_in(args, players)
    if args.throws:
        text = read_text(args.throws, limits.THROWS_BYTES)
        with errors_in(args.throws):
            sheet = parse_throws(text, names, heats=True)
        if sheet.header:
            header = checked_names(sheet.header.cells, limits.CHAMPIONSHIP_PLAYERS)
    if args.resume:
        with closing(History(data_folder(args.data_dir), warn)) as history:
            writer = ChampionshipWriter(history, history.resume_championship())
            championship = writer.championship
            if mismatch := _mismatch(args, players, championship):
                raise InputError(mismatch)
            _change(args, writer)
            header = header and [championship.player(name) for name in header]
            if header and len(header) <= _HEAT < len(championship.players):
                _call_up(args, championship, header)
            order = [championship.player(name) for name in names]
            heats = _score(args, championship, sheet, header, order) if sheet else []
            saved = writer.save()
    else:
        championship = _drawn(players or header, args.seed)
        if sheet and sheet.header and players:
            header = _matched(sheet.header, players)
        heats = _score(args, championship, sheet, header, players) if sheet else []
        if args.save:
            with closing(History(data_folder(args.data_dir), warn)) as history:
                if history.unfinished_championship():
                    warn(
                        "The championship before this one is unfinished, and cannot be resumed now."
                    )
                saved = ChampionshipWriter(history, championship).save()
    with output:
        for match in heats:
            tell(output, match)
    return championship, saved


def _matched(header: Line, players: Sequence[str]) -> list[str] | None:
    """The header's players as --players spells them, or None if it names other people."""
    spelled = {name_key(player): player for player in players}
    found = [spelled[key] for key in map(name_key, header.cells) if key in spelled]
    if len(found) == len(header.cells):
        return found
    if not found or len(header.cells) != len(players):
        warn(f"Skipped the header in {header.place}: its names are not those of --players.")
        return None
    seats, (warning,) = seated(header, players)
    warn(warning)
    return seats


def _change(args: Namespace, writer: ChampionshipWriter) -> None:
    """Withdrawals come last, since one may end the stage that an entrant wants to join."""
    championship = writer.championship
    for text in args.rename:
        writer.rename(*options.renaming(text, championship.players))
    for name in args.add:
        championship.add(name)
    for name in args.withdraw:
        championship.withdraw(name)


def _call_up(args: Namespace, championship: Championship, header: Sequence[str]) -> None:
    """A header that names one heat makes it the next."""
    waiting = championship.bracket.waiting
    if set(header) not in [heat.meeting for heat in waiting]:
        next_up = f" Next: {listed(waiting[0].players)}." if waiting else ""
        raise InputError(f"{args.throws}: no heat of {listed(header)} is waiting.{next_up}")
    for heat in itertools.takewhile(lambda heat: heat.meeting != set(header), waiting):
        championship.postpone(heat)


def _score(
    args: Namespace,
    championship: Championship,
    sheet: Sheet,
    header: Sequence[str] | None,
    players: Sequence[str] | None,
) -> list[Match]:
    """A line has a column for each player of the heat, or for each of the championship's."""
    heats, everyone = dict[Match, None](), header or players or championship.players
    reordered = header and players and [p for p in players if p in header] != list(header)
    warnings = list(sheet.warnings)
    for number, line in enumerate(sheet.rounds):
        if not championship.bracket.waiting:
            warn_of_extra(sheet.rounds[number:])
            break
        match = championship.match_for(championship.bracket.waiting[0])
        seats = match.players if len(line.cells) <= len(match.players) else everyone
        above = tuple((header or ())[: len(match.players)])
        if set(above) == set(seats) and above != seats:
            if len(everyone) == len(above) or reordered:
                seats = above
            elif match not in heats:
                drawn = f"Read {line.place} in the heat's order ({', '.join(seats)})"
                warnings.append(f"{drawn}. To go by the header, write - for the other players.")
        with errors_in(args.throws):
            match.play(line.throws(seats, match.standing.in_play, match.game.figures))
        heats[match] = None
    for warning in warnings:
        warn(warning)
    return list(heats)


def _live(args: Namespace, players: list[str] | None, output: Output) -> Championship:
    from referee.cli.hosting import hosted_play
    from referee.cli.live import LiveSession
    from referee.cli.seating import layout_for

    settings = options.settings_of(args)
    options.check_outputs(args, [], [settings.source])
    layout_for(settings, 3)
    with closing(History(data_folder(args.data_dir), warn)) as history:
        source = _source(args, players, history)
        with LiveSession(args, settings) as live, output:
            buffer = live.buffer(settings)
            hosted = hosted_play(live, buffer, settings, history, output)

            def job() -> None:
                hosted.hold(source)
                hosted.lobby()

            live.run(buffer, job)
    return hosted.championship or (
        source if isinstance(source, Championship) else source.championship
    )


def _source(
    args: Namespace, players: list[str] | None, history: History
) -> Championship | SavedChampionship:
    if args.resume:
        saved = history.resume_championship()
        if mismatch := _mismatch(args, players, saved.championship):
            warn(mismatch)
        return saved
    if history.unfinished_championship():
        if players is None:
            raise InputError("A championship is unfinished. Add --resume, or new --players.")
        note("The last championship is unfinished. Quit and add --resume to go on with it.")
    return _drawn(players, args.seed)
