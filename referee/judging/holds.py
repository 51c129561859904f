"""Cuts one hand's readings into holds: stretches in one place and one shape."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from referee.judging.naming import Odds, name, pooled
from referee.rules.figures import Figure

_IN_PLACE = 1.1  # palms: a landed hand rebounds up to 0.7, and a pump rises 1.5 or more
_A_STROKE = 1.25  # palms between any two readings
_DRIFT = 0.4  # palms: the shallowest pump rises 0.6
_GATHERING, _FASTER = 0.14, 1.5  # seconds in which a starting stroke's motion grows so many times
_SINKS = 0.05  # palms
_REBOUND = 0.65  # palms that a landed fist can climb between readings
_CALM = 4.0  # palms a second: a rebound reaches 3, a stroke 8 and more
FOLDED = 1.3  # palms: the reach of a folded finger stays below this
_RESHAPED = 0.4  # palms of change in a finger's reach: from folded to straight is about 1
STROKE_MOTION = 0.25  # motion that only a stroke gives; a swaying hand stays under 0.15
_LANDED = 0.55  # of a stroke's peak motion: the fall to this marks the bottom within a frame
_MOTION_LAG = 0.03  # seconds: motion is measured over the frames just before its time
_DIPPED = 0.8  # of that peak: motion that rises again from below this is the rebound's
_OF_A_GAP = 0.8  # between frames, by which motion lags at a low frame rate
_PEAK_LAG = 0.12  # seconds after a hand is first read in which its stroke's motion can still peak
_A_READING = 0.1  # seconds: the stroke to a new place may have begun just before the last one
_LAST_PALM = 0.14  # seconds: a hand that is seen in its place has no longer to fall
_ROCK_STAYS = 0.22  # seconds: a pumping fist has left again by then
_RISEN_ROCK_STAYS = 0.55  # seconds: a fist lingers up to 0.35 at the top of its stroke
_LOOK_BACK = 0.45  # seconds before the first reading in which a landing is looked for


@dataclass(frozen=True)
class Reading:
    """What one frame says about one hand."""

    time: float
    odds: Odds
    place: tuple[float, float]  # the palm's centre, in pixels
    palm: float  # pixels from wrist to middle knuckle
    openness: Sequence[float]  # each finger's reach, in palms
    # How much of this place changed in the frames up to now and just after: (time, 0 to 1).
    motion: Sequence[tuple[float, float]] = ()
    from_below: bool = False  # whether the hand came to this place on its way up

    def palms_from(self, other: "Reading") -> float:
        return math.dist(self.place, other.place) / max(self.palm, other.palm)

    def reshaped_from(self, other: "Reading") -> bool:
        return any(
            abs(a - b) > _RESHAPED for a, b in zip(self.openness, other.openness, strict=True)
        )


@dataclass(frozen=True)
class Trace:
    """All that was seen of one seat's hand in one round."""

    readings: Sequence[Reading] = ()
    gaps: Sequence[float] = ()  # when it was looked for and not found
    paused_until: float | None = None  # by their rhythm, a fist that leaves sooner was counting on


@dataclass(frozen=True)
class Hold:
    readings: tuple[Reading, ...]
    figure: Figure | None
    landing: float | None  # None if the hand was there already
    formed: float | None  # None if it had this shape already
    rose: bool
    paused_until: float | None = None

    @property
    def moment(self) -> float | None:
        """When the hand had both landed and formed its figure; None if that was well before."""
        return max((t for t in (self.landing, self.formed) if t is not None), default=None)

    @property
    def is_fist(self) -> bool:
        """Whether it may be one that is still counting: a blurred fist can pass for a lizard."""
        folded = all(max(reading.openness) < FOLDED for reading in self.readings)
        return self.figure is Figure.ROCK or (self.figure is Figure.LIZARD and folded)

    @property
    def drifted(self) -> bool:
        """Whether it has left its first place: by a rebound, or on a shallow stroke."""
        return any(reading.palms_from(self.readings[0]) > _DRIFT for reading in self.readings)

    def set_off(self, since: float, until: float) -> bool:
        """Whether it was gathering speed between these moments, and not by falling back."""
        for before, reading in pairwise(self.readings):
            if (
                since <= reading.time <= until
                and reading.place[1] - before.place[1] < _SINKS * reading.palm
            ):
                shares = [
                    share for t, share in reading.motion if 0 <= reading.time - t < _GATHERING
                ]
                if shares and shares[-1] > max(STROKE_MOTION, _FASTER * shares[0]):
                    return True
        return False

    def settled(self, beat: float, pause: float = 0.0) -> bool:
        """Whether it lasted long enough to be a throw: a fist may `pause` so long in a count."""
        until = beat
        if self.is_fist or self.figure is None:
            first = self.readings[0]
            rose = self.rose or any(r.palms_from(first) > _REBOUND for r in self.readings[:4])
            stay = _RISEN_ROCK_STAYS if rose and self.paused_until is None else _ROCK_STAYS
            stayed = -math.inf if self.moment is None else self.moment + stay
            until = max(beat + max(_ROCK_STAYS, pause), stayed, self.paused_until or stayed)
        return any(
            later.time >= until and later.palms_from(earlier) <= _CALM * (later.time - earlier.time)
            for earlier, later in pairwise(self.readings)
        )

    def lands_with(self, other: "Hold") -> bool:
        return self.readings[0].palms_from(other.readings[0]) <= _IN_PLACE

    def in_place_of(self, other: "Hold") -> bool:
        return self.readings[0].palms_from(other.readings[-1]) <= _IN_PLACE


def holds(trace: Trace, figures: Sequence[Figure]) -> list[Hold]:
    runs: list[list[Reading]] = []
    for reading in trace.readings:
        if runs and _continues(runs[-1], reading, trace.gaps, figures):
            runs[-1].append(reading)
        else:
            runs.append([reading])
    found: list[Hold] = []
    for run in runs:
        found.append(_hold(run, found[-1] if found else None, trace.gaps, figures))
    return [replace(hold, paused_until=trace.paused_until) for hold in found]


def _figure(run: Sequence[Reading], figures: Sequence[Figure]) -> Figure | None:
    """The run's figure. Three readings that agree outweigh a blurred start, or a slack end."""
    named = (name(pooled([r.odds for r in part]), figures)[0] for part in (run, run[-3:], run[:3]))
    return next(filter(None, named), None)


def _was_away(reading: Reading, since: float, gaps: Sequence[float]) -> float | None:
    """When the hand was last really elsewhere: a gap in an unchanged picture is our own miss."""
    missed = [time for time in gaps if since < time < reading.time]
    if not missed:
        return None
    strokes = (
        t for t, s in reading.motion if t <= reading.time + _MOTION_LAG and s > STROKE_MOTION
    )
    moved = min(max(strokes, default=since), reading.time)
    if len(missed) > 1 and moved > since > -math.inf:  # it was seen to leave, if not to come back
        return max((time for time in missed if time < moved), default=missed[0])
    return max((time for time in missed if time < moved), default=None)


def _continues(
    run: Sequence[Reading], reading: Reading, gaps: Sequence[float], figures: Sequence[Figure]
) -> bool:
    held, shown = _figure(run, figures), name(reading.odds, figures)[0]
    same = held is not None and held is shown
    if not same and ((held and shown) or reading.reshaped_from(run[-1])):
        return False
    if same and held is not Figure.ROCK and reading.place[1] <= run[-1].place[1]:
        return True  # an open hand that rises is rebounding, however far
    # One miss of a fist may be ours, but after two it has been through another stroke.
    pumped = held is Figure.ROCK and sum(run[-1].time < gap < reading.time for gap in gaps) > 1
    forgiven = same and len(run) > 1 and not pumped
    if _was_away(reading, run[-1].time, gaps) is not None and not forgiven:
        return False
    # A fist that was first seen in mid-stroke never gets far from there.
    stroke = held is Figure.ROCK and any(reading.palms_from(other) > _A_STROKE for other in run)
    return reading.palms_from(run[0]) <= _IN_PLACE and not stroke


def _hold(
    run: Sequence[Reading], before: Hold | None, gaps: Sequence[float], figures: Sequence[Figure]
) -> Hold:
    first, figure = run[0], _figure(run, figures)
    last = before.readings[-1] if before else None
    away = _was_away(first, last.time if last else -math.inf, gaps)
    if before and last and away is None:
        formed = None if before.figure is figure else (last.time + first.time) / 2
        if first.palms_from(before.readings[0]) <= _IN_PLACE:
            anew = None if _rebounded(before, run) else _landing(first, last.time - _A_READING)
            landing = anew or before.landing
            return Hold(tuple(run), figure, landing, formed or before.formed, before.rose)
        landing = _landing(first, last.time - _A_READING) or first.time
        return Hold(
            tuple(run), figure, landing, formed, first.place[1] < last.place[1] - first.palm / 2
        )
    landing = _landing(first, first.time - _LOOK_BACK if away is None else away)
    landing = first.time if before and landing is None else landing
    return Hold(tuple(run), figure, landing, None, first.from_below and landing is not None)


def _rebounded(before: Hold, run: Sequence[Reading]) -> bool:
    """Whether a hand that was here a moment ago has made no stroke: it was open, or it stayed.

    If it gave up a shape that it had held, the motion is its fingers', and dates the new figure.
    """
    last = before.readings[-1]
    if len(before.readings) > 1 and run[0].reshaped_from(last):
        return False
    stayed = all(reading.palms_from(last) <= _DRIFT for reading in run)
    return run[0].time - last.time < _ROCK_STAYS and (stayed or max(last.openness) > FOLDED)


def _landing(first: Reading, since: float) -> float | None:
    """The end of the stroke that brought the hand here: where the motion falls from its peak."""
    motion = [(time, share) for time, share in first.motion if time >= since]
    candidates = [(share, -time) for time, share in motion if time <= first.time + _PEAK_LAG]
    peak, earliest = max(candidates, default=(0.0, 0.0))
    if peak < STROKE_MOTION:
        return None
    after = [(time, share) for time, share in motion if time >= -earliest]
    gap = (motion[-1][0] - motion[0][0]) / max(len(motion) - 1, 1)
    lag = max(_MOTION_LAG, _OF_A_GAP * gap)
    for (time, share), (_, following) in pairwise([*after, (math.inf, math.inf)]):
        if share < _LANDED * peak or (following > share and share < _DIPPED * peak):
            return min(time - lag, first.time + _LAST_PALM)
    return min(after[-1][0], first.time + _LAST_PALM)
