"""The round reader: a beat goes in, and a verdict with its evidence comes out."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from referee.judging.holds import STROKE_MOTION, Trace
from referee.judging.verdict import SLACK, Terms, Throw, Verdict, judge
from referee.rules.faults import FaultKind
from referee.rules.figures import Figure
from referee.tracking.hands import Track
from referee.tracking.judged import Judged
from referee.tracking.lookup import is_open
from referee.tracking.ownership import Doubt
from referee.tracking.person import Person
from referee.tracking.seats import Seating, Seats
from referee.tracking.traces import Traces
from referee.tracking.tracker import Throwing, Tracker
from referee.tracking.walks import was_passed
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.adaptation import Adaptation
from referee.vision.finder import Palm
from referee.vision.hand import PLAINLY, Hand

_STEP = 0.1  # seconds between readings: three fit into the shortest hold
_LIVE_STEP = 0.15  # live, where reading must keep up with the camera: two still fit
_IN_A_STROKE = 4  # readings, lest a fist be seen in one place on its way up and on its way down
_WAITING_STEP = 0.2  # when all that is left is to see whether an empty seat is late
_LEAST_STEP = 0.04  # seconds: a little over a frame
_NEARLY = 0.08  # seconds before a deadline from which a reading counts as being at it
_LEAST_BUDGET = 8  # crops of the sweeps in one step; with more than four players, two each
_VETTED_AT = 3  # readings after which a beat that was only heard is checked on the hands
_TURNED, _GROWN = 0.8, 0.3  # radians and log size by which a hand outgrows its last crop
_AT_REST = 0.2  # seconds after the last landing: the picture that is shown
_OVER = 0.3  # seconds after the watch for a change, from which players do as they like
_LOWERED = 1.5  # seconds after a beat by which its hands have been taken down
_COUNT = 1.0  # seconds before a beat that belong to its count, however soon that follows the last


@dataclass(frozen=True)
class Vetted:
    """What the players' own count adds to their round."""

    pauses: Mapping[str, float] = field(default_factory=dict)  # until when a fist may only pause
    doubts: Mapping[str, Doubt] = field(default_factory=dict)
    by_absence: bool = False  # whether the count rests on a fist that vanished


# From the seated hands and people. None if it was no throw.
Vetting = Callable[[Mapping[str, Hand], Mapping[str, Person]], Vetted | None]
# From a verdict, and the seats' hands and people: whose throws are in doubt after all.
Review = Callable[[Verdict, Mapping[str, Track], Mapping[str, Person]], Mapping[str, Doubt]]


@dataclass
class _Round:
    """What has been read of one round so far."""

    terms: Terms
    in_play: Sequence[str]
    throwing: Throwing
    traces: Traces
    frames: list[Frame] = field(default_factory=list)
    seating: Seating = field(default_factory=Seating)
    tracks: dict[str, Track] = field(default_factory=dict)  # each seat's now
    seated: dict[str, list[Track]] = field(default_factory=dict)  # and every one that it has had
    undoubted: dict[str, Track] = field(default_factory=dict)  # throws that have been settled
    vetted: Vetted = field(default_factory=Vetted)

    @property
    def whole(self) -> dict[str, Track]:
        return {player: track.joined(self.seated[player]) for player, track in self.tracks.items()}

    @property
    def is_over(self) -> bool:
        """Whether the time to throw is, though a fist may still be waited for."""
        return self.frames[-1].time > self.terms.end + _OVER

    def drop_late_doubts(self) -> None:
        """Once a settled throw is over, hands that come and go cast no doubt on it."""
        doubts = dict(self.seating.doubts)
        for player in doubts.keys() & self.undoubted.keys():
            track = self.undoubted[player]
            if track is self.tracks.get(player) and (self.is_over or track.lost):
                del doubts[player]
            else:
                del self.undoubted[player]
        self.seating = replace(self.seating, doubts=doubts)

    def needs_no_more(self, track: Track) -> bool:
        """Whether the frames in which it was not read can be left so."""
        from_the_start = len(track.sightings) == 2 and track.sightings[0][0] == self.frames[0].time
        return track.is_steady and (from_the_start or track.number in self.throwing.held)


class RoundReader:
    def __init__(
        self, tracker: Tracker, seats: Seats, adaptations: Mapping[str, Adaptation] | None = None
    ) -> None:
        self.tracker, self.seats, self.players = tracker, seats, seats.players
        self.buffer, self.adaptations = tracker.buffer, adaptations or {}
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
        return {name: person.head for name, person in people if person.shows_face}

    def glance(
        self, frame: Frame, in_play: Sequence[str], search: bool = True
    ) -> Mapping[str, Hand]:
        """The players' hands that are up between rounds."""
        self.seating = self.tracker.glance(frame, self.seats, in_play, search)
        return self.tracker.in_view(self.seating, frame)

    def judge(
        self,
        terms: Terms,
        in_play: Sequence[str],
        vet: Vetting | None = None,
        review: Review | None = None,
    ) -> Judged | None:
        """Read the frames after a beat until every throw is settled. None if there are none.

        The players' own beat comes with `vet`, which may find that it was none, and `review`.
        """
        self.buffer.pin(terms.beat)
        frame = self.buffer.at(terms.beat + _STEP)
        if frame is None or frame.trouble:
            return None
        self.tracker.begin_round(frame, self.seats)
        since = min(self._last_beat + _LOWERED, terms.beat - _COUNT)
        throwing = Throwing(still_since=since if vet else None)
        read = _Round(terms, in_play, throwing, Traces(self.buffer, self.adaptations))
        while True:
            self._read(read, frame)
            verdict, frame = self._go_on(read)
            if vet and (len(read.frames) == _VETTED_AT or not frame):
                hands = {player: track.hand for player, track in read.tracks.items()}
                vetted = vet(hands, read.seating.people)
                if vetted is None:
                    return None
                read.vetted, vet = vetted, None
                verdict, frame = self._go_on(read)
            if frame is None:
                return self._conclude(read, verdict, review) if len(read.frames) > 1 else None
            if frame.trouble:
                return None
            self._follow(read, verdict, frame)

    def _go_on(self, read: _Round) -> tuple[Verdict, Frame | None]:
        """The verdict so far, and the next frame to read if it needs one."""
        last = read.frames[-1]
        verdict = judge(self._traces(read), read.terms, last.time)
        if last.time >= verdict.due - SLACK:
            return verdict, None
        return verdict, self.buffer.at(self._next_moment(last, verdict, read.terms))

    def _read(self, read: _Round, frame: Frame) -> None:
        tracker, in_play = self.tracker, read.in_play
        read.frames.append(frame)
        if len(read.frames) <= _VETTED_AT:
            self._try_usual_places(
                frame, [p for p in in_play if p not in {*read.tracks, *self._restless}]
            )
        budget = max(_LEAST_BUDGET, 2 * len(in_play))
        read.seating = tracker.seat(frame, self.seats, in_play, read.throwing, budget)
        read.tracks = tracker.tracks(read.seating)
        read.drop_late_doubts()
        unsure = [track for track in read.tracks.values() if not read.needs_no_more(track)]
        tracker.hands.fill_in(unsure, read.frames)
        read.seated |= {p: [*read.seated.get(p, ()), track] for p, track in read.tracks.items()}

    def _traces(self, read: _Round) -> dict[str, Trace]:
        whole, latest = read.whole, read.frames[-1]
        return {
            p: replace(
                read.traces.of(p, whole.get(p), latest),
                paused_until=read.vetted.pauses.get(p),
            )
            for p in read.in_play
        }

    def _follow(self, read: _Round, verdict: Verdict, frame: Frame) -> None:
        # A hand that lay still may be the palm on which a late throw is about to land.
        closed = [t for player, t in read.tracks.items() if not verdict.throws[player].open]
        if len(read.frames) >= _VETTED_AT:
            plain = (p for p, throw in verdict.throws.items() if throw.figure)
            fresh = {p: read.tracks[p] for p in plain if p not in read.seating.doubts}
            read.undoubted = fresh | read.undoubted if read.is_over else read.undoubted | fresh
        held = [t.number for t in closed if t.stroke > STROKE_MOTION and t.well_seen]
        read.throwing = replace(read.throwing, held=held)
        followed = self._worth_following(read.tracks, verdict, read.terms, frame)
        self.tracker.hands.carry(frame, followed)
        self.tracker.hands.follow(frame, followed)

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
        Live, where every fit delays the verdict, one plain reading is taken for steady.
        """
        followed, live = [], self.buffer.live
        for player, track in seated.items():
            throw, end = verdict.throws[player], verdict.deadlines[player] + terms.watch - SLACK
            steady = track.is_steady and throw.figure is not Figure.ROCK and is_open(track.hand)
            spared = live and frame.time < terms.end - SLACK and _is_plainly_open(track)
            if not spared and (
                throw.open or (track.seen < end and (frame.time >= end or not steady))
            ):
                followed += [track] * (not track.given_up)
        others = (t for t in self.tracker.hands.tracks if t not in seated.values() and not t.misses)
        rivals = [t for t in others if t.stroke > STROKE_MOTION and len(t.sightings) < _VETTED_AT]
        return followed + rivals

    def _next_moment(self, frame: Frame, verdict: Verdict, terms: Terms) -> float:
        step = (
            min(_LIVE_STEP, max(terms.tempo / _IN_A_STROKE, _STEP)) if self.buffer.live else _STEP
        )
        deadline = max(verdict.deadlines.values())
        awaited = {throw.fault for throw in verdict.throws.values() if throw.open}
        if awaited == {FaultKind.MISSING} and frame.time > deadline + terms.watch:
            step = _WAITING_STEP
        # Past the deadlines, one more reading is enough to show that nothing has changed.
        past = frame.time > deadline - _NEARLY and not awaited
        due = verdict.due if past or frame.time >= terms.end - SLACK else terms.end
        near = due - frame.time < 1.5 * step
        return max(due if past or near else frame.time + step, frame.time + _LEAST_STEP)

    def _passed(self, read: _Round, verdict: Verdict) -> dict[str, Doubt]:
        """A hand that comes out from behind someone seems to land only then, and is no foul."""
        terms, now, people = read.terms, read.frames[-1].time, read.seating.people
        fouls = [p for p, throw in verdict.throws.items() if throw.fault and throw.fault.is_foul]
        return {
            player: Doubt.HIDDEN
            for player in fouls
            if player in people and was_passed(self.buffer, people[player], terms.beat, now)
        }

    def _without(self, read: _Round, doubted: Collection[str]) -> Verdict:
        """A hand that may be someone else's is no throw, and makes nobody late."""
        sure = self._traces(read) | dict.fromkeys(doubted, Trace())
        verdict = judge(sure, read.terms, read.frames[-1].time)
        unread = dict.fromkeys(doubted, Throw(fault=FaultKind.UNREADABLE))
        return replace(verdict, throws={**verdict.throws, **unread})

    def _conclude(self, read: _Round, verdict: Verdict, review: Review | None) -> Judged | None:
        terms, last = read.terms, read.frames[-1]
        doubts = {**self._passed(read, verdict), **read.vetted.doubts, **read.seating.doubts}
        if review and not doubts:
            doubts = dict(review(verdict, read.whole, read.seating.people))
        seating = replace(read.seating, doubts=doubts)
        verdict = self._without(read, doubts) if doubts else verdict
        self._restless = {
            p for p, track in read.tracks.items() if self._has_strayed(p, track, seating)
        }
        self.tracker.settle(last, self.seats, seating, read.in_play, throwing=True)
        self.seating, self._last_beat = seating, terms.beat
        moments = [throw.moment or terms.beat for throw in verdict.throws.values()]
        shown = min(read.frames, key=lambda frame: abs(frame.time - max(moments) - _AT_REST))
        hands = {player: track.at(shown.time) for player, track in read.whole.items()}
        self._landed |= {p: hand for p, hand in hands.items() if verdict.throws[p].figure}
        lost = [p for p, person in seating.people.items() if person.has_face and person.hidden]
        judged = Judged(terms.beat, verdict, hands, shown, last.time, seating.doubts, lost)
        # If the fist that vanished is found again as a fist, it may only have been carried there.
        # And if the others count on, it was not theirs.
        carried = set(judged.throws.values()) == {Figure.ROCK}
        early = (
            not any(judged.throws.values()) and min(judged.moments.values(), default=0) > terms.end
        )
        return None if read.vetted.by_absence and (carried or early) else judged


def _is_plainly_open(track: Track) -> bool:
    """A fist may only be pausing, so it is watched throughout."""
    hand = track.hand
    return not track.lost and hand.is_clear and max(hand.odds[1:-1]) > PLAINLY and is_open(hand)
