"""Keeps a hand for every seat: follows those it has, and searches for those it lacks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.judging.holds import STIRRED
from referee.vision import motion
from referee.vision.checks import SMALLEST_PALM
from referee.vision.frames import Frame
from referee.vision.geometry import Box, Window
from referee.vision.reader import Hand, Reader
from referee.vision.reel import Reel
from referee.vision.seats import Claim, Seating

_JUST_NOW = 0.3  # seconds of change that show where a hand has stopped
_THIS_THROW = 0.55  # seconds before a hand is first seen in which its stroke is looked for
_PLAINLY_THROWN = 0.45  # stir above which a seat needs no search for a better hand
_HANGING = math.radians(40)  # from straight down, for the fingers of an arm at rest
_MOST_CLAIMS = 18  # two hands each and a spectator; more only slows the seating
_Job = tuple[Window, Box | None]  # a window to search, and the cell to which sight is limited


@dataclass(eq=False)
class Track:
    """One hand through time. A fast stroke ends a track, and its landing starts another."""

    sightings: list[tuple[float, Hand]]
    misses: list[float] = field(default_factory=list)
    rechecked: set[float] = field(default_factory=set)
    stroke: float = 0.0  # the most stir at its place during this throw
    earlier: float = 0.0  # the same over the seconds before

    @property
    def hand(self) -> Hand:
        return self.sightings[-1][1]

    @property
    def seen(self) -> float:
        return self.sightings[-1][0]

    @property
    def lost(self) -> bool:
        return bool(self.misses) and self.misses[-1] > self.seen

    @property
    def active(self) -> bool:
        """Whether it has just made a stroke. One glimpse, and then nothing, does not count."""
        return self.stroke > STIRRED and not (self.lost and len(self.sightings) < 2)

    @property
    def well_seen(self) -> bool:
        return any(hand.is_clear for _, hand in self.sightings)

    def plainly_thrown(self, frame: Frame) -> bool:
        return self.seen == frame.time and self.stroke >= _PLAINLY_THROWN and self.hand.is_clear


class Scout:
    def __init__(self, reader: Reader, reel: Reel, seating: Seating, budget: int = 4) -> None:
        """`budget` is how many windows a step may sweep: more find sooner, and take longer."""
        self._reader, self._reel, self._seating = reader, reel, seating
        self.tracks: list[Track] = []
        self.seated: dict[int, Track] = {}
        self._budget = budget
        self._swept: dict[int, int] = {}

    def step(
        self,
        frame: Frame,
        in_play: Sequence[int],
        hints: Sequence[Window] = (),
        done: Sequence[int] = (),
        search: bool = True,
    ) -> None:
        """Read one frame. `hints` are where hands may be; `done` seats need no other hand."""
        self._follow(frame)
        hinted = self._reader.each(lambda hint: self._reader.follow(frame.image, hint), hints)
        self._adopt(frame, [hand for hand in hinted if hand and hand.looks[0].presence > 0.9])
        self._seat(frame, in_play, done)
        if search:
            doubtful = [s for s in in_play if s not in done and not self._has_thrown(s, frame)]
            self._search(
                frame, self._where_it_moved(frame, doubtful) + self._wider(frame, doubtful)
            )
            self._seat(frame, in_play, done)
            empty = [s for s in in_play if s not in done and not self._has_hand(s)]
            if empty:
                self._search(frame, self._sweeps(empty))
                self._seat(frame, in_play, done)

    def forget(self, before: float) -> None:
        """Drop the hands not seen since, and the past of the others."""
        self.tracks = [track for track in self.tracks if track.seen >= before]
        self.seated = {s: track for s, track in self.seated.items() if track in self.tracks}
        for track in self.tracks:
            del track.sightings[:-1], track.misses[:]
            track.stroke, track.earlier = 0.0, 0.9 * max(track.stroke, track.earlier)

    def _follow(self, frame: Frame) -> None:
        def again(track: Track) -> Hand | None:
            # Every other look is mirrored, so that the frames of a hold do not share one error.
            window = track.hand.window.varied(mirrored=len(track.sightings) % 2 == 1)
            hand = self._reader.follow(frame.image, window)
            return hand if hand and 0.6 < hand.palm / track.hand.palm < 1.7 else None

        seated = list(self.seated.values())
        others = [t for t in self.tracks if t not in seated and t.stroke > STIRRED and not t.misses]
        wanted = [track for track in seated + others if track.seen < frame.time]
        taken: list[Hand] = []
        for track, hand in zip(wanted, list(self._reader.each(again, wanted)), strict=True):
            if hand and not any(other.overlaps(hand.points) for other in taken):
                taken.append(hand)
                self._sight(track, frame, hand)
            else:
                track.misses.append(frame.time)

    def _sight(self, track: Track, frame: Frame, hand: Hand) -> None:
        first = not track.sightings
        exposures = self._reel.between(frame.time - (2.0 if first else 0.2), frame.time)
        for time, share in motion.stir(exposures, hand.points, hand.palm, frame.image.shape[1]):
            if time >= frame.time - _THIS_THROW:
                track.stroke = max(track.stroke, share)
            track.earlier = max(track.earlier, share)
        track.sightings.append((frame.time, hand))

    def _adopt(self, frame: Frame, hands: Sequence[Hand]) -> None:
        for hand in hands:
            same = [t for t in self.tracks if t.hand.overlaps(hand.points)]
            current = next((track for track in same if track.seen == frame.time), None)
            if current:
                if hand.is_clear and not current.hand.is_clear:
                    current.sightings[-1] = frame.time, hand
                continue
            lost = [track for track in self.tracks if track.lost]
            same += [t for t in lost if math.dist(t.hand.centre, hand.centre) < hand.palm]
            if not same:
                same = [Track([])]
                self.tracks.append(same[0])
            same[0].misses = [time for time in same[0].misses if time < frame.time]
            self._sight(same[0], frame, hand)

    def _has_hand(self, seat: int) -> bool:
        """A tiny find that shows no figure may be a fold of cloth, so the search goes on."""
        track = self.seated.get(seat)
        return track is not None and (track.well_seen or track.hand.palm >= SMALLEST_PALM)

    def _has_thrown(self, seat: int, frame: Frame) -> bool:
        track = self.seated.get(seat)
        return track is not None and track.plainly_thrown(frame)

    def _where_it_moved(self, frame: Frame, seats: Sequence[int]) -> list[_Job]:
        if not seats:
            return []
        seating, exposures = self._seating, self._reel.between(frame.time - _JUST_NOW, frame.time)
        thrown = [track.hand for track in self.tracks if track.plainly_thrown(frame)]
        # Automatic seats may be anywhere until they have been found.
        anywhere = seating.layout.kind != "grid" and len(seats) > seating.count / 2
        boxes = [Box(0, 0, seating.width, seating.height)] if anywhere else map(seating.box, seats)
        jobs: list[_Job] = []
        for box in boxes:
            windows = motion.spots(exposures, box, seating.width)
            windows = [w for w in windows if not any(h.box.holds(w.x, w.y) for h in thrown)]
            cell = box if seating.layout.kind == "grid" else None
            most = len(seats) + 2 if anywhere else 1 if cell else 2
            jobs += [(window, cell) for window in windows[:most]]
        return jobs

    def _wider(self, frame: Frame, seats: Sequence[int]) -> list[_Job]:
        """Windows round the unclear hands that have just been found, which may be part of one."""
        tracks = [self.seated[seat] for seat in seats if seat in self.seated]
        fresh = (t.hand for t in tracks if t.seen == frame.time and len(t.sightings) in (1, 2, 4))
        return [(Window(*h.centre, 7.5 * h.palm), None) for h in fresh if not h.is_clear]

    def _sweeps(self, seats: Sequence[int]) -> list[_Job]:
        """The next few windows of each empty seat's endless sweep, taking turns."""
        jobs: list[_Job] = []
        for seat in seats:
            sweep, start = self._sweep(seat), self._swept.get(seat, 0)
            # The first windows nearly always find the hand, so the rest wait.
            count = min(max(1, self._budget // len(seats)), 2 if start == 0 else len(sweep))
            jobs += [sweep[(start + n) % len(sweep)] for n in range(count)]
            self._swept[seat] = start + count
        return jobs

    def _sweep(self, seat: int) -> list[_Job]:
        box = self._seating.box(seat)
        short, long = sorted((box.width, box.height))
        cell = box if self._seating.layout.kind == "grid" else None
        windows = [
            *(box.tiles(max(short * 1.15, long / 4)) if long > 2 * short else [box.window()]),
            *box.tiles(max(short * 0.75, long / 3.5))[:6],
            box.window(1.6),
            *(Window(*box.centre, short * 1.4, n * math.pi / 2) for n in (1, 2, 3)),
            *box.tiles(max(short / 2.4, long / 5))[:20],
        ]
        jobs: list[_Job] = [(window, cell) for window in windows]
        if cell:  # the hand may have reached across its border
            jobs.insert(2, (Window(*box.centre, 1.9 * box.width), None))
        return jobs

    def _search(self, frame: Frame, jobs: Sequence[_Job]) -> None:
        known = [t.hand for t in self.tracks if t.seen == frame.time and t.hand.is_clear]

        def search(job: _Job) -> list[Hand]:
            window, cell = job
            return self._reader.search(frame.image, window, known, within=cell)

        self._adopt(frame, [hand for hands in self._reader.each(search, jobs) for hand in hands])

    def _seat(self, frame: Frame, in_play: Sequence[int], done: Sequence[int]) -> None:
        kept = [self.seated[seat] for seat in done if seat in self.seated]
        tracks = [t for t in self.tracks if t in kept or self._may_play(t, frame, kept)]
        claims = {track: self._claim(track, frame, track in kept) for track in tracks}
        tracks.sort(key=lambda track: -claims[track].active - claims[track].merit)
        tracks = tracks[:_MOST_CLAIMS]
        chosen = self._seating.assign([claims[track] for track in tracks], in_play)
        self.seated = {seat: tracks[index] for seat, index in chosen.items()}

    def _claim(self, track: Track, frame: Frame, kept: bool) -> Claim:
        hand = track.hand
        x, y = (hand.points[0] + hand.centre) / 2
        merit = 0.45 * track.stroke + 0.25 * track.earlier + 0.15 * (1 - y / len(frame.image))
        merit += 0.15 * (1 - hand.odds[-1])
        claim = Claim(float(x), float(y), track.active, float(merit))
        if kept:
            return replace(claim, merit=2.0)
        return replace(claim, merit=0) if track.lost else claim

    def _may_play(self, track: Track, frame: Frame, kept: Sequence[Track]) -> bool:
        """False for an arm at rest, an open palm under a throw, and a hand's own past."""
        hand, layout = track.hand, self._seating.layout
        others = [t for t in self.tracks if t is not track and t.seen >= track.seen]
        if layout.rows > 1:  # the hand above or below is then another player's
            row = self._seating.row_of
            others = [t for t in others if row(t.hand.centre[1]) == row(hand.centre[1])]
            kept = [t for t in kept if row(t.hand.centre[1]) == row(hand.centre[1])]
        if track.lost:
            later = (t for t in others if t.sightings[0][0] > track.seen)
            if any(_in_one_column(hand, t.hand) for t in later):
                return False
        if any(t.seen < track.sightings[0][0] and _in_one_column(hand, t.hand) for t in kept):
            return False
        if any(_lies_under(track, other) or hand.is_part_of(other.hand) for other in others):
            return False
        if track.earlier > STIRRED or layout.kind == "circle" or layout.rows > 1:
            return True
        if abs(math.remainder(hand.window.angle - math.pi, math.tau)) > _HANGING:
            return True
        if layout.kind == "auto" and hand.palm < len(frame.image) / 12:
            return False
        return not any(t.stroke > STIRRED and _above(t.hand, hand) > 3 for t in others)


def _above(upper: Hand, lower: Hand) -> float:
    return (lower.centre[1] - upper.centre[1]) / lower.palm


def _in_one_column(one: Hand, other: Hand) -> bool:
    near = math.dist(one.centre, other.centre) < 4 * one.palm
    return near and abs(one.centre[0] - other.centre[0]) < 1.3 * one.palm


def _lies_under(palm: Track, thrown: Track) -> bool:
    if thrown.stroke < max(STIRRED, 1.15 * palm.stroke) or palm.sightings[0][0] > thrown.seen:
        return False
    return 0.2 < _above(thrown.hand, palm.hand) < 1.6 and _in_one_column(palm.hand, thrown.hand)
