"""Changes a player's name throughout the history: to mend it, to merge two, or to forget it."""

import sqlite3
import uuid
from collections.abc import Callable, Sequence

from referee.errors import InputError, RefereeError
from referee.rules.catalogue import check_name, name_key
from referee.rules.record import from_record, renamed
from referee.store import rows
from referee.store.history import History

FORGOTTEN = "Forgotten guest"


def rename(
    history: History,
    changes: Sequence[tuple[str, str]],
    unknown: Callable[[str], object],
) -> None:
    """Each old name to its new one, all or none. If the new one exists, the two become one.

    `unknown` is told an old name that the history does not hold, and may raise.
    """

    def rewrite(db: sqlite3.Connection) -> bool:
        for old, new in changes:
            if not _rename(history, db, old, new):
                unknown(old)
        return True

    if not history.database.run(rewrite, writes=True):
        raise RefereeError(
            f"{changes[0][0]} keeps that name, because the history cannot be changed."
        )


def forget(history: History, name: str) -> bool:
    """Take a name out of every match, leaving the others' results whole. False if it is in none."""
    unknown: list[str] = []
    rename(history, [(name, f"{FORGOTTEN} {uuid.uuid4().hex[:6]}")], unknown.append)
    return not unknown


def _rename(history: History, db: sqlite3.Connection, old: str, new: str) -> bool:
    check_name(new)
    both, skip = {name_key(old), name_key(new)}, history.skip

    def spelt(player: str) -> str:
        return new.strip() if name_key(player) in both else player

    def changes(key: str, players: Sequence[str], what: str) -> bool:
        theirs = [player for player in players if name_key(player) in both]
        if len(theirs) > 1:
            raise InputError(f"{theirs[0]} and {theirs[1]} both played in {what}, so they are two.")
        differs = any(spelt(player) != player for player in theirs)
        if differs and not history.claims.is_free(key):
            raise InputError(f"{theirs[0]} is playing in another referee. Quit that one first.")
        return differs

    championships, matches = rows.read_championships(db, skip), rows.read_matches(db, skip)
    entries = [each.championship.players for each in championships]
    entries += [saved.record["players"] for saved in matches]
    if not any(name_key(old) in map(name_key, players) for players in entries):
        return False
    for each in championships:
        if changes(each.key, each.championship.players, "one championship"):
            each.championship.respell(spelt)
            rows.put_championship(db, each)
    for saved in matches:
        day = saved.record["started"][:10]
        if changes(saved.key, saved.record["players"], f"a match on {day}"):
            match = renamed(from_record(saved.record), spelt)
            rows.put_match(db, saved.key, match, saved.running, saved.championship)
    return True
