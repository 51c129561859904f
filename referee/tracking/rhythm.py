"""A rhythm in parts of the picture, for which no hand is known: was it a fist's count?"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import chain, product

import numpy as np

from referee.tracking.lookup import Lookup, is_open, travel
from referee.tracking.movement import Part
from referee.tracking.pumping import IN_THE_COUNT, WRIST_TRAVEL, went_by
from referee.vision.hand import Hand

_BRIEFLY = 0.3, 0.2, 0.4, 0.1, 0.5  # seconds before a hand has gone, that may show its figure
_GLIMPSE = 0.1  # seconds between the looks for a hand that has not been found
_PARTS_SEARCHED = 2
_WIDER = 0.5, 1.25  # of its own width, by which the strongest part is grown
_NARROW = 4  # parts that pump together: fewer are not worth the search for a hand
_BROAD, _BEFORE_A_HAND = 12, 8  # parts that stand in for a sharp fist; a dancer has up to ten


class _Maker(Enum):
    FIST = auto()
    OPEN_HAND = auto()
    BLUR = auto()


class Rhythm:
    def __init__(self, lookup: Lookup, parts: Sequence[Part]) -> None:
        self._lookup, self._parts = lookup, parts

    @property
    def is_slight(self) -> bool:
        return len(self._parts) < _NARROW

    def was_a_count(self, *, before_a_hand: bool = False) -> bool:
        """The fist may be a blur in every frame, so a broad rhythm will do.

        It may be narrower where a hand was seen at its end.
        """
        maker, broad = self._maker, _BEFORE_A_HAND if before_a_hand else _BROAD
        return maker is _Maker.FIST or (maker is _Maker.BLUR and len(self._parts) >= broad)

    def was_withdrawn(self, lost: Sequence[Hand], now: float) -> bool:
        """Whether a count ended in a hand that has been taken away again, as one of these may."""
        views = self._views()
        if self.is_slight or any(self._lookup.hands_in(views[0][0], now)):
            return False
        shown = (
            hand
            for ago in _BRIEFLY
            for box, pump in views[: len(_WIDER) + _PARTS_SEARCHED]
            for hand in self._lookup.hands_in(box, pump.landing - ago)
        )
        last = next((hand for hand in chain(lost, shown) if hand.is_clear), None)
        gone = last is not None and not self._lookup.seen(last, now)[0]
        return gone and self.was_a_count(before_a_hand=True)

    def left_a_hand(self, beat: float, now: float) -> bool:
        """Whether it was a count, and a hand that was not found on the beat has clearly come.

        The networks can miss a hand at rest in every frame, and yet glimpse it as it settles.
        """
        views = product(np.arange(now, beat, -_GLIMPSE), self._views())
        there = (hand for time, (box, _) in views for hand in self._lookup.hands_in(box, time))
        return self.was_a_count() and any(hand.is_clear for hand in there)

    def has_hidden_thrower(self, known: Sequence[Hand]) -> bool:
        """Whether a fist pumped and stayed in a part where none of these hands is."""
        lookup, landed = self._lookup, [(box, pump) for box, pump in self._parts if pump.stayed]
        empty = [(box, p) for box, p in landed if not any(box.holds(*h.centre) for h in known)]
        for box, pump in _strongest(empty, _PARTS_SEARCHED):
            before, top = (
                next(lookup.fists_in(box, time), None) for time in (pump.previous, pump.top)
            )
            left = before and not (top and travel(top, before) < WRIST_TRAVEL)
            if before and before.is_clear and left and not went_by(lookup, before, pump.previous):
                return True
        return False

    @cached_property
    def _maker(self) -> _Maker:
        waved = 0
        for box, pump in self._views():
            times = (pump.previous + IN_THE_COUNT[0] - ago for ago in IN_THE_COUNT)
            found = [hand for time in times for hand in self._lookup.hands_in(box, time)]
            fists = [hand for hand in found if not is_open(hand)]
            if 2 * len(fists) > len(found) and any(fist.is_clear for fist in fists):
                return _Maker.FIST
            waved += len(found) - 2 * len(fists)
        return _Maker.OPEN_HAND if waved > 1 else _Maker.BLUR  # a blurred fist can be fitted open

    def _views(self) -> list[Part]:
        """Where to look for the hand.

        A sleeve can change a part more than the fist beyond it, and a near hand outgrows its part.
        """
        strongest = _strongest(self._parts, 2 * _PARTS_SEARCHED) if len(self._parts) > 1 else []
        wider = [(box.grown(by * box.width), pump) for box, pump in strongest[:1] for by in _WIDER]
        return wider + strongest


def _strongest(parts: Sequence[Part], count: int) -> list[Part]:
    return sorted(parts, key=lambda part: -part[1].depth * part[0].width)[:count]
