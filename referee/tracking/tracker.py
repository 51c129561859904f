"""Keeps people and hands in step with the frames, and searches wherever the seats want a hand."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from referee.judging.holds import STROKE_MOTION
from referee.judging.naming import name, pooled
from referee.rules.figures import FIVE
from referee.tracking.evidence import Candidate
from referee.tracking.hands import HandTracker, Track
from referee.tracking.people import PeopleTracker
from referee.tracking.poses import Poses
from referee.tracking.seats import Seating, Seats, Situation, settle
from referee.tracking.sightings import PeopleDetector
from referee.tracking.tops import trail_of
from referee.video import motion
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.hand import Hand
from referee.vision.reader import Reader

_STALE = 0.8  # seconds: live, faces this fresh will do for a round, whose verdict must not wait
_LOOKS_APART = 0.3  # seconds between looks for faces: a walker moves about two face widths
_CATCHING_UP = 0.4  # the same, in frames that have gone by
_GLANCE_BUDGET = 3  # crops of the sweeps in one glance
_STICKY = 0.3  # of a throw's hold on its seat, that a waiting hand has
_POOLED = 3  # sightings whose odds name a hand for the seats
_LASTS = 1.5  # seconds between rounds for which costly evidence about a hand stands
_ON_TOP = 1.3, (0.2, 1.6)  # palms sideways, and upward, from a hand to one that lies on it
_FLAT = 0.8  # radians from upright, for a palm that is held under a fist
_HARDER = 1.15  # times the motion at the palm underneath


@dataclass(frozen=True)
class Throwing:
    """What a round adds to the evidence."""

    held: Collection[int] = ()  # tracks whose throw is settled
    still_since: float | None = None  # if set, a hand unchanged since then has thrown nothing


class Tracker:
    def __init__(self, reader: Reader, buffer: FrameBuffer) -> None:
        self.reader, self.buffer = reader, buffer
        self.hands, self.people = HandTracker(reader, buffer), PeopleTracker()
        self.picture = Box(0, 0, 1280, 720)
        self._looked = -math.inf  # when faces were last looked for
        self._waiting: Collection[int] = ()  # the tracks that the last glance seated
        self._changed: dict[int, tuple[float, bool]] = {}
        self._poses = Poses(reader, self.people)
        self._detector = PeopleDetector(reader)

    def fit(self, frame: Frame, seats: Seats) -> None:
        """Start afresh if this frame has another size than the last."""
        if (picture := Box(0, 0, *frame.size)) != self.picture:
            self.picture = picture
            self._forget(seats)

    def see_people(self, frame: Frame, seats: Seats, afresh: bool = False) -> None:
        """Follow everyone to this frame, unless that has only just been done."""
        if seats.layout.kind == "grid" or frame.time < self._looked + _LOOKS_APART:
            return
        # A slow machine skips frames while it reads a round, just as people start to move.
        if self.buffer.live and _STALE < frame.time - self._looked < math.inf:
            for skipped in self.buffer.between(self._looked, frame.time - _LOOKS_APART):
                due = skipped.time >= self._looked + _CATCHING_UP
                if due and skipped.frame and not skipped.frame.trouble:
                    self._look(skipped.frame, seats, afresh=False)
        self._look(frame, seats, afresh)

    def begin_round(self, frame: Frame, seats: Seats) -> None:
        self.fit(frame, seats)
        live = self.buffer.live
        if not live or frame.time > self._looked + _STALE:
            self.see_people(frame, seats, afresh=True)
        if not live and (self._detector.was_cut() or self.people.replaced):
            self._forget(seats)
            self.see_people(frame, seats)
        self.hands.restart(frame, self._waiting)
        self._changed = {}
        self._poses.forget(before=math.inf)

    def glance(
        self, frame: Frame, seats: Seats, in_play: Sequence[str], search: bool = True
    ) -> Seating:
        """Whose hand is up, between rounds."""
        self.fit(frame, seats)
        self.see_people(frame, seats)
        hands = self.hands
        hands.plan.resume()
        hands.tidy(frame.time, self._waiting)
        hands.follow(frame, [track for track in hands.tracks if track.number in self._waiting])
        self._changed = {n: old for n, old in self._changed.items() if old[0] > frame.time - _LASTS}
        self._poses.forget(before=frame.time - _LASTS)
        seating = self.seat(frame, seats, in_play, None, _GLANCE_BUDGET * search)
        self.settle(frame, seats, seating, in_play, throwing=False)
        return seating

    def seat(
        self,
        frame: Frame,
        seats: Seats,
        in_play: Sequence[str],
        throwing: Throwing | None,
        budget: int,
    ) -> Seating:
        """Seat the hands that are known, search where the seats want more, and ask in doubt."""

        def choose() -> Seating:
            hands = self._candidates(frame, throwing)
            known = self.people.people, hands, in_play, self.picture, frame.time
            return seats.choose(Situation(*known, throwing is not None))

        seating = choose()
        if budget and seating.regions:
            self.hands.search_movement(frame, seating.regions)
            self.hands.sweep(frame, choose().regions, budget)
            seating = choose()
        # A hand against a background of its own colour escapes the palm network.
        swept = [r.key for r in seating.regions if throwing and self.hands.plan.has_failed(r)]
        if crops := self._poses.raised_hands(frame, swept):
            self.hands.try_places(frame, crops)
            seating = choose()
        now = {track.number for track in self.hands.tracks if track.seen == frame.time}
        questions = [(person, hand) for person, hand in seating.questions if hand.number in now]
        return choose() if self._poses.ask(frame, questions) else seating

    def settle(
        self, frame: Frame, seats: Seats, seating: Seating, in_play: Sequence[str], throwing: bool
    ) -> None:
        settle(
            seats,
            seating,
            self.people,
            Situation((), (), in_play, self.picture, frame.time, throwing),
        )
        self._waiting = {hand.number for hand in (*seating.hands.values(), *seating.others)}

    def tracks(self, seating: Seating) -> dict[str, Track]:
        numbered = {track.number: track for track in self.hands.tracks}
        return {player: numbered[hand.number] for player, hand in seating.hands.items()}

    def in_view(self, seating: Seating, frame: Frame) -> Mapping[str, Hand]:
        """The seated hands that this frame shows."""
        return {
            p: track.hand for p, track in self.tracks(seating).items() if track.seen == frame.time
        }

    def _look(self, frame: Frame, seats: Seats, afresh: bool) -> None:
        self._looked = frame.time
        self._detector.watch_scene(frame)
        if seats.sees_faces:
            look = self._detector.look(frame, self.people.people, afresh)
            self.people.see_tops(partial(trail_of, look=look))
            self.people.see_faces(look.faces, frame.time)

    def _forget(self, seats: Seats) -> None:
        seats.forget()
        self.people.clear()
        self.hands.tracks, self._looked = [], -math.inf
        self._detector = PeopleDetector(self.reader)

    def _candidates(self, frame: Frame, throwing: Throwing | None) -> list[Candidate]:
        candidates, since = [], throwing.still_since if throwing else None
        for track in self.hands.tracks:
            hand, stroke = track.hand, track.stroke * (throwing is not None)
            recent = [hand for _, hand in track.sightings[-_POOLED:]]
            no_figure = pooled([hand.odds_unasked for hand in recent])[-1]
            changed = stroke > STROKE_MOTION or self._has_changed(track, frame, since)
            held = throwing.held if throwing else self._waiting
            candidate = Candidate(
                track.number,
                hand.centre,
                hand.palm,
                hand.crop.angle,
                name(pooled([hand.odds for hand in recent]), FIVE)[0],
                1 - no_figure,
                track.presence,
                stroke,
                changed,
                right=track.right,
                certain=track.is_certain,
                idle=since is not None and not changed,
                lost=track.lost,
                held=(track.number in held) * (1 if throwing else _STICKY),
                owners=self._poses.people(track.number, own=True),
                strangers=self._poses.people(track.number, own=False),
            )
            candidates.append(candidate)
        flat = [c for c in candidates if abs(c.angle) > _FLAT]
        under = {c.number for c in flat if any(_lies_on(other, c) for other in candidates)}
        return [replace(c, underneath=True) if c.number in under else c for c in candidates]

    def _has_changed(self, track: Track, frame: Frame, since: float | None) -> bool:
        if track.number not in self._changed:
            greys = self.buffer.snapshots(-math.inf if since is None else since, track.seen)
            width = frame.size[0]
            changed = bool(greys) and motion.has_changed(greys, track.hand.box, width)
            self._changed[track.number] = frame.time, changed
        return self._changed[track.number][1]


def _lies_on(upper: Candidate, lower: Candidate) -> bool:
    across, down = ((a - b) / lower.palm for a, b in zip(lower.centre, upper.centre, strict=True))
    harder = not upper.lost and upper.stroke > max(STROKE_MOTION, _HARDER * lower.stroke)
    return harder and abs(across) < _ON_TOP[0] and _ON_TOP[1][0] < down < _ON_TOP[1][1]
