"""Past matches and championships: reading them, and taking one up again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from referee.errors import InputError
from referee.language import N_, _
from referee.rules.record import Match, from_record
from referee.store import rows
from referee.store.claims import Claims
from referee.store.database import Database
from referee.store.rows import SavedChampionship, SavedMatch

_TAKEN = N_("That is being played in another referee. Go on there, or quit that one first.")


class History:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder, self.warn = folder, warn
        self.database, self.claims = Database(folder, warn), Claims(folder)
        self._skipped: set[str] = set()
        self.database.run(lambda db: None, writes=False)  # a newer one is refused before play

    def close(self) -> None:
        self.claims.close()
        self.database.close()

    def skip(self, key: str) -> None:
        if key not in self._skipped:
            self.warn(f"An entry of the history cannot be read, and is left as it is: {key}.")
        self._skipped.add(key)

    def matches(self, latest: int = -1) -> list[SavedMatch]:
        """Oldest first; all of them, or only the `latest` so many."""
        return self._matches("1", latest)

    def championships(self, hosts_last: bool = False) -> list[SavedChampionship]:
        """Oldest first; all of them, or only the last that a host has held."""
        read = partial(rows.read_championships, skip=self.skip, hosts_last=hosts_last)
        return self.database.run(read, writes=False) or []

    def unfinished(self, crashed_only: bool = False) -> SavedMatch | None:
        """The latest match outside a championship, if it is unfinished and nobody is playing it."""
        saved = self._unfinished()
        worth = saved and (saved.running or not crashed_only)
        return saved if saved and worth and self.claims.is_free(saved.key) else None

    def unfinished_championship(self) -> SavedChampionship | None:
        saved = self.latest_championship()
        return saved if saved and saved.championship.bracket.waiting else None

    def latest_championship(self) -> SavedChampionship | None:
        """If nobody is playing it."""
        latest = self.championships(hosts_last=True)
        return next((saved for saved in latest if self.claims.is_free(saved.key)), None)

    def resume(self) -> tuple[str, Match]:
        """The unfinished match and its key. No other referee can have it from now on."""
        saved = self._unfinished()
        if saved and not self.claims.take(saved.key):
            raise InputError(_(_TAKEN))
        if saved and saved != self._unfinished():  # its last round came in meanwhile
            self.claims.release(saved.key)
            return self.resume()
        try:
            if saved:
                return saved.key, from_record(saved.record)
        except rows.UNREADABLE:
            self.skip(saved.key if saved else "")
        raise InputError(_("There is no unfinished match to resume. Start a new one."))

    def resume_championship(self, finished_too: bool = False) -> SavedChampionship:
        """Likewise. Only the latest can be."""
        saved = self._resumable(finished_too)
        if saved and not self.claims.take(saved.key):
            raise InputError(_(_TAKEN))
        claimed = self._resumable(finished_too)
        if not (saved and claimed and claimed.key == saved.key):
            raise InputError("There is no unfinished championship. Start one with --players.")
        return claimed

    def abandon(self, key: str) -> None:
        """Stop offering this match as one that was cut short."""
        statement = "UPDATE matches SET running = 0 WHERE id = ?"
        self.database.run(lambda db: db.execute(statement, [key]).rowcount, writes=True)

    def _matches(self, where: str, latest: int) -> list[SavedMatch]:
        found = self.database.run(
            lambda db: rows.read_matches(db, self.skip, where, latest=latest), writes=False
        )
        return found or []

    def _unfinished(self) -> SavedMatch | None:
        latest = self._matches("championship IS NULL", 1)
        return next((s for s in latest if s.record["rounds"] and not s.record["finished"]), None)

    def _resumable(self, finished_too: bool) -> SavedChampionship | None:
        latest = self.championships(hosts_last=True)
        return next((s for s in latest if finished_too or s.championship.bracket.waiting), None)
