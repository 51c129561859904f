"""Which part of the picture, and so which hand, belongs to which player."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from referee.errors import InputError
from referee.vision.geometry import Box

_REACH = 0.35  # of a cell: how far over its border a throwing hand may land
_STILL_REACH = 0.05
_CIRCLE_TURN = 0.15  # of a seat: suits both a first player at the top and one just after it
_ACTIVE_WORTH = 4.0  # against 1 for a still hand, so that the hand that threw always wins
_OUT_WORTH = 0.4  # a seat that is out only soaks up its own player's hand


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
            raise InputError(f"{self} seats are too few for {players} players. Use a larger grid.")

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}" if self.kind == "grid" else self.kind


@dataclass(frozen=True)
class Claim:
    """A hand that may belong to a seat."""

    x: float  # where it comes from: its wrist, which stays on its player's side when hands meet
    y: float
    active: bool  # whether it has just made a stroke
    merit: float  # 0 to 1: decides between two hands of one player


class Seating:
    def __init__(self, layout: Layout, count: int, width: int, height: int) -> None:
        self.layout, self.count, self.width, self.height = layout, count, width, height
        self._anchors = [(seat + 0.5) * width / count for seat in range(count)]
        self._learned = False

    def box(self, seat: int) -> Box:
        """Where this seat's hand is looked for, and its name is shown."""
        width, height = self.width, self.height
        if self.layout.kind == "grid":
            row, column = divmod(seat, self.layout.columns)
            across, down = width / self.layout.columns, height / self.layout.rows
            return Box(column * across, row * down, across, down)
        if self.layout.kind == "circle":
            angle = math.tau * seat / self.count
            side = min(width, height) * (0.75 if self.count <= 4 else 0.55)
            x = width / 2 + math.sin(angle) * min(width - side, height * 0.8) / 2
            y = height / 2 - math.cos(angle) * min(height - side, width * 0.8) / 2
            return Box(x - side / 2, y - side / 2, side, side)
        anchors = self._anchors
        left = (anchors[seat - 1] + anchors[seat]) / 2 if seat else 0
        right = (anchors[seat] + anchors[seat + 1]) / 2 if seat + 1 < self.count else width
        return Box(left, 0, max(right - left, 8), height)

    def row_of(self, y: float) -> int:
        return min(max(int(y * self.layout.rows / self.height), 0), self.layout.rows - 1)

    def zones(self) -> list[Box]:
        """Parts of the picture small enough to hold no more than one pumping hand."""
        if self.layout.kind == "grid":
            return [self.box(seat) for seat in range(self.count)]
        rows, columns = (3, 4) if self.layout.kind == "circle" else (1, max(2 * self.count, 6))
        cells = Seating(Layout("grid", rows, columns), rows * columns, self.width, self.height)
        return cells.zones()

    def assign(self, claims: Sequence[Claim], in_play: Sequence[int]) -> dict[int, int]:
        """The claim for each seat in play that has one. No claim is given to two seats."""
        mixed = any(claim.active for claim in claims)
        worths = [
            [self._worth(seat, claim, claim.active or not mixed) for claim in claims]
            for seat in range(self.count)
        ]
        # When just as many hands throw as there are players left, they may have closed ranks.
        just_enough = sum(claim.active for claim in claims) == len(in_play)
        seats = in_play if just_enough and self.layout.kind == "auto" else range(self.count)

        @cache
        def best(claim: int, taken: int) -> tuple[float, tuple[tuple[int, int], ...]]:
            if claim == len(claims):
                return 0.0, ()
            options = [best(claim + 1, taken)]
            for seat in seats:
                worth = worths[seat][claim] * (1 if seat in in_play else _OUT_WORTH)
                if worth > 0 and not taken >> seat & 1:
                    rest, pairs = best(claim + 1, taken | 1 << seat)
                    options.append((worth + rest, ((seat, claim), *pairs)))
            return max(options)

        pairs = dict(best(0, 0)[1])
        best.cache_clear()
        if self.layout.kind == "auto":
            in_order = sorted(pairs.values(), key=lambda claim: claims[claim].x)
            pairs = dict(zip(sorted(pairs), in_order, strict=True))
        return {seat: claim for seat, claim in pairs.items() if seat in in_play}

    def learn(self, places: dict[int, float]) -> None:
        """Move the automatic seats to where these seats' hands are."""
        anchors = [places.get(seat, old) for seat, old in enumerate(self._anchors)]
        self._anchors = sorted(anchors)
        self._learned = self._learned or len(places) == self.count

    def _worth(self, seat: int, claim: Claim, roaming: bool) -> float:
        """How good a match this hand is for this seat; 0 or less if it is none."""
        full = (_ACTIVE_WORTH if claim.active else 1) + claim.merit
        if self.layout.kind == "grid":
            box = self.box(seat)
            x, y = box.centre
            outside = max(abs(claim.x - x) / box.width, abs(claim.y - y) / box.height) - 0.5
            if outside > (_REACH if claim.active else _STILL_REACH):
                return 0
            return full if outside <= 0 else 0.9 - outside
        if self.layout.kind == "circle":
            angle = math.atan2(claim.x - self.width / 2, self.height / 2 - claim.y)
            own = math.tau * (seat + _CIRCLE_TURN) / self.count
            away = abs(math.remainder(angle - own, math.tau)) * self.count / math.tau
            return full * (1 - (away / 0.95) ** 2)
        away = abs(claim.x - self._anchors[seat]) * self.count / self.width
        if roaming:
            return full * (1 - (away / (self.count + 0.5)) ** 2) - min(0.5 * away, 0.6)
        return full * (1 - (away / (0.6 if self._learned else 1.0)) ** 2)
