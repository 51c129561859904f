"""Recognises a sheet with a row for each player, and turns it into one with a column for each."""

import itertools
import re
from collections.abc import Sequence, Set

from referee.rules.catalogue import name_key
from referee.store.sheets.spelling import (
    ATTEMPTS,
    THROWS,
    Kind,
    is_label,
    is_like_name,
    kind_of,
    plain,
)
from referee.store.sheets.table import FEWEST_PLAYERS, Row

# What stands before a round, where a name would stand before a player's throws.
_OCCASION = re.compile(
    r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b.*|.*\d[-/.:]\d.*|\d.*"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d.*"
    r"|one|two|three|first|second|third|(semi-?)?final|warm-?up|today|yesterday"
)


def side_rows(rows: Sequence[Row], known: Set[str], seats: int | None) -> list[Row]:
    """The rows of a table with its names down the side, from the first player's on. Or none."""
    table = [row for row in rows if not row.stray and len(row.filled) > 1]
    throwing = [row for row in table if row.of(ATTEMPTS) and not _is_extra(row, known)]
    names = [row.filled[0].removesuffix(":") for row in throwing]
    keys = {*map(name_key, names)}
    if len(names) < FEWEST_PLAYERS or len(keys) < len(names) or seats not in (None, len(names)):
        return []
    texts = [name for name in names if kind_of(name) not in ATTEMPTS | {Kind.NUMBER, Kind.DASH}]
    named, start = keys <= known, table.index(throwing[0])
    if not texts or not all(_is_player_row(row, named) for row in throwing):
        return []
    if _heads_rounds(throwing, known, named):
        return []
    if not named:
        occasions = all(_OCCASION.fullmatch(plain(name)) for name in names)
        if occasions or (start and not numbers_rounds(table[start - 1])):
            return []
    return table[start:]


def _heads_rounds(rows: Sequence[Row], known: Set[str], named: bool) -> bool:
    """Whether it reads as well upright, as Sam,R,Al over Spock,Rock,Rock does."""
    top, *below = rows
    if top.of({Kind.WORD}) or any(len(row.of(THROWS)) < len(row.filled) for row in below):
        return False
    keys = {*map(name_key, top.filled)}
    if named:
        return keys == known
    wordy = 2 * len(top.of(ATTEMPTS)) < len(top.filled[1:])
    marked = top.underlined or wordy or all(map(is_like_name, top.filled))
    return marked and len(keys) == len(top.filled)


def _is_extra(row: Row, known: Set[str]) -> bool:
    """Whether it is a row of notes or winners, which may name a figure too."""
    return is_label(row.filled[0]) and name_key(row.filled[0]) not in known


def _is_player_row(row: Row, named: bool) -> bool:
    name, *throws = row.filled
    kind = kind_of(name)
    if not any(kind_of(cell) in ATTEMPTS for cell in throws):
        return False
    if named:
        return True
    telling = row.of({Kind.WORD, Kind.SHORT, Kind.TYPO})
    if not telling and not all(kind_of(cell) in THROWS | {Kind.NUMBER} for cell in throws):
        return False  # Sam,Kirk,Spock is a header
    if kind in (Kind.NAMESAKE, Kind.FAINT):
        return is_like_name(name) and len(throws) > 1
    return kind is Kind.TEXT


def numbers_rounds(row: Row) -> bool:
    """Whether it is a header such as: Player, 1, 2, 3, Total."""
    return len(row.filled) > 1 and all(
        kind_of(cell) is Kind.NUMBER or is_label(cell) or plain(cell) in ("throw", "figure")
        for cell in row.filled[1:]
    )


def turned(rows: Sequence[Row]) -> list[Row]:
    """The columns as rows, from the names on. Each has its column's number."""
    columns = enumerate(itertools.zip_longest(*(row.cells for row in rows), fillvalue=""), 1)
    (number, names), *rounds = [(n, cells) for n, cells in columns if any(cells)]
    names = tuple(name.removesuffix(":") for name in names)
    return [Row(n, cells, ",") for n, cells in [(number, names), *rounds]]
