"""Draws a posed hand as swept spheres with a depth buffer."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from referee.synthetic.skeleton import Build
from referee.video.arrays import Floats, Image

Colour = tuple[float, float, float]  # blue, green, red
SKINS: tuple[Colour, ...] = (
    (178, 198, 238),
    (150, 178, 224),
    (118, 155, 205),
    (92, 126, 176),
    (66, 92, 138),
    (48, 64, 98),
)
_FAR = -1e4
_Limb = tuple[Floats, Floats, float, float]  # two ends and their radii


@dataclass(frozen=True)
class Finish:
    """How a hand is coloured and lit."""

    skin: Colour = SKINS[1]
    light: tuple[float, float, float] = (-0.3, -0.5, 0.8)
    ambient: float = 0.5
    creases: float = 0.5  # how dark the folds between fingers are
    shine: float = 0.08


@dataclass(frozen=True)
class Sprite:
    image: Image
    alpha: Floats
    points: Floats  # the joints, in the sprite's pixels

    def paste(self, canvas: Image, x: float, y: float) -> None:
        """Draw onto `canvas` with the sprite's centre at x, y."""
        side = len(self.alpha)
        left, top = round(x - side / 2), round(y - side / 2)
        x0, y0 = max(left, 0), max(top, 0)
        x1, y1 = min(left + side, canvas.shape[1]), min(top + side, canvas.shape[0])
        if x0 < x1 and y0 < y1:
            part = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
            alpha = self.alpha[part]
            canvas[y0:y1, x0:x1] = cv2.blendLinear(
                self.image[part], canvas[y0:y1, x0:x1], alpha, 1 - alpha
            )


def _limbs(joints: Floats, build: Build, forearm: Floats) -> list[_Limb]:
    limbs: list[_Limb] = []
    for first, girth in ((5, 1.0), (9, 1.02), (13, 0.96), (17, 0.86)):
        radii = np.array([0.126, 0.116, 0.101, 0.088]) * girth * build.thickness
        limbs += [
            (joints[a], joints[b], radii[a - first], radii[b - first])
            for a, b in pairwise(range(first, first + 4))
        ]
        heel = joints[first] * [0.55, 0.12, 1]
        limbs.append((heel, joints[first], 0.185, 0.14 * girth))
        if first < 17:
            between = (joints[first] + joints[first + 4]) / 2
            limbs.append((between * [0.55, 0.12, 1], between, 0.185, 0.125 * girth))
    radii = np.array([0.21, 0.135, 0.115, 0.095]) * build.thickness
    limbs += [(joints[n], joints[n + 1], radii[n - 1], radii[n]) for n in (1, 2, 3)]
    limbs.append((joints[2], joints[5] * [1, 0.75, 1], 0.11, 0.1))  # the thumb's web
    limbs.append((np.array([-0.2, 0.2, 0.07]), joints[17] * [1, 0.8, 1], 0.18, 0.13))
    for side in (-0.1, -0.035, 0.035, 0.1):
        start = np.array([side, 0.05, 0])
        limbs.append((start, start * 1.2 + forearm, 0.19, 0.25))
    return limbs


def _sweep(depth: Floats, a: Floats, b: Floats, ra: float, rb: float) -> None:
    """Raise the depth buffer to the surface of one tapered limb."""
    low = np.clip(np.minimum(a[:2] - ra, b[:2] - rb), 0, len(depth)).astype(int)
    high = np.clip(np.maximum(a[:2] + ra, b[:2] + rb) + 2, 0, len(depth)).astype(int)
    if (high <= low).any():
        return
    x = np.arange(low[0], high[0], dtype=np.float32)[None] - float(a[0])
    y = np.arange(low[1], high[1], dtype=np.float32)[:, None] - float(a[1])
    dx, dy, dz = (float(v) for v in b - a)
    flat = max(float(np.hypot(dx, dy)), 1e-3)
    along, across = (x * dx + y * dy) / flat, (x * dy - y * dx) / flat
    # On a limb that leans to the camera, the sphere on top is further along than the one below.
    radius = ra + (rb - ra) * np.clip(along / flat, 0, 1)
    lean = np.sqrt(np.maximum(radius**2 - across**2, 0)) * dz / np.hypot(flat, dz)
    t = np.clip((along + lean) / flat, 0, 1)
    height = (ra + (rb - ra) * t) ** 2 - (x - t * dx) ** 2 - (y - t * dy) ** 2
    surface = np.where(height > 0, float(a[2]) + t * dz + np.sqrt(np.abs(height)), _FAR)
    window = depth[low[1] : high[1], low[0] : high[0]]
    np.maximum(window, surface, out=window)


def _markings(points: Floats, depth: Floats, palm: float, back: Floats) -> Floats:
    """Nails and knuckles where they can be seen, as a change in brightness."""
    marks = np.zeros(depth.shape, np.float32)

    def mark(point: Floats, radius: float, change: float) -> None:
        x, y = int(point[0]), int(point[1])
        inside = 0 <= x < len(depth) and 0 <= y < len(depth)
        if inside and depth[y, x] - point[2] < 0.06 * palm:
            cv2.circle(marks, (x, y), max(1, round(radius * palm)), (change,), -1)

    side = points[5] - points[17]
    side /= np.linalg.norm(side)
    sign = np.sign(np.cross(side, points[9] - points[0]) @ back)
    for tip in (8, 12, 16, 20):
        for joint, radius, change in ((tip, 0.052, 0.2), (tip - 2, 0.06, -0.1)):
            outer = sign * np.cross(side, points[joint] - points[joint - 1])
            mark(points[joint] + outer / np.linalg.norm(outer) * 0.08 * palm, radius, change)
    mark(points[4] + side * 0.08 * palm, 0.058, 0.2)
    return cv2.GaussianBlur(marks, (0, 0), max(0.5, 0.012 * palm))


def render(
    joints: Floats,
    rotation: Floats,
    palm: float,
    build: Build,
    finish: Finish,
    forearm: tuple[float, float, float] = (0, -1.2, 0),
    span: float = 3.6,
) -> Sprite:
    """A square sprite `span` palms across, centred on the hand, with `palm` pixels to a palm."""
    side = round(span * palm)
    centre = np.array([0, 0.75, 0.15])

    def place(point: Floats) -> Floats:
        placed: Floats = (point - centre) @ rotation.T * palm + [side / 2, side / 2, 0]
        return placed

    depth = np.full((side, side), _FAR, np.float32)
    for a, b, ra, rb in _limbs(joints, build, np.array(forearm)):
        _sweep(depth, place(a), place(b), float(ra * palm), float(rb * palm))
    mask = (depth > _FAR / 2).astype(np.float32)
    depth = np.where(mask > 0, depth, 0).astype(np.float32)

    def smooth(palms: float) -> Floats:
        sigma = max(0.5, palms * palm)
        weight = cv2.GaussianBlur(mask, (0, 0), sigma) + 1e-4
        return np.asarray(cv2.GaussianBlur(depth, (0, 0), sigma) / weight)

    fine = smooth(0.022)
    nx, ny = (-cv2.Sobel(fine, cv2.CV_32F, *axis) / 8 for axis in ((1, 0), (0, 1)))
    lx, ly, lz = (float(v) for v in np.array(finish.light) / np.linalg.norm(finish.light))
    facing = np.maximum((nx * lx + ny * ly + lz) / np.sqrt(nx**2 + ny**2 + 1), 0)
    hollow = np.clip((smooth(0.08) - fine) / (0.13 * palm), 0, 1)
    points = place(joints)
    shade = (finish.ambient + (1 - finish.ambient) * facing) * (1 - finish.creases * hollow)
    shade *= 1 + _markings(points, depth, palm, -rotation[:, 2])
    gloss = 255 * finish.shine * facing**12
    # Skin keeps its red in shadow.
    planes = [c * shade**p + gloss for c, p in zip(finish.skin, (1.25, 1.15, 0.9), strict=True)]
    image = np.clip(cv2.merge(planes), 0, 255).astype(np.uint8)
    return Sprite(image, cv2.GaussianBlur(mask, (3, 3), 0.6) * mask, points)
