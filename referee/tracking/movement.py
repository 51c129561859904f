"""What has moved since the last throw: the pumps in the whole picture, or round one hand."""

import math
import statistics
from collections.abc import Sequence
from itertools import chain

import numpy as np

from referee.judging.arrivals import Arrivals
from referee.judging.strokes import MEMORY, SLOWEST, Pump, Rest, pumps, set_off, turns_since, visits
from referee.tracking.interruptions import Cuts
from referee.video.buffer import FrameBuffer
from referee.video.geometry import Box
from referee.video.swings import Swing, Swings

Part = tuple[Box, Pump]

IN_STEP = 0.3  # seconds from the group's beat
SAME_BEAT = 0.15  # seconds within which two landings are one
_PARTS, _LIVELY = 16, 0.03  # the parts that are looked at, and their least change in log level
_PLACES = 6  # of those parts, round which single strokes are looked for
_SHALLOWEST = 0.004  # log levels: a codec's flicker is less, and a lively pump twice as much
_NOISE = 1.7  # times a part's change between quiet frames: noise swings up to 1.35, a fist from 2.2
_LOOK_ON = 0.3  # seconds after a landing, before which no pump is due
_STILL = 0.2  # seconds before a hand is due to leave, or is seen to, at which it is in its place
_AT_REST = 0.85  # of a stroke without a turn: a fist that is counting goes up to 0.7
_WHOLE_COUNT = 1.5  # strokes from its first turn to its landing: a count of three has 1.7 or more
_FIRST_STROKE = 1.15  # the same: one that stops in its second rise has less, and two landings more


class Movement:
    def __init__(self, buffer: FrameBuffer) -> None:
        self._buffer, self._swings, self._cuts = buffer, Swings(MEMORY), Cuts(buffer)
        self._seen = -math.inf
        self._before_cut: Sequence[Part] = ()
        self.thrown = -math.inf  # no stroke up to this moment belongs to the next count
        self.parts: Sequence[Part] = ()  # where the latest search found a pump
        self._rests: list[Rest] = []
        self.ended = False  # whether the source has
        self.arrivals = Arrivals()

    @property
    def may_be_cut(self) -> bool:
        """Whether the last frames may be of another scene."""
        return self._cuts.suspect is not None

    def take_in(self, until: float) -> None:
        for buffered in self._buffer.between(self._seen + 1e-6, until):
            change = float(buffered.changed[::2, ::2].mean())
            self._swings.add(buffered, self._buffer.repeats.interval)
            self.arrivals.add(buffered.time, change)
            if not self.may_be_cut:
                self._before_cut = self.parts
            self._cuts.add(buffered, change)
            self._seen = buffered.time

    def take_cut(self) -> tuple[float | None, list[Part]]:
        """The time of a cut, once, and the pumps that it broke off."""
        cut = self._cuts.take(self._seen)
        if cut is None:
            return None, []
        self._swings.forget(before=cut)  # to a swing, a cut is a stroke that stays
        self.parts = ()
        return cut, [(box, pump) for box, pump in self._before_cut if pump.previous > self.thrown]

    def rest(self, since: float, until: float) -> None:
        """Leave this time, in which the fists stood still, out of their rhythm."""
        recent = [rest for rest in self._rests if rest[1] > since - MEMORY]
        since = max([since, *(end for _, end in recent)])
        self._rests = [*recent, (since, max(since, until))]

    def search(self, since: float, width: float, faces: Sequence[float]) -> None:
        """For pumps that have landed since then, in a picture and among faces of these widths."""
        parts = self._pumps_in(self._swings.liveliest(_PARTS, _LIVELY, width), since)
        if faces and len(parts) < _PARTS / 2:  # other motion may have drowned the count
            close = self._swings.steadiest(_PARTS // 2, _LIVELY, width, statistics.median(faces))
            pumped = dict(parts)
            parts += self._pumps_in([part for part in close if part[0] not in pumped], since)
        self.parts = parts

    def pump_in(self, lane: Box, width: float, beat: float) -> Pump | None:
        """The pump that landed on the beat, followed until it stayed or rose."""
        if pump := self._followed(lane, width, beat, beat + SAME_BEAT):
            return pump
        # A last stroke that goes further, or brings a sleeve in, can drown those before it.
        # Without it the swing is less sure, so only a pump that has stayed is believed.
        pump = self._followed(lane, width, beat, beat - IN_STEP)
        return pump if pump and pump.stayed else None

    def _followed(self, lane: Box, width: float, beat: float, moment: float) -> Pump | None:
        """In the swing that the lane's changes up to that moment give."""
        until = beat + _LOOK_ON
        while True:
            goes_on = self._look_on(until)
            samples = self._swings.within(lane, width, moment)
            found = pumps(samples, (self.thrown, beat - IN_STEP), self._rests)
            near = [pump for pump in found if pump.landing < beat + IN_STEP]
            pump = min(near, key=lambda p: (not p.stayed, abs(p.landing - beat)), default=None)
            # Both ends of a brisk stroke are near the beat: the first is left, the second may stay.
            dues = [p.due for p in near if not p.rose and self._seen <= p.due + SAME_BEAT]
            if not (goes_on and pump and dues) or pump.stayed:
                return pump
            until = max(min(dues), self._seen + SAME_BEAT / 2)

    def set_off(self, lane: Box, width: float, pump: Pump, until: float) -> float | None:
        """When the hand left where this pump had stopped, if it does by then."""
        time = pump.due
        while True:
            goes_on = self._look_on(time) and time < until
            start = set_off(self._swings.distances(lane, width, pump.due - _STILL), pump)
            if start is not None or not goes_on:
                return start if start is not None and start < until + _STILL else None
            time = min(self._seen + SAME_BEAT, until)

    def turns(self, lane: Box, width: float, start: float, until: float) -> list[float]:
        """When a hand that set off at `start` has turned back.

        A deep stroke can swing twice, and one from mid-way passes its start twice: the fewer count.
        """
        self._look_on(until)
        return min(self._turns_by_both(lane, width, start, until), key=len)

    def had_just_begun(self, lane: Box, width: float, pump: Pump, period: float) -> bool | None:
        """Whether the hand was seen at rest, and has since had no time for a whole count.

        None if no rest was seen, and no more than a first stroke.
        """
        start = max(pump.landing - 2 * SLOWEST, self._swings.earliest)
        turns = chain(*self._turns_by_both(lane, width, start, pump.landing))
        first = min(turns, default=pump.landing)
        strokes = (pump.landing - first) / period
        if first - start > _AT_REST * period:
            return strokes < _WHOLE_COUNT
        return None if strokes < _FIRST_STROKE else False

    def visits(self, box: Box, width: float, arrival: float) -> list[float]:
        """When something came into this box and left it, between the last throw and an arrival."""
        usual = self._swings.usual_moment(box, width, self.thrown, arrival - _STILL)
        distances = [] if usual is None else self._swings.distances(box, width, usual)
        return visits([s for s in distances if self.thrown < s[0] < arrival + IN_STEP])

    def lively_places(self, picture: Box) -> list[Box]:
        """Round the parts that have changed most, and the whole: strokes can end far apart."""
        parts = self._swings.liveliest(_PLACES, _LIVELY, picture.width)
        return [box.grown(box.width) for box, _ in parts] + [picture] * bool(parts)

    def _turns_by_both(
        self, lane: Box, width: float, start: float, until: float
    ) -> list[list[float]]:
        """By the lane's swing, and by how unlike its look at the start it is."""
        swings = self._swings
        both = swings.within(lane, width, until), swings.distances(lane, width, start - _STILL)
        return [turns_since([s for s in each if s[0] <= until], start) for each in both]

    def _look_on(self, until: float) -> bool:
        """Whether the source goes on so long."""
        frame = self._buffer.at(until)
        self.take_in(frame.time if frame else math.inf)
        self.ended |= frame is None
        return frame is not None

    def _pumps_in(self, parts: Sequence[tuple[Box, Swing]], since: float) -> list[Part]:
        """Those that show a fresh pump, each with the one that stayed, or else with its last."""
        after = self.thrown, since
        found = ((box, _beyond_noise(list(pumps(s, after, self._rests)), s)) for box, s in parts)
        return [(box, next((p for p in ps if p.stayed), ps[-1])) for box, ps in found if ps]


def _beyond_noise(found: Sequence[Pump], swing: Swing) -> list[Pump]:
    """A camera's noise has pumps too, all the more in dim light."""
    if not found:
        return []
    times, _, speeds = np.array(swing).T
    quiet = np.percentile(speeds[1:], 25) * np.median(np.diff(times))
    return [pump for pump in found if pump.depth > max(_NOISE * quiet, _SHALLOWEST)]
