"""Tells a cut in an edited video from movement and from a change of light."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from referee.video.arrays import DARKEST, Floats, Image

_THUMBNAIL = 48, 27
_REDRAWN, _CUT = 0.2, 0.45  # a change in log level, and the share of a picture that makes a cut
_BARS = 3.5  # grey levels: rows and columns that stay so black only frame the picture
_SAME_EDGES = 0.4  # correlation: a lamp changes levels unevenly, but leaves the edges in place
_SUDDEN = 2.6  # times the change in the frames round it: a stroke has up to 2.3
_AROUND, _FRAMES_AROUND = 0.16, 2.5  # seconds, or in a slow video frames, each way
_SOFT = 15  # pixels of a thumbnail: a change that is smoother than this is the light's
_GRAIN, _LEAST = 0.04, 0.01  # log levels: a pixel's noise, and the least mean change of a jump


def differ(before: Floats, after: Floats) -> bool:
    """Whether two colour thumbnails' log levels show other scenes, and not other light."""
    first, last = _unframed(np.array([before, after]))
    return bool(first.size) and _is_redrawn(first, last)


def has_cut(greys: Sequence[Image]) -> bool:
    """Whether one of these successive pictures begins another scene, which stays."""
    if len(greys) < 2:
        return False
    levels = _unframed(np.array([log_levels(grey)[..., None] for grey in greys]))
    sudden = levels.size > 0 and any(_is_cut(*pair) for pair in pairwise(levels))
    return sudden and _is_cut(levels[0], levels[-1])


def jumps(times: Sequence[float], greys: Sequence[Image]) -> list[int]:
    """The pictures that are far less like the one before than the movement round them explains.

    Such is a cut within one shot, where most of the picture stays, or the end of a freeze.
    """
    changes = (after - before for before, after in pairwise(map(log_levels, greys)))
    local = (np.abs(change - cv2.blur(change, (_SOFT, _SOFT))) for change in changes)
    steps, gaps = np.array([np.maximum(c - _GRAIN, 0).mean() for c in local]), np.diff(times)

    def is_sudden(n: int) -> bool:
        around = max(_AROUND, _FRAMES_AROUND * gaps[n])
        near = np.abs(np.array(times[1:]) - times[n + 1]) <= around
        near[n] = False
        explained = (steps * np.maximum(gaps[n] / gaps, 1))[near].max(initial=0)
        return bool(steps[n] > max(_SUDDEN * explained, _LEAST))

    return [n + 1 for n in range(1, len(steps) - 1) if is_sudden(n)]


def log_levels(picture: Image) -> Floats:
    """Of its thumbnail."""
    thumbnail = cv2.resize(picture, _THUMBNAIL, interpolation=cv2.INTER_AREA)
    return np.asarray(np.log(thumbnail.astype(np.float32) + DARKEST))


def _unframed(levels: Floats) -> Floats:
    """Pictures by rows, columns and channels, without their black bars and the edges of those."""
    black = levels <= np.log(_BARS + DARKEST)
    rows, columns = (
        np.convolve(black.all(axis=(0, axis, 3)), np.ones(3), "same") == 0 for axis in (2, 1)
    )
    return levels[:, rows][:, :, columns]


def _is_redrawn(before: Floats, after: Floats) -> bool:
    change = after - before
    uneven = np.abs(change - np.median(change, axis=(0, 1))).max(axis=2)
    return bool(np.mean(uneven > _REDRAWN) > _CUT)


def _is_cut(before: Floats, after: Floats) -> bool:
    if not _is_redrawn(before, after):
        return False
    one, other = (cv2.Laplacian(levels, -1) for levels in (before, after))
    return bool(np.vdot(one, other) < _SAME_EDGES * np.linalg.norm(one) * np.linalg.norm(other))
