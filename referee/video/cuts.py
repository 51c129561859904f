"""Tells a cut in an edited video from movement and from a change of light."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from referee.video.arrays import DARKEST, Floats, Image

THUMBNAIL = 48, 27
_REDRAWN, _CUT = 0.2, 0.45  # a change in log level, and the share of a picture that makes a cut
_BARS = 3  # grey levels: rows and columns that stay so black only frame the picture
_SAME_EDGES = 0.4  # correlation: a lamp changes levels unevenly, but leaves the edges in place
_SUDDEN = 2.6  # times the change in the frames round it: a stroke has up to 2.3
_AROUND, _FRAMES_AROUND = 0.16, 2.5  # seconds, or in a slow video frames, each way
_SOFT = 15  # pixels of a thumbnail: a change that is smoother than this is the light's
_GRAIN, _LEAST = 0.04, 0.01  # log levels: a pixel's noise, and the least mean change of a jump


def differ(before: Floats, after: Floats) -> bool:
    """Whether two thumbnails' log levels, a row a pixel, show other scenes, and not other light."""
    change = after - before
    return bool(np.mean(np.abs(change - np.median(change, axis=0)).max(axis=1) > _REDRAWN) > _CUT)


def has_cut(greys: Sequence[Image]) -> bool:
    """Whether one of these successive pictures begins another scene, which stays."""
    small = np.array([_thumbnail(grey) for grey in greys])
    if len(small) < 2:
        return False
    rows, columns = (_inside(small.max(axis=(0, axis))) for axis in (2, 1))
    if not (rows.any() and columns.any()):
        return False
    levels = np.log(small[:, rows][:, :, columns].astype(np.float32) + DARKEST)
    return any(_is_cut(*pair) for pair in pairwise(levels)) and _is_cut(levels[0], levels[-1])


def jumps(times: Sequence[float], greys: Sequence[Image]) -> list[int]:
    """The pictures that are far less like the one before than the movement round them explains.

    Such is a cut within one shot, where most of the picture stays, or the end of a freeze.
    """
    levels = [np.log(_thumbnail(grey).astype(np.float32) + DARKEST) for grey in greys]
    changes = (after - before for before, after in pairwise(levels))
    local = (np.abs(change - cv2.blur(change, (_SOFT, _SOFT))) for change in changes)
    steps, gaps = np.array([np.maximum(c - _GRAIN, 0).mean() for c in local]), np.diff(times)

    def is_sudden(n: int) -> bool:
        around = max(_AROUND, _FRAMES_AROUND * gaps[n])
        near = np.abs(np.array(times[1:]) - times[n + 1]) <= around
        near[n] = False
        explained = (steps * np.maximum(gaps[n] / gaps, 1))[near].max(initial=0)
        return bool(steps[n] > max(_SUDDEN * explained, _LEAST))

    return [n + 1 for n in range(1, len(steps) - 1) if is_sudden(n)]


def _thumbnail(grey: Image) -> Image:
    return cv2.resize(grey, THUMBNAIL, interpolation=cv2.INTER_AREA)


def _inside(brightest: Image) -> Floats:
    """Which rows or columns are neither a black bar, nor its edge."""
    return np.asarray(np.convolve(brightest <= _BARS, np.ones(3), "same") == 0)


def _is_cut(before: Floats, after: Floats) -> bool:
    if not differ(before.reshape(-1, 1), after.reshape(-1, 1)):
        return False
    one, other = (cv2.Laplacian(levels, -1) for levels in (before, after))
    return bool(np.vdot(one, other) < _SAME_EDGES * np.linalg.norm(one) * np.linalg.norm(other))
