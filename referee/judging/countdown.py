"""The referee's own beat, and how much later the camera sees it."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass

USUAL_TEMPO = 0.6  # seconds a beat; people left to themselves pump every 0.62
USUAL_DELAY = 0.15  # seconds from beat to picture, until measured: cameras add 0.06 to 0.33
_MOST_DELAY = 0.45
_REMEMBERED_ROUNDS = 7


@dataclass(frozen=True)
class Countdown:
    start: float
    tempo: float
    chant: tuple[str, ...]

    @property
    def beats(self) -> tuple[float, ...]:
        """When each word falls. The first comes a beat after the start, for the hand to rise."""
        return tuple(self.start + self.tempo * n for n in range(1, len(self.chant) + 1))

    @property
    def throw(self) -> float:
        return self.beats[-1]

    def progress(self, now: float) -> float:
        """Beats since the start: 1 on the first word."""
        return (now - self.start) / self.tempo


@dataclass(frozen=True)
class Delay:
    """The time from a beat to its picture, learned from when hands land."""

    guess: float
    seen: tuple[float, ...] = ()

    @property
    def seconds(self) -> float:
        return statistics.median([self.guess, *self.seen])

    def after(self, beat: float, moments: Iterable[float]) -> "Delay":
        """Early showers are left out, and a slow minority cannot drag the beat their way."""
        lags = [m - beat for m in moments if -0.1 <= m - beat <= _MOST_DELAY]
        if not lags:
            return self
        lag = max(0.0, statistics.median_low(lags))
        return Delay(self.guess, (*self.seen, lag)[-_REMEMBERED_ROUNDS:])
