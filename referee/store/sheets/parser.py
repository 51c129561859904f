"""Reads a sheet of typed throws. Whatever is not read as a round is refused or warned of.

Cells are classified (spelling), then rows (header, sideways), then columns.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from referee.errors import InputError
from referee.rules.catalogue import name_key
from referee.store.sheets.columns import Column, aligned, columns_of, players_among
from referee.store.sheets.header import (
    first_round,
    header_of,
    is_doubtful,
    is_line_of_names,
    is_plain_title,
    names_game,
    stands_out,
)
from referee.store.sheets.sheet import Line, Sheet, quoted
from referee.store.sheets.sideways import numbers_rounds, side_rows, turned
from referee.store.sheets.spelling import (
    ATTEMPTS,
    Kind,
    has_letters,
    is_label,
    is_like_name,
    kind_of,
)
from referee.store.sheets.table import FEWEST_PLAYERS, Row, read_rows

_EXAMPLE = "Write one round a line, such as: rock,paper"
_AS_HEADER = "If it is the header, put a line of --- under it, or give its names with --players."
_LISTED_PLACES = 5  # in one warning, to keep it to a line


@dataclass(frozen=True)
class _Layout:
    header: Row | None
    body: Sequence[Row]  # from the first round on
    skipped: Sequence[Row]  # lines outside the table that are no plain titles
    doubt: str = ""  # a warning that it may have been meant otherwise
    advice: str = ""  # for an error in the first round
    lines: Sequence[int] = ()  # of each column, if the sheet was turned

    def place(self, row: Row) -> str:
        return f"{'column' if self.lines else 'line'} {row.number}"


def parse_throws(
    text: str, names: Sequence[str] = (), seats: int | None = None, *, heats: bool = False
) -> Sheet:
    """`names` and the number of `seats`, where known, settle what the sheet leaves open.

    With `heats` it is a championship's, whose lines are for different players.
    """
    rows, known = read_rows(text), {*map(name_key, names)}
    if not rows:
        raise InputError(f"the file is empty. {_EXAMPLE}")
    layout = _sideways(rows, known, seats) or _upright(rows, known)
    header, (first, *rest) = layout.header, layout.body
    rest = [row for row in rest if not _is_unplayed(row)]
    throwing = [first, *(row for row in rest if row.of(ATTEMPTS) and not _is_remark(row, header))]
    columns = columns_of(throwing, header.cells if header else ())
    players = players_among(columns, known, seats, heats)
    seated = {column.index for column in players}
    lines = tuple(line for n, line in enumerate(layout.lines) if n in seated)

    def line_of(row: Row) -> Line:
        cells = [cell for n, cell in enumerate(row.cells) if n in seated]
        return Line(layout.place(row), _trimmed(cells), lines=lines)

    idle = next((c.heading for c in players if c.heading and not c.cells and not heats), "")
    advice = f"If {idle} is no player, name the players with --players." if idle else layout.advice
    rounds, notes = [replace(line_of(first), advice=advice)], []
    for row in rest:
        line = line_of(row)
        if _is_remark(row, header) or _is_note(row, line):
            notes.append(row)
        else:
            rounds.append(line)
    headings = _trimmed([column.heading for column in players])
    extras = [column for column in columns if column.index not in seated]
    return Sheet(
        Line(layout.place(header), headings) if header and headings else None,
        tuple(rounds),
        _warnings(layout, notes, extras),
    )


def _upright(rows: Sequence[Row], known: Set[str]) -> _Layout:
    start = first_round(rows, known)
    if start is None:
        raise InputError(f"no throws found. {_EXAMPLE}")
    top, first, doubt, advice = rows[:start], rows[start], "", ""
    header = header_of(top, first)
    model = next((row for row in rows[start + 1 :] if row.of(ATTEMPTS)), None)
    headed = header and is_line_of_names(header)
    if header and is_doubtful(header, top, known):
        doubt = (
            f"Read line {header.number} ({quoted(*header.filled)}) as names. If they are, "
            "put a line of --- under them. If they are throws, mend their spelling."
        )
    elif model and not headed:
        if not first.of({Kind.WORD}) and stands_out(first, model):
            doubt = f"Read line {first.number} ({quoted(*first.filled)}) as a round. {_AS_HEADER}"
        elif not header and names_game(first) and (first.stray or is_like_name(first.cells[0])):
            doubt = f"Read line {first.number} as a round. If it is a title, put names under it."
    if model and not headed:
        spelled = first.of({Kind.WORD}) and not first.of({Kind.TEXT})
        advice = "" if spelled and not any(map(is_like_name, first.cells)) else _AS_HEADER
    skipped = [
        row
        for row in top
        if row is not header
        and not _is_unplayed(row)
        and ((header and row.number > header.number) or not is_plain_title(row, first))
    ]
    return _Layout(header, aligned(rows[start:]), skipped, doubt, advice)


def _sideways(rows: Sequence[Row], known: Set[str], seats: int | None) -> _Layout | None:
    side = side_rows(rows, known, seats)
    if not side:
        return None
    (header, *body), lines, doubt = turned(side), {row.number for row in side}, ""
    if not all(is_like_name(name) or name_key(name) in known for name in header.filled):
        doubt = (
            f"Read column {header.number} ({quoted(*header.filled)}) as names. "
            "If they are not, put a header of names above the throws."
        )
    skipped = [
        row
        for row in rows
        if row.number not in lines
        and (
            row.number > side[0].number or not (numbers_rounds(row) or is_plain_title(row, side[0]))
        )
    ]
    return _Layout(header, body, skipped, doubt, lines=sorted(lines))


def _trimmed(cells: list[str]) -> tuple[str, ...]:
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def _is_unplayed(row: Row) -> bool:
    """Whether it has only its number, as in a sheet that was numbered in advance."""
    return len(row.filled) == 1 and Kind.NUMBER in row.kinds


def _is_remark(row: Row, header: Row | None) -> bool:
    """Whether it is a comment, a sentence or the header again, whatever figures it names."""
    if row.is_comment or (header and row.filled == header.filled and Kind.TEXT in row.kinds):
        return True
    return row.stray and len(row.of(ATTEMPTS)) < FEWEST_PLAYERS < len(row.filled)


def _is_note(row: Row, line: Line) -> bool:
    """Whether it has nothing like a round in the players' columns."""
    if row.of(ATTEMPTS) or row.kinds == (Kind.MENTION,):
        return False
    if row.stray or is_label(row.filled[0]):
        return True
    dashed = Kind.DASH in map(kind_of, line.cells)
    return not dashed and sum(map(has_letters, line.cells)) < FEWEST_PLAYERS


def _warnings(layout: _Layout, notes: Sequence[Row], extras: Sequence[Column]) -> tuple[str, ...]:
    def places(rows: Sequence[Row]) -> list[tuple[int, str]]:
        return [(row.number, row.mark.join(row.filled)) for row in rows]

    lines, columns = places(layout.skipped), list[tuple[int, str]]()
    (columns if layout.lines else lines).extend(places(notes))
    for column in extras:
        if column.is_missed:
            number = layout.lines[column.index] if layout.lines else column.index + 1
            (lines if layout.lines else columns).append((number, column.heading or column.cells[0]))
    return tuple(filter(None, (layout.doubt, _skipped("line", lines), _skipped("column", columns))))


def _skipped(unit: str, places: Sequence[tuple[int, str]]) -> str:
    if not places:
        return ""
    shown = ", ".join(f"{n} ({quoted(text)})" for n, text in sorted(places)[:_LISTED_PLACES])
    if len(places) > _LISTED_PLACES:
        shown += f" and {len(places) - _LISTED_PLACES} more"
    return f"Skipped {unit}{'s' * (len(places) > 1)} {shown}: not throws."
