"""Finds the people in a frame: where their faces are, and the colour of their clothes."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from referee.tracking.people import Clothes, Person, Sighting
from referee.video.arrays import Floats, Image
from referee.video.geometry import Box, Crop
from referee.vision.bodies import Face
from referee.vision.reader import Reader

_TILES = 3  # across the picture: the whole of it shows faces from 1/16 of its width, these 1/48
_OVERLAP = 0.25
_CLOSE_UP = 5.0  # face widths across the crop in which one face is checked
_LIKELY, _CERTAIN = 0.5, 0.65  # scores: for someone who was there already, and for a newcomer
_SAME_FACE = 0.6  # face widths
_CHEST = Box(-0.8, 1.1, 1.6, 1.6)  # face widths from the face's centre
_DARKEST = 24.0  # grey levels added before logs are taken, so that black is not all noise
_THUMBNAIL = 48, 27
_REDRAWN, _CUT = 0.2, 0.45  # a change in log level, and the share of a picture that makes a cut


def thumbnail(image: Image) -> Floats:
    """The picture's coarse colours, as log levels."""
    small = cv2.resize(image[::4, ::4], _THUMBNAIL, interpolation=cv2.INTER_AREA)
    return np.asarray(np.log(small.astype(np.float32) + _DARKEST)).reshape(-1, 3)


def light_change(before: Floats, after: Floats) -> Floats:
    return np.asarray(np.median(after - before, axis=0))


def is_another_scene(before: Floats, after: Floats) -> bool:
    change = np.abs(after - before - light_change(before, after)).max(axis=1)
    return bool(np.mean(change > _REDRAWN) > _CUT)


def find_people(
    reader: Reader, image: Image, known: Sequence[Person], light: Floats
) -> list[Sighting]:
    """`light` is how much brighter each channel has become, as a log, since the first look."""

    def search(crop: Crop) -> list[Face]:
        return reader.faces(image, crop)

    def check(face: Face) -> Face | None:
        found = search(Crop(*face.centre, _CLOSE_UP * face.width))
        return next((other for other in found if _is_same(face, other)), None)

    def expected(face: Face) -> bool:
        return any(_is_same(face, other) for other in before)

    whole = Box.of(image)
    crops = [whole.crop(), *whole.tiles(max(whole.width, whole.height) / _TILES, _OVERLAP)]
    before = [Face(person.place, person.size, 0.0) for person in known if person.has_face]
    rough = _distinct([*(face for faces in reader.each(search, crops) for face in faces), *before])
    sure = [face for face in rough if face.score >= _CERTAIN and expected(face)]
    checked = filter(None, reader.each(check, [face for face in rough if face not in sure]))
    sure += [face for face in checked if face.score >= (_LIKELY if expected(face) else _CERTAIN)]
    return [Sighting(f.centre, f.width, _clothes(image, f, light)) for f in _distinct(sure)]


def _is_same(one: Face, other: Face) -> bool:
    return math.dist(one.centre, other.centre) < _SAME_FACE * max(one.width, other.width)


def _distinct(faces: Sequence[Face]) -> list[Face]:
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if not any(_is_same(face, other) for other in kept):
            kept.append(face)
    return kept


def _clothes(image: Image, face: Face, light: Floats) -> Clothes | None:
    """The chest's middle colour, which a hand before it does not change."""
    chest = _CHEST.placed(face.centre, face.width)
    shown = chest.clipped(Box.of(image))
    if shown.width * shown.height < chest.width * chest.height / 4:
        return None
    left, top, step = int(shown.x), int(shown.y), max(1, int(face.width / 12))
    pixels = image[top : top + int(shown.height) : step, left : left + int(shown.width) : step]
    blue, green, red = (np.log(pixels.reshape(-1, 3) + _DARKEST) - light).T
    # Shade changes a colour's level far more than its hue, so the hue counts double.
    channels = (blue + green + red) / 3, 2 * (red - green), 2 * (blue - green)
    return tuple(float(np.median(channel)) for channel in channels)
