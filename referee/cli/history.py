"""List past matches, the leaderboard and each player's habits; export them, or forget a player."""

import io
import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from referee.cli import options
from referee.cli.output import outcome, warn
from referee.errors import InputError, RefereeError
from referee.match.record import Record
from referee.rules.catalogue import name_key
from referee.store.folders import data_folder
from referee.store.history import History
from referee.store.profiles import profile_path
from referee.store.standings import Career, careers, leaderboard, write_csv
from referee.store.text import write_whole

EXAMPLES = """
  referee history
  referee history --player Julie
  referee history --csv throws.csv
  referee history --forget Julie"""
_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print every match and the leaderboard")
    form.add_argument("--csv", metavar="F", nargs="?", const="-", help="write a row for each throw")
    form.add_argument("--forget", metavar="NAME", help="remove a player's name and profile")
    parser.add_argument("--player", metavar="NAME", help="only this player's matches")
    options.add_data(parser)


def run(args: Namespace) -> int:
    folder = data_folder(args.data_dir)
    with closing(History(folder, warn)) as history:
        if args.forget is not None:
            _forget(history, folder, args.forget)
            return 0
        records = [saved.record for saved in history.matches()]
        if history.database.failing:
            return 1
    board = leaderboard(careers(records))
    if args.player:
        wanted = name_key(args.player)
        records = [record for record in records if wanted in map(name_key, record["players"])]
        board = [career for career in board if name_key(career.name) == wanted]
    if args.json:
        print(
            json.dumps({"matches": records, "leaderboard": [career.record() for career in board]})
        )
    elif args.csv:
        _export(records, args.csv, history.database.path)
    else:
        _list(records, board)
    return 0


def _forget(history: History, folder: Path, name: str) -> None:
    count, profile = history.forget(name), profile_path(folder, name)
    if count is None:
        raise RefereeError(f"{name} could not be forgotten, because the history cannot be changed.")
    if not count and not profile.exists():
        raise InputError(f"Nobody is called {name}. `referee history` lists the names.")
    profile.unlink(missing_ok=True)
    print(f"{name} is forgotten: no profile, and no name in {count} match{'es' * (count != 1)}.")


def _export(records: Sequence[Record], target: str, database: Path) -> None:
    text = io.StringIO()
    write_csv(records, text)
    if target == "-":
        print(text.getvalue().replace("\r\n", "\n"), end="")
        return
    options.check_output(Path(target), database)
    write_whole(Path(target), "\ufeff" + text.getvalue())  # by this mark Excel knows it is UTF-8


def _list(records: Sequence[Record], board: Sequence[Career]) -> None:
    if not records:
        print("No matches yet. `referee play` keeps every one.")
        return
    print(f"The last {_LISTED} of {len(records)} matches" if len(records) > _LISTED else "Matches")
    for record in records[-_LISTED:]:
        when, rounds = record["started"][:16].replace("T", " "), len(record["rounds"])
        played = f"{', '.join(record['players'])}, {rounds} round{'s' * (rounds != 1)}"
        print(f"  {when}  {record['game']:<12}  {played}: {outcome(record)}")
    width = max(len("Leaderboard") - 2, *(len(career.name) for career in board), 0)
    print(f"\n{'Leaderboard':<{width + 2}}  Wins  Matches  Habits")
    for career in board:
        counts = Counter(career.throws).most_common()
        habits = ", ".join(f"{f.label} {count / len(career.throws):.0%}" for f, count in counts)
        print(f"  {career.name:<{width}}  {career.wins:>4}  {career.matches:>7}  {habits}")
