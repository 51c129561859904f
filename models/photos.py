"""Finds the labelled hand in a training photo, and the idle ones, and fits them in worse light."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.samples import Sample, networks
from models.spoiling import clutter, spoiled, unsteady_fit
from referee.rules.figures import Figure
from referee.video.arrays import Image
from referee.video.geometry import Box
from referee.vision import finder
from referee.vision.fits import LandmarkFit, same_hand

LABELS = {figure.value: figure for figure in Figure} | {"lizard-like": Figure.LIZARD, "other": None}
IDLE = "no_gesture"  # HaGRID's name for it
_CUT_TO_THE_HAND = "hagrid-crops"
_WHOLE_PEOPLE = ("hagrid-384", "hagrid-scenes", "hagrid-v2", "drone-signs")
_HANDS = 8  # more than any photo has
# How often a hand is spoiled and fitted again. Scarce kinds, and hard ones, are more often.
_FITS_OF_SET = {"salute-a": 24, "salute-b": 24, "salute-c": 24, "asl-letters": 24, "janken": 12}
_FITS_OF_SET |= {"rps-cv": 5, "hands-dataset": 4, "grab-release": 8, "drone-signs": 4}
_FITS_OF_KIND = {IDLE: 3, "none": 16, "grip": 8, "grabbing": 4, "peace": 1, "palm": 1, "stop": 1}


@dataclass(frozen=True)
class Photo:
    path: Path  # SET/LABEL/NAME
    kind: str
    hand: tuple[float, ...] = ()  # its centre, width and height, in shares of the picture

    @property
    def set(self) -> str:
        return self.path.parts[-3]


def in_folder(folder: Path) -> list[Photo]:
    return [Photo(path, path.parent.name) for path in sorted(folder.glob("*/*/*.jpg"))]


def in_list(listing: Path, folder: Path) -> list[Photo]:
    with listing.open(newline="", encoding="utf-8") as rows:
        return [
            Photo(folder / row["file"], row["class"], tuple(map(float, row["hand"].split())))
            for row in csv.DictReader(rows)
        ]


def from_photo(job: tuple[Photo, int, int]) -> list[Sample]:
    photo, number, seed = job
    rng, picture = np.random.default_rng([seed, 0, number]), cv2.imread(str(photo.path))
    samples = []

    def version(plain: bool = False) -> Image:
        if photo.set == _CUT_TO_THE_HAND:
            return _padded(picture, rng, plain)
        green = photo.set == "rps-cv" and not plain and rng.random() < 0.75
        return _without_green(picture, rng) if green else picture

    for n, (hand, kind) in enumerate(_hands(photo, version(plain=True))):
        label = None if kind == IDLE else LABELS[photo.path.parent.name]
        count = _FITS_OF_SET.get(photo.set) or _FITS_OF_KIND.get(kind, 2)
        pictures = (spoiled(version(), hand.palm, rng) for _ in range(count))
        fits = [hand, *(unsteady_fit(each, hand.points, rng) for each in pictures)]
        item = number * _HANDS + n
        samples += [Sample(item, kind, label, f) for f in fits if f.presence >= finder.PRESENT]
    return samples


def _hands(photo: Photo, picture: Image) -> Iterator[tuple[LandmarkFit, str]]:
    if photo.set not in _WHOLE_PEOPLE:
        cut = photo.set == _CUT_TO_THE_HAND
        found = (
            _filling(picture)
            if cut
            else next(filter(None, finder.attempts(networks(), picture)), [])
        )
        if found:
            yield max(found, key=lambda seen: seen.palm * seen.presence), photo.kind
        return
    found = sorted(_everywhere(picture), key=lambda seen: seen.centre[1])[:_HANDS]
    posed = found[:1]  # the raised one, unless it has a box
    if photo.hand:
        x, y, width, height = np.array(photo.hand) * np.tile(picture.shape[1::-1], 2)
        box = Box(x - width / 2, y - height / 2, width, height)
        posed = [seen for seen in found if box.holds(*seen.centre)][:1]
    for seen in found:
        if (posed and seen is posed[0]) or photo.kind == "none":
            yield seen, photo.kind
        elif all(math.dist(seen.centre, hand.centre) > 2 * hand.palm for hand in posed):
            yield seen, IDLE


def _everywhere(picture: Image) -> list[LandmarkFit]:
    whole = Box.of(picture)
    crops = [whole.crop(), *whole.tiles(min(whole.width, whole.height))]
    palms = finder.distinct(p for crop in crops for p in finder.palms(networks(), picture, crop))
    found: list[LandmarkFit] = []
    for palm in palms:
        seen = finder.fit(networks(), picture, palm.crop)
        if seen and not any(same_hand(seen, other) for other in found):
            found.append(seen)
    return found


def _filling(padded: Image) -> list[LandmarkFit]:
    """The hand of a crop. Nearly all point up or down, so a search is seldom needed."""
    whole = Box.of(padded)
    for turn in (0, math.pi, math.pi / 2, -math.pi / 2):
        seen = finder.fit(networks(), padded, whole.crop(0.8).varied(turn=turn))
        if seen and seen.presence >= finder.CERTAIN and seen.palm > whole.width / 8:
            return [seen]
    return []


def _padded(crop: Image, rng: Generator, plain: bool) -> Image:
    """A crop in the middle of a square twice as long, with its edges faded into the rest."""
    scale = min(1.0, 128 / max(crop.shape))
    crop = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    side = 2 * max(crop.shape)
    rows, columns = ((side - length) // 2 for length in crop.shape[:2])
    margins = rows, side - rows - crop.shape[0], columns, side - columns - crop.shape[1]
    spread = cv2.copyMakeBorder(crop, *margins, cv2.BORDER_REPLICATE)
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    around = np.full_like(spread, np.median(rim, axis=0))
    if not plain:
        share = rng.uniform(0, 0.8)
        around = cv2.addWeighted(clutter(rng, side, side), share, around, 1 - share, 0)
    inside = cv2.copyMakeBorder(np.ones(crop.shape[:2], np.float32), *margins, cv2.BORDER_CONSTANT)
    fade = round(side * rng.uniform(0.04, 0.16))
    inside = np.minimum(2.5 * cv2.blur(inside, (fade, fade)), 1)
    return cv2.blendLinear(spread, around, inside, 1 - inside)


def _without_green(picture: Image, rng: Generator) -> Image:
    """All of one set's hands lie on green cloth, which must not come to mean anything."""
    blue, green, red = cv2.split(picture.astype(np.float32))
    cloth = cv2.GaussianBlur(np.clip((green - np.maximum(red, blue) + 4) / 14, 0, 1), (3, 3), 0)
    return cv2.blendLinear(clutter(rng, *picture.shape[:2]), picture, cloth, 1 - cloth)
