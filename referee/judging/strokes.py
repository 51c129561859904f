"""Finds the players' own beat: strokes in a rhythm, of which the last stays where it ends.

Which end of a stroke is its bottom is not known, so both are tried.
"""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

Sample = tuple[float, float, float]  # time, place along the strokes, and how fast things change
Rest = tuple[float, float]  # from when until when a count stood still, beyond its usual pause

MEMORY = 3.6  # seconds of samples that the slowest pump needs
SLOWEST = 1.2  # seconds a stroke
TO_THE_TOP = 0.65  # of a stroke, by which a fist that is counting has left its place
_PERIODS = (0.25, 1.55)  # seconds a stroke: people use 0.35 to 1.2, and the last is slower
_RECENT = 1.8  # seconds whose range of places sets the scale
_WOBBLE = 0.27  # of that range: shorter movements are no strokes
_LEFT = 0.45  # of the change that a stroke makes: a hand that sways in its place makes less
_GONE = 0.75  # of the change that a hand makes: a camera that has adapted to it leaves up to 0.6
_LEAST_SHARE = 0.3  # of the last stroke, that the ones before it cover
_REBOUND = 0.5  # of the rise before it: a landed hand bounces less than a pump rises
_ARRIVED, _SLOWED, _BRAKING = 0.8, 0.5, 0.2  # shares of a stroke's length and speed, and seconds
_LONGER, _MARGIN = 1.2, 0.2  # times, and seconds, by which a throw outstays the pause before it
_DEEPER = 1.5  # times the stroke before, that a last one usually is at most
_LONGEST_PAUSE = 0.5  # seconds from a landing until the slowest pumper is half way up again
_BACK_UP = 0.4  # of a stroke below the top: a hand that gets there is pumping on
_CALM = 0.45  # of the strokes' speed, while it stays
_STRAGGLERS = 1.05  # seconds for which an early thrower's group is waited for
_IN_RHYTHM = 0.7  # seconds before a landing from which another's stroke belongs to the same count
_QUORUM = 3  # swings: the parts of a picture overlap, so that any hand is in more
_WITHOUT_A_STAY = 6  # the same, where a rhythm only dies out, which says less
_OUTNUMBERED = 1.5  # times as many who pump on


@dataclass(frozen=True)
class Pump:
    """A stroke down, one up, and one down again."""

    landing: float
    top: float  # when the hand was last at the top
    previous: float  # and at the bottom before that
    period: float  # seconds
    due: float  # when it will have been down for too long to be pumping still
    stayed: bool
    rose: bool  # whether it went up again before it was due
    depth: float

    def at_half_tempo(self) -> "Pump":
        period = 2 * self.period
        due = self.landing + min(TO_THE_TOP * period, _MARGIN + _LONGEST_PAUSE)
        return replace(self, period=period, due=max(due, self.due))


def pumps(
    samples: Sequence[Sample],
    after: tuple[float, float] = (-math.inf, -math.inf),
    rests: Sequence[Rest] = (),
) -> Iterator[Pump]:
    """Every pump in one swing, the earliest first, whether it has stayed down yet or not.

    Left out are those whose two bottoms are not `after` these moments. The `rests` are no part of
    the rhythm.
    """
    turns = _turns(samples)
    for first, bottom, top, last in zip(turns, turns[1:], turns[2:], turns[3:], strict=False):
        if samples[bottom][0] <= after[0] or samples[last][0] + _BRAKING <= after[1]:
            continue
        sign = 1 if samples[top][1] > samples[last][1] else -1
        upright = [(t, sign * place, speed) for t, place, speed in samples]
        pump = _pump(upright, (first, bottom, top, last), after[0], rests)
        if pump and pump.landing > after[1]:
            yield pump


def set_off(distances: Sequence[Sample], pump: Pump) -> float | None:
    """When the hand left the place where this pump had stopped."""
    stroke = max((far for time, far, _ in distances if pump.previous < time), default=0)
    away = (time for time, far, _ in distances if far > _LEFT * stroke)
    return next((time for time in away if time >= pump.due), None)


def turns_since(samples: Sequence[Sample], start: float) -> list[float]:
    """When a hand that set off at that moment has turned back."""
    since = [sample for sample in samples if sample[0] > start - _MARGIN]
    return [since[n][0] for n in _turns(since)[1:-1] if since[n][0] >= start]


def visits(distances: Sequence[Sample]) -> list[float]:
    """When something came into a place and left it again, before what is there at the end."""
    turns = (distances[n] for n in _turns(distances))
    return [
        time
        for (time, there, _), (_, gone, _) in pairwise(turns)
        if gone < min(there, _GONE * distances[-1][1])
    ]


def _turns(samples: Sequence[Sample]) -> list[int]:
    """Where the movement turned back, with its two ends."""
    places = [place for _, place, _ in samples]
    recent = [place for time, place, _ in samples if time > samples[-1][0] - _RECENT]
    least = _WOBBLE * (max(recent, default=0) - min(recent, default=0))
    turns: list[int] = []
    low = high = 0
    for n, place in enumerate(places):
        if not turns:
            low, high = (n if place < places[low] else low), (n if place > places[high] else high)
            turns = sorted((low, high)) if places[high] - places[low] > least else []
        elif (place - places[turns[-1]]) * (places[turns[-1]] - places[turns[-2]]) > 0:
            turns[-1] = n
        elif abs(place - places[turns[-1]]) > least:
            turns.append(n)
    return turns


def _pump(
    samples: Sequence[Sample], turns: Sequence[int], after: float, rests: Sequence[Rest]
) -> Pump | None:
    """From four turns, with high places at the top."""
    first, bottom, top, last = turns
    times, places, speeds = zip(*samples, strict=True)
    down, up, again = (abs(places[a] - places[b]) for a, b in pairwise((first, bottom, top, last)))
    if min(again / up, up / down) < _REBOUND or min(down, up) < _LEAST_SHARE * max(up, again):
        return None
    stroke = min(up, again)
    middle = places[top] - stroke / 2
    fell_before = _crossing(samples[first : bottom + 1], min(middle, places[first] - down / 4))
    left, fell = _crossing(samples[bottom:], middle), _crossing(samples[top:], middle)
    period = _counted(fell_before, fell, rests)
    # The turn of a hand that is held can be long after the stroke that was the last round's.
    if not _PERIODS[0] <= period <= _PERIODS[1] or fell_before < after - _MARGIN:
        return None
    arrived = places[top] - _ARRIVED * min(again, _DEEPER * up)
    arrival = next(n for n in range(top, last + 1) if places[n] <= arrived)
    fastest = max(speeds[top + 1 : arrival + 1])
    slowed = (times[n - 1] for n in range(arrival + 1, len(times)) if speeds[n] < _SLOWED * fastest)
    landing = min(next(slowed, times[-1]), times[arrival] + _BRAKING)
    # After a deeper stroke, a pause would be longer too.
    pause = _counted(fell_before, left, rests) * _LONGER * min(max(again / up, 1), _DEEPER)
    due = landing + _MARGIN + min(max(fell + pause - landing, 0), _LONGEST_PAUSE)
    rose = _crossing(samples[last:], places[top] - _BACK_UP * stroke) < due
    since = [speed for time, _, speed in samples if landing < time and abs(time - due) < _MARGIN]
    calm = bool(since) and statistics.median_low(since) < _CALM * fastest
    stayed = not rose and calm and times[-1] >= due
    return Pump(landing, (left + fell) / 2, times[bottom], period, due, stayed, rose, stroke)


def _counted(start: float, end: float, rests: Sequence[Rest]) -> float:
    """The seconds between two moments, less the rests."""
    return end - start - sum(max(min(end, until) - max(start, since), 0) for since, until in rests)


def _crossing(samples: Sequence[Sample], level: float) -> float:
    """When the places first pass this level; infinity if they never do."""
    for (start, before, _), (end, after, _) in pairwise(samples):
        if (before - level) * (after - level) <= 0 and before != after:
            return start + (end - start) * (level - before) / (after - before)
    return math.inf


def group_beat(latest: Sequence[Pump], now: float) -> float | None:
    """When the group threw, once enough of it has: one early player does not set the beat."""
    landed = [pump.landing for pump in latest if pump.stayed]
    if len(landed) < _QUORUM:
        # A rebound can pass for the next stroke, until that never lands.
        landings = [pump.landing for pump in latest]
        over = len(latest) >= _WITHOUT_A_STAY and now > max(landings) + _STRAGGLERS
        return statistics.median_low(landings) if over else None
    first = min(landed)
    pumping = sum(not pump.stayed and pump.landing > first - _IN_RHYTHM for pump in latest)
    if pumping > _OUTNUMBERED * len(landed) and now < first + _STRAGGLERS:
        return None
    return statistics.median_low(landed)
