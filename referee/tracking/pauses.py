"""Tells a pause in a count from a round of rocks, by what the fists do next."""

import math
import statistics
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from referee.judging.strokes import Pump
from referee.tracking.lookup import FRAME_GAP, Lookup, is_figure, is_open, travel
from referee.tracking.movement import IN_STEP, Movement
from referee.tracking.pumping import WHOLE, WRIST_TRAVEL, Pumping
from referee.tracking.stops import DRIFT, STROKE, Stop
from referee.video.geometry import Box
from referee.vision.hand import Hand, best_of_each

_DRAWN_OUT = 1.5  # seconds after a landing for which a stroke can still come, held back or slow
_SUSPENSE = 1.0  # seconds: the same after it was due, which is later for a slow pumper
_FEWEST = 3  # strokes in a count, so that at most two are left after a pause
_SURELY_FEWER, _SURELY_ALL = 2.4, 2.7  # as measured: two strokes give up to 2.35, three about 2.9
_SURELY_MORE = 3.4  # by the tempo: three strokes give up to 3.35, and a fourth turns at about 3.6
_UNNOTICED = 0.3  # of a stroke, before a fist is seen to have set off
_LONGEST = 3.4  # seconds for which fists are followed: their motion is not remembered for longer
_SETTLES = 0.45  # seconds beyond a stroke, by which a hand that has not turned back is at rest
_MID_STROKE = 2.0  # palms: half a whole arm's stroke
_UNDER_WAY = 0.0, 0.1, 0.2  # seconds after a fist sets off, one of which shows its wrist away


@dataclass(frozen=True)
class Fist(Stop):
    """One that has pumped, and stopped."""

    pump: Pump
    lane: Box


Landing = tuple[Fist, Hand]


class Then(Enum):
    COUNTED_ON = auto()
    COUNTED_ANEW = auto()
    COUNTED = auto()  # on or anew: two or three strokes, or their end was not seen
    LEFT = auto()  # their strokes, for a place where no count goes
    MOVED = auto()  # once in another way, as hands are lowered, or lifted to be ready
    UNCLEAR = auto()


@dataclass(frozen=True)
class Sequel:
    """What fists did after they had stopped."""

    then: Then
    time: float  # from which strokes count again


@dataclass(frozen=True)
class _Run:
    """How fists moved after a stop, until they came to rest again."""

    resumed: float
    start: float  # when that was first seen
    end: float
    turns: int
    periods: float  # that it took
    opened: bool  # whether it ended in a figure


class Pauses:
    def __init__(self, lookup: Lookup, pumping: Pumping, movement: Movement) -> None:
        self._lookup, self._pumping, self._movement = lookup, pumping, movement

    def sequel(
        self, fists: Sequence[Fist], others: Collection[Hand], period: float, width: float
    ) -> Sequel | None:
        """None if some fist stays. `others` were not seen to pump."""
        lookup, pump = self._lookup, fists[0].pump
        shown = [h for h in others if is_open(h) and lookup.lay_open(h, pump.landing + FRAME_GAP)]
        if not all(lookup.lay_open(hand, pump.previous) for hand in shown):
            return None  # a figure was thrown here
        closed = (hand for hand in others if not any(hand is each for each in shown))
        waiting = [Fist(hand, pump, hand.box) for hand in closed]
        due = max((f.pump.due for f in fists if f.pump.stayed), default=pump.due)
        early = {self._movement.had_just_begun(f.lane, width, f.pump, period) for f in fists}
        placed: list[Fist] = []
        while starts := self._starts(fists, width, due):
            placed = placed or [self._placed(fist) for fist in fists]
            if moved := self._leavers(placed, starts, period):
                sequel = self._follow(moved, waiting, period, width, min(starts))
                if False not in early or not any(fist.hand.is_clear for fist in moved):
                    return replace(sequel, then=_never_rocks(sequel.then, all(early)))
                return sequel
            due = max(starts) + _UNDER_WAY[-1]  # they have only stirred, and may yet set off
            if any(lookup.lay_open(fist.hand, due) for fist in fists):
                break
        return None

    def _starts(self, fists: Sequence[Fist], width: float, due: float) -> list[float] | None:
        """When each lane changed next, unless one stays as it is for longer than a pause."""
        pumps = [replace(fist.pump, due=due) for fist in fists]
        until = max(max(f.pump.landing + _DRAWN_OUT, f.pump.due + _SUSPENSE) for f in fists)
        set_off = self._movement.set_off
        in_time = [set_off(f.lane, width, p, until) for f, p in zip(fists, pumps, strict=True)]
        first = min((start for start in in_time if start is not None), default=-math.inf)
        starts = []
        for fist, pump, start in zip(fists, pumps, in_time, strict=True):
            # One that stopped on its way up is seen to leave only once it has passed the top.
            in_step = first + IN_STEP + (pump.period / 2 if pump.rose else 0)
            if start is None and in_step > until:
                start = set_off(fist.lane, width, pump, in_step)
            if start is None:
                return None
            starts.append(start)
        return starts

    def _leavers(self, fists: Sequence[Fist], starts: Sequence[float], period: float) -> list[Fist]:
        """Once any has left, the others are looked at again: near its top, a slow fist lingers."""
        leaving = list(zip(fists, starts, strict=True))
        left = [self._left(fist, start) for fist, start in leaving]
        return [
            fist
            for (fist, start), at_once in zip(leaving, left, strict=True)
            if at_once or (any(left) and self._left(fist, start + period / 4))
        ]

    def _left(self, fist: Fist, start: float) -> bool:
        """Whether the hand has moved, and not just its fingers or something beside it."""
        later = (self._lookup.seen(fist.hand, start + seconds)[0] for seconds in _UNDER_WAY)
        return not all(each and fist.stayed(each) for each in later)

    def _placed(self, fist: Fist) -> Fist:
        hand, pump = fist.hand, fist.pump
        (before,) = self._lookup.seen(hand, pump.previous)
        returned = before is not None and travel(before, hand) < DRIFT
        # A stroke that ended here too may have overshot, which does not tell the other end.
        times = [pump.top] if returned else [pump.top, pump.previous]
        places = (self._pumping.fist_at(hand, pump, fist.lane, time) for time in times)
        return replace(fist, earlier=[each for each in places if each], returned=returned)

    def _follow(
        self,
        fists: Sequence[Fist],
        waiting: Sequence[Fist],
        period: float,
        width: float,
        start: float,
    ) -> Sequel:
        """Until a figure is held, the fists stop turning back, or they have made a whole count."""
        time, resumed = start, start - _UNNOTICED * period
        while True:
            time += FRAME_GAP
            held = time + FRAME_GAP
            lanes = [self._movement.turns(fist.lane, width, start, held) for fist in fists]
            turns = statistics.median_low(map(len, lanes))
            last = statistics.median_low(max(times, default=start) for times in lanes)
            by_motion, by_tempo = _strokes(turns, (last - start) / period)
            if by_motion > _FEWEST and by_tempo > _SURELY_MORE:
                return Sequel(Then.COUNTED_ANEW, resumed)
            found = [each for fist in fists for each in self._found(fist, time, turns > 0)]
            joined = not turns and any(self._shows_figure(fist, time) for fist in waiting)
            settled, too_long = time > last + period + _SETTLES, time > start + _LONGEST
            if settled or too_long or joined or any(is_open(hand) for _, hand in found):
                landed = list(self._held(found, held))
                opened = any(joined or is_figure(hand) for _, hand in landed)
                under_way = turns > 1 and found and not landed  # one turn may be a walker's
                if opened or too_long or (settled and not under_way):
                    periods = ((held if opened else last + period / 2) - start) / period
                    run = _Run(resumed, start, time, turns, periods, opened)
                    return self._after(run, fists, landed)

    def _after(self, run: _Run, fists: Sequence[Fist], landed: Sequence[Landing]) -> Sequel:
        landed = [(self._with_other_end(fist, hand), hand) for fist, hand in landed]
        turns = run.turns
        if turns < 2 and landed and all(fist.left_its_strokes(hand) for fist, hand in landed):
            # To the motion, so long a move drowns a turn, and fingers that open look like one.
            turns = 1 if any(self._drew_back(fist, run) for fist, _ in landed) else 0
            if turns and 2 * len(landed) < len(fists):
                return Sequel(Then.UNCLEAR, run.end)  # one fit against the many that have gone
        if turns:
            then = _after_strokes(landed, run.opened, *_strokes(turns, run.periods))
            return Sequel(then, run.resumed)
        then = _after_one_move(landed, run.opened)
        return Sequel(then, run.resumed if then is Then.COUNTED_ON else run.end)

    def _with_other_end(self, fist: Fist, later: Hand) -> Fist:
        """Where the search for its stroke failed, the place that it has gone to may tell."""
        if fist.earlier:
            return fist
        (top,) = self._lookup.seen(later, fist.pump.top)
        away = top and not is_open(top) and travel(top, fist.hand) > WRIST_TRAVEL
        return replace(fist, earlier=[top]) if top and away else fist

    def _drew_back(self, fist: Fist, run: _Run) -> bool:
        """Whether it was seen meanwhile on the side that its last stroke came from."""
        top = fist.earlier[0]
        between = self._lookup.seen(top, *np.arange(run.start, run.end, FRAME_GAP))
        # A fit to its knuckles alone is small, and has its wrist within the stroke.
        return any(
            travel(hand, fist.hand) > max(travel(hand, top), WRIST_TRAVEL)
            and (hand.palm > WHOLE * top.palm or travel(hand, fist.hand) > travel(top, fist.hand))
            for hand in between
            if hand
        )

    def _shows_figure(self, fist: Fist, time: float) -> bool:
        found = [each for each in self._found(fist, time, turned=False) if is_open(each[1])]
        return any(is_figure(hand) for _, hand in self._held(found, time + FRAME_GAP))

    def _found(self, fist: Fist, time: float, turned: bool) -> list[Landing]:
        """The hands where its count can end: unless it has `turned`, where its stroke has been."""
        places = [(each, _MID_STROKE) for each in fist.earlier]
        places += [(fist.hand, STROKE)] * (turned or not places)
        boxes = [place.box.grown(reach * place.palm) for place, reach in places]
        corners = [((box.x, box.y), (box.x + box.width, box.y + box.height)) for box in boxes]
        searched = self._lookup.hands_in(Box.around(np.concatenate(corners)), time)
        # The palm network can miss a fist that is back in its place.
        hands = best_of_each(searched) or filter(None, self._lookup.seen(fist.hand, time))
        # A hand that is thrown towards the camera grows, so the larger palm is the measure.
        return [
            (fist, hand)
            for hand in hands
            if any(min(travel(hand, at), travel(at, hand)) < reach for at, reach in places)
        ]

    def _held(self, found: Sequence[Landing], time: float) -> Iterator[Landing]:
        """Those that are still there then, but for a palm that lay there during the pause."""
        for fist, hand in found:
            (held,) = self._lookup.seen(hand, time)
            at_rest = held and fist.at_rest(hand, held)
            if held and at_rest and not self._lookup.lay_open(hand, fist.pump.landing):
                yield fist, held


def _never_rocks(then: Then, just_begun: bool) -> Then:
    """For fists that may have made one stroke only, or are so blurred that they are easily lost."""
    false_start = just_begun and then in (Then.COUNTED_ANEW, Then.COUNTED)
    return Then.COUNTED_ON if false_start or then is Then.COUNTED_ON else Then.UNCLEAR


def _after_one_move(landed: Sequence[Landing], opened: bool) -> Then:
    """It is the last stroke only if it ends where a throw is likely, or can be and is a figure."""
    if all(fist.left_its_strokes(hand) for fist, hand in landed):
        return Then.LEFT
    if opened:
        likely = (f.retraced(hand) and f.nears_a_throw(hand) is not False for f, hand in landed)
        return Then.COUNTED_ON if any(likely) else Then.UNCLEAR
    came_down = [f for f, hand in landed if f.nears_a_throw(hand) and f.changed_ends(hand)]
    return Then.COUNTED_ON if 2 * len(came_down) > len(landed) else Then.MOVED


def _after_strokes(
    landed: Sequence[Landing], opened: bool, by_motion: float, by_tempo: float
) -> Then:
    """A new count must also have taken the time of one."""
    made = (min(by_motion, _FEWEST) + min(by_tempo, _FEWEST)) / 2
    from_the_top = [fist.changed_ends(hand) for fist, hand in landed]
    going_on = made == _FEWEST and not opened  # a slow fist seems at rest wherever it turns
    if going_on or (min(made, by_tempo) > _SURELY_ALL and not any(from_the_top)):
        return Then.COUNTED_ANEW
    if not landed:
        return Then.COUNTED if min(by_motion, by_tempo) >= _FEWEST - 1 else Then.MOVED
    return Then.COUNTED_ON if made < _SURELY_FEWER or all(from_the_top) else Then.COUNTED


def _strokes(turns: int, periods: float) -> tuple[float, float]:
    """Counted twice: by the motion, which can swing double, and by a tempo that can change."""
    return (turns + 1) / 2, periods + _UNNOTICED
