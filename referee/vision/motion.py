"""What frame-to-frame change says: where to search, when a hand arrived, and from where."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.vision.arrays import Floats, Image
from referee.vision.geometry import Box, Window
from referee.vision.reel import Exposure

_CONTRAST = (8.0, 40.0)  # grey levels of change that count in full, for a faint and a clear hand
_LEAST_SPOT = 12  # changed pixels; a 50 px hand at 1080p leaves about 100


def _part(box: Box, grey: Image, scale: float) -> tuple[slice, slice]:
    height, width = grey.shape
    x0 = min(max(int(box.x * scale), 0), width - 1)
    y0 = min(max(int(box.y * scale), 0), height - 1)
    x1, y1 = int((box.x + box.width) * scale) + 1, int((box.y + box.height) * scale) + 1
    return slice(y0, max(y1, y0 + 1)), slice(x0, max(x1, x0 + 1))


def stir(
    exposures: Sequence[Exposure], points: Floats, palm: float, width: int
) -> list[tuple[float, float]]:
    """For each exposure, how much changed (0 to 1) where a hand has these landmarks."""
    if not exposures:
        return []
    grey = exposures[-1].grey
    scale = grey.shape[1] / width
    part = _part(Box.around(points).grown(0.3 * palm), grey, scale)
    mask = np.zeros(grey[part].shape, np.uint8)
    outline = cv2.convexHull((points * scale - [part[1].start, part[0].start]).astype(np.int32))
    cv2.fillConvexPoly(mask, outline, (1,))
    cv2.polylines(mask, [outline], True, (1,), max(1, round(0.25 * palm * scale)))
    full = float(np.clip(1.2 * grey[part].std(), *_CONTRAST))
    changes = np.array([exposure.changed[part] for exposure in exposures])[:, mask > 0]
    shares = np.minimum(changes, int(full)).sum(axis=1) / (int(full) * max(changes.shape[1], 1))
    return [(e.time, share) for e, share in zip(exposures, shares.tolist(), strict=True)]


def came_from_below(exposures: Sequence[Exposure], box: Box, width: int) -> bool:
    """Whether much more changed under this box than over it."""
    if not exposures:
        return False
    grey = exposures[-1].grey
    scale = grey.shape[1] / width
    over, under = (
        sum(float(e.changed[_part(beside, grey, scale)].sum()) for e in exposures)
        for beside in (
            Box(box.x, box.y - box.height * 0.6, box.width, box.height * 0.6),
            Box(box.x, box.y + box.height, box.width, box.height * 0.6),
        )
    )
    return under > 2 * over + 1


def spots(exposures: Sequence[Exposure], within: Box, width: int) -> list[Window]:
    """Windows round what has just moved in a part of the picture, the liveliest first."""
    if not exposures:
        return []
    grey = exposures[-1].grey
    scale = grey.shape[1] / width
    part = _part(within, grey, scale)
    energy = np.max([exposure.changed[part] for exposure in exposures], axis=0)
    # A quarter of the strongest change leaves out the edges of swaying bodies.
    moved = (energy > 0.25 * energy.max()).astype(np.uint8)
    moved = cv2.morphologyEx(moved, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    moved = cv2.morphologyEx(moved, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    found = []
    for x, y, w, h, area in cv2.connectedComponentsWithStats(moved)[2][1:].tolist():
        if area >= _LEAST_SPOT:
            box = Box(
                (x + part[1].start) / scale, (y + part[0].start) / scale, w / scale, h / scale
            )
            side = max(min(1.7 * min(w, h), 1.2 * max(w, h)), 0.15 * min(grey.shape)) / scale
            found += [(area / (n + 1), tile) for n, tile in enumerate(box.tiles(side)[:4])]
    return [window for _, window in sorted(found, key=lambda item: -item[0])]
