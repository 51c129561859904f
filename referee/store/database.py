"""Opens the history's SQLite file, and copes when it is damaged, old, too new or unwritable."""

import itertools
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from referee.errors import InputError
from referee.store.folders import HISTORY_FILE

_Result = TypeVar("_Result")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

# The statements that lead to each version from the one before. Released ones never change.
_MIGRATIONS = (
    (
        """CREATE TABLE IF NOT EXISTS matches (
            id TEXT PRIMARY KEY,
            started TEXT NOT NULL,
            record TEXT NOT NULL,  -- the match record as JSON, without its rounds
            running INTEGER NOT NULL,  -- still 1 after a crash
            championship TEXT
        )""",
        """CREATE TABLE IF NOT EXISTS rounds (
            match TEXT NOT NULL REFERENCES matches (id),
            number INTEGER NOT NULL,
            record TEXT NOT NULL,
            PRIMARY KEY (match, number)
        )""",
        """CREATE TABLE IF NOT EXISTS championships (
            id TEXT PRIMARY KEY,
            players TEXT NOT NULL,  -- JSON; the bracket follows from this row and the matches
            running INTEGER NOT NULL
        )""",
    ),
    (
        "ALTER TABLE championships ADD COLUMN started TEXT",
        "ALTER TABLE championships ADD COLUMN withdrawn TEXT",  # JSON: names
        "ALTER TABLE championships ADD COLUMN put_off TEXT",  # JSON: each heat's names
        "ALTER TABLE championships ADD COLUMN walkovers TEXT",  # JSON: a heat's names, the absent
        "ALTER TABLE championships ADD COLUMN at_kiosk INTEGER",  # 1: its guests' own
    ),
)
SCHEMA_VERSION = len(_MIGRATIONS)


class _FailedCheck(sqlite3.DatabaseError):
    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class Database:
    """An older file is migrated by the first write, so that it can be read on a read-only disk."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.path, self._warn = folder / HISTORY_FILE, warn
        self.failing = False
        self._connection: sqlite3.Connection | None = None

    def run(self, job: Callable[[sqlite3.Connection], _Result], writes: bool) -> _Result | None:
        """Do a job in one transaction. None, after a warning, if the disk will not have it."""
        for last_try in (False, True):
            try:
                result = self._transaction(job, writes)
            except (sqlite3.Error, OSError) as error:
                cause, damaged = str(error), getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
            else:
                self.failing = self.failing and not writes
                return result
            # Only now are the error's cursors gone, which on Windows would stop a renaming.
            self.close()
            if last_try or not (damaged and self._set_aside()):
                break
        if not self.failing:
            what = "saved" if writes else "read"
            self._warn(f"The history in {self.path.parent} cannot be {what}: {cause}.")
        self.failing = True
        return None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _transaction(
        self, job: Callable[[sqlite3.Connection], _Result], writes: bool
    ) -> _Result | None:
        if not writes and not self.path.exists():
            return None
        with self._connected() as connection:
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise InputError(
                    f"{self.path} is from a newer version of referee, and was left untouched. "
                    "Upgrade referee, or choose another --data-dir."
                )
            if writes and version < SCHEMA_VERSION:
                for statement in itertools.chain(*_MIGRATIONS[version:]):
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            return job(connection) if writes or version else None

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Used by one thread at a time, but not always the one that opened it.
            connection = self._connection = sqlite3.connect(
                self.path, timeout=2, isolation_level=None, check_same_thread=False
            )
            connection.row_factory = sqlite3.Row
            if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise _FailedCheck("it failed its check")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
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
        self._warn(f"The history was damaged. It is kept as {aside}, and a new one is started.")
        return True
