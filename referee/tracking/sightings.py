"""The people detector: where faces are, the colour of the clothes under them, and cuts."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from referee.tracking.person import UNWATCHED, Clothes, Person, Sighting
from referee.tracking.tops import ClothesAt, Look
from referee.video import cuts, motion
from referee.video.arrays import DARKEST, Floats, Image
from referee.video.frames import Frame
from referee.video.geometry import Box, Crop, Point
from referee.vision.bodies import Face
from referee.vision.reader import Reader

_TILE, _OVERLAP = 660, 0.25  # pixels: shows faces from 40, whose hands are too small to read
_CLOSE_UP = 5.0  # face widths across the crop in which one face is checked
# Scores. 49 real faces in 50 reach 0.74. On someone's chest, it may well be their fist.
_KNOWN, _NEW, _ON_A_CHEST = 0.5, 0.65, 0.2
_SAME_FACE = 0.6  # face widths
_RESIZED = 1.5  # times: nobody comes so much nearer between two looks
_CHEST, _BODY = Box(-0.8, 1.1, 1.6, 1.6), Box(-1.3, 0.7, 2.6, 3.3)  # face widths from a face
_STILL, _REFRESH = 8.0, 1.0  # grey levels by which a still face changes, and seconds it is trusted


class PeopleDetector:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._light: Floats = np.zeros(3)  # how much each channel has brightened, as a log
        self._scenes: list[Floats] = []  # thumbnails: at the last round, and at the last look
        self._jumped = False  # whether the scene has changed at a stroke since the last round
        self._last: tuple[float, Image, list[Sighting]] | None = None
        self._before: tuple[float, ClothesAt | None] = -math.inf, None  # at the last look

    def watch_scene(self, frame: Frame) -> None:
        levels = cuts.log_levels(frame.image[::8, ::8])
        first, last = self._scenes or (levels, levels)
        self._light = self._light + np.median(levels - last, axis=(0, 1))
        self._scenes, self._jumped = [first, levels], self._jumped or cuts.differ(last, levels)

    def was_cut(self) -> bool:
        """Since this was last asked. Someone who passes before the lens has gone again by now."""
        cut = self._jumped and cuts.differ(*self._scenes)
        self._scenes, self._jumped = self._scenes[1:] * 2, False
        return cut

    def look(self, frame: Frame, known: Sequence[Person], afresh: bool) -> Look:
        """Unless it is `afresh`, nobody is looked for while every known face keeps still."""
        (time, before), clothes = self._before, partial(_clothes, frame.image, self._light)
        self._before = frame.time, clothes
        faces = self._find(frame, known, afresh, clothes)
        return Look(
            faces, clothes, before if frame.time - time <= UNWATCHED else None, frame.size[0]
        )

    def _find(
        self, frame: Frame, known: Sequence[Person], afresh: bool, clothes: ClothesAt
    ) -> list[Sighting]:
        grey, image = frame.small_grey(), frame.image
        missed = any(p.has_face and p.hidden for p in known)
        if self._last and not (afresh or missed) and frame.time - self._last[0] < _REFRESH:
            _, before, found = self._last
            heads = (each.head for each in found)
            if all(
                motion.difference(before, grey, head, image.shape[1]) < _STILL for head in heads
            ):
                return found
        backs = [
            _BODY.placed((p.trail.x, p.place[1]), p.size)
            for p in known
            if p.trail and p.trail.in_view
        ]
        faces = self._faces(image, [Face(p.place, p.size, 0.0) for p in known if p.has_face], backs)
        found = [
            Sighting(face.centre, face.width, clothes(face.centre, face.width), frame.size[0])
            for face in faces
        ]
        self._last = frame.time, grey, found
        return found

    def _faces(self, image: Image, before: Sequence[Face], backs: Sequence[Box]) -> list[Face]:
        """`backs` are the bodies of those who have turned away."""
        reader, whole = self._reader, Box.of(image)

        def check(face: Face) -> Face | None:
            found = reader.faces(image, Crop(*face.centre, _CLOSE_UP * face.width))
            return next((other for other in found if _is_same(face, other)), None)

        def is_known(face: Face) -> bool:
            return any(_is_same(face, other) for other in before)

        crops = [whole.crop()]
        crops += whole.tiles(_TILE, _OVERLAP) if crops[0].side > _TILE / (1 - _OVERLAP) else []
        found = reader.each(lambda crop: reader.faces(image, crop), crops)
        # A wide crop can get a small face's size far wrong, so a known one's is checked close up.
        likely = (
            face
            for faces in found
            for face in faces
            if not any(_is_same(face, old) and _is_resized(face, old) for old in before)
        )
        rough = _distinct([*likely, *before])
        faces = [face for face in rough if face.score >= _NEW and is_known(face)]
        faces += filter(None, reader.each(check, [face for face in rough if face not in faces]))
        bodies = [_BODY.placed(face.centre, face.width) for face in faces if face.score >= _NEW]
        bodies += backs
        return [
            face
            for face in _distinct(faces)
            if face.score - _ON_A_CHEST * any(body.holds(*face.centre) for body in bodies)
            >= (_KNOWN if is_known(face) else _NEW)
        ]


def _clothes(image: Image, light: Floats, face: Point, width: float) -> Clothes | None:
    """The chest's median colour, which a hand before it hardly changes."""
    chest = _CHEST.placed(face, width)
    shown = chest.clipped(Box.of(image))
    if shown.width * shown.height < chest.width * chest.height / 4:
        return None
    pixels = motion.sampled(image, shown).reshape(-1, 3)
    blue, green, red = (np.log(pixels + DARKEST) - light).T
    # Shade changes a colour's level far more than its hue, so the hue counts double.
    channels = (blue + green + red) / 3, 2 * (red - green), 2 * (blue - green)
    return tuple(float(np.median(channel)) for channel in channels)


def _is_same(one: Face, other: Face) -> bool:
    return math.dist(one.centre, other.centre) < _SAME_FACE * max(one.width, other.width)


def _is_resized(one: Face, other: Face) -> bool:
    return max(one.width, other.width) > _RESIZED * min(one.width, other.width)


def _distinct(faces: Sequence[Face]) -> list[Face]:
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if not any(_is_same(face, other) for other in kept):
            kept.append(face)
    return kept
