"""Opens the history's SQLite file, and copes when it is damaged, too new or unwritable."""

import itertools
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from referee.errors import InputError

SCHEMA_VERSION = 1
HISTORY_FILE = "history.sqlite3"
_Result = TypeVar("_Result")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS matches (
    id TEXT PRIMARY KEY,
    started TEXT NOT NULL,
    record TEXT NOT NULL,  -- the match record as JSON, without its rounds
    running INTEGER NOT NULL,  -- still 1 after a crash
    championship TEXT
);
CREATE TABLE IF NOT EXISTS rounds (
    match TEXT NOT NULL REFERENCES matches (id),
    number INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (match, number)
);
CREATE TABLE IF NOT EXISTS championships (
    id TEXT PRIMARY KEY,
    players TEXT NOT NULL,  -- JSON; the bracket follows from these and the matches
    running INTEGER NOT NULL
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class Database:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.path, self._warn = folder / HISTORY_FILE, warn
        self.failing = False
        self.generation = 0  # rises when the file is started afresh
        self._connection: sqlite3.Connection | None = None

    def run(self, job: Callable[[sqlite3.Connection], _Result], writes: bool) -> _Result | None:
        """Do a job in one transaction. None, after a warning, if the disk will not have it."""
        for last_try in (False, True):
            try:
                if not writes and not self.path.exists():
                    return None
                with self._connected() as connection:
                    result = job(connection)
            except (sqlite3.Error, OSError, ValueError, KeyError, TypeError) as error:
                self.close()
                if isinstance(error, InputError):
                    raise
                if not last_try and _is_damage(error) and self._set_aside():
                    continue
                if not self.failing:
                    what = "saved" if writes else "read"
                    self._warn(f"The history in {self.path.parent} cannot be {what}: {error}.")
                self.failing = True
                return None
            self.failing = self.failing and not writes
            return result
        return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Used by one thread at a time, but not always the one that opened it.
            connection = sqlite3.connect(self.path, timeout=2, check_same_thread=False)
            self._connection = connection
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > SCHEMA_VERSION:
                raise InputError(
                    f"{self.path} is from a newer version of referee, and was left untouched. "
                    "Upgrade referee, or choose another --data-dir."
                )
            if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise ValueError("failed its check")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            if version < SCHEMA_VERSION:
                connection.executescript(_SCHEMA)
        return self._connection

    def _set_aside(self) -> bool:
        names = (self.path.with_name(f"history.damaged-{n}.sqlite3") for n in itertools.count(1))
        aside = next(name for name in names if not name.exists())
        try:
            self.path.rename(aside)
            journal = self.path.with_name(self.path.name + "-journal")
            if journal.exists():
                journal.rename(aside.with_name(aside.name + "-journal"))
        except OSError:
            return False
        self.generation += 1
        self._warn(f"The history was damaged. It is kept as {aside}, and a new one is started.")
        return True


def _is_damage(error: Exception) -> bool:
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
    return not isinstance(error, OSError)
