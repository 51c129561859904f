"""Tells a pause in a count from a round of rocks, by what the fists do next."""

import itertools
import math
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from referee.judging.naming import name
from referee.judging.strokes import Pump
from referee.rules.figures import FIVE
from referee.tracking.lookup import FRAME_GAP, Lookup, is_open, travel
from referee.tracking.movement import Movement
from referee.tracking.pumping import STAYS, WRIST_TRAVEL, Pumping
from referee.video.geometry import Box, Point
from referee.vision.hand import Hand

_NEW_COUNT = 5  # turns: people throw on the third stroke at the earliest
_SETTLES = 0.45  # seconds beyond a stroke, by which a hand that has not turned back is at rest
_DRIFT, _MID_STROKE = 0.5, 2.0  # palms: what a held hand may move, and half a whole arm's stroke
_UNDER_WAY = 0.0, 0.1, 0.2  # seconds after a fist sets off, one of which shows its wrist away

Place = tuple[Hand, float]  # where a stroke may end, to within so many palms


@dataclass(frozen=True)
class Fist:
    """One that has pumped, and stopped."""

    hand: Hand
    pump: Pump
    lane: Box
    usual: Point | None  # where its player threw last

    def nears_a_throw(self, later: Hand) -> bool:
        """Whether it has gone towards where its player throws; if that is not known, not up."""
        if self.usual:
            return math.dist(later.centre, self.usual) < math.dist(self.hand.centre, self.usual)
        across, up = (a - b for a, b in zip(self.hand.centre, later.centre, strict=True))
        return up < abs(across)


class Then(Enum):
    COUNTED_ON = auto()  # for fewer strokes than a new count has
    MOVED = auto()  # once, as hands are lowered, or lifted to be ready
    OPENED = auto()  # after one move, where a throw is unlikely


@dataclass(frozen=True)
class Sequel:
    """What fists did after they had stopped."""

    then: Then
    start: float
    end: float


class Pauses:
    def __init__(self, lookup: Lookup, pumping: Pumping, movement: Movement) -> None:
        self._lookup, self._pumping, self._movement = lookup, pumping, movement

    def sequel(
        self, fists: Sequence[Fist], others: Collection[Hand], width: float
    ) -> Sequel | None:
        """None if some fist stays, or a new count follows. `others` are hands that did not pump."""
        lookup, pump = self._lookup, fists[0].pump
        shown = [h for h in others if is_open(h) and lookup.lay_open(h, pump.landing + FRAME_GAP)]
        if not all(lookup.lay_open(hand, pump.previous) for hand in shown):
            return None  # a figure was thrown here
        starts = []
        for fist in fists:
            if (start := self._movement.set_off(fist.lane, width, fist.pump)) is None:
                return None
            starts.append(start)
        moved = [f for f, start in zip(fists, starts, strict=True) if self._left(f.hand, start)]
        waiting = [hand for hand in others if not any(hand is each for each in shown)]
        return self._follow(moved, waiting, width, min(starts)) if moved else None

    def _left(self, hand: Hand, start: float) -> bool:
        """Whether more than its fingers has moved, or something beside it."""
        later = (self._lookup.seen(hand, start + seconds)[0] for seconds in _UNDER_WAY)
        return not all(each and travel(each, hand) < WRIST_TRAVEL for each in later)

    def _follow(
        self, fists: Sequence[Fist], waiting: Collection[Hand], width: float, start: float
    ) -> Sequel | None:
        """Until a figure is held, or the fists stop turning back."""
        places = [(fist, self._places(fist)) for fist in fists]
        longest, time = max(fist.pump.period for fist in fists) + _SETTLES, start
        while True:
            time += FRAME_GAP
            each = (self._movement.turns(fist.lane, width, start, time) for fist in fists)
            turns = statistics.median_low((len(times), max(times, default=start)) for times in each)
            count, last = turns
            if count >= _NEW_COUNT:
                return None
            landed = [(f, hand) for f, ends in places for hand in self._at_rest(f, ends, time)]
            joined = (self._lookup.seen(hand, time)[0] for hand in waiting if landed)
            if any(map(_is_figure, itertools.chain((hand for _, hand in landed), joined))):
                thrown = count or any(fist.nears_a_throw(hand) for fist, hand in landed)
                return Sequel(Then.COUNTED_ON if thrown else Then.OPENED, start, time)
            if time > last + longest:
                if count and not landed:
                    return None
                return Sequel(Then.COUNTED_ON if count else Then.MOVED, start, time)

    def _places(self, fist: Fist) -> list[Place]:
        """Where its count may end. The pause may be at either end of a stroke, or on the way."""
        hand, pump = fist.hand, fist.pump
        earlier = (
            self._pumping.fist_at(hand, pump, fist.lane, time) for time in (pump.top, pump.previous)
        )
        return [(hand, STAYS), *((each, _MID_STROKE) for each in earlier if each)]

    def _at_rest(self, fist: Fist, places: Sequence[Place], time: float) -> list[Hand]:
        """The hands that stop in these places, but for a palm that lay there during the pause."""
        lookup, resting = self._lookup, []
        for end, reach in places:
            for hand in lookup.hands_in(end.box.grown(reach * end.palm), time):
                if travel(hand, end) < reach and not lookup.lay_open(hand, fist.pump.landing):
                    (held,) = lookup.seen(hand, time + FRAME_GAP)
                    if held and travel(held, hand) < _DRIFT:
                        resting.append(held)
            if resting:
                break
        return resting


def _is_figure(hand: Hand | None) -> bool:
    return hand is not None and is_open(hand) and name(hand.odds, FIVE)[0] is not None
