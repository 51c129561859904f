"""A sheet of typed throws as it was read, and whose throw each of its cells is."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from referee.errors import InputError
from referee.rules.catalogue import name_key
from referee.rules.figures import Figure
from referee.store.sheets.spelling import ABSENT, FIGURES, kind_of, plain
from referee.store.sheets.table import FEWEST_PLAYERS

_QUOTED_CHARACTERS = 24  # enough to find the place


@dataclass(frozen=True)
class Line:
    """One round: a cell for each player."""

    place: str  # "line 3", or "column 3" where the names run down the side
    cells: tuple[str, ...]
    advice: str = ""  # added to an error: how else the sheet may have been meant
    lines: tuple[int, ...] = ()  # of each cell, where the round is a column

    def throws(
        self, seats: Sequence[str], in_play: Sequence[str], figures: Sequence[Figure]
    ) -> dict[str, Figure]:
        """The line as a complete round for those in play."""
        read = {
            n: self._figure(n, figures)
            for n, cell in enumerate(self.cells)
            if kind_of(cell) not in ABSENT
        }
        extra = len(self.cells) > len(seats)
        if extra or any(player in in_play for player in seats[len(self.cells) :]):
            count = f"{len(self.cells)} throw{'s' * (len(self.cells) != 1)}"
            raise self._error(f"{count} for {len(seats)} players. Give one each, or - if out.")
        for n, player in enumerate(seats):
            if player in in_play and n not in read:
                raise self._error(f"{player} is still in play and needs a figure.")
            if player not in in_play and n in read:
                raise self._error(f"{player} is out of play by now. Write - for them.")
        return {seats[n]: figure for n, figure in read.items()}

    def _figure(self, n: int, figures: Sequence[Figure]) -> Figure:
        word = plain(self.cells[n])
        if word == "s" and Figure.SPOCK in figures:
            fix = "Write sc (scissors) or sp (Spock)."
            raise self._error(f"'s' is ambiguous in this game. {fix}", n)
        figure = FIGURES.get(word)
        if figure is not None and figure in figures:
            return figure
        words = [figure.value for figure in figures]
        fix = f"Use {', '.join(words)}."
        if figure is not None:
            raise self._error(f"{figure.label} is not in this game. {fix}", n)
        if nearest := difflib.get_close_matches(word[:_QUOTED_CHARACTERS], words, 1):
            fix = f"Did you mean {nearest[0]}?"
        raise self._error(f"{quoted(self.cells[n])} is not a figure. {fix}", n)

    def _error(self, message: str, cell: int | None = None) -> InputError:
        line = f"line {self.lines[cell]}, " if self.lines and cell is not None else ""
        return InputError(f"{line}{self.place}: {message} {self.advice}".rstrip())


@dataclass(frozen=True)
class Sheet:
    header: Line | None
    rounds: tuple[Line, ...]
    warnings: tuple[str, ...]

    @property
    def width(self) -> int:
        """How many players its first round is for."""
        return max(FEWEST_PLAYERS, len(self.rounds[0].cells))


def quoted(*cells: str) -> str:
    text = ",".join(cells)
    return repr(text[:_QUOTED_CHARACTERS] + "..." * (len(text) > _QUOTED_CHARACTERS))


def seated(header: Line, names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Whose each column is, and a warning if `names` replace some of the header's.

    A name that is in both keeps its column, and the others fill the rest in order.
    """
    left = {name_key(name): name for name in names}
    matched = [left.pop(name_key(cell), None) for cell in header.cells]
    if all(matched) and not left:
        return [name for name in matched if name], []
    others = iter(left.values())
    seats = [name for name in (m or next(others, None) for m in matched) if name] + list(others)
    replaced = f"--players replaces the header in {header.place} ({quoted(*header.cells)})"
    return seats, [f"{replaced}: the throws are those of {', '.join(seats)}, in that order."]
