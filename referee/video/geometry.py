"""Boxes in a picture, and the turned squares that are cut from it for the networks."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.video.arrays import Floats, Image

Point = tuple[float, float]

_STEADY_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]  # the ones MediaPipe frames a hand by


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, points: Floats) -> "Box":
        low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
        return cls(float(low[0]), float(low[1]), *(float(v) for v in high - low))

    @classmethod
    def of(cls, picture: Image) -> "Box":
        return cls(0, 0, picture.shape[1], picture.shape[0])

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height

    def grown(self, margin: float) -> "Box":
        return Box(
            self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    def placed(self, origin: Point, unit: float) -> "Box":
        """A box that is given in units from an origin, in pixels."""
        x, y = origin
        return Box(x + self.x * unit, y + self.y * unit, self.width * unit, self.height * unit)

    def clipped(self, other: "Box") -> "Box":
        """The part of it that lies in the other, which may have no size."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))

    def crop(self, scale: float = 1.0) -> "Crop":
        """The smallest upright square that holds the box, times `scale`."""
        return Crop(*self.centre, max(self.width, self.height) * scale)

    def tiles(self, side: float, overlap: float = 0.33) -> list["Crop"]:
        """Squares that cover the box and overlap by this share, the middle ones first."""

        def centres(start: float, length: float) -> list[float]:
            if length <= side * 1.1:
                return [start + length / 2]
            count = math.ceil((length - side) / (side * (1 - overlap))) + 1
            return [float(v) for v in start + np.linspace(side / 2, length - side / 2, count)]

        squares = [
            Crop(x, y, side)
            for y in centres(self.y, self.height)
            for x in centres(self.x, self.width)
        ]
        return sorted(squares, key=lambda crop: math.dist((crop.x, crop.y), self.centre))


@dataclass(frozen=True)
class Crop:
    """A square of the picture, which may be turned, mirrored and partly outside it."""

    x: float
    y: float
    side: float
    angle: float = 0.0  # radians, clockwise
    mirrored: bool = False

    @classmethod
    def framing(cls, points: Floats) -> "Crop":
        """The crop in which the landmark network expects to see this hand."""
        flat = points[:, :2]
        dx, dy = (flat[5] + flat[13]) / 4 + flat[9] / 2 - flat[0]
        angle = math.atan2(dx, -dy)
        axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        box = Box.around(flat[_STEADY_JOINTS] @ axes.T)
        x, y = (np.array(box.centre) - [0, 0.1 * box.height]) @ axes
        whole = Box.around(flat @ axes.T)
        side = max(2 * max(box.width, box.height), 1.3 * max(whole.width, whole.height), 8)
        return cls(float(x), float(y), side, angle)

    @property
    def box(self) -> Box:
        """Where it would lie if it were not turned."""
        return Box(self.x, self.y, 0, 0).grown(self.side / 2)

    def varied(self, scale: float = 1, turn: float = 0, mirrored: bool = False) -> "Crop":
        return replace(self, side=self.side * scale, angle=self.angle + turn, mirrored=mirrored)

    def advanced(self, pixels: float) -> "Crop":
        """Moved towards its own top, where a hand's fingers are."""
        across, up = pixels * math.sin(self.angle), pixels * math.cos(self.angle)
        return replace(self, x=self.x + across, y=self.y - up)

    def matrix(self, pixels: int) -> Floats:
        """The affine map from a crop of this many pixels to the picture."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        flip = -1 if self.mirrored else 1
        linear = np.array([[cos * flip, -sin], [sin * flip, cos]]) * self.side / pixels
        return np.column_stack([linear, [self.x, self.y] - linear @ [pixels / 2, pixels / 2]])

    def cut(self, picture: Image, pixels: int, border: int = cv2.BORDER_REPLICATE) -> Image:
        # Sampling a large crop straight down to size would keep its noise and lose its edges.
        finer = 2 if self.side > 1.6 * pixels else 1
        crop = cv2.warpAffine(
            picture,
            self.matrix(pixels * finer),
            (pixels * finer, pixels * finer),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=border,
        )
        return cv2.resize(crop, (pixels, pixels), interpolation=cv2.INTER_AREA)

    def to_picture(self, points: Floats, pixels: int) -> Floats:
        matrix = self.matrix(pixels)
        placed: Floats = points[:, :2] @ matrix[:, :2].T + matrix[:, 2]
        return placed
