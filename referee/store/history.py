"""Past matches and championships, written round by round."""

import json
import sqlite3
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from referee.match.events import Event
from referee.match.record import Record, from_record, renamed
from referee.rules.bracket import Bracket
from referee.rules.catalogue import name_key
from referee.store.database import Database

FORGOTTEN = "Forgotten guest"


@dataclass(frozen=True)
class Saved:
    key: str
    record: Record
    running: bool
    championship: str | None


class History:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.database = Database(folder, warn)
        self.database.run(lambda _: None, writes=False)  # a newer one is refused before play

    def close(self) -> None:
        self.database.close()

    def matches(self, latest: int = -1) -> list[Saved]:
        """Oldest first; all of them, or only the `latest` so many."""

        def read(db: sqlite3.Connection) -> list[Saved]:
            saved = []
            query = "SELECT * FROM matches ORDER BY rowid DESC LIMIT ?"
            for key, started, head, running, championship in db.execute(query, [latest]).fetchall():
                rows = db.execute(
                    "SELECT record FROM rounds WHERE match = ? ORDER BY number", [key]
                )
                rounds = [json.loads(text) for (text,) in rows]
                record = json.loads(head) | {"rounds": rounds, "started": started}
                saved.append(Saved(key, record, bool(running), championship))
            return saved[::-1]

        return self.database.run(read, writes=False) or []

    def unfinished(self, crashed_only: bool = True) -> Saved | None:
        """The latest match outside a championship, if it can be taken up again."""
        latest = [saved for saved in self.matches(50) if saved.championship is None][-1:]
        worth = (s for s in latest if s.record["rounds"] and not s.record["finished"])
        return next((saved for saved in worth if saved.running or not crashed_only), None)

    def abandon(self, key: str) -> None:
        """Stop offering this match or championship for resuming."""
        self._write("UPDATE matches SET running = 0 WHERE id = ?", [key])
        self._write("UPDATE championships SET running = 0 WHERE id = ?", [key])

    def begin_championship(self, players: Sequence[str]) -> str:
        key = uuid.uuid4().hex
        self._write("INSERT INTO championships VALUES (?, ?, 1)", [key, json.dumps(players)])
        return key

    def unfinished_championship(self) -> tuple[str, Bracket, Saved | None] | None:
        """Its key, its bracket, and the heat that was being played."""
        query = "SELECT id, players, running FROM championships ORDER BY rowid DESC LIMIT 1"
        row = self.database.run(lambda db: db.execute(query).fetchone(), writes=False)
        if not row or not row[2]:
            return None
        bracket, playing = Bracket(tuple(json.loads(row[1]))), None
        for saved in self.matches():
            heats = bracket.waiting if saved.championship == row[0] else ()
            if heats and list(heats[0].players) == saved.record["players"]:
                playing = None if saved.record["finished"] else saved
                bracket = bracket if playing else bracket.after(saved.record["winners"])
        return None if bracket.champion else (row[0], bracket, playing)

    def forget(self, name: str) -> int | None:
        """Take a name out of every match, leaving the others' results whole. Gives how many."""
        alias = f"{FORGOTTEN} {uuid.uuid4().hex[:6]}"

        def hidden(player: str) -> str:
            return alias if name_key(player) == name_key(name) else player

        def rewrite(db: sqlite3.Connection) -> int:
            for saved in theirs:
                record = from_record(renamed(saved.record, hidden)).record()
                _put(db, saved.key, record, 0, saved.running, saved.championship)
            for key, text in db.execute("SELECT id, players FROM championships").fetchall():
                players = json.dumps([hidden(player) for player in json.loads(text)])
                db.execute("UPDATE championships SET players = ? WHERE id = ?", [players, key])
            return len(theirs)

        theirs = [s for s in self.matches() if alias in map(hidden, s.record["players"])]
        return self.database.run(rewrite, writes=True)

    def _write(self, statement: str, values: Sequence[object]) -> None:
        self.database.run(lambda db: db.execute(statement, values), writes=True)


class Scribe:
    """Hears a match's events and keeps its record in the history."""

    def __init__(
        self,
        history: History,
        record: Callable[[], Record],
        key: str | None = None,
        championship: str | None = None,
    ) -> None:
        """With a `key`, that saved match is carried on."""
        self._database, self._record, self._championship = history.database, record, championship
        self._key = key or uuid.uuid4().hex
        self._kept = (-1, 0)  # the database's generation, and the rounds safely in it

    def __call__(self, event: Event) -> None:
        if event.kind in ("round", "undo", "end"):
            self.save(running=event.kind != "end")
        if event.kind == "end":
            self._key, self._kept = uuid.uuid4().hex, (-1, 0)

    def save(self, running: bool = False) -> None:
        record, database = self._record(), self._database
        if not record["rounds"] and self._kept[0] < 0:
            return

        def write(db: sqlite3.Connection) -> bool:
            # Only the last round can be corrected, and what a full disk missed is caught up on.
            kept = self._kept[1] if self._kept[0] == database.generation else 0
            first = max(0, min(kept, len(record["rounds"])) - 1)
            _put(db, self._key, record, first, running, self._championship)
            return True

        if database.run(write, writes=True):
            self._kept = database.generation, len(record["rounds"])
        else:
            self._kept = self._kept[0], 0


def _put(
    db: sqlite3.Connection,
    key: str,
    record: Record,
    first: int,
    running: bool,
    championship: str | None,
) -> None:
    """Write a match, and its rounds from `first` on."""
    head = json.dumps({name: value for name, value in record.items() if name != "rounds"})
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    db.execute(
        "INSERT INTO matches VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET record = excluded.record, running = excluded.running",
        [key, started, head, running, championship],
    )
    db.execute("DELETE FROM rounds WHERE match = ? AND number >= ?", [key, first])
    rows = [(key, n, json.dumps(entry)) for n, entry in enumerate(record["rounds"][first:], first)]
    db.executemany("INSERT INTO rounds VALUES (?, ?, ?)", rows)
