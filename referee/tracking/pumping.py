"""Asks the landmarks whether the strokes that motion found were those of a fist."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from referee.judging.holds import FOLDED
from referee.judging.strokes import Pump
from referee.tracking.hands import same_size
from referee.tracking.lookup import FRAME_GAP, Lookup, is_open, travel
from referee.tracking.walks import was_covered
from referee.video.geometry import Box, Point
from referee.vision.hand import PLAINLY_PRESENT, Hand

WRIST_TRAVEL = 0.3  # palms: a shallow pump moves the wrist by 0.5, and a nod leaves it put
WHOLE = 0.8  # of a hand's size in the same place: a fit to its knuckles has up to two thirds
_STAYS = 1.1  # palms: a landed hand rebounds up to 0.7
_DEEP = 1.5  # palms that a deep stroke covers in a quarter of its time
_LINGERS = 0.35  # seconds more that a fist must stay after an upward stroke, which may be its top
_JUST, _CARRIED = (0.1, 0.2), 2.5  # seconds, and palms that a walker's fist can go in them
IN_THE_COUNT = [n / 10 for n in range(2, 13)]  # seconds before its end: some show a sharp fist


@dataclass(frozen=True)
class Ending:
    """How a count came to rest."""

    below: Point | None = None  # where a fist rose from, if its last stroke was upward
    followed: bool = False  # whether this very hand was seen in its strokes


class Pumping:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup

    def at_its_tempo(self, hand: Hand, pump: Pump, lane: Box) -> Pump:
        """A deep stroke can swing twice, so that the fist was at its far end a period ago."""
        once, twice = pump.landing - pump.period, pump.landing - 2 * pump.period
        if is_open(hand) or not pump.stayed or self._is_there(hand, [once]):
            return pump
        if not self._is_there(hand, [twice]):
            return pump
        away = self._how_far(hand, pump, lane, once)
        # Between sparse frames, a brisk fist may be seen only on its way to the swing's top.
        if away > _STAYS and away > self._how_far(hand, pump, lane, pump.top) - WRIST_TRAVEL:
            return pump.at_half_tempo()
        return pump

    def _how_far(self, hand: Hand, pump: Pump, lane: Box, time: float) -> float:
        """In palms from where it has landed, if this fist was seen elsewhere then."""
        passing = self._passing_fists(hand, pump, lane, [time])
        return max((travel(fist, hand) for fist, _ in passing), default=0)

    def ending(
        self, hand: Hand, pump: Pump, lane: Box, head: Box | None, *, alone: bool, newcomer: bool
    ) -> Ending | None:
        """None unless this hand was a fist that travelled, and is still where it landed.

        A hand that bears the throw out `alone` is looked for harder in the strokes before.
        Motion alone bears out a clear hand, except a `newcomer`'s, whose whole body has moved.
        """
        lookup = self._lookup
        top, before = lookup.seen(hand, pump.top, pump.previous)
        seen = [each for each in (top, before) if each]
        if self._was_shown(before, pump) or (not seen and alone and self._waved(hand, pump, lane)):
            return None
        # A hand that was only out of sight behind someone has not travelled.
        unchanged = not is_open(hand) or (before and is_open(before))
        stroke = pump.previous - FRAME_GAP, pump.due
        covered = head and unchanged and not top and was_covered(lookup.buffer, head, *stroke)
        if covered or (not _pumped(hand, top, seen) and (seen or newcomer or not hand.is_clear)):
            # The fit may also have clung to the palm that the fist lands on.
            fists = self._passing_fists(hand, pump, lane, _tops(pump)[: 1 if covered else 2])
            turning = (each for each in fists if not (head and went_by(lookup, *each)))
            top, time = next(turning, (None, pump.top))
            if not top or self._only_rebounded(hand, before, pump, time):
                return None
        if is_open(hand) and (top or seen):
            return Ending(followed=bool(seen))
        ending = self._stays(hand, pump, top or self.fist_at(hand, pump, lane, pump.top))
        return ending and replace(ending, followed=bool(seen))

    def fist_at(self, hand: Hand, pump: Pump, lane: Box, time: float) -> Hand | None:
        """This fist at about that time in its count, if it was elsewhere then."""
        times = time, time + _JUST[0], time - _JUST[0]
        return next((fist for fist, _ in self._passing_fists(hand, pump, lane, times)), None)

    def _stays(self, hand: Hand, pump: Pump, top: Hand | None) -> Ending | None:
        start = top or hand
        across, down = (a - b for a, b in zip(start.centre, hand.centre, strict=True))
        risen, stroke = down > abs(across), math.hypot(across, down)
        # At one moment alone, a fist that pumps on may be at the top again.
        moments = (0, _LINGERS / 2, _LINGERS) if risen else (-FRAME_GAP,)
        times = [pump.due + seconds for seconds in moments]
        if not self._is_there(hand, times, stroke / 2 if risen else math.inf):
            return None
        return Ending(start.centre if risen else None)

    def stood(self, hand: Hand, pump: Pump) -> bool:
        """Whether a fist was still in its place when its next stroke was due."""
        return pump.stayed and not is_open(hand) and self._is_there(hand, [pump.due - FRAME_GAP])

    def _is_there(self, hand: Hand, times: Sequence[float], furthest: float = math.inf) -> bool:
        later, furthest = self._lookup.seen(hand, *times), min(furthest, _STAYS * hand.palm)
        return all(each and math.dist(each.centre, hand.centre) < furthest for each in later)

    def opened(self, hand: Hand, pump: Pump) -> bool:
        """Whether a fist has become another figure, which no pause in a count does."""
        if not (is_open(hand) and hand.is_clear):
            return False
        top, before = self._lookup.seen(hand, pump.top, pump.previous)
        seen = [each for each in (top, before) if each]
        return _pumped(hand, top, seen) and not self._was_shown(before, pump)

    def was_a_fist(self, hand: Hand, time: float) -> bool:
        """Whether this hand was open by this time, and a fist in about its place just before."""
        earlier = (self._lookup.seen(hand, time - seconds)[0] for seconds in IN_THE_COUNT)
        fists = (each and each.is_clear and not is_open(each) for each in earlier)
        return self._lookup.lay_open(hand, time - FRAME_GAP) and any(fists)

    def was_raised(self, hand: Hand, pump: Pump, lane: Box) -> bool:
        """Whether this fist was seen elsewhere at the top of the stroke."""
        (top,) = self._lookup.seen(hand, pump.top)
        if top:
            return travel(top, hand) >= WRIST_TRAVEL
        return any(self._passing_fists(hand, pump, lane, _tops(pump)))

    def _was_shown(self, before: Hand | None, pump: Pump) -> bool:
        """Whether it lay open after the stroke before, and only then closed or was turned over."""
        if before is None or not is_open(before) or self._is_a_palm(before, pump.top):
            return False
        earlier = [pump.previous - share * pump.period for share in (0, 0.25, 0.5)]
        times = *earlier, (pump.previous + pump.top) / 2
        # A blurred fist can be fitted open once.
        return sum(self._is_plainly_open(before, time) for time in times) > 1

    def _only_rebounded(self, hand: Hand, before: Hand | None, pump: Pump, closed: float) -> bool:
        """Whether it was open all through this stroke, and itself the fist of the one before."""
        if before is None or not (is_open(hand) and is_open(before)):
            return False
        return closed < pump.previous and not self._is_a_palm(before, closed)

    def _is_a_palm(self, hand: Hand, top: float) -> bool:
        """One that a fist lands on still lies open at the top of a stroke."""
        there = chain(self._lookup.seen(hand, top), self._lookup.hands_in(hand.box, top))
        whole = (each for each in there if each and each.palm > WHOLE * hand.palm)
        return any(each.reach > (hand.reach + FOLDED) / 2 for each in whole)

    def _is_plainly_open(self, hand: Hand, time: float) -> bool:
        """Whether it was at that time, in its place or on a stroke from there."""
        searched = self._lookup.hands_in(hand.box.grown(_DEEP * hand.palm), time)
        return any(
            is_open(each) and (each.is_clear or each.presence >= PLAINLY_PRESENT)
            for each in chain(self._lookup.seen(hand, time), searched)
            if each and same_size(each, hand)
        )

    def _waved(self, hand: Hand, pump: Pump, lane: Box) -> bool:
        """Whether the count shows open hands in the lane, and no fist."""
        times = pump.previous, pump.previous + pump.period / 4, pump.top - pump.period
        found = [each for time in times for each in self._lookup.hands_in(lane, time)]
        like = [each for each in found if same_size(each, hand)]
        return bool(like) and all(map(is_open, like))

    def _passing_fists(
        self, hand: Hand, pump: Pump, lane: Box, times: Sequence[float]
    ) -> Iterator[tuple[Hand, float]]:
        """Those that were elsewhere in the lane at one of these times, and are not now."""
        for time in times:
            for fist in self._lookup.fists_in(lane, time):
                if same_size(fist, hand) and travel(fist, hand) > WRIST_TRAVEL:
                    (still,) = self._lookup.seen(fist, pump.landing + FRAME_GAP)
                    if not still or travel(still, fist) > WRIST_TRAVEL:
                        yield fist, time


def came_with(lookup: Lookup, fist: Hand, jump: tuple[float, float]) -> bool:
    """Whether it was far off before a jump, and at rest straight after it.

    After a frame that was merely dropped, a fist is still on its way.
    """
    before, after = (
        travel(seen, fist) if seen and not is_open(seen) else math.inf
        for seen in lookup.seen(fist, *jump)
    )
    return before >= _STAYS and after < WRIST_TRAVEL


def went_by(lookup: Lookup, fist: Hand, time: float) -> bool:
    """Whether it was carried through this place, at which a pumping fist would turn back."""
    near, (x, y) = fist.box.grown(_CARRIED * fist.palm), fist.centre
    least = WRIST_TRAVEL * fist.palm

    def sides(sign: int) -> set[bool]:
        """Whether it was to the right or to the left, just before or just after."""
        moments = (time + sign * seconds for seconds in _JUST)
        others = (other.centre for moment in moments for other in lookup.fists_in(near, moment))
        return {a > x for a, b in others if abs(a - x) > max(abs(b - y), least)}

    came = sides(-1)
    return bool(came) and any({not went} & came for went in sides(1))


def _tops(pump: Pump) -> tuple[float, float]:
    return pump.top, pump.top - pump.period


def _pumped(hand: Hand, top: Hand | None, seen: Sequence[Hand]) -> bool:
    """Fingers may open as early as the top, but a hand that only opens and shuts hardly travels."""
    least = WRIST_TRAVEL * (2 if top and is_open(top) else 1)
    return not all(map(is_open, seen)) and not (top and travel(top, hand) < least)
