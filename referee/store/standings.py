"""The leaderboard and players' habits, and the history as CSV."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TextIO

from referee.match.record import Record
from referee.rules.catalogue import name_key
from referee.rules.figures import Figure
from referee.store.history import FORGOTTEN

_FORMULA_SIGNS = tuple("=+-@\t\r＝＋－＠")


@dataclass
class Career:
    name: str
    wins: int = 0
    matches: int = 0  # finished ones
    throws: list[Figure] = field(default_factory=list)  # those that counted, oldest first

    def record(self) -> Record:
        habits = {figure.value: count for figure, count in Counter(self.throws).most_common()}
        return {"name": self.name, "wins": self.wins, "matches": self.matches, "habits": habits}


def careers(records: Iterable[Record]) -> list[Career]:
    """Everyone who has played, the most recent first."""
    known: dict[str, Career] = {}
    for record in records:
        for name in record["players"]:
            career = known[name_key(name)] = known.pop(name_key(name), Career(name))
            career.matches += record["finished"]
            career.wins += name in record["winners"]
            scored = (entry for entry in record["rounds"] if entry["status"] == "scored")
            career.throws += [Figure(e["throws"][name]) for e in scored if name in e["throws"]]
    return [career for career in reversed(known.values()) if not career.name.startswith(FORGOTTEN)]


def leaderboard(everyone: Iterable[Career]) -> list[Career]:
    return sorted(everyone, key=lambda career: (-career.wins, career.matches, career.name))


def write_csv(records: Sequence[Record], file: TextIO) -> None:
    """One row for each throw."""
    writer = csv.writer(file)
    columns = "match,started,game,round,status,call,player,throw,fault,score,won"
    writer.writerow(columns.split(","))
    for number, record in enumerate(records, 1):
        for count, entry in enumerate(record["rounds"], 1):
            faults = {fault["player"]: fault["kind"] for fault in entry["faults"]}
            about = [
                number,
                record["started"],
                record["game"],
                count,
                entry["status"],
                entry["call"],
            ]
            for player, throw in entry["throws"].items():
                # A spreadsheet would run a name that starts like a formula.
                text = "'" + player if player.startswith(_FORMULA_SIGNS) else player
                won = int(player in record["winners"])
                writer.writerow(
                    [*about, text, throw, faults.get(player), entry["scores"][player], won]
                )
