"""How the players are arranged before the camera, and where each is expected until seen."""

import math
import re
from dataclasses import dataclass

from referee.errors import InputError
from referee.language import _
from referee.video.geometry import Box, Point

# Of a seat, before the top: suits both a first player at the top and one just after it.
_CIRCLE_START = 0.35


@dataclass(frozen=True)
class Layout:
    kind: str = "auto"  # or "grid" or "circle"
    rows: int = 1
    columns: int = 1

    @classmethod
    def parse(cls, text: str) -> "Layout":
        text = text.strip().lower()
        if text in ("auto", "circle"):
            return cls(text)
        grid = re.fullmatch(r"([1-9]\d?) ?[x×] ?([1-9]\d?)", text)
        if not grid:
            raise InputError(f"Seats must be auto, circle or a grid like 2x4, not {text[:20]!r}.")
        return cls("grid", int(grid[1]), int(grid[2]))

    def check(self, players: int) -> None:
        if self.kind == "grid" and self.rows * self.columns < players:
            raise InputError(
                _(
                    "{grid} seats are too few for {count} players. Use a larger grid.",
                    grid=self,
                    count=players,
                )
            )

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}" if self.kind == "grid" else self.kind

    def boxes(self, count: int, picture: Box) -> list[Box]:
        """The seats in their order, evenly spread."""
        if self.kind == "circle":
            return [_round_the_table(math.tau * n / count, count, picture) for n in range(count)]
        rows, columns = (self.rows, self.columns) if self.kind == "grid" else (1, count)
        across, down = picture.width / columns, picture.height / rows
        cells = (divmod(seat, columns) for seat in range(count))
        return [Box(column * across, row * down, across, down) for row, column in cells]

    def position(self, place: Point, count: int, picture: Box) -> float:
        """How far along a row or round a circle a place is, in seats."""
        (x, y), (middle_x, middle_y) = place, picture.centre
        if self.kind != "circle":
            return count * x / picture.width - 0.5
        turns = math.atan2(x - middle_x, middle_y - y) / math.tau
        return (count * turns + _CIRCLE_START) % count - _CIRCLE_START


def _round_the_table(angle: float, count: int, picture: Box) -> Box:
    width, height = picture.width, picture.height
    side = min(width, height) * (0.75 if count <= 4 else 0.55)
    x = width / 2 + math.sin(angle) * min(width - side, height * 0.8) / 2
    y = height / 2 - math.cos(angle) * min(height - side, width * 0.8) / 2
    return Box(x - side / 2, y - side / 2, side, side)
