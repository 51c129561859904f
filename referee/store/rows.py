"""Matches and championships to and from the history's tables."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from referee.rules.championship import Championship
from referee.rules.figures import FIVE
from referee.rules.record import Match, Record, from_record

_MATCH_KEYS = {"game", "players", "target", "tie_points", "finished", "winners"}
_ROUND_KEYS = {"time", "status", "call", "faults", "throws", "scores"}
# What a row that someone has edited can raise. It is left as it is, and the others are read.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)

Skip = Callable[[str], None]  # is told the key of each such row


@dataclass(frozen=True)
class SavedMatch:
    key: str
    record: Record  # with `started`
    running: bool
    championship: str | None


@dataclass(frozen=True)
class SavedChampionship:
    key: str
    started: str
    championship: Championship
    match_keys: Sequence[str]  # one for each of its `matches`
    at_kiosk: bool = False  # if so, it is not the host's to resume


def read_matches(
    db: sqlite3.Connection, skip: Skip, where: str = "1", *values: object, latest: int = -1
) -> list[SavedMatch]:
    """Oldest first."""
    saved, query = [], f"SELECT * FROM matches WHERE {where} ORDER BY rowid DESC LIMIT ?"
    for row in db.execute(query, [*values, latest]).fetchall():
        texts = db.execute("SELECT record FROM rounds WHERE match = ? ORDER BY number", [row["id"]])
        try:
            rounds = [json.loads(text) for (text,) in texts]
            record = json.loads(row["record"]) | {"rounds": rounds, "started": row["started"]}
            whole = _is_whole(record)
        except UNREADABLE:
            whole = False
        if whole:
            saved.append(SavedMatch(row["id"], record, bool(row["running"]), row["championship"]))
        else:
            skip(row["id"])
    return saved[::-1]


def _is_whole(record: Record) -> bool:
    """A quick check of what the listings rely on. Playing the match again would take too long."""
    for entry in record["rounds"]:
        known = {*FIVE} if entry["status"] == "scored" else {*FIVE, None}
        if not (entry.keys() >= _ROUND_KEYS and known.issuperset(entry["throws"].values())):
            return False
    dated = datetime.fromisoformat(record["started"]).tzinfo is not None
    return dated and record.keys() >= _MATCH_KEYS and all(type(p) is str for p in record["players"])


def read_championships(
    db: sqlite3.Connection, skip: Skip, hosts_last: bool = False
) -> list[SavedChampionship]:
    """Oldest first; all of them, or only the last that a host has held."""
    saved, found = [], [*map(dict, db.execute("SELECT * FROM championships ORDER BY rowid"))]
    for row in [row for row in found if not row.get("at_kiosk")][-1:] if hosts_last else found:
        matches = read_matches(db, skip, "championship = ?", row["id"])
        try:
            saved.append(_championship(row, matches))
        except UNREADABLE:
            skip(row["id"])
    return saved


def _championship(row: Record, matches: Sequence[SavedMatch]) -> SavedChampionship:
    # Version 1 has no more than the players, and kept every try at a heat: the last that was
    # finished is the one that counted.
    tries = sorted(matches, key=lambda saved: saved.record["finished"])
    heats = {frozenset(saved.record["players"]): saved for saved in tries}.values()
    changes = (json.loads(row.get(name) or "[]") for name in ("withdrawn", "put_off", "walkovers"))
    played = [from_record(saved.record) for saved in heats]
    return SavedChampionship(
        row["id"],
        row.get("started") or next((saved.record["started"] for saved in matches), ""),
        Championship(json.loads(row["players"]), played, *changes),
        [saved.key for saved in heats],
        bool(row.get("at_kiosk")),
    )


def put_match(
    db: sqlite3.Connection, key: str, match: Match, running: bool, championship: str | None = None
) -> None:
    """Make the stored match equal to this one, whatever was stored or missed before."""
    record = match.record()
    rounds = [(key, n, json.dumps(entry)) for n, entry in enumerate(record.pop("rounds"))]
    db.execute("DELETE FROM rounds WHERE match = ? AND number >= ?", [key, len(rounds)])
    if not rounds:
        db.execute("DELETE FROM matches WHERE id = ?", [key])
        return
    db.execute(
        "INSERT INTO matches VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET record = excluded.record, running = excluded.running",
        [key, now(), json.dumps(record), running, championship],
    )
    db.executemany(
        "INSERT INTO rounds VALUES (?, ?, ?) ON CONFLICT (match, number) "
        "DO UPDATE SET record = excluded.record WHERE record != excluded.record",
        rounds,
    )


def put_championship(db: sqlite3.Connection, saved: SavedChampionship) -> None:
    championship, keys = saved.championship, saved.match_keys
    put_off = [sorted(meeting) for meeting in championship.put_off]
    walkovers = [(sorted(meeting), absent) for meeting, absent in championship.walkovers.items()]
    lists = map(json.dumps, (championship.players, championship.withdrawn, put_off, walkovers))
    db.execute(
        "INSERT INTO championships "
        "(id, running, at_kiosk, started, players, withdrawn, put_off, walkovers) "
        "VALUES (?, 1, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
        "SET started = excluded.started, "
        "players = excluded.players, withdrawn = excluded.withdrawn, put_off = excluded.put_off, "
        "walkovers = excluded.walkovers",
        [saved.key, saved.at_kiosk, saved.started, *lists],
    )
    for key, match in zip(keys, championship.matches, strict=True):
        put_match(db, key, match, False, saved.key)
    # Earlier tries at a heat stay as matches of their own.
    others = f"championship = ? AND id NOT IN ({', '.join('?' * len(keys))})"
    db.execute(f"UPDATE matches SET championship = NULL WHERE {others}", [saved.key, *keys])


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
