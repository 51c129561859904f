"""Turns raised hands into deliberate signs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.naming import name
from referee.rules.figures import POINT, THREE, Figure, Sign
from referee.vision.hand import Hand

_RAISED = math.radians(110)  # from straight up; the hand of a hanging arm points further down
_STEADY = 1.0  # palms that a held hand may drift
_BLINK = 0.35  # seconds for which a hold survives missed or unclear readings; it survives any one
_REACTION = 0.35  # seconds: a sign that is up so soon was not made for the new screen


@dataclass
class Holding:
    hand: Hand
    sign: Sign | None
    since: float  # when this sign began to be held
    steady_since: float  # when the hand last came to rest, whatever its sign
    place: tuple[float, float]
    confirmed: float
    stale: bool = False  # whether the sign has been up since the last screen


def sign_of(hand: Hand) -> Sign | None:
    """A finger that points at the camera can pass for a fist."""
    figure = name(hand.odds, THREE)[0]
    return POINT if figure in (None, Figure.ROCK) and hand.is_pointing else figure


class Holdings:
    """How long each raised hand has kept still, and kept its sign."""

    def __init__(self) -> None:
        self._all: dict[str, Holding] = {}
        self._seen: dict[str, float] = {}
        self._last = self._opened = -math.inf

    def update(self, hands: Mapping[str, Hand], now: float) -> dict[str, Holding]:
        lately, self._last = min(now - _BLINK, self._last), now
        for key, hand in hands.items():
            if abs(math.remainder(hand.crop.angle, math.tau)) > _RAISED:
                continue
            sign, held = sign_of(hand), self._all.get(key)
            if held is None:
                held = self._all[key] = Holding(hand, sign, now, now, hand.centre, now)
            elif math.dist(held.place, hand.centre) > _STEADY * hand.palm:
                held.since, held.steady_since, held.place = now, now, hand.centre
            # A fit can miss a lone finger for a look, and then reads a fist.
            unclear = sign is None or (sign is Figure.ROCK and held.sign == POINT)
            if sign == held.sign:
                held.confirmed = now
            elif not unclear or held.confirmed < lately:
                held.sign, held.since, held.confirmed, held.stale = sign, now, now, False
            held.hand, self._seen[key] = hand, now
            held.stale |= now <= self._opened + _REACTION
        self._seen = {key: time for key, time in self._seen.items() if time >= lately}
        self._all = {key: self._all[key] for key in self._seen}
        return dict(self._all)

    def open_screen(self, now: float) -> None:
        self._all, self._seen, self._opened = {}, {}, now
