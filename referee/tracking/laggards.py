"""Tells a rock from a fist that holds its last stroke back while the others throw."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from referee.judging.verdict import Verdict
from referee.rules.figures import Figure
from referee.tracking.hands import Track
from referee.tracking.lookup import FRAME_GAP, Lookup, is_figure, is_open, travel
from referee.tracking.movement import SAME_BEAT, Movement
from referee.tracking.ownership import Doubt
from referee.tracking.person import Person
from referee.tracking.pumping import IN_THE_COUNT
from referee.tracking.seats import Seats
from referee.tracking.stops import STROKE, Stop
from referee.vision.hand import Hand

_AHEAD = 0.1  # seconds before the first other figure: most rocks land later, and need no wait
_BEHIND = 1.3  # seconds after that figure, by which a throw that was held back a second is read


class Laggards:
    def __init__(self, lookup: Lookup, movement: Movement, seats: Seats) -> None:
        self._lookup, self._movement, self._seats = lookup, movement, seats

    def doubts(
        self,
        beat: float,
        verdict: Verdict,
        tracks: Mapping[str, Track],
        people: Mapping[str, Person],
    ) -> dict[str, Doubt]:
        """On a rock that goes on to throw, and on those whose fouls were timed by its stop."""
        throws = verdict.throws
        others = (t for t in throws.values() if t.figure not in (None, Figure.ROCK))
        shown = min((t.moment for t in others if t.moment is not None), default=None)
        if shown is None:
            return {}
        for player, throw in throws.items():
            in_step = throw.moment is not None and shown - _AHEAD < throw.moment < beat + SAME_BEAT
            if throw.figure is not Figure.ROCK or throw.fault or in_step:
                continue
            stopped = max(beat, throw.moment or beat)
            usual = self._seats.usual(player, people.get(player))
            stop = Stop(tracks[player].at(stopped + FRAME_GAP), usual=usual)
            if (time := self._threw(stop, stopped, shown)) is not None:
                self._movement.thrown = time
                fouled = [p for p, each in throws.items() if each.fault and each.fault.is_foul]
                return dict.fromkeys([player, *fouled], Doubt.UNEVEN)
        return {}

    def _threw(self, stop: Stop, stopped: float, shown: float) -> float | None:
        """When it was seen as another figure, at the end of its stroke."""
        for time in np.arange(max(shown, stopped) + FRAME_GAP, shown + _BEHIND, FRAME_GAP):
            figures = self._new_figures(stop, time, shown)
            if any(self._ends_its_stroke(stop, figure, stopped) for figure in figures):
                return float(time)
        return None

    def _new_figures(self, stop: Stop, time: float, shown: float) -> Iterator[Hand]:
        """Those that are held near a fist that has gone, and were not shown with the others."""
        lookup, fist = self._lookup, stop.hand
        (there,) = lookup.seen(fist, time)
        if there and not is_open(there) and stop.stayed(there):
            return
        # The palm network can miss a hand at one scale, and find it at the next.
        boxes = (fist.box.grown(palms * fist.palm) for palms in (STROKE / 2, STROKE))
        for hand in (each for box in boxes for each in lookup.hands_in(box, time) if is_open(each)):
            (held,) = lookup.seen(hand, time + FRAME_GAP)
            at_rest = held and is_figure(held) and stop.at_rest(hand, held)
            if held and at_rest and not lookup.lay_open(hand, shown + FRAME_GAP):
                yield held

    def _ends_its_stroke(self, stop: Stop, figure: Hand, stopped: float) -> bool:
        """A rock may also relax in its place, as it is lowered, or as it is raised again."""
        count = self._lookup.seen(figure, *(stopped - ago for ago in IN_THE_COUNT))
        fists = [each for each in count if each and not is_open(each)]
        stop = replace(stop, earlier=sorted(fists, key=lambda fist: travel(fist, figure)))
        raised = stop.usual is not None and not stop.nears_a_throw(figure)
        return stop.retraced(figure) and not (raised or stop.stayed(figure))
