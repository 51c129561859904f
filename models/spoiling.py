"""What rooms, lights, cameras and an unsteady crop do to the picture of a hand."""

import cv2
import numpy as np
from numpy.random import Generator

from models.samples import networks
from referee.synthetic.render import SKINS
from referee.video.arrays import Floats, Image
from referee.video.geometry import Crop
from referee.vision.fits import LandmarkFit, fit_once

_PARTY_LIGHTS = np.array([[0.2, 0.22, 1], [0.2, 0.22, 1], [1, 0.3, 0.8], [1, 0.45, 0.25]])


def clutter(rng: Generator, height: int, width: int) -> Image:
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


def spoiled(picture: Image, palm: float, rng: Generator) -> Image:
    """The picture as a worse camera in worse light would take it."""
    size = picture.shape[1::-1]
    scale = min(1.0, rng.uniform(20, 90) / palm)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.3:
        small = cv2.GaussianBlur(small, (0, 0), palm * scale * rng.uniform(0.005, 0.03))
    tint = np.exp(rng.normal(0, 0.25 if rng.random() < 0.15 else 0.06, 3))
    if rng.random() < 0.12:
        tint *= rng.choice(_PARTY_LIGHTS) ** rng.uniform(0.5, 1.2)
    levels = (np.arange(256)[:, None] / 255) ** np.exp(rng.normal(0, 0.25)) * tint
    levels = levels * rng.uniform(0.35, 1.2) * 255 + rng.uniform(0, 25) * rng.random()
    small = cv2.LUT(small, np.clip(levels, 0, 255).astype(np.uint8)[None])
    noise = rng.standard_normal((*small.shape[:2], 1), np.float32) * rng.uniform(0, 5)
    noisy = np.clip(small + noise, 0, 255).astype(np.uint8)
    packed = cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))])[1]
    return cv2.resize(cv2.imdecode(packed, cv2.IMREAD_COLOR), size)


def unsteady_fit(picture: Image, points: Floats, rng: Generator) -> LandmarkFit:
    """A fit in a crop that frames these landmarks only roughly, as a tracker's does."""
    crop = Crop.framing(points)
    dx, dy = rng.normal(0, 0.035, 2) * crop.side
    side = crop.side * float(np.exp(rng.normal(0.02, 0.1)))
    turn = crop.angle + rng.normal(0, 0.18)
    crop = Crop(crop.x + dx, crop.y + dy, side, turn, bool(rng.random() < 0.5))
    return fit_once(networks(), picture, crop, level=rng.random() < 0.08)
