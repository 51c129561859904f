"""The round reader: a beat goes in, and a verdict with its evidence comes out."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from referee.judging.faults import FaultKind
from referee.judging.holds import STROKE_MOTION, Trace
from referee.judging.verdict import SLACK, Terms, Throw, Verdict, judge
from referee.rules.figures import Figure
from referee.tracking.hands import Track
from referee.tracking.judged import Judged
from referee.tracking.seats import Seating, Seats
from referee.tracking.traces import trace_of
from referee.tracking.tracker import Throwing, Tracker
from referee.video.buffer import LiveBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.adaptation import Adaptation
from referee.vision.finder import Palm
from referee.vision.hand import Hand

_STEP = 0.1  # seconds between readings: three fit into the shortest hold
_SLOW_STEP = 0.14  # when reading has fallen behind the camera: two still fit
_WAITING_STEP = 0.2  # when all that is left is to see whether an empty seat is late
_LEAST_STEP = 0.04  # seconds: a little over a frame
_NEARLY = 0.08  # seconds before a deadline from which a reading counts as being at it
_LEAST_BUDGET = 8  # crops of the sweeps in one step; with more than four players, two each
_VETTED_AT = 3  # readings after which a beat that was only heard is checked on the hands
_TURNED, _GROWN = 0.8, 0.3  # radians and log size by which a hand outgrows its last crop
_AT_REST = 0.2  # seconds after the last landing: the picture that is shown
_LOWERED = 1.5  # seconds after a beat by which its hands have been taken down

Vetting = Callable[[Mapping[str, Hand]], bool]


class RoundReader:
    def __init__(
        self, tracker: Tracker, seats: Seats, adaptations: Mapping[str, Adaptation] | None = None
    ) -> None:
        self.tracker, self.seats, self.players = tracker, seats, seats.players
        self.buffer, self._adaptations = tracker.buffer, adaptations or {}
        self.seating = Seating(decided=False)  # the latest
        self._landed: dict[str, Hand] = {}
        self._restless: set[str] = set()  # whose last two throws landed apart
        self._last_beat = -math.inf

    @property
    def boxes(self) -> dict[str, Box]:
        return self.seats.boxes(self.tracker.people.people, self.tracker.picture)

    @property
    def heads(self) -> dict[str, Box]:
        """Of the players whose faces are in view."""
        people = self.seats.named(self.tracker.people.people).items()
        return {
            name: person.head for name, person in people if person.has_face and not person.hidden
        }

    def glance(
        self, frame: Frame, in_play: Sequence[str], search: bool = True
    ) -> Mapping[str, Hand]:
        """The players' hands that are up between rounds."""
        self.seating = self.tracker.glance(frame, self.seats, in_play, search)
        return self.tracker.in_view(self.seating, frame)

    def judge(
        self, terms: Terms, in_play: Sequence[str], is_throw: Vetting | None = None
    ) -> Judged | None:
        """Read the frames after a beat until every throw is settled. None if there are none.

        The players' own beat comes with `is_throw`, which may find that it was none.
        """
        tracker = self.tracker
        self.buffer.pin(terms.beat)
        frame = self.buffer.at(terms.beat + _STEP)
        if frame is None:
            return None
        tracker.begin_round(frame, self.seats)
        throwing = Throwing(still_since=self._last_beat + _LOWERED if is_throw else None)
        budget, frames = max(_LEAST_BUDGET, 2 * len(in_play)), list[Frame]()
        tracks: dict[str, Track] = {}
        seated: dict[str, list[Track]] = {}  # every track that each seat has had
        while frame and not frame.trouble:
            frames.append(frame)
            if len(frames) <= _VETTED_AT:
                self._try_usual_places(
                    frame, [p for p in in_play if p not in {*tracks, *self._restless}]
                )
            seating = tracker.seat(frame, self.seats, in_play, throwing, budget)
            tracks = tracker.tracks(seating)
            unsure = [
                t for t in tracks.values() if t.number not in throwing.held or not t.is_steady
            ]
            tracker.hands.fill_in(unsure, frames)
            seated |= {p: [*seated.get(p, ()), track] for p, track in tracks.items()}
            whole = {p: track.joined(seated[p]) for p, track in tracks.items()}
            traces = {
                p: trace_of(whole.get(p), self.buffer, self._adaptations.get(p), frame)
                for p in in_play
            }
            verdict = judge(traces, terms, frame.time)
            hands = {player: track.hand for player, track in tracks.items()}
            if is_throw and len(frames) == _VETTED_AT and not is_throw(hands):
                return None
            if frame.time >= verdict.due - SLACK:
                break
            # A hand that lay still may be the palm on which a late throw is about to land.
            closed = [t for player, t in tracks.items() if not verdict.throws[player].open]
            held = [t.number for t in closed if t.stroke > STROKE_MOTION and t.well_seen]
            throwing = replace(throwing, held=held)
            frame = self.buffer.at(self._next_moment(frame, verdict, terms))
            if frame:
                tracker.hands.follow(frame, self._worth_following(tracks, verdict, terms, frame))
        if len(frames) < 2 or (frame and frame.trouble):
            return None
        self._restless = {p for p, track in tracks.items() if self._has_strayed(p, track, seating)}
        tracker.settle(frames[-1], self.seats, seating, in_play, throwing=True)
        self.seating, self._last_beat = seating, terms.beat
        if seating.doubts:
            verdict = _doubted(traces, seating, terms, frames[-1].time)
        return self._conclude(whole, terms, verdict, frames)

    def _try_usual_places(self, frame: Frame, players: Sequence[str]) -> None:
        """A hand lands about where it did last time, whatever its figure was."""
        hands, named = self.tracker.hands, self.seats.named(self.tracker.people.people)
        found = [track.hand.box for track in hands.tracks if not track.lost]
        crops = []
        for player in players:
            usual, last = self.seats.usual(player, named.get(player)), self._landed.get(player)
            if usual and last and not any(box.holds(*usual) for box in found):
                crops.append(Palm(0.0, usual, last.palm, last.crop.angle).crop)
        hands.try_places(frame, crops)

    def _has_strayed(self, player: str, track: Track, seating: Seating) -> bool:
        usual, hand = self.seats.usual(player, seating.people.get(player)), track.hand
        last = self._landed.get(player)
        if usual is None or last is None:
            return False
        turned = abs(math.remainder(hand.crop.angle - last.crop.angle, math.tau))
        grown = abs(math.log(hand.palm / last.palm))
        return math.dist(usual, hand.centre) > hand.palm or turned > _TURNED or grown > _GROWN

    def _worth_following(
        self, seated: Mapping[str, Track], verdict: Verdict, terms: Terms, frame: Frame
    ) -> list[Track]:
        """The throws that could still change, and the other hands that have just made a stroke.

        A steady throw is read only once more, at the end. If it differs then, so is the gap.
        """
        followed = []
        for player, track in seated.items():
            throw, end = verdict.throws[player], verdict.deadlines[player] + terms.watch - SLACK
            steady = track.is_steady and throw.figure is not Figure.ROCK
            if throw.open or (track.seen < end and (frame.time >= end or not steady)):
                followed += [track] * (not track.given_up)
        others = (t for t in self.tracker.hands.tracks if t not in seated.values() and not t.misses)
        rivals = [t for t in others if t.stroke > STROKE_MOTION and len(t.sightings) < _VETTED_AT]
        return followed + rivals

    def _next_moment(self, frame: Frame, verdict: Verdict, terms: Terms) -> float:
        live = isinstance(self.buffer, LiveBuffer)
        step = _SLOW_STEP if live and self.buffer.now() - frame.time > _STEP else _STEP
        deadline = max(verdict.deadlines.values())
        awaited = {throw.fault for throw in verdict.throws.values() if throw.open}
        if awaited == {FaultKind.MISSING} and frame.time > deadline + terms.watch:
            step = _WAITING_STEP
        # Past the deadlines, one more reading is enough to show that nothing has changed.
        past = frame.time > deadline - _NEARLY and not awaited
        near = verdict.due - frame.time < 1.5 * step
        return max(verdict.due if past or near else frame.time + step, frame.time + _LEAST_STEP)

    def _conclude(
        self, tracks: Mapping[str, Track], terms: Terms, verdict: Verdict, frames: Sequence[Frame]
    ) -> Judged:
        moments = [throw.moment or terms.beat for throw in verdict.throws.values()]
        shown = min(frames, key=lambda frame: abs(frame.time - max(moments) - _AT_REST))
        hands = {player: track.at(shown.time) for player, track in tracks.items()}
        self._landed |= {p: hand for p, hand in hands.items() if verdict.throws[p].figure}
        return Judged(terms.beat, verdict, hands, shown, frames[-1].time, self.seating.doubts)


def _doubted(traces: Mapping[str, Trace], seating: Seating, terms: Terms, now: float) -> Verdict:
    """A hand that may be someone else's is no throw, and makes nobody late."""
    sure = {p: Trace() if p in seating.doubts else trace for p, trace in traces.items()}
    verdict = judge(sure, terms, now)
    unread = dict.fromkeys(seating.doubts, Throw(fault=FaultKind.UNREADABLE))
    return replace(verdict, throws={**verdict.throws, **unread})
