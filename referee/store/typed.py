"""Reads typed throws: one round a line, under an optional header of names."""

import csv
import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from referee import limits
from referee.errors import InputError
from referee.rules.figures import Figure

_EMOJI = {
    sign: figure
    for figure, signs in zip(Figure, ("✊👊🤛🤜🪨", "✋🖐🤚📄📃", "✌✂", "🖖", "🦎🤏🤌"), strict=True)
    for sign in signs
}
_WORDS = {figure.value: figure for figure in Figure} | {"scissor": Figure.SCISSORS} | _EMOJI
_SHORT = dict(zip(("r", "p", "sc", "sp", "l"), Figure, strict=True)) | {"s": Figure.SCISSORS}
_ABSENT = {"", "-", "–", "—"}
_DECORATION = re.compile("[\ufe0e\ufe0f\u200b-\u200d\U0001f3fb-\U0001f3ff]")  # skin tones and kin
_ROUND_NUMBER = re.compile(r"(#|round ?|r)?\d+[.:)]?")
_LIST_NUMBER = re.compile(r"(?i)^ *(round +)?\d+[.:)] +(?![ ,;\t])")  # "Round 2: rock, paper"
_LONGEST_LINE = limits.TYPED_PLAYERS * (limits.NAME_CHARACTERS + 4)


@dataclass(frozen=True)
class Line:
    number: int
    cells: tuple[str, ...]

    def throws(
        self, seats: Sequence[str], in_play: Sequence[str], figures: Sequence[Figure]
    ) -> dict[str, Figure]:
        """The line as a complete round for those in play."""
        extra = len(self.cells) > len(seats)
        if extra or any(player in in_play for player in seats[len(self.cells) :]):
            count = f"{len(self.cells)} throw{'s' * (len(self.cells) != 1)}"
            raise self._error(f"{count} for {len(seats)} players. Give one each, or - if out.")
        throws = {}
        for player, cell in zip(seats, self.cells, strict=False):
            if _plain(cell) in _ABSENT:
                if player in in_play:
                    raise self._error(f"{player} is still in play and needs a figure.")
                continue
            throws[player] = self._figure(cell, figures)
            if player not in in_play:
                raise self._error(f"{player} is out of play by now. Write - for them.")
        return throws

    def _figure(self, cell: str, figures: Sequence[Figure]) -> Figure:
        word = _plain(cell)
        if word == "s" and Figure.SPOCK in figures:
            raise self._error("'s' is ambiguous in this game. Write sc (scissors) or sp (Spock).")
        figure = _WORDS.get(word) or _SHORT.get(word)
        if figure is None:
            nearest = difflib.get_close_matches(word[:20], [f.value for f in figures], 1, 0)[0]
            raise self._error(f"{cell[:20]!r} is not a figure. Did you mean {nearest}?")
        if figure not in figures:
            raise self._error(f"{figure.label} is not in this game. Use {', '.join(figures)}.")
        return figure

    def _error(self, message: str) -> InputError:
        return InputError(f"line {self.number}: {message}")


@dataclass(frozen=True)
class Sheet:
    header: Line | None
    rounds: tuple[Line, ...]


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", _DECORATION.sub("", cell)).strip().casefold()


def _delimiter(line: str) -> str | None:
    unquoted = re.sub(r'"[^"]*"', "", line).strip(" ")
    return next((mark for mark in ";,\t" if mark in unquoted), None)


def _split(line: str, usual: str | None) -> list[str]:
    line = _LIST_NUMBER.sub("", line)
    mark = usual if usual and usual in line else _delimiter(line)
    if mark is None:
        line = " ".join(line.split())
    cells = next(csv.reader([line], delimiter=mark or " ", skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) == 1 and cells[0] and set(_plain(cells[0])) <= _EMOJI.keys():
        return list(_plain(cells[0]))
    return cells


def _is_round(line: str, usual: str | None) -> bool:
    cells = [_plain(cell) for cell in _split(line, usual)]
    cells = [cell for cell in cells if cell not in _ABSENT and not _ROUND_NUMBER.fullmatch(cell)]
    return any(cell in _WORDS for cell in cells) or (bool(cells) and set(cells) <= _SHORT.keys())


def _without_margin(rounds: list[list[str]], most: int) -> int:
    """Drop a round-number column, and at `most` so many empty ones before it. Gives how many."""
    margin = 0
    while margin < most and all(len(cells) > margin + 1 and not cells[margin] for cells in rounds):
        margin += 1
    numbered = False
    for cells in rounds:
        del cells[:margin]
        if cells and _ROUND_NUMBER.fullmatch(_plain(cells[0])):
            numbered = True
            del cells[0]
    return margin + numbered


def parse_throws(text: str) -> Sheet:
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"line {number}: too long. The limit is {_LONGEST_LINE} characters.")
        if line.strip().strip(',;\t "') and not line.startswith("sep="):
            lines.append((number, line))
    if not lines:
        raise InputError("the file is empty. Write one round a line, such as: rock,paper")
    if len(lines) > limits.THROWS_ROUNDS:
        raise InputError(f"too many rounds. The limit is {limits.THROWS_ROUNDS:,}.")
    usual = _delimiter(lines[-1][1])
    # A title may well say "Rock Paper Scissors", but it has no columns and a header follows it.
    titled = usual and len(lines) > 2 and len(lines[0][1].rstrip(",;\t").split(usual)) == 1
    if titled and not _is_round(lines[1][1], usual):
        del lines[0]
    first = next((n for n, (_, line) in enumerate(lines) if _is_round(line, usual)), None)
    if first is None:
        raise InputError("no throws found. Write one round a line, such as: rock,paper")
    rounds = [_split(line, usual) for _, line in lines[first:]]
    names = _split(lines[first - 1][1], usual) if first else []
    # An empty column under a name is that player's, and no margin.
    unnamed = next((n for n, name in enumerate(names) if name), 0) if len(names) > 1 else 8
    margin = _without_margin(rounds, unnamed)
    numbered = zip(lines[first:], rounds, strict=True)
    body = tuple(Line(number, tuple(cells)) for (number, _), cells in numbered if any(cells))
    if not body:
        raise InputError("no throws found. Write one round a line, such as: rock,paper")
    if first == 0:
        return Sheet(None, body)
    number, line = lines[first - 1]
    width = len(body[0].cells)
    if len(names) > width:
        names = names[min(margin, len(names) - width) :]
    is_title = len(names) == 1 or (usual and usual not in line and len(names) != width)
    return Sheet(None if is_title else Line(number, tuple(names)), body)
