"""List matches, championships, the leaderboard and habits; export them, or change a name."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime
from pathlib import Path

from referee.cli import options
from referee.cli.output import outcome, warn
from referee.errors import InputError
from referee.store import names
from referee.store.exports import as_csv, as_html
from referee.store.folders import data_folder, results_page
from referee.store.history import History
from referee.store.profiles import profile_path, rename_profile
from referee.store.souvenirs import rename_in_souvenirs, souvenirs_in
from referee.store.standings import Results
from referee.store.text import write_whole

EXAMPLES = """
  referee history
  referee history --player Julie
  referee history --since 2026-12-31T18:00 --html party.html
  referee history --csv throws.csv
  referee history --rename Jlie=Julie
  referee history --forget Julie"""
_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print it all as JSON")
    form.add_argument("--csv", metavar="F", nargs="?", const="-", help="write a row for each throw")
    form.add_argument("--html", metavar="F", help="write one self-contained results page")
    form.add_argument(
        "--forget", metavar="NAME", help="remove a player's name, profile and souvenirs"
    )
    about = "mend a name; an existing NEW merges the two"
    parser.add_argument("--rename", metavar="OLD=NEW", action="append", default=[], help=about)
    parser.add_argument("--player", metavar="NAME", help="only this player's matches")
    parser.add_argument("--since", metavar="WHEN", help="only from this local date or time on")
    options.add_settings(parser)


def run(args: Namespace) -> int:
    start, target = _moment(args.since), args.csv or args.html
    options.check_outputs(args, [Path(target) if target and target != "-" else None])
    if (args.rename or args.forget is not None) and start:
        raise InputError("A name is changed in the whole history. Leave out --since.")
    with closing(History(data_folder(args.data_dir), warn)) as history:
        for old, new in _rename(history, args.rename) if args.rename else ():
            if not (args.json or target == "-"):
                print(f"{old} is now {new}.")
        if args.forget is not None:
            _forget(history, args.forget)
        if args.forget is not None or (args.rename and not (args.json or target)):
            return 0
        results = Results(history.matches(), history.championships(), souvenirs_in(history.folder))
        if history.database.failing:
            return 1
    results = results.since(start) if start else results
    results = results.of(args.player) if args.player else results
    if args.json:
        print(json.dumps(results.record()))
    elif target:
        _export(args, results, target)
    elif results.matches or results.championships:
        _list(results)
    elif start or args.player:
        print("No such matches. `referee history` lists them all.")
    else:
        print("No matches yet. `referee play` keeps every one.")
    return 0


def _export(args: Namespace, results: Results, target: str) -> None:
    text = as_csv(results) if args.csv else as_html(results, options.settings_of(args).title)
    if target == "-":
        print(text.replace("\r\n", "\n"), end="")
    else:  # by its first mark Excel knows that CSV is UTF-8
        write_whole(Path(target), "\ufeff" * bool(args.csv) + text)


def _moment(text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError, OSError):
        wanted = "a date or a time, such as 2026-12-31 or 2026-12-31T18:00"
        raise InputError(f"--since must be {wanted}, not {str(text)[:30]!r}.") from None


def _nobody(name: str) -> InputError:
    return InputError(f"Nobody is called {name}. `referee history` lists the names.")


def _rename(history: History, texts: Sequence[str]) -> list[tuple[str, str]]:
    """If one is refused, none is made."""
    known = {name for saved in history.matches() for name in saved.record["players"]}
    folder, changes = history.folder, [options.renaming(text, known) for text in texts]

    def check_elsewhere(name: str) -> None:
        pictured = any(souvenir.has(name) for souvenir in souvenirs_in(folder))
        if not (pictured or profile_path(folder, name).exists()):
            raise _nobody(name)

    names.rename(history, changes, check_elsewhere)
    for old, new in changes:
        rename_in_souvenirs(folder, old, new)
        rename_profile(folder, old, new)
    return changes


def _forget(history: History, name: str) -> None:
    profile = profile_path(history.folder, name)
    theirs = Results((), history.championships()).of(name).championships
    souvenirs = [souvenir for souvenir in souvenirs_in(history.folder) if souvenir.has(name)]
    if not (names.forget(history, name) or profile.exists() or souvenirs):
        raise _nobody(name)
    for souvenir in souvenirs:
        souvenir.delete()
    for path in (profile, *(results_page(history.folder, saved.started) for saved in theirs)):
        path.unlink(missing_ok=True)
    print(f"{name} is forgotten: no profile, no souvenir, and no name in any match.")


def _when(started: str) -> str:
    return started[:16].replace("T", " ").ljust(16)


def _list(results: Results) -> None:
    if results.championships:
        print("Championships")
        for each in results.championships[-_LISTED:]:
            bracket = each.championship.bracket
            end = (
                "unfinished"
                if bracket.waiting
                else f"{bracket.champion or 'Nobody'} is the champion"
            )
            print(f"  {_when(each.started)}  {len(bracket.players)} players: {end}")
        print()
    count = len(results.matches)
    print(f"The last {_LISTED} of {count} matches" if count > _LISTED else "Matches")
    for record in (saved.record for saved in results.matches[-_LISTED:]):
        rounds = len(record["rounds"])
        played = f"{', '.join(record['players'])}, {rounds} round{'s' * (rounds != 1)}"
        print(f"  {_when(record['started'])}  {record['game']:<12}  {played}: {outcome(record)}")
    board = results.leaderboard
    width = max(len("Leaderboard") - 2, *(len(career.name) for career in board), 0)
    print(f"\n{'Leaderboard':<{width + 2}}  Wins  Matches  Titles  Habits")
    for career in board:
        habits = ", ".join(f"{f.label} {n / len(career.throws):.0%}" for f, n in career.habits)
        counts = f"{career.wins:>4}  {career.matches:>7}  {career.titles:>6}"
        print(f"  {career.name:<{width}}  {counts}  {habits}")
