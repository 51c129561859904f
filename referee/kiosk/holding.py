"""Turns raised hands into deliberate choices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.naming import name
from referee.rules.figures import THREE, Figure
from referee.vision.reader import Hand

_RAISED = math.radians(110)  # from straight up; the hand of a hanging arm points further down
_STEADY = 1.0  # palms that a held hand may drift
_BLINK = 0.35  # seconds for which a hold survives a missed or unclear reading
CARRIED_OVER = 2.5  # seconds before a figure that was held for the last screen counts for this


@dataclass
class Holding:
    hand: Hand
    figure: Figure | None
    since: float  # when this figure began to be held
    steady_since: float  # when the hand last came to rest, whatever its figure
    place: tuple[float, float]
    confirmed: float

    def held(self, now: float) -> float:
        return max(0.0, now - self.since) if self.figure else 0.0


class Holdings:
    """How long each raised hand has kept still, and kept its figure."""

    def __init__(self) -> None:
        self._all: dict[int, Holding] = {}
        self._seen: dict[int, float] = {}

    def update(self, hands: Mapping[int, Hand], now: float) -> dict[int, Holding]:
        for number, hand in hands.items():
            if abs(math.remainder(hand.window.angle, math.tau)) > _RAISED:
                continue
            figure, old = name(hand.odds, THREE)[0], self._all.get(number)
            if old is None or math.dist(old.place, hand.centre) > _STEADY * hand.palm:
                old = self._all[number] = Holding(hand, figure, now, now, hand.centre, now)
            elif figure is old.figure:
                old.confirmed = now
            elif figure or now - old.confirmed > _BLINK:
                old.figure, old.since, old.confirmed = figure, now, now
            old.hand, self._seen[number] = hand, now
        self._seen = {number: time for number, time in self._seen.items() if now - time <= _BLINK}
        self._all = {number: self._all[number] for number in self._seen}
        return dict(self._all)

    def spend(self, now: float) -> None:
        """A new screen: what is held now was not meant for it."""
        for holding in self._all.values():
            holding.since, holding.steady_since = now + CARRIED_OVER, now
