"""Cuts typed text into rows of cells, whatever separates them."""

import csv
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from referee import limits
from referee.errors import InputError
from referee.store.sheets.spelling import EMOJI, FIGURES, Kind, kind_of, plain

FEWEST_PLAYERS = 2
_MARKS = ";,\t| "  # of two that fit as well, the first
_LONGEST_LINE = limits.TYPED_PLAYERS * (limits.NAME_CHARACTERS + 4)
_SAMPLED_LINES = 200  # enough to tell the usual mark
_RULE_SIGNS = re.compile(r'[-–—=_~*+:|\u2500-\u257f,;\s"]+')
_STROKE = re.compile(r"[-–—=_~*\u2500-\u257f]{2}|:-|-:|\|-\|")  # a lone dash is a player who is out
_LIST_NUMBER = re.compile(r"(?i)^ *(round +)?\d+[.:)] +(?![ ,;\t])")  # "Round 2: rock, paper"
_SPACED_NUMBER = re.compile(r"(?i)^(round|game|heat) (\d+[.:)]?)(?= |$)")
_COMMENT = re.compile(r"#+ (?!\d)|//")
_QUOTED_CELL = re.compile(r'(?<![^,;\t\n])"(?:[^"]|"")*+"(?![^,;\t\n])')
_SPEAKER = re.compile(r"([^:]+): +(\S+)")  # "Sam: rock", before Sam's other throws


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[str, ...]
    mark: str  # between its cells
    stray: bool = False  # its mark is not the usual one
    underlined: bool = False

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(map(kind_of, self.cells))

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return bool(_COMMENT.match(self.mark.join(self.cells)))

    def of(self, kinds: Set[Kind]) -> list[str]:
        return [cell for cell, kind in zip(self.cells, self.kinds, strict=True) if kind in kinds]


def read_rows(text: str) -> list[Row]:
    """All lines but blank ones and rules."""
    lines: dict[int, str] = {}
    underlined = set()
    for number, line in _numbered(text.replace("│", "|")):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"line {number}: too long. The limit is {_LONGEST_LINE} characters.")
        if _RULE_SIGNS.fullmatch(line) and _STROKE.search(line):
            underlined.add(next(reversed(lines), 0))
        elif line.strip().strip(',;\t "|') and not re.fullmatch(r'"?sep=.?"?[,;\s]*', line):
            lines[number] = line
    if len(lines) > limits.THROWS_ROUNDS:
        raise InputError(f"too many rounds. The limit is {limits.THROWS_ROUNDS:,}.")
    usual = _usual_mark(list(lines.values())[-_SAMPLED_LINES:])
    rows = []
    for number, line in lines.items():
        mark = usual if usual != " " and usual in line else _own_mark(line)
        row = Row(number, _split(line, mark), mark, mark != usual)
        if row.cells:
            rows.append(replace(row, underlined=True) if number in underlined else row)
    return rows


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    """Its lines, joined where a spreadsheet's cell runs over several."""

    def joined(cell: re.Match[str]) -> str:
        # Two stray quotes must not swallow the rounds between them.
        lines = (line[:_LONGEST_LINE] for line in cell[0].split("\n")[1:])
        swallows = any(_parts_throws(line, _own_mark(line)) for line in lines)
        return cell[0] if swallows else cell[0].replace("\n", "\r")

    number = 1
    for line in _QUOTED_CELL.sub(joined, text).split("\n"):
        yield number, line.replace("\r", " ")
        number += 1 + line.count("\r")


def _usual_mark(lines: Sequence[str]) -> str:
    """The mark of most rounds or, where none is spelled rightly, of most lines."""
    marks = [_own_mark(line) for line in lines]
    rounds = [mark for line, mark in zip(lines, marks, strict=True) if _parts_throws(line, mark)]
    return max(_MARKS, key=(rounds or marks).count)


def _own_mark(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line)
    marks = [mark for mark in _MARKS if mark in unquoted or mark == " "]
    return max(marks, key=lambda mark: _parts_throws(line, mark)) if marks[1:] else marks[0]


def _parts_throws(line: str, mark: str) -> bool:
    return sum(plain(cell) in FIGURES for cell in _split(line, mark)) >= FEWEST_PLAYERS


def _split(line: str, mark: str) -> tuple[str, ...]:
    line = _LIST_NUMBER.sub("", line)
    if mark == " ":
        line = _SPACED_NUMBER.sub(r'"\1 \2"', " ".join(line.split()))
    elif mark == "|":
        line = re.sub(r"\*\*|`", "", line).strip().removeprefix("|")
    cells = next(csv.reader([line], delimiter=mark, skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not plain(cells[-1]):
        cells.pop()
    if len(cells) == 1 and set(plain(cells[0])) <= EMOJI.keys():
        return tuple(plain(cells[0]))
    speaker = cells and line.count(":") == 1 and _SPEAKER.fullmatch(cells[0])
    if speaker and plain(speaker[2]) in FIGURES:
        cells[:1] = speaker.groups()
    return tuple(cells)
