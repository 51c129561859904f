"""The hand tracker: follows the hands that it has, and searches the regions that it is given."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from referee import limits
from referee.judging.holds import FOLDED, STROKE_MOTION
from referee.tracking.search import Region, SearchPlan
from referee.video import motion
from referee.video.arrays import Image
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box, Crop
from referee.vision.finder import CERTAIN, Palm, distinct
from referee.vision.hand import PLAINLY, Hand, best_of_each
from referee.vision.reader import Reader

_JUST_NOW = 0.3  # seconds of change that show where a hand has stopped
_THIS_THROW = 0.55  # seconds before a hand is first seen in which its stroke is looked for
_SINCE_LAST = 0.2  # seconds: the same between two sightings
_RESIZED = 1.7  # a palm that grows or shrinks by more from one frame to the next is another thing
_FOUND_AGAIN = 1.0  # palms from where a hand was lost
_STRAYED = 2.0  # palms: a fit that ends further from where it began has jumped to another hand
_GIVEN_UP, _LOST = 2, 0.5  # misses in a row, and seconds: both, so a slow machine loses nothing
_REJECTED = 0.5  # seconds for which a palm that proved to be no hand is left alone
_SURER, _SUREST = 0.15, 0.85  # scores: unless it gains this much, or reaches this
_STRONG_PALM = 0.6  # score: real palms nearly all reach it, and most furniture does not
_BLANK = 3.0  # grey levels of contrast, below which a crop is not worth a search
_WAITED = 4.0  # seconds: the longest countdown is about this long
_UNMISTAKABLE = 0.985  # presence that needs no word from the palm network
_ROOM_TO_OPEN = 1.15, 0.08  # times a fist's crop, and sides towards its fingers; more loses fists
_THUMBNAIL = 48  # pixels across a hand and the room round it: a finger is three wide
_PROVEN = 3  # sightings after which a weak palm's hand is believed, if it is plainly present


@dataclass(eq=False)
class Track:
    """One hand through time. A fast stroke ends a track, and its landing starts another."""

    number: int
    sightings: list[tuple[float, Hand]] = field(default_factory=list)
    misses: list[float] = field(default_factory=list)
    rechecked: set[float] = field(default_factory=set)
    stroke: float = 0.0  # the greatest motion share at its place during this throw
    palm_score: float = 0.0  # the palm network's best, or 0 if it was found without that
    fitted: tuple[Crop, Image] | None = None  # where it was last fitted, and how that looked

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
    def given_up(self) -> bool:
        return sum(time > self.seen for time in self.misses) >= _GIVEN_UP

    @property
    def presence(self) -> float:
        recent = self.sightings[-_PROVEN:]
        return sum(hand.presence for _, hand in recent) / len(recent)

    @property
    def right(self) -> float:
        """Mirrored and plain fits count equally, however many of each: their errors differ."""
        fits = [hand.fits[0] for _, hand in self.sightings]
        sides = ([f.right for f in fits if f.crop.mirrored is side] for side in (False, True))
        return fmean(fmean(odds) for odds in sides if odds)

    @property
    def well_seen(self) -> bool:
        return any(hand.is_clear for _, hand in self.sightings)

    @property
    def is_steady(self) -> bool:
        """Whether its last two sightings plainly show one figure, and it is there still."""
        recent = [hand for _, hand in self.sightings[-2:] if hand.is_clear]
        odds = zip(*(hand.odds for hand in recent), strict=True)
        return len(recent) == 2 and not self.lost and max(map(min, odds)) > PLAINLY

    @property
    def is_certain(self) -> bool:
        """Whether both networks agree that it is a hand, or one is sure or keeps saying so."""
        proven = len(self.sightings) >= _PROVEN and self.stroke > STROKE_MOTION
        return self.presence > (
            CERTAIN if self.palm_score > _STRONG_PALM or proven else _UNMISTAKABLE
        )

    def joined(self, others: Sequence["Track"]) -> "Track":
        """As one with those that may be the same hand, at other moments of its strokes."""
        sightings, misses = dict(self.sightings), set(self.misses)
        for other in others:
            thrown = other.lost and other.well_seen and other.stroke > STROKE_MOTION
            if thrown and sightings.keys().isdisjoint(dict(other.sightings)):
                sightings.update(other.sightings)
                misses.update(other.misses)
        in_order = [(time, sightings[time]) for time in sorted(sightings)]
        return replace(self, sightings=in_order, misses=sorted(misses - sightings.keys()))

    def at(self, time: float) -> Hand:
        return min(self.sightings, key=lambda seen: abs(seen[0] - time))[1]


class HandTracker:
    def __init__(self, reader: Reader, buffer: FrameBuffer) -> None:
        self._reader, self._buffer = reader, buffer
        self.tracks: list[Track] = []
        self.plan = SearchPlan()
        self._numbers = itertools.count(1)
        self._rejected: list[tuple[float, Palm]] = []

    def look(self, frame: Frame, search: bool = True) -> dict[int, Hand]:
        """Every hand in view, by its number, for a screen that has no seats."""
        self.plan.resume()
        self.tidy(frame.time, [track.number for track in self.tracks])
        self.follow(frame, self.tracks)
        if search and len(self.tracks) < 2 * limits.CAMERA_PLAYERS:
            everywhere = [Region("picture", Box.of(frame.image), hands=2)]
            self.search_movement(frame, everywhere)
            self.sweep(frame, everywhere, 1)
        seen = {t.number: t.hand for t in self.tracks if t.seen == frame.time and t.is_certain}
        return {n: h for n, h in seen.items() if not any(map(h.is_the_cuff_of, seen.values()))}

    def tidy(self, now: float, followed: Collection[int]) -> None:
        """Between throws: drop the hands that have gone, and the distant past of the others."""
        for track in self.tracks:
            track.misses = [time for time in track.misses if time > track.seen]
            del track.sightings[:-_PROVEN]
        self.tracks = [
            track
            for track in self.tracks
            if now - track.seen < _LOST or (track.number in followed and not track.given_up)
        ]

    def restart(self, frame: Frame, waiting: Collection[int]) -> None:
        """Begin a throw with those of the `waiting` hands that are still where they were."""
        old = [t for t in self.tracks if t.number in waiting and frame.time - t.seen < _WAITED]
        self.tracks = []
        self.plan.restart()
        self.try_places(frame, [track.hand.crop for track in old])

    def carry(self, frame: Frame, tracks: Sequence[Track]) -> None:
        """Spare a fit for each steady hand that looks just as it did at its last."""
        for track in tracks:
            if track.fitted and track.is_steady and track.seen < frame.time:
                crop, before = track.fitted
                if motion.is_still(before, crop.cut(frame.image, _THUMBNAIL)):
                    track.sightings.append((frame.time, replace(track.hand)))

    def follow(self, frame: Frame, tracks: Sequence[Track]) -> None:
        def again(track: Track) -> Hand | None:
            # Every other fit is mirrored, so that the frames of a hold do not share one error.
            old = track.hand
            mirrored = not old.fits[0].crop.mirrored
            hand = self._reader.follow(frame.image, _next_crop(old).varied(mirrored=mirrored))
            return hand if hand and same_size(hand, old) else None

        wanted = [track for track in tracks if track.seen < frame.time]
        found = dict(zip(wanted, self._reader.each(again, wanted), strict=True))
        kept = best_of_each(filter(None, found.values()))
        for track, hand in found.items():
            if hand and hand in kept:
                self._sight(track, frame, hand)
            else:
                track.misses.append(frame.time)

    def try_places(self, frame: Frame, crops: Sequence[Crop]) -> None:
        """Fit hands where they are expected, which spares a search."""
        found = self._reader.each(lambda crop: self._reader.confirm(frame.image, crop), crops)
        for hand in list(filter(None, found)):
            self._adopt(frame, hand, 0.0)

    def search_movement(self, frame: Frame, regions: Sequence[Region]) -> None:
        frames = self._buffer.between(frame.time - _JUST_NOW, frame.time)
        known, width = [track.hand.box for track in self._known(frame)], frame.size[0]
        spots = ((r, self.plan.where_it_moved(r, frames, width, known)) for r in regions)
        self._search(frame, [(region, crop) for region, crops in spots for crop in crops])

    def sweep(self, frame: Frame, regions: Sequence[Region], budget: int) -> None:
        """Go on with each region's sweep: `budget` crops in all, but at least one for each."""
        regions = [region for region in regions if region.sweep]
        share = max(1, budget // max(len(regions), 1))
        self._search(frame, [(r, crop) for r in regions for crop in self.plan.sweep(r, share)])

    def fill_in(self, tracks: Sequence[Track], frames: Sequence[Frame]) -> None:
        """Look for each hand in the frames before it was found: finding it late is on us."""

        def fill(track: Track) -> None:
            self._look_back(track, frames)
            self._look_again(track, frames)

        list(self._reader.each(fill, tracks))

    def _look_back(self, track: Track, frames: Sequence[Frame]) -> None:
        for frame in reversed([frame for frame in frames if frame.time < track.seen]):
            seen = dict(track.sightings)
            if frame.time in track.misses and frame.time < min(seen):
                break
            if frame.time not in seen and frame.time not in track.misses:
                nearest = track.at(frame.time)
                hand = self._reader.follow(frame.image, nearest.crop)
                if hand is None or math.dist(hand.centre, nearest.centre) > _STRAYED * hand.palm:
                    track.misses = sorted([*track.misses, frame.time])
                    break
                track.sightings = sorted((seen | {frame.time: hand}).items())

    def _look_again(self, track: Track, frames: Sequence[Frame]) -> None:
        """A bad fit can cling to a hand for some frames; a good one then shows what it was."""
        for n, (time, hand) in enumerate(track.sightings[:-1] if track.hand.is_clear else ()):
            frame = next((frame for frame in frames if frame.time == time), None)
            if frame and not hand.is_clear and time not in track.rechecked:
                track.rechecked.add(time)
                again = self._reader.follow(frame.image, track.hand.crop, 3)
                if again and again.is_clear:
                    track.sightings[n] = time, again

    def _known(self, frame: Frame) -> list[Track]:
        """Those that another fit would tell nothing new about."""
        return [
            track
            for track in self.tracks
            if (track.seen == frame.time and track.hand.is_clear)
            or (
                track.is_steady and track.stroke > STROKE_MOTION and frame.time - track.seen < _LOST
            )
        ]

    def _search(self, frame: Frame, jobs: Sequence[tuple[Region, Crop]]) -> None:
        reader, image = self._reader, frame.image

        def search(job: tuple[Region, Crop]) -> list[Palm]:
            region, crop = job
            if motion.sampled(image, crop.box.clipped(region.box)).std(axis=(0, 1)).max() < _BLANK:
                return []
            # Weak palms are mostly false, and are worth a fit only where a hand is badly wanted.
            found = (p for p in reader.palms(image, crop) if region.sweep or p.score > _STRONG_PALM)
            return [palm for palm in found if region.admits(palm.size)]

        self._rejected = [old for old in self._rejected if frame.time - old[0] < _REJECTED]
        found = distinct(palm for palms in reader.each(search, jobs) for palm in palms)
        palms = [palm for palm in found if self._is_news(frame, palm)]
        hands = reader.each(
            lambda palm: reader.confirm(image, palm.crop, palm.score > _STRONG_PALM), palms
        )
        for palm, hand in zip(palms, list(hands), strict=True):
            if hand:
                self._adopt(frame, hand, palm.score)
            else:
                self._rejected.append((frame.time, palm))

    def _is_news(self, frame: Frame, palm: Palm) -> bool:
        for track in self._known(frame):
            if palm.lies_at(track.hand.centre, track.hand.palm):
                track.palm_score = max(track.palm_score, palm.score)
                return False
        tried = (old.score for _, old in self._rejected if palm.lies_at(old.centre, old.size))
        return palm.score > min(max(tried, default=0) + _SURER, _SUREST)

    def _adopt(self, frame: Frame, hand: Hand, palm_score: float) -> None:
        """Give a find to its track. Of two fits to one hand in one frame, the better stays."""
        same = sorted((t for t in self.tracks if t.hand.is_same(hand)), key=lambda t: -t.seen)
        rivals = [track for track in same if track.seen == frame.time]
        if any(track.hand.quality >= hand.quality for track in rivals):
            if rivals[0].hand.palm < _RESIZED * hand.palm:
                rivals[0].palm_score = max(rivals[0].palm_score, palm_score)
            return
        same += [
            track
            for track in self.tracks
            if track.lost and math.dist(track.hand.centre, hand.centre) < _FOUND_AGAIN * hand.palm
        ]
        alike = (t for t in same if same_size(hand, t.hand))
        track = next(alike, None) or Track(next(self._numbers))
        self.tracks = [t for t in self.tracks if t is not track and t not in rivals] + [track]
        track.sightings = [seen for seen in track.sightings if seen[0] < frame.time]
        track.misses = [time for time in track.misses if time < frame.time]
        track.palm_score = max(track.palm_score, palm_score)
        self._sight(track, frame, hand)

    def _sight(self, track: Track, frame: Frame, hand: Hand) -> None:
        span = _SINCE_LAST if track.sightings and not track.lost else _THIS_THROW
        frames = self._buffer.between(frame.time - span, frame.time)
        shares = motion.shares(frames, hand.points, hand.palm, frame.size[0])
        track.stroke = max([track.stroke, *(share for _, share in shares)])
        track.sightings.append((frame.time, hand))
        crop = _next_crop(hand)
        track.fitted = crop, crop.cut(frame.image, _THUMBNAIL)


def _next_crop(hand: Hand) -> Crop:
    """Cropped closely to a fist, a fit can miss a finger that comes out, and go on missing it."""
    crop, (scale, shift) = hand.crop, _ROOM_TO_OPEN
    if hand.reach > FOLDED:
        return crop
    return crop.advanced(shift * crop.side).varied(scale)


def same_size(one: Hand, other: Hand) -> bool:
    return 1 / _RESIZED < one.palm / other.palm < _RESIZED
