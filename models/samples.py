"""Turns photos and rendered hands into what the landmark network makes of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from referee.rules.figures import Figure
from referee.synthetic.poses import random_build, random_pose
from referee.synthetic.render import SKINS, Finish, render
from referee.synthetic.skeleton import joints, orientation
from referee.video.arrays import Floats, Image
from referee.video.geometry import Crop
from referee.vision.classifier import CLASSES
from referee.vision.finder import PRESENT, attempts, fit
from referee.vision.fits import LandmarkFit, fit_once
from referee.vision.networks import Networks

LABELS = {figure.value: figure for figure in Figure} | {"lizard-like": Figure.LIZARD, "other": None}
RENDERED = "rendered"
# Non-figures come in the most kinds, so they get the most poses.
_RENDERED_MIX = (*Figure, Figure.ROCK, Figure.PAPER, Figure.SPOCK, None, None, None)


@dataclass(frozen=True)
class Sample:
    source: str  # the photo's set, or RENDERED
    item: int  # the same for all looks at one photo or pose
    label: int
    shape: Floats
    appearance: Floats


@cache
def _networks() -> Networks:
    cv2.setNumThreads(1)
    return Networks()


def _sample(source: str, item: int, figure: Figure | None, seen: LandmarkFit) -> Sample:
    half = np.float16
    label = CLASSES.index(figure)
    return Sample(source, item, label, seen.shape().astype(half), seen.appearance.astype(half))


def _clutter(rng: Generator, height: int, width: int) -> Image:
    """A room of sorts, with skin-coloured shapes for faces."""
    base = rng.uniform(10, 245) + rng.normal(0, 25, (1, 1, 3)) + rng.normal(0, 18, (3, 3, 1))
    canvas = cv2.resize(np.clip(base, 0, 255).astype(np.uint8), (width, height))
    for _ in range(rng.integers(0, 14) * (rng.random() < 0.7)):
        colour = np.clip(rng.uniform(0, 255) + rng.normal(0, 30, 3), 0, 255).tolist()
        a, b = (tuple(rng.integers(0, [width, height]).tolist()) for _ in range(2))
        if rng.random() < 0.2:
            cv2.circle(canvas, a, int(rng.integers(20, 70)), SKINS[rng.integers(len(SKINS))], -1)
        else:
            cv2.rectangle(canvas, a, b, colour, int(rng.choice([-1, -1, 2, 5])))
    return cv2.GaussianBlur(canvas, (0, 0), rng.uniform(0.5, 3))


def _spoiled(picture: Image, palm: float, rng: Generator) -> Image:
    """The picture as a worse camera in worse light would take it."""
    size = picture.shape[1::-1]
    scale = min(1.0, rng.uniform(20, 90) / palm)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.3:
        small = cv2.GaussianBlur(small, (0, 0), palm * scale * rng.uniform(0.005, 0.03))
    tint = np.exp(rng.normal(0, 0.25 if rng.random() < 0.15 else 0.06, 3))
    levels = (np.arange(256)[:, None] / 255) ** np.exp(rng.normal(0, 0.25)) * tint
    levels = levels * rng.uniform(0.35, 1.2) * 255 + rng.uniform(0, 25) * rng.random()
    small = cv2.LUT(small, np.clip(levels, 0, 255).astype(np.uint8)[None])
    noise = rng.standard_normal((*small.shape[:2], 1), np.float32) * rng.uniform(0, 5)
    noisy = np.clip(small + noise, 0, 255).astype(np.uint8)
    packed = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
    return cv2.resize(cv2.imdecode(packed, cv2.IMREAD_COLOR), size)


def _jittered(crop: Crop, rng: Generator) -> Crop:
    dx, dy = rng.normal(0, 0.035, 2) * crop.side
    side = crop.side * float(np.exp(rng.normal(0.02, 0.1)))
    turn = crop.angle + rng.normal(0, 0.18)
    return Crop(crop.x + dx, crop.y + dy, side, turn, bool(rng.random() < 0.5))


def _misfit(picture: Image, points: Floats, palm: float, rng: Generator) -> Iterator[LandmarkFit]:
    """The network sometimes takes part of an open hand for a small fist. That is no figure."""
    x, y = points[rng.choice([0, 1, 2, 5, 9, 13, 17]), :2]
    crop = Crop(x, y, palm * rng.uniform(0.9, 1.6), rng.uniform(0, 2 * np.pi))
    seen = fit(_networks(), picture, crop)
    if seen and seen.palm < 0.68 * palm:
        yield seen


def _without_green(picture: Image, rng: Generator) -> Image:
    """All of one set's hands lie on green cloth, which must not come to mean anything."""
    blue, green, red = cv2.split(picture.astype(np.float32))
    cloth = cv2.GaussianBlur(np.clip((green - np.maximum(red, blue) + 4) / 14, 0, 1), (3, 3), 0)
    return cv2.blendLinear(_clutter(rng, *picture.shape[:2]), picture, cloth, 1 - cloth)


def _is_scissors_with_thumb_out(seen: LandmarkFit) -> bool:
    index, middle, ring, little = seen.openness
    return bool(min(index, middle) > 1.45 and max(ring, little) < 1.25)


def from_photo(job: tuple[Path, int, int, int]) -> list[Sample]:
    path, item, count, seed = job
    rng, networks = np.random.default_rng([seed, 0, item]), _networks()
    picture, source, figure = cv2.imread(str(path)), path.parts[-3], LABELS[path.parent.name]
    found = next(filter(None, attempts(networks, picture)), [])
    if not found:
        return []
    hand = max(found, key=lambda seen: seen.palm * seen.presence)
    if figure is None and _is_scissors_with_thumb_out(hand):
        return []  # a counted three to its publisher, but scissors by the rules
    crop, looks = Crop.framing(hand.points), [hand]
    for n in range(count):
        version = _without_green(picture, rng) if source == "rps-cv" and n % 4 else picture
        looks.append(fit_once(networks, _spoiled(version, hand.palm, rng), _jittered(crop, rng)))
    return [_sample(source, item, figure, seen) for seen in looks if seen.presence >= PRESENT]


def _view(figure: Figure | None, curled: bool, rng: Generator) -> Floats:
    """A random view, avoiding most of those from which nobody could name the figure."""
    face = rng.choice([0, 180])
    if figure is Figure.SPOCK:
        roll = face + np.clip(rng.normal(0, 30), -62, 62)
    elif figure is Figure.LIZARD:
        roll = rng.choice([90, -90], p=[0.25, 0.75]) + rng.normal(0, 32)
    elif figure in (Figure.ROCK, Figure.PAPER) or rng.random() < (0.4 if figure else 0.1):
        roll = rng.uniform(0, 360)
    else:
        roll = face + rng.normal(0, 35)
    steepest, share = (100, 0.45) if curled else (62, 0.3)
    pitch = rng.uniform(20, steepest) if rng.random() < share else rng.normal(5, 18)
    return orientation(roll, pitch, rng.uniform(0, 360))


def _rendered_looks(
    figure: Figure | None, rng: Generator
) -> Iterator[tuple[Figure | None, LandmarkFit]]:
    build, palm = random_build(rng), 60
    tone = rng.uniform(0, len(SKINS) - 1)
    skin = [np.interp(tone, range(len(SKINS)), channel) for channel in zip(*SKINS, strict=True)]
    finish = Finish(
        tuple(skin * np.exp(rng.normal(0, 0.04, 3))),
        (rng.normal(0, 0.6), rng.normal(0, 0.6), rng.uniform(0.3, 1)),
        *rng.uniform([0.35, 0.1, 0], [0.85, 0.65, 0.15]),
    )
    forearm = (rng.normal(0, 0.4), -1.6, rng.normal(0.15, 0.7))
    pose = random_pose(figure, rng, build)
    view = _view(figure, bool(pose.bends.sum(axis=1).min() > 160), rng)
    sprite = render(joints(pose, build), view, palm, build, finish, forearm)
    side = len(sprite.alpha)
    picture = _clutter(rng, side, side)
    sprite.paste(picture, side / 2, side / 2)
    picture = _spoiled(picture, palm, rng)
    if rng.random() < 0.2:  # cut by the frame, at the wrist or the fingertips
        low, high = sprite.points[:, :2].min(axis=0), sprite.points[:, :2].max(axis=0)
        x0, y0 = np.maximum(low - rng.uniform(-4, 25, 2), 0).astype(int)
        x1, y1 = np.minimum(high + rng.uniform(-4, 25, 2), side).astype(int)
        picture = cv2.copyMakeBorder(
            picture[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)],
            *(int(margin) for margin in (y0, side - y1, x0, side - x1)),
            cv2.BORDER_REPLICATE,
        )
    if figure in (Figure.PAPER, Figure.SCISSORS, Figure.SPOCK) and rng.random() < 0.6:
        yield from ((None, seen) for seen in _misfit(picture, sprite.points, palm, rng))
    points = sprite.points.copy()
    if rng.random() < 0.3:  # a first fit often overlooks the thumb, and frames the rest
        points[1:5] = points[5]
    for _ in range(2):
        seen = fit_once(_networks(), picture, _jittered(Crop.framing(points), rng))
        if seen.presence < PRESENT:
            return
        yield figure, seen
        points = seen.points


def from_rendering(job: tuple[int, int]) -> list[Sample]:
    item, seed = job
    figure = _RENDERED_MIX[item % len(_RENDERED_MIX)]
    looks = _rendered_looks(figure, np.random.default_rng([seed, 1, item]))
    return [_sample(RENDERED, item, label, seen) for label, seen in looks]
