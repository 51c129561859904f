"""Turns raised hands into deliberate choices."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.naming import name
from referee.rules.figures import THREE, Figure
from referee.vision.hand import Hand

_RAISED = math.radians(110)  # from straight up; the hand of a hanging arm points further down
_STEADY = 1.0  # palms that a held hand may drift
_BLINK = 0.35  # seconds for which a hold survives missed or unclear readings; it survives any one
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
        self._all: dict[str, Holding] = {}
        self._seen: dict[str, float] = {}
        self._last = -math.inf

    def update(self, hands: Mapping[str, Hand], now: float) -> dict[str, Holding]:
        lately, self._last = min(now - _BLINK, self._last), now
        for key, hand in hands.items():
            if abs(math.remainder(hand.crop.angle, math.tau)) > _RAISED:
                continue
            figure, old = name(hand.odds, THREE)[0], self._all.get(key)
            if old is None or math.dist(old.place, hand.centre) > _STEADY * hand.palm:
                old = self._all[key] = Holding(hand, figure, now, now, hand.centre, now)
            elif figure is old.figure:
                old.confirmed = now
            elif figure or old.confirmed < lately:
                old.figure, old.since, old.confirmed = figure, now, now
            old.hand, self._seen[key] = hand, now
        self._seen = {key: time for key, time in self._seen.items() if time >= lately}
        self._all = {key: self._all[key] for key in self._seen}
        return dict(self._all)

    def clear(self) -> None:
        self._all, self._seen = {}, {}

    def spend(self, now: float) -> None:
        """A new screen: what is held now was not meant for it."""
        for holding in self._all.values():
            holding.since, holding.steady_since = now + CARRIED_OVER, now
