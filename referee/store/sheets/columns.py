"""Tells the players' columns from the others: round numbers, notes, dates, the winner."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace

from referee.rules.catalogue import name_key
from referee.store.sheets.spelling import (
    ABSENT,
    ATTEMPTS,
    FIGURES,
    THROWS,
    Kind,
    has_letters,
    is_label,
    is_verdict,
    kind_of,
    plain,
)
from referee.store.sheets.table import FEWEST_PLAYERS, Row


@dataclass
class Column:
    index: int
    heading: str = ""
    cells: list[str] = field(default_factory=list)  # but for the empty ones and dashes
    dashed: bool = False

    @property
    def is_missed(self) -> bool:
        """Whether skipping it loses anything."""
        if self.cells:
            return not self.counts_rounds
        return bool(self.heading) and not is_label(self.heading)

    @property
    def counts_rounds(self) -> bool:
        if not all(kind_of(cell) is Kind.NUMBER for cell in self.cells):
            return False
        numbers = [re.findall(r"\d+", plain(cell))[0].lstrip("0") for cell in self.cells]
        return numbers == [str(n) for n in range(1, len(numbers) + 1)]


def aligned(rounds: Sequence[Row]) -> list[Row]:
    """The rounds, with room for a number in those that have none while others do."""
    numbered = (row.kinds.index(Kind.NUMBER) for row in rounds if _is_numbered(row))
    at = next(numbered, None)
    if at is None:
        return list(rounds)
    return [
        replace(row, cells=(*row.cells[:at], "", *row.cells[at:]))
        if not any(row.cells[:at]) and ATTEMPTS.union({Kind.DASH}) & {*row.kinds[at : at + 1]}
        else row
        for row in rounds
    ]


def _is_numbered(row: Row) -> bool:
    """Whether it starts with a number, and has two throws left that make a round without it."""
    return kind_of(row.filled[0]) is Kind.NUMBER and len(row.of(ATTEMPTS)) >= FEWEST_PLAYERS


def columns_of(rounds: Sequence[Row], headings: Sequence[str]) -> list[Column]:
    cells, dashed = defaultdict[int, list[str]](list), set()
    throwing = set()
    for row in rounds:
        for n, (cell, kind) in enumerate(zip(row.cells, row.kinds, strict=True)):
            if kind not in ABSENT:
                cells[n].append(cell)
            elif kind is Kind.DASH:
                dashed.add(n)
            if kind in THROWS:
                throwing.add(n)
    headings = [""] * _indent(headings, rounds[0], throwing) + list(headings)
    width = max(len(headings), *(len(row.cells) for row in rounds))
    headings += [""] * (width - len(headings))
    return [Column(n, heading, cells[n], n in dashed) for n, heading in enumerate(headings)]


def _indent(headings: Sequence[str], first: Row, throwing: Set[int]) -> int:
    """How many columns before the throws the header leaves out, as in Sam,Julie over 1,r,p."""
    names = [n for n, heading in enumerate(headings) if heading and not is_label(heading)]
    if len(names) < FEWEST_PLAYERS or not throwing:
        return 0
    start = min(throwing)
    run = next((n for n in range(start, len(first.cells)) if n not in throwing), len(first.cells))
    return max(0, min(start - names[0], run - 1 - names[-1]))


def players_among(
    columns: Sequence[Column], known: Set[str], seats: int | None, heats: bool
) -> list[Column]:
    """`seats` is how many are expected. With `heats`, a player may have no throws yet."""
    names = {name_key(column.heading) for column in columns if column.heading}
    chosen = {c.index for c in columns if _is_player(c, columns, names, known)}
    spare = [c for c in columns if c.index not in chosen and not is_label(c.heading)]
    blank = [column for column in spare if not column.cells]
    if len(chosen) != seats:
        chosen |= {column.index for column in blank if column.heading or column.dashed}
    if heats and not names and chosen:
        chosen |= {column.index for column in blank if min(chosen) < column.index < max(chosen)}
    # A player who is missing has a column of mistakes, which are best reported as such.
    spare = [c for c in spare if c.cells and c.index not in chosen and not c.counts_rounds]
    spare.sort(key=lambda c: (not c.heading, not has_letters(c.cells[0])))
    chosen |= {c.index for c in spare[: max(0, (seats or FEWEST_PLAYERS) - len(chosen))]}
    return [column for column in columns if column.index in chosen]


def _is_player(column: Column, columns: Sequence[Column], names: Set[str], known: Set[str]) -> bool:
    if name_key(column.heading) in known:
        return True
    if not column.cells:
        return False
    if is_verdict(column.heading):
        # Who won may be written as Spock, as an initial, or as the figure that did.
        thrown = {FIGURES.get(plain(c)) for o in columns if o is not column for c in o.cells}
        own = {word for word in map(plain, column.cells) if FIGURES.get(word) not in thrown}
        fresh = any(not any(name.startswith(word) for name in names) for word in own)
        return fresh and all(kind_of(cell) in THROWS for cell in column.cells)
    if is_label(column.heading):
        return all(kind_of(cell) in THROWS for cell in column.cells)
    if names and not column.heading:
        throws = sum(kind_of(c) in THROWS and name_key(c) not in names for c in column.cells)
        return 2 * throws > len(column.cells)
    if any(kind_of(cell) in THROWS for cell in column.cells):
        return True
    typos = sum(kind_of(cell) in ATTEMPTS and name_key(cell) not in names for cell in column.cells)
    return 2 * typos > len(column.cells)
