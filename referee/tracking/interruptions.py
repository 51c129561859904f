"""What can break off the view of a count: a cut, a jump, or a passer before the players."""

import math
from collections.abc import Sequence

from referee.tracking.person import Person
from referee.video.buffer import BufferedFrame, FrameBuffer
from referee.video.cuts import has_cut, jumps

_LEAST_CHANGE = 1.0  # mean grey levels, under which no frame need be compared with the last
_BEFORE, _AFTER = 0.3, 0.15  # seconds round a cut: a flash has gone again by then
_PASSING = 1.5  # seconds for which a passer hides one player at most
_SAME_PLACE = 1.0  # face widths
_WAKE = 1.5  # seconds after a passer, for which their motion still drowns a count
_PROBES_APART = 0.45  # seconds: no hold that was worth reading falls between two
_BEHIND = 0.8  # seconds: a count that can be followed has been proposed by then


class Cuts:
    def __init__(self, buffer: FrameBuffer) -> None:
        self._buffer = buffer
        self._last: BufferedFrame | None = None
        self.suspect: float | None = None  # when the scene changed, until that has lasted

    def add(self, buffered: BufferedFrame, change: float) -> None:
        last, self._last = self._last, buffered.without_colour
        if self.suspect is None and last and change > _LEAST_CHANGE:
            self.suspect = buffered.time if has_cut([last.grey, buffered.grey]) else None

    def take(self, now: float) -> float | None:
        """The time of a cut, once."""
        cut = self.suspect
        if cut is None or now < cut + _AFTER:
            return None
        self.suspect, frames = None, self._buffer.between(cut - _BEFORE, now)
        return cut if has_cut([frame.grey for frame in frames]) else None


def jumps_in(buffer: FrameBuffer, start: float, end: float) -> list[tuple[float, float]]:
    """The times of the pictures before and after each. Nobody edits what a camera shows live."""
    frames = [] if buffer.live else buffer.between(start, end)
    times = [each.time for each in frames]
    return [
        (max((each.time for each in frames[:n] if each.frame), default=start), times[n])
        for n in jumps(times, [each.grey for each in frames])
    ]


class Passers:
    """Known by the players whom they hide for a moment, since their own face may never show."""

    def __init__(self) -> None:
        self._covered: dict[int, Person] = {}
        self._first = self._last = self._probed = -math.inf  # of the latest passing

    def add(self, now: float, players: Sequence[Person]) -> None:
        for person in players:
            covered = (person.trail and not person.trail.in_view) or person.odd_looks
            if covered:
                self._covered.setdefault(person.number, person)
            before = None if covered or person.hidden else self._covered.pop(person.number, None)
            if before and now - before.seen < _PASSING and before.apart(person.place) < _SAME_PLACE:
                self._first = self._first if self.disturb(before.seen) else before.seen
                self._last = now
        numbers = {person.number for person in players}
        self._covered = {n: person for n, person in self._covered.items() if n in numbers}

    def disturb(self, time: float) -> bool:
        return self._first <= time <= self._last + _WAKE

    def probe(self, now: float, after: float) -> float | None:
        """A moment at which to look for a throw that motion may have missed."""
        moment = now - _BEHIND
        if moment < max(self._probed + _PROBES_APART, after) or not self.disturb(moment):
            return None
        self._probed = moment
        return moment
