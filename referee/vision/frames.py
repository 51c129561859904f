"""A frame, and what moved in it."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from referee.vision.arrays import Image

MOST_PIXELS = 1920 * 1080  # larger frames cost memory and show no more of a hand
_GREY_PIXELS = 480 * 270  # a 70 px hand at 1080p is still 17 px here
_DIM = 70  # mean grey level
_GRAINY = 2.5  # grey levels from a pixel to its neighbours; a clean picture has about 1
_LEAST_CHANGE = (3, 11)  # grey levels that count as change, in a dim picture and a bright one


class Trouble(StrEnum):
    """Why a camera's frame shows nothing worth reading."""

    UNPLUGGED = "unplugged"
    FROZEN = "frozen"
    COVERED = "covered"


@dataclass(frozen=True)
class Frame:
    time: float  # seconds from the start of the source
    image: Image
    trouble: Trouble | None = None


def shrunk(image: Image, pixels: int) -> Image:
    """The image with at most this many pixels."""
    height, width = image.shape[:2]
    scale = math.sqrt(pixels / (height * width))
    if scale >= 1:
        return image
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def small_grey(image: Image) -> Image:
    return shrunk(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), _GREY_PIXELS)


def denoised(frame: Frame, grey: Image) -> Frame:
    """A dim, grainy frame smoothed, since brightening its hands would brighten the grain too."""
    if grey[::8, ::8].mean() > _DIM:
        return frame
    sample = frame.image[::16, :, 1].astype(np.int16)
    grain = float(np.mean(np.abs(np.diff(sample, n=2, axis=1)))) if sample.shape[1] > 2 else 0
    if grain < _GRAINY:
        return frame
    light, *colour = cv2.split(cv2.cvtColor(frame.image, cv2.COLOR_BGR2YCrCb))
    planes = [cv2.GaussianBlur(light, (5, 5), 1.1), *(cv2.blur(c, (9, 9)) for c in colour)]
    return replace(frame, image=cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR))


def changed_pixels(before: Image, after: Image) -> Image:
    """How much two small grey frames differ, and 0 where that is no more than their noise."""
    difference = cv2.absdiff(cv2.blur(before, (3, 3)), cv2.blur(after, (3, 3)))
    least = np.clip(float(after[::8, ::8].mean()) / 9, *_LEAST_CHANGE)
    noise = 4 * float(np.percentile(difference[::8, ::8], 40))
    return cv2.threshold(difference, max(float(least), noise), 0, cv2.THRESH_TOZERO)[1]
