"""Composites: photos of whole people cut out, stood in a row in one room, and made to pump.

The people and their hands at rest are real. Their movement is that of cut-outs.
"""

import csv
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from referee.rules.figures import THREE
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.video.motion import sampled
from referee.vision.graphs import load_mediapipe

SIZE, FPS = (1920, 1080), 30
ROUND, THROW, _STROKE = 4.6, 3.4, 0.55  # seconds
_WALK = 1.6  # seconds at the start of a round in which people go to their places
_TRIES = 15
_HAIR = 30, 40, 55
_SMALLEST_HAND = 50  # pixels, as the manual advises


@dataclass(frozen=True)
class Photo:
    path: Path
    figure: str
    hand: tuple[float, ...]  # centre and size, in shares of the picture
    face: tuple[float, ...]


def listed_photos(listing: Path, data: Path) -> list[Photo]:
    with listing.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["hand"] and row["face"]]
    boxes = [[tuple(map(float, row[key].split())) for key in ("hand", "face")] for row in rows]
    paths = [data / row["file"] for row in rows]
    return [Photo(p, p.parent.name, *b) for p, b in zip(paths, boxes, strict=True)]


@cache
def _segmenter():
    return load_mediapipe().solutions.selfie_segmentation.SelfieSegmentation(model_selection=0)


def _paste(canvas: np.ndarray, image: np.ndarray, alpha: np.ndarray, x: float, y: float) -> None:
    left, top = round(x), round(y)
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = min(left + image.shape[1], SIZE[0]), min(top + image.shape[0], SIZE[1])
    if x0 < x1 and y0 < y1:
        part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
        under = canvas[y0:y1, x0:x1]
        under[:] = cv2.blendLinear(image[part], under, alpha[part], 1 - alpha[part])


def _painted_out(layer: np.ndarray, mask: np.ndarray) -> np.ndarray:
    small = cv2.inpaint(layer[::4, ::4], cv2.dilate(mask[::4, ::4], None), 3, cv2.INPAINT_NS)
    return cv2.copyTo(cv2.resize(small, mask.shape[::-1]), mask, layer.copy())


class CutOut:
    """One person as two layers: the body, and the posed hand."""

    def __init__(self, photo: Photo, face_width: float) -> None:
        image = cv2.imread(str(photo.path))
        scale = face_width / (photo.face[2] * image.shape[1])
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        self._image = image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)
        self.figure, shape = photo.figure, np.tile(image.shape[1::-1], 2)
        self._face, (x, y, width, height) = (photo.face * shape)[:2], photo.hand * shape
        self.length = max(width, height)
        self.usable = scale < 1.6 and self.length >= _SMALLEST_HAND
        if not self.usable:
            return
        oval = np.zeros(image.shape[:2], np.uint8)
        cv2.ellipse(oval, ((x, y), (1.45 * width, 1.45 * height), 0), 255, -1)
        person = _segmenter().process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).segmentation_mask
        alpha = np.clip(2 * person - 0.5, 0, 1).astype(np.float32)
        # The mask loses the hand too, or its silhouette would go on showing the figure.
        self._body = _painted_out(image, oval)
        self._alpha = _painted_out((255 * alpha).astype(np.uint8), oval) / np.float32(255)
        left, top, across, down = cv2.boundingRect(oval)
        self._corner, self._part = (left, top), np.s_[top : top + down, left : left + across]
        outline = cv2.dilate(alpha, np.ones((7, 7)))
        self._oval = (cv2.GaussianBlur(oval, (0, 0), 2) / np.float32(255) * outline)[self._part]
        self._boxes = [
            Box(*(box[:2] - box[2:] / 2), *box[2:])
            for box in (photo.hand * shape, photo.face * shape)
        ]
        # The segmenter may have lost the hand or the face.
        kept = [sampled(outline[..., None], box).mean() for box in self._boxes]
        self.usable = kept[0] > 0.7 and kept[1] > 0.85

    def boxes(self, x: float, y: float) -> list[Box]:
        """The hand's and the face's, with the face at this place."""
        return [box.placed((x - self._face[0], y - self._face[1]), 1) for box in self._boxes]

    def draw_body(self, canvas: np.ndarray, x: float, y: float) -> None:
        _paste(canvas, self._body, self._alpha, x - self._face[0], y - self._face[1])

    def hide_face(self, canvas: np.ndarray, x: float, y: float) -> None:
        """With the back of a head."""
        face = self._boxes[1]
        cv2.ellipse(canvas, ((x, y), (1.35 * face.width, 1.35 * face.height), 0), _HAIR, -1)

    def draw_hand(self, canvas: np.ndarray, x: float, y: float, until_landing: float) -> None:
        pumping = 0 < until_landing < 3 * _STROKE
        phase = math.pi * until_landing / _STROKE * pumping
        blur = 1, 1 + round(0.1 * self.length * abs(math.cos(phase)) * pumping)
        layers = (cv2.blur(layer, blur) for layer in (self._image[self._part], self._oval))
        left, top = np.array([x, y]) - self._face + self._corner
        _paste(canvas, *layers, left, top - self.length * abs(math.sin(phase)))


@dataclass(frozen=True)
class Part:
    """What one person does in one round: `pumps`, `shows`, `idles`, or is `away`."""

    x: float
    style: str = "pumps"
    y: float = 380.0
    turned: bool = False  # whether no face shows on the way to their place


def _hides(one: Sequence[Box], other: Sequence[Box]) -> bool:
    pairs = (one[0], other[0]), (one[0], other[1]), (one[1], other[0])
    return any(a.clipped(b).width * a.clipped(b).height for a, b in pairs)


def cast(
    photos: Sequence[Photo],
    faces: Sequence[float],
    rounds: Sequence[Sequence[Part]],
    rng: random.Random,
) -> list[CutOut]:
    """People with these face widths. No hand lands on another's hand or face, or out of view."""
    people: list[CutOut] = []
    tries = 0
    while len(people) < len(faces):
        figure = rng.choice(THREE)
        photo = rng.choice([photo for photo in photos if photo.figure == figure])
        new, tries = CutOut(photo, faces[len(people)]), tries + 1
        for parts in rounds if new.usable else ():
            *others, own = (
                p.boxes(at.x, at.y) for p, at in zip([*people, new], parts, strict=False)
            )
            inside = 0 < own[0].x < SIZE[0] - own[0].width
            new.usable &= inside and not any(_hides(own, other) for other in others)
        people += [new] * bool(new.usable)
        if tries > _TRIES * len(faces):  # the earlier ones leave no room
            people, tries = [], 0
    return people


def film(people: Sequence[CutOut], rounds: Sequence[Sequence[Part]]) -> Iterator[Frame]:
    """Later people stand behind earlier ones. Hands are before everyone."""
    wall = np.array([[[150, 160, 165], [175, 180, 185]], [[95, 105, 115], [120, 125, 130]]])
    room, rng = cv2.resize(wall.astype(np.uint8), SIZE), np.random.default_rng(0)
    grain = [rng.integers(0, 5, room.shape, np.uint8) for _ in range(4)]
    standing: tuple[list[tuple[float, float] | None], np.ndarray] = [], room
    for n in range(round(len(rounds) * ROUND * FPS)):
        number, time = divmod(n / FPS, ROUND)
        before, parts = rounds[max(int(number) - 1, 0)], rounds[int(number)]
        walked = (1 - math.cos(math.pi * min(time / _WALK, 1))) / 2
        places = [
            None if part.style == "away" else (old.x + (part.x - old.x) * walked, part.y)
            for old, part in zip(before, parts, strict=True)
        ]
        shown = [each for each in zip(people, parts, places, strict=True) if each[2]][::-1]
        if places != standing[0]:
            standing = places, room.copy()
            for person, part, place in shown:
                person.draw_body(standing[1], *place)
                if part.turned and walked < 1:
                    person.hide_face(standing[1], *place)
        canvas = standing[1].copy()
        for person, part, place in shown:
            if part.style != "idles":
                person.draw_hand(canvas, *place, (THROW - time) * (part.style == "pumps"))
        yield Frame(n / FPS, cv2.add(canvas, grain[n % 4]))


def beats(rounds: int) -> list[float]:
    return [round(THROW + ROUND * n, 3) for n in range(rounds)]
