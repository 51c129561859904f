"""History writers: listeners that keep what is being played equal to what is stored."""

import sqlite3
import uuid
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Self

from referee.errors import RefereeError
from referee.rules.championship import Championship
from referee.rules.events import Event
from referee.rules.record import Match
from referee.store import rows
from referee.store.history import History
from referee.store.rows import SavedChampionship
from referee.store.souvenirs import rename_in_souvenirs


class _Writer(ABC):
    """It holds the claim on what it writes until its `with` block ends."""

    def __init__(self, history: History, key: str | None) -> None:
        self._history, self._key = history, key or uuid.uuid4().hex
        self.running = False  # whether a match is going on

    def __enter__(self) -> Self:
        self._history.claims.take(self._key)
        return self

    def __exit__(self, *_: object) -> None:
        self._history.claims.release(self._key)

    def __call__(self, event: Event) -> None:
        if event.kind in ("round", "undo", "end"):
            self.running = event.kind != "end"
            self.save()

    def save(self) -> bool:
        """False, after a warning, if the disk will not have it. A later save catches up."""

        def write(db: sqlite3.Connection) -> bool:
            self._put(db)
            return True

        return bool(self._history.database.run(write, writes=True))

    @abstractmethod
    def _put(self, db: sqlite3.Connection) -> None: ...


class MatchWriter(_Writer):
    def __init__(self, history: History, match: Match, key: str | None = None) -> None:
        """With a `key`, that saved match is carried on."""
        super().__init__(history, key)
        self._match = match

    def _put(self, db: sqlite3.Connection) -> None:
        rows.put_match(db, self._key, self._match, self.running)


class ChampionshipWriter(_Writer):
    def __init__(
        self, history: History, source: Championship | SavedChampionship, at_kiosk: bool = False
    ) -> None:
        if isinstance(source, Championship):
            source = SavedChampionship(uuid.uuid4().hex, rows.now(), source, (), at_kiosk)
        super().__init__(history, source.key)
        self._saved, self.championship = source, source.championship
        self._renamed: list[tuple[str, str]] = []  # since it was last saved

    def rename(self, old: str, new: str) -> None:
        """Also in its souvenirs, once it is saved, so that forgetting the new name finds them."""
        self.championship.rename(old, new)
        self._renamed.append((old, new.strip()))

    def save(self) -> bool:
        saved = super().save()
        while saved and self._renamed:
            try:
                rename_in_souvenirs(
                    self._history.folder, *self._renamed.pop(0), self._saved.started
                )
            except RefereeError as error:
                self._history.warn(str(error))
        return saved

    @property
    def saved(self) -> SavedChampionship:
        keys = self._saved.match_keys
        new = [uuid.uuid4().hex for _ in self.championship.matches[len(keys) :]]
        self._saved = replace(self._saved, match_keys=[*keys, *new])
        return self._saved

    def _put(self, db: sqlite3.Connection) -> None:
        rows.put_championship(db, self.saved)
