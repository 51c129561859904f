"""How things move: curves from 0 to 1, and values that glide to wherever they are wanted."""

import math
from collections.abc import Hashable

_GLIDE = 0.16  # seconds in which two thirds of the way are gone
_FORGOTTEN = 1.0  # seconds unasked, after which a value starts where it is wanted
_OVERSHOOT = 2.2


def part(seconds: float, start: float, length: float) -> float:
    """How much has gone of something that begins at `start`."""
    return min(max((seconds - start) / length, 0.0), 1.0)


def ease_out(share: float) -> float:
    return 1 - (1 - share) ** 3


def ease_in(share: float) -> float:
    return share**3


def pop(share: float) -> float:
    """It goes a little too far, and settles."""
    return 1 + (_OVERSHOOT + 1) * (share - 1) ** 3 + _OVERSHOOT * (share - 1) ** 2


class Glides:
    def __init__(self) -> None:
        self._values: dict[Hashable, tuple[float, tuple[float, ...]]] = {}

    def to(self, key: Hashable, now: float, *wanted: float, slow: float = 1) -> tuple[float, ...]:
        if key not in self._values:
            self._values = {k: v for k, v in self._values.items() if now - v[0] < _FORGOTTEN}
        then, old = self._values.get(key, (now, wanted))
        left = math.exp((then - now) / _GLIDE / slow) if 0 <= now - then < _FORGOTTEN else 0.0
        pairs = zip(old, wanted, strict=True)
        new = tuple(b + (a - b) * left if abs(a - b) > 0.5 else b for a, b in pairs)
        self._values[key] = now, new
        return new
