"""Settles each hand's readings into gestures, for programs that are driven by them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from referee.rules.events import Event
from referee.rules.figures import Figure
from referee.tracking.identities import GONE

# Seconds for which a new figure is read, and none: a pump's pause and a blurred frame are shorter.
_SETTLED, _RELAXED = 0.2, 0.4

PixelBox = tuple[int, int, int, int]


@dataclass
class _Gesture:
    box: PixelBox
    seen: float
    since: float  # when `reading` began
    reading: Figure | None = None
    settled: Figure | None = None


class Gestures:
    def __init__(self) -> None:
        self._hands: dict[int, _Gesture] = {}
        self.counts = Counter[Figure]()

    def update(
        self, hands: Mapping[int, tuple[Figure | None, PixelBox]], now: float
    ) -> list[Event]:
        """An event for each hand whose settled figure has changed."""
        events = []
        for number, (figure, box) in hands.items():
            hand = self._hands.setdefault(number, _Gesture(box, now, now))
            if figure is not hand.reading:
                hand.reading, hand.since = figure, now
            hand.box, hand.seen = box, now
            if round(now - hand.since, 3) >= (_SETTLED if figure else _RELAXED):
                events += self._settle(number, figure, now)
        for number in [n for n, hand in self._hands.items() if now - hand.seen > GONE]:
            events += self._settle(number, None, now)
            del self._hands[number]
        return events

    def end(self, now: float) -> list[Event]:
        """Every hand has gone."""
        return [event for number in self._hands for event in self._settle(number, None, now)]

    def _settle(self, number: int, figure: Figure | None, now: float) -> list[Event]:
        hand = self._hands[number]
        if figure is hand.settled:
            return []
        hand.settled = figure
        self.counts.update([figure] if figure else [])
        return [Event("gesture", now, {"hand": number, "figure": figure, "box": list(hand.box)})]
