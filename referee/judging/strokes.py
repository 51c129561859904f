"""Finds the players' own beat: strokes in a rhythm, of which the last stays down."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

Velocity = tuple[float, float, float]  # time, then x and y in picture heights a second

MEMORY = 2.6  # seconds of velocities that the slowest pump needs
_PERIODS = (0.28, 1.1)  # seconds a stroke, with some room round the 0.35 to 0.9 that people use
_MOVING = 0.15  # of the peak speed
_STROKE = 0.3  # of the longest stroke: shorter movements are wobbles
_REBOUND = 0.6  # of the rises before it: a landed hand bounces less than a pump rises
_LEAST_TRAVEL = 0.012  # picture heights: a third of the smallest readable palm
_SIDEWAYS = 0.5  # the axis's vertical share below which either end of a stroke may be its bottom
_STRAGGLERS = 0.75  # seconds for which an early thrower's group is waited for


@dataclass(frozen=True)
class Stroke:
    start: float
    end: float
    travel: float  # positive is down


@dataclass(frozen=True)
class Pump:
    """Two strokes up and two down."""

    landing: float
    top: float  # when the hand was last at the top
    previous: float  # the landing before this one
    rose: bool  # whether it has gone up again since
    stayed: bool  # whether it has been down for too long to be pumping still


def strokes(velocities: Sequence[Velocity]) -> tuple[list[Stroke], bool]:
    """The strokes along the main axis of movement, and whether that axis is sideways."""
    xx, yy, xy = (sum(v[a] * v[b] for v in velocities) for a, b in ((1, 1), (2, 2), (1, 2)))
    angle = 0.5 * math.atan2(2 * xy, xx - yy) % math.pi
    speeds = [(t, x * math.cos(angle) + y * math.sin(angle)) for t, x, y in velocities]
    least = _MOVING * max((abs(speed) for _, speed in speeds), default=0)
    runs: list[Stroke] = []
    for (before, _), (time, speed) in pairwise(speeds):
        if abs(speed) <= least:
            continue
        travel = speed * (time - before)
        if runs and runs[-1].travel * travel > 0 and before - runs[-1].end < 0.11:
            runs[-1] = Stroke(runs[-1].start, time, runs[-1].travel + travel)
        else:
            runs.append(Stroke(before, time, travel))
    longest = max((abs(run.travel) for run in runs), default=0)
    kept = [run for run in runs if abs(run.travel) >= max(_STROKE * longest, _LEAST_TRAVEL)]
    return kept, math.sin(angle) < _SIDEWAYS


def last_pump(velocities: Sequence[Velocity], any_direction: bool = False) -> Pump | None:
    """The latest pump in one part of the picture, whether it has stayed down yet or not."""
    found, sideways = strokes(velocities)
    for end in range(len(found), 3, -1):
        rise, down, again, last = found[end - 4 : end]
        if not (rise.travel * down.travel < 0 and down.travel * again.travel < 0):
            continue
        if again.travel * last.travel > 0 or (last.travel < 0 and not (sideways or any_direction)):
            continue
        period, usual = last.end - down.end, min(abs(rise.travel), abs(again.travel))
        if not _PERIODS[0] <= period <= _PERIODS[1] or abs(last.travel) < 0.5 * usual:
            continue
        wait = min(max(0.6 * period, 0.27), 0.5)
        risen = sum(
            abs(stroke.travel)
            for stroke in found[end:]
            if stroke.travel * last.travel < 0 and stroke.start < last.end + wait - 0.1
        )
        rose = risen >= _REBOUND * abs(again.travel)
        stayed = not rose and velocities[-1][0] >= last.end + wait
        return Pump(last.end, (again.end + last.start) / 2, down.end, rose, stayed)
    return None


def group_beat(pumps: Sequence[Pump], now: float) -> float | None:
    """When the group threw, once enough of it has: one early player does not set the beat."""
    landed = [pump.landing for pump in pumps if pump.stayed]
    if not landed:
        return None
    first = min(landed)
    pumping = sum(not pump.stayed and pump.landing > first - 0.7 for pump in pumps)
    if pumping > 1.5 * len(landed) and now < first + _STRAGGLERS + 0.3:
        return None
    return statistics.median_low(landed)
