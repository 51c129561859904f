"""Finds hands: the palm network searches a crop, then landmark fits frame and vet each find."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import cv2

from referee.video.arrays import Image
from referee.video.geometry import Box, Crop, Point
from referee.vision.fits import LandmarkFit, fit_once, levelled, same_hand
from referee.vision.networks import Networks

PRESENT = 0.6  # the presence below which a fit has lost its hand
CERTAIN = 0.9  # asked of finds that only the last resorts made, which also turn up furniture
WIDER = 1.25, 0.1, True  # scale, turn and mirroring for a second try: a first often frames a part
_HOPELESS = (0.1, 0.3)  # the presence at which a first try, and a later one, is given up
_LEAST_PALM = 11  # pixels: anything smaller is grain or cloth
_SETTLED = 0.13  # of a crop's side: a fit that moves its crop less needs no second try
_ROUGHLY_SETTLED = 0.24  # will do where more frames of the same hand follow
# MediaPipe frames a hand by a square this many palm boxes wide, half a box towards the fingers.
_HAND_IN_BOXES, _TOWARDS_FINGERS = 2.6, 0.5
_SAME_PALM = 0.5  # palm boxes between two detections of one palm
_SAME_SCALE = 1.7  # the ratio of sizes beyond which two detections are of different things


@dataclass(frozen=True)
class Palm:
    """What the palm network found, before any landmarks are fitted."""

    score: float
    centre: Point
    size: float  # pixels: about as long as the palm
    angle: float  # of the fingers: radians, clockwise from up

    @property
    def crop(self) -> Crop:
        around = Crop(*self.centre, _HAND_IN_BOXES * self.size, self.angle)
        return around.advanced(_TOWARDS_FINGERS * self.size)

    def lies_at(self, centre: Point, size: float) -> bool:
        """Whether fitting it would only give again a hand that is there, or a part of that."""
        near = math.dist(self.centre, centre) < _SAME_PALM * size
        return near and self.size < _SAME_SCALE * size


def palms(networks: Networks, picture: Image, crop: Crop) -> list[Palm]:
    """The palms in a crop, the surest first."""
    side, found = networks.palms.side, []
    for each in networks.palms(levelled(crop.cut(picture, side, cv2.BORDER_CONSTANT))):
        wrist, _, knuckle, *_ = crop.to_picture(each.keypoints, side)
        (across, down), (dx, dy) = crop.to_picture(each.corners, side).mean(axis=0), knuckle - wrist
        size = float((each.corners[1] - each.corners[0]).max()) * crop.side / side
        found.append(Palm(each.score, (float(across), float(down)), size, math.atan2(dx, -dy)))
    return [palm for palm in found if palm.size >= _LEAST_PALM]


def distinct(found: Iterable[Palm]) -> list[Palm]:
    """The surest detection of each palm."""
    kept: list[Palm] = []
    for palm in sorted(found, key=lambda palm: -palm.score):
        if not any(palm.lies_at(other.centre, other.size) for other in kept):
            kept.append(palm)
    return kept


def _drift(crop: Crop, better: Crop) -> float:
    turn = abs(math.remainder(crop.angle - better.angle, math.tau))
    shift = math.dist((crop.x, crop.y), (better.x, better.y)) / better.side
    return max(shift * 1.3, abs(math.log(crop.side / better.side)) * 0.6, turn * 0.3)


def fit(
    networks: Networks,
    picture: Image,
    crop: Crop,
    tries: int = 3,
    hurried: bool = False,
    level: bool = False,
) -> LandmarkFit | None:
    """Fit landmarks, moving the crop onto the hand until it stays put. None if there is none."""
    for attempt in range(tries):
        seen = fit_once(networks, picture, crop, level)
        better = Crop.framing(seen.points)
        if seen.presence < _HOPELESS[attempt > 0]:
            return None
        enough = _ROUGHLY_SETTLED if hurried and seen.presence > CERTAIN else _SETTLED
        if seen.presence >= PRESENT and _drift(crop, better) < enough:
            break
        crop = better.varied(mirrored=crop.mirrored)
    return seen if seen.presence >= PRESENT and seen.palm >= _LEAST_PALM else None


def attempts(networks: Networks, picture: Image) -> Iterator[list[LandmarkFit]]:
    """What ever more costly ways of searching a photo find. Stop asking when one is enough."""
    whole = Box.of(picture)
    longest = max(whole.width, whole.height)

    def over(*crops: Crop, least: float = PRESENT) -> list[LandmarkFit]:
        found = distinct(palm for crop in crops for palm in palms(networks, picture, crop))
        fits = (
            fit(networks, picture, palm.crop, 4) or fit(networks, picture, palm.crop.varied(*WIDER))
            for palm in found
        )
        return [seen for seen in fits if seen and seen.presence >= least]

    first = over(whole.crop())
    # A wide picture of small hands nearly always holds more than the first search sees.
    if first and max(seen.palm for seen in first) < longest / 16:
        more = over(*whole.tiles(longest / 3), least=CERTAIN)
        first += [seen for seen in more if not any(same_hand(seen, old) for old in first)]
    yield first
    yield over(whole.crop(1.7))
    yield over(*(whole.crop(1.3).varied(turn=n * math.pi / 2) for n in (1, 2, 3)), least=0.8)
    # A hand that fills the picture defeats the palm search, but needs none.
    blind = (
        fit(networks, picture, whole.crop(scale).varied(turn=n * math.pi / 2), tries=4)
        for scale, n in product((1.0, 1.5), range(4))
    )
    yield [seen for seen in blind if seen and seen.presence >= CERTAIN]
    for share in (2, 4):
        if longest / share >= 100:
            yield over(*whole.tiles(longest / share), least=CERTAIN)
