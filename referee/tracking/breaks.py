"""Counts that ended in nothing that can be read, so that each becomes a void round."""

import math
from dataclasses import dataclass
from itertools import dropwhile

from referee.judging.holds import STROKE_MOTION
from referee.rules.figures import Figure
from referee.tracking.interruptions import jumps_in
from referee.tracking.judged import Judged
from referee.tracking.lookup import Lookup, is_open
from referee.tracking.movement import IN_STEP, SAME_BEAT, Movement
from referee.tracking.ownership import Doubt
from referee.tracking.pumping import IN_THE_COUNT, came_with
from referee.tracking.rhythm import Rhythm
from referee.tracking.rounds import RoundReader
from referee.tracking.vetting import LAST_STROKE, Vetter, cheers
from referee.video.geometry import Box
from referee.vision.hand import Hand

_AWAY = 2.2  # seconds for which a fist that pauses out of sight is gone: a stroke, and the pause
_VISITS = 2  # strokes of a count before its last
_PLACE = 1.5  # palms round a thrown hand, into which those strokes reach


@dataclass(frozen=True)
class _Unfinished:
    """A beat that no hand bore out."""

    beat: float
    rhythm: Rhythm
    unseen: bool  # whether no hand that moved was clearly seen on it


class Breaks:
    def __init__(
        self, round_reader: RoundReader, lookup: Lookup, movement: Movement, vetter: Vetter
    ) -> None:
        self._round_reader, self._movement, self._vetter = round_reader, movement, vetter
        self._lookup = lookup
        self._unfinished: list[_Unfinished] = []
        self._arrived = -math.inf

    def take_cut(self) -> float | None:
        """The time of a cut to another scene, once, if it came in the middle of a count."""
        cut, parts = self._movement.take_cut()
        return cut if cut is not None and Rhythm(self._lookup, parts).was_a_count() else None

    def broke_off(self, beat: float) -> Doubt | None:
        """Why no hand bore out this beat, if a count did end there."""
        buffer, rhythm = self._round_reader.buffer, self._vetter.rhythm_on(beat)
        now, since = max(buffer.now(), beat + IN_STEP), max(beat - _AWAY, self._movement.thrown)
        moved = [t for t in self._round_reader.tracker.hands.tracks if t.stroke > STROKE_MOTION]
        latest = _Unfinished(beat, rhythm, not any(track.well_seen for track in moved))
        self._unfinished = [latest, *(old for old in self._unfinished if old.beat > since)]
        if beat == self._vetter.paused:
            return Doubt.UNEVEN
        if jumps_in(buffer, beat - LAST_STROKE, now) and rhythm.was_a_count():
            return Doubt.CUT
        if rhythm.was_withdrawn([track.hand for track in moved if track.lost], now):
            return Doubt.BRIEF
        # A stumble, a rebound or a pause out of sight can hide the rhythm that ends in a figure.
        held = [t.hand for t in moved if t.is_steady and self._may_be_thrown(t.hand, beat)]
        counted = (each.rhythm.was_a_count(before_a_hand=True) for each in self._unfinished)
        if held and (any(counted) or any(self._was_counted_in(hand, beat) for hand in held)):
            return Doubt.UNEVEN
        missed = not moved and self._came_to_stay(beat) and rhythm.left_a_hand(beat, now)
        return Doubt.UNEVEN if missed else None

    def take_arrival(self) -> float | None:
        """When movement has come to rest after a count whose hands were not seen, once.

        A fist that pauses out of sight, or lands as a blur, is first seen then.
        """
        moments = self._movement.arrivals.moments
        if not moments or moments[-1] == self._arrived:
            return None
        self._arrived = arrival = moments[-1]
        counted = (rhythm.was_a_count(before_a_hand=True) for rhythm in self._unseen(arrival))
        return arrival if any(counted) or self._came_to_stay(arrival) else None

    def has_spliced_rock(self, judged: Judged) -> bool:
        """Almost any other moment of a match shows fists, so a jump to one looks like rock."""
        fists = [hand for p, hand in judged.hands.items() if judged.throws[p] is Figure.ROCK]
        span = judged.beat - LAST_STROKE, judged.time
        jumps = jumps_in(self._round_reader.buffer, *span) if fists else []
        return any(came_with(self._lookup, fist, jump) for jump in jumps for fist in fists)

    def _unseen(self, arrival: float) -> list[Rhythm]:
        """The rhythms shortly before it, on whose beats no hand was clearly seen."""
        since, until = max(arrival - _AWAY, self._movement.thrown), arrival - SAME_BEAT
        return [old.rhythm for old in self._unfinished if old.unseen and since < old.beat < until]

    def _strokes_in(self, box: Box, arrival: float) -> list[float]:
        """The visits before an arrival, if they can be a count. A rhythm stands in for one."""
        visits = self._movement.visits(box, self._round_reader.tracker.picture.width, arrival)
        rhythmic = not all(rhythm.is_slight for rhythm in self._unseen(arrival))
        return visits if len(visits) + rhythmic >= _VISITS else []

    def _came_to_stay(self, arrival: float) -> bool:
        """Whether anything did, after such strokes."""
        places = self._movement.lively_places(self._round_reader.tracker.picture)
        return any(self._strokes_in(place, arrival) for place in places)

    def _was_counted_in(self, hand: Hand, beat: float) -> bool:
        """Whether a blur came and went in its place: a fist mostly out of view gives no rhythm."""
        place = hand.box.grown(_PLACE * hand.palm).clipped(self._round_reader.tracker.picture)
        strokes = self._strokes_in(place, beat)
        if not (strokes and self._is_new(hand, beat)):
            return False
        seen = (each for time in strokes for each in self._lookup.hands_in(place, time))
        return not any(each.is_clear for each in seen)

    def _is_new(self, hand: Hand, beat: float) -> bool:
        """One that was in its place before it came has only been hidden, or carried about."""
        earlier = self._lookup.seen(hand, *(beat - ago for ago in IN_THE_COUNT))
        before_it_came = list(dropwhile(bool, earlier))
        return bool(before_it_came) and not any(before_it_came)

    def _may_be_thrown(self, hand: Hand, beat: float) -> bool:
        """A fist may also cheer, or only seem to have moved because someone has passed it."""
        heads = [each.head for each in self._round_reader.tracker.people.people if each.has_face]
        head = min(heads, key=lambda head: math.dist(head.centre, hand.centre), default=None)
        return is_open(hand) or not (cheers(hand, head) or self._vetter.passers.disturb(beat))
