"""The landmarks of one hand in one crop, and the numbers that the classifier is given about it."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.video.arrays import Floats, Image
from referee.video.geometry import Crop
from referee.vision.networks import SIDE, Networks

_BRIGHT_ENOUGH = 170  # grey level that a crop's highlights are lifted to
_ENDS, _LEVELS = (1, 98), (10, 225)  # percentiles of a channel, and where they are moved to
_TINTED = 0.4  # of the strongest channel: skin in white or warm light keeps more in the weakest
_MOST_GAIN = 5.0  # more than this shows only noise
_SAME_JOINTS = 0.27  # palms from each joint of one fit to the other's nearest, on average
_SAME_CENTRE = 0.35  # palms: two real hands cannot lie as near, even one on the other
_SAME_SIZE = 0.85  # of the larger palm: a smaller fit may be to a wrist or a finger alone
_PAIRS = np.triu_indices(21, 1)
_CHAINS = np.array([[0, *range(first, first + 4)] for first in (1, 5, 9, 13, 17)])
_PALM_JOINTS = [0, 5, 9, 13, 17]
_PALM_BONES = ([0, 0, 0, 0, 5], [5, 9, 13, 17, 17])


@dataclass(frozen=True)
class LandmarkFit:
    crop: Crop
    local: Floats  # 21 x 3, in the crop's pixels
    presence: float  # the network's belief that there is a hand at all
    world: Floats  # 21 x 3, in metres
    appearance: Floats  # the network's last layer: what it saw, before it was cut down to joints
    right: float  # the odds that it is a right hand, as the picture shows it

    @cached_property
    def points(self) -> Floats:
        """The landmarks in the picture's pixels."""
        return self.crop.to_picture(self.local, SIDE)

    @cached_property
    def palm(self) -> float:
        """Wrist to middle knuckle in pixels, however the hand is turned."""
        return _palm(self.local) * self.crop.side / SIDE

    @cached_property
    def centre(self) -> tuple[float, float]:
        x, y = self.points[_PALM_JOINTS].mean(axis=0)
        return float(x), float(y)

    @cached_property
    def openness(self) -> Floats:
        """Each finger's reach from the wrist, in palms: about 0.8 folded and 1.8 straight."""
        reach = np.linalg.norm(self.world[[8, 12, 16, 20]] - self.world[0], axis=1)
        return np.asarray(reach / _palm(self.world))

    def shape(self) -> Floats:
        """Distances and angles between joints, which do not depend on the hand's side or size."""
        return np.concatenate([*map(_distances, (self.local, self.world)), self.angles()])

    def angles(self) -> Floats:
        return np.concatenate([_angles(self.local), _angles(self.world)])


def same_hand(one: LandmarkFit, other: LandmarkFit) -> bool:
    """Whether two fits lie on one hand. The smaller a fit, the further out on it it may lie."""
    small, large = sorted((one, other), key=lambda fit: fit.palm)
    apart = math.dist(small.centre, large.centre) / large.palm
    if not _SAME_CENTRE < apart < 2:
        return apart < 2
    joints = np.linalg.norm(small.points[:, None] - large.points[None], axis=2) / large.palm
    slack = max(0.0, _SAME_SIZE - small.palm / large.palm)
    return bool(min(joints.min(axis=0).mean(), joints.min(axis=1).mean()) < _SAME_JOINTS + slack)


def _palm(points: Floats) -> float:
    bones = points[_PALM_BONES[0]] - points[_PALM_BONES[1]]
    return float(np.linalg.norm(bones, axis=1).mean()) * 1.12 + 1e-9


def _distances(points: Floats) -> Floats:
    return np.asarray(np.linalg.norm(points[_PAIRS[0]] - points[_PAIRS[1]], axis=1) / _palm(points))


def _angles(points: Floats) -> Floats:
    """The bend of each joint, and the spread of neighbouring fingers."""
    chains = points[_CHAINS]
    bones, whole = np.diff(chains, axis=1), chains[:, 4] - chains[:, 1]
    bones /= np.linalg.norm(bones, axis=2, keepdims=True) + 1e-9
    whole /= np.linalg.norm(whole, axis=1, keepdims=True) + 1e-9
    cosines = [
        (bones[:, :-1] * bones[:, 1:]).sum(axis=2).ravel(),
        (bones[:-1, 1] * bones[1:, 1]).sum(axis=1),
        (whole[:-1] * whole[1:]).sum(axis=1),
    ]
    return np.asarray(np.arccos(np.clip(np.concatenate(cosines), -1, 1)))


def brightened(crop: Image) -> Image:
    """The crop with a dim middle lifted to a usual exposure, and a strong tint taken out."""
    margin = len(crop) // 4
    highlights = np.percentile(crop[margin:-margin:4, margin:-margin:4], 90, axis=(0, 1))
    if highlights.min() < _TINTED * highlights.max():
        return levelled(crop)
    gain = min(_BRIGHT_ENOUGH / max(float(highlights.max()), 1), _MOST_GAIN)
    return cv2.convertScaleAbs(crop, alpha=gain) if gain > 1 else crop


def levelled(crop: Image) -> Image:
    """The crop with each channel stretched, which takes out haze and a party light's tint."""
    pixels = crop[::4, ::4].reshape(-1, 3)
    shown = pixels[pixels.any(axis=1)]  # the rest lies outside the picture
    dark, bright = np.percentile(shown if len(shown) else pixels, _ENDS, axis=0)
    gains = np.minimum((_LEVELS[1] - _LEVELS[0]) / np.maximum(bright - dark, 1), _MOST_GAIN)
    levels = (np.arange(256)[:, None] - dark) * gains + _LEVELS[0]
    return cv2.LUT(crop, np.clip(levels, 0, 255).astype(np.uint8)[None])


def fit_once(networks: Networks, picture: Image, crop: Crop, level: bool = False) -> LandmarkFit:
    cut = (levelled if level else brightened)(crop.cut(picture, SIDE))
    local, presence, world, appearance, (right,) = networks.landmarks(cut)
    joints = local.reshape(21, 3), float(presence[0]), world.reshape(21, 3)
    return LandmarkFit(crop, *joints, appearance, float(1 - right if crop.mirrored else right))
