"""The beat detector: motion proposes the players' own beat, and their hands must bear it out."""

import math
import statistics
from collections.abc import Sequence
from functools import partial

from referee.judging.strokes import group_beat
from referee.judging.verdict import Terms
from referee.tracking.breaks import Breaks
from referee.tracking.judged import Judged
from referee.tracking.laggards import Laggards
from referee.tracking.lookup import Lookup
from referee.tracking.movement import SAME_BEAT, Movement
from referee.tracking.ownership import Doubt
from referee.tracking.rounds import RoundReader
from referee.tracking.vetting import Cause, Proposal, Vetter
from referee.video.frames import Frame

_FRESH = 1.4  # seconds after a landing for which it can still be judged
_ON_THE_BEAT, _OFF_THE_BEAT = 0.2, 0.45  # seconds between a landing and the beat that motion gave
_NEXT_STROKE = 0.7  # seconds after a throw: the shortest hold, and the briskest stroke
_RESUMED = 1.2  # seconds within which a count that only seemed to break off lands again


class BeatDetector:
    def __init__(self, round_reader: RoundReader) -> None:
        self._round_reader, self._movement = round_reader, Movement(round_reader.buffer)
        lookup = Lookup(round_reader.tracker.reader, round_reader.buffer)
        self._vetter = Vetter(round_reader, lookup, self._movement)
        self._breaks = Breaks(round_reader, lookup, self._movement, self._vetter)
        self._laggards = Laggards(lookup, self._movement, round_reader.seats)
        self._proposed = -math.inf
        # Of the beat that was given last. A doubt is why there is nothing to read on it.
        self._cause: Cause | Doubt = Cause.LANDING
        self._broken = -math.inf, Doubt.CUT  # when a count last broke off, and how
        self.pumping = False  # whether a throw may be coming, for which to keep the machine free
        self.arrivals = self._movement.arrivals

    @property
    def unconfirmed(self) -> int:
        """The rhythms after which no hand was found."""
        return self._vetter.handless

    def skip(self, until: float) -> None:
        """No stroke up to this moment belongs to the next count."""
        movement = self._movement
        movement.thrown, movement.parts, self.pumping = max(until, movement.thrown), (), False

    def detect(self, frame: Frame) -> float | None:
        """Take in the movement up to this frame. Gives a beat when a count may have ended."""
        movement, tracker, now = self._movement, self._round_reader.tracker, frame.time
        movement.take_in(now)
        people = tracker.people.people
        self._vetter.see(now, people)
        if (cut := self._breaks.take_cut()) is not None:
            self._cause = Doubt.CUT
            return cut
        if movement.may_be_cut:
            return None
        faces = [person.size for person in people if person.has_face]
        movement.search(max(self._proposed, now - _FRESH), tracker.picture.width, faces)
        self.pumping = len(movement.parts) > 1
        beat = group_beat([pump for _, pump in movement.parts], now)
        if beat is not None:
            self._proposed, self._cause = beat + SAME_BEAT, Cause.LANDING
            return beat
        if (broken := self._stays_broken(before=now - _RESUMED)) is not None:
            return broken
        if not self.pumping and (arrival := self._breaks.take_arrival()) is not None:
            self._cause = Cause.ARRIVAL
            return arrival
        self._cause = Cause.PASSER
        return self._vetter.passers.probe(now, after=movement.thrown + _NEXT_STROKE)

    def pending(self) -> float | None:
        """When a source has ended: the last landing, if it may have been a throw."""
        movement = self._movement
        movement.ended, self._cause = True, Cause.LANDING
        landings = sorted(pump.landing for _, pump in movement.parts if not pump.rose)
        if len(landings) > 1 and not movement.may_be_cut:
            return landings[len(landings) // 2]
        return self._stays_broken(before=math.inf)

    def read(self, terms: Terms, in_play: Sequence[str]) -> tuple[Judged | None, float]:
        """The round on the beat that was given last, if it was one, and when it was thrown."""
        beat, cause = terms.beat, self._cause
        if isinstance(cause, Doubt):
            self.skip(beat + SAME_BEAT)
            frame, doubts = self._round_reader.buffer.at(beat), dict.fromkeys(in_play, cause)
            return Judged.unseen(beat, frame, doubts) if frame else None, beat
        vet = partial(self._vetter.vet, Proposal(beat, in_play, cause))
        judged = self._round_reader.judge(terms, in_play, vet, partial(self._laggards.doubts, beat))
        if judged is None:
            if cause is not Cause.PASSER and (doubt := self._breaks.broke_off(beat)):
                self._broken = beat, doubt
            return None, beat
        moments = judged.moments.values()
        self.skip(max([beat, *moments]) + _NEXT_STROKE)
        if self._breaks.has_spliced_rock(judged):
            return Judged.unseen(beat, judged.frame, dict.fromkeys(in_play, Doubt.CUT)), beat
        if (first := min(moments, default=beat)) > beat + _OFF_THE_BEAT:
            return judged, first  # all the hands tell of a later stroke
        # Strokes end a little before the landing, and motion a little after.
        landings = [moment for moment in moments if abs(moment - beat) < _ON_THE_BEAT]
        return judged, (beat + statistics.median_low(landings or [beat])) / 2

    def _stays_broken(self, before: float) -> float | None:
        """When a count broke off, unless it has gone on since, or was the last round's."""
        time, doubt = self._broken
        if self.pumping or not self._movement.thrown + _NEXT_STROKE < time < before:
            return None
        self._cause = doubt
        return time
