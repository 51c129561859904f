"""A frame, and what moved in it."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

import cv2
import numpy as np

from referee.video.arrays import Image
from referee.video.geometry import Box

MOST_PIXELS = 1920 * 1080  # larger frames cost memory and show no more of a hand
GREY_PIXELS = 480 * 270  # a 70 px hand at 1080p is still 17 px here
_DIM = 70  # mean grey level
_GRAINY = 0.045  # of the mean level, from a pixel to its neighbours; a clean picture has 0.01
_LEAST_CHANGE = (3, 11)  # grey levels that count as change, in a dim picture and a bright one


class Trouble(StrEnum):
    """Why a camera's frame shows nothing worth reading."""

    UNPLUGGED = "unplugged"
    FROZEN = "frozen"
    COVERED = "covered"
    IN_USE = "in use"


class DeferredImage:
    """One that is made when first looked at. Of most of a file's frames, the grey is enough."""

    def __init__(self, make: Callable[[], Image], size: tuple[int, int], grey: Image) -> None:
        self.size, self.grey = size, grey
        self._image: Image | Callable[[], Image] = make
        self._making = threading.Lock()

    def __call__(self) -> Image:
        with self._making:
            if callable(self._image):
                self._image = self._image()
            return self._image


@dataclass(frozen=True)
class Frame:
    time: float  # seconds from the start of the source
    pixels: Image | DeferredImage
    trouble: Trouble | None = None
    source_size: tuple[int, int] | None = None  # where the image has been fitted into another

    @classmethod
    def of(cls, time: float, pixels: Image | DeferredImage) -> "Frame":
        """No larger than is of use."""
        whole = cls(time, pixels)
        if math.prod(whole.size) > MOST_PIXELS:
            pixels = shrunk(whole.image, MOST_PIXELS)
        return cls(time, pixels, None, whole.size)

    @property
    def image(self) -> Image:
        return self.pixels() if isinstance(self.pixels, DeferredImage) else self.pixels

    @property
    def size(self) -> tuple[int, int]:
        if isinstance(self.pixels, DeferredImage):
            return self.pixels.size
        return self.pixels.shape[1], self.pixels.shape[0]

    def small_grey(self) -> Image:
        if isinstance(self.pixels, DeferredImage):
            return self.pixels.grey
        return shrunk(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY), GREY_PIXELS)

    def denoised(self) -> "Frame":
        old = self.pixels
        if isinstance(old, DeferredImage):
            return replace(self, pixels=DeferredImage(lambda: denoised(old()), old.size, old.grey))
        return replace(self, pixels=denoised(old))

    def in_source(self, x: float, y: float) -> tuple[float, float]:
        """Where a pixel of the image is in the source's own picture."""
        (width, height), (across, down) = self.size, self.source_size or self.size
        scale = max(across / width, down / height)
        return across / 2 + (x - width / 2) * scale, down / 2 + (y - height / 2) * scale

    def source_box(self, box: Box) -> tuple[int, int, int, int]:
        """The part of it that is in the source's picture: x, y, width and height there."""
        corners = (
            self.in_source(box.x, box.y),
            self.in_source(box.x + box.width, box.y + box.height),
        )
        (left, top), (right, bottom) = (
            np.clip(corners, 0, self.source_size or self.size).round().astype(int).tolist()
        )
        return left, top, right - left, bottom - top

    def fitted(self, size: tuple[int, int]) -> "Frame":
        """At this size, in the middle, with black bars if its shape is another."""
        scale = min(new / old for new, old in zip(size, self.size, strict=True))
        width, height = (max(round(side * scale), 1) for side in self.size)
        image = np.zeros((size[1], size[0], 3), np.uint8)
        x, y = (size[0] - width) // 2, (size[1] - height) // 2
        image[y : y + height, x : x + width] = cv2.resize(self.image, (width, height))
        return replace(self, pixels=image, source_size=self.source_size or self.size)


@dataclass(frozen=True)
class PackedFrame:
    """A frame that is kept for a replay, in a twentieth of the memory."""

    time: float
    jpeg: bytes

    @classmethod
    def of(cls, time: float, image: Image) -> "PackedFrame":
        return cls(time, cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 90))[1].tobytes())

    @property
    def image(self) -> Image:
        return _unpacked(self.jpeg)


@lru_cache(maxsize=1)  # a paused replay asks for the same one again and again
def _unpacked(jpeg: bytes) -> Image:
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def shrunk(image: Image, pixels: int) -> Image:
    """The image with at most this many pixels."""
    height, width = image.shape[:2]
    scale = math.sqrt(pixels / (height * width))
    if scale >= 1:
        return image
    size = max(1, round(width * scale)), max(1, round(height * scale))
    # Averaging is quick only by whole factors, so get to one first.
    whole = min(round(1 / scale), 2)
    if scale > 0.24:
        image = cv2.resize(image, (size[0] * whole, size[1] * whole))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def denoised(image: Image) -> Image:
    """A dim, grainy image smoothed, since brightening its hands would brighten the grain too."""
    level = float(image[::16, ::16].mean())
    if level > _DIM or image.shape[1] < 3:
        return image
    rows = image[::32].astype(np.int16)
    # Edges are capped, so that detail does not pass for grain.
    if np.minimum(np.abs(np.diff(rows, n=2, axis=1)), 12).mean() < _GRAINY * level:
        return image
    light, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb))
    planes = [cv2.GaussianBlur(light, (7, 7), 1.5), *(cv2.blur(c, (7, 7)) for c in colour)]
    return cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)


def least_change(image: Image) -> float:
    """The fewest levels that count as a change in a picture as bright as this."""
    return min(max(float(image.mean()) / 9, _LEAST_CHANGE[0]), _LEAST_CHANGE[1])


def changed_pixels(before: Image, after: Image) -> Image:
    """How much two small grey frames differ, and 0 where that is no more than their noise."""
    difference = cv2.absdiff(cv2.blur(before, (3, 3)), cv2.blur(after, (3, 3)))
    sample = np.sort(difference[::8, ::8], axis=None)
    noise = 4 * float(sample[int(0.4 * len(sample))])
    return cv2.threshold(
        difference, max(least_change(after[::8, ::8]), noise), 0, cv2.THRESH_TOZERO
    )[1]
