"""What frame-to-frame change says: where to search, when a hand arrived, and from where."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.video.arrays import Floats, Image
from referee.video.buffer import BufferedFrame
from referee.video.frames import least_change
from referee.video.geometry import Box, Crop

_CONTRAST = (8.0, 40.0)  # grey levels of change that count in full, for a faint and a clear hand
_SWAY = 0.8, 0.25  # of a box's width and height, by which a body's sway may shift it
_UNCHANGED = 0.85  # the correlation of a thing with itself, through sway, grain and compression
_PLAINLY = 25  # levels of one channel: more than grain, or the shading of a top
_SAMPLES = 24  # pixels a side
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_LEAST_SPOT = 12  # changed pixels; a 50 px hand at 1080p leaves about 100


def _part(box: Box, grey: Image, scale: float) -> tuple[slice, slice]:
    height, width = grey.shape
    x0 = min(max(int(box.x * scale), 0), width - 1)
    y0 = min(max(int(box.y * scale), 0), height - 1)
    x1, y1 = int((box.x + box.width) * scale) + 1, int((box.y + box.height) * scale) + 1
    return slice(y0, max(y1, y0 + 1)), slice(x0, max(x1, x0 + 1))


def shares(
    frames: Sequence[BufferedFrame], points: Floats, palm: float, width: int
) -> list[tuple[float, float]]:
    """For each frame, how much changed (0 to 1) where a hand has these landmarks."""
    if not frames:
        return []
    grey = frames[-1].grey
    scale = grey.shape[1] / width
    part = _part(Box.around(points).grown(0.3 * palm), grey, scale)
    mask = np.zeros(grey[part].shape, np.uint8)
    outline = cv2.convexHull((points * scale - [part[1].start, part[0].start]).astype(np.int32))
    cv2.fillConvexPoly(mask, outline, (1,))
    cv2.polylines(mask, [outline], True, (1,), max(1, round(0.25 * palm * scale)))
    full = float(np.clip(1.2 * grey[part].std(), *_CONTRAST))
    changes = np.array([buffered.changed[part] for buffered in frames])[:, mask > 0]
    shares = np.minimum(changes, int(full)).sum(axis=1) / (int(full) * max(changes.shape[1], 1))
    return [(frame.time, share) for frame, share in zip(frames, shares.tolist(), strict=True)]


def has_changed(greys: Sequence[Image], box: Box, width: int) -> bool:
    """Whether what the last picture shows in this box was absent from any of the others."""
    scale = greys[-1].shape[1] / width
    shown = greys[-1][_part(box, greys[-1], scale)]
    across, down = _SWAY[0] * box.width, _SWAY[1] * box.height
    near = Box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down)
    earlier = (grey[_part(near, grey, scale)] for grey in greys[:-1])
    return any(
        cv2.matchTemplate(e, shown, cv2.TM_CCOEFF_NORMED).max() < _UNCHANGED for e in earlier
    )


def is_still(before: Image, after: Image) -> bool:
    """Whether no part of two small pictures differs by more than a shift of one pixel explains."""
    both = before, after
    beyond = (
        cv2.subtract(one, cv2.dilate(other, _NEIGHBOURS)) for one, other in (both, both[::-1])
    )
    short = (cv2.subtract(cv2.erode(other, _NEIGHBOURS), one) for one, other in (both, both[::-1]))
    return max(int(each.max()) for each in (*beyond, *short)) <= least_change(before)


def difference(before: Image, after: Image, box: Box, width: int) -> float:
    """The mean change in a box from one small grey picture to another."""
    part = _part(box, after, after.shape[1] / width)
    return float(cv2.absdiff(before[part], after[part]).mean())


def redrawn(before: Image, after: Image, box: Box) -> float:
    """The share of a box whose colour plainly differs between two pictures."""
    change = cv2.absdiff(sampled(before, box), sampled(after, box))
    return float(np.mean(change.max(axis=2) > _PLAINLY))


def sampled(image: Image, box: Box) -> Image:
    """An even spread of a box's pixels."""
    step = max(1, int(min(box.width, box.height) / _SAMPLES))
    return image[_part(box, image[..., 0], 1)][::step, ::step]


def came_from_below(frames: Sequence[BufferedFrame], box: Box, width: int) -> bool:
    """Whether much more changed under this box than over it."""
    if not frames:
        return False
    grey = frames[-1].grey
    scale = grey.shape[1] / width
    over, under = (
        sum(float(frame.changed[_part(beside, grey, scale)].sum()) for frame in frames)
        for beside in (
            Box(box.x, box.y - box.height * 0.6, box.width, box.height * 0.6),
            Box(box.x, box.y + box.height, box.width, box.height * 0.6),
        )
    )
    return under > 2 * over + 1


def spots(frames: Sequence[BufferedFrame], within: Box, width: int) -> list[Crop]:
    """Crops round what has just moved in a part of the picture, the liveliest first."""
    if not frames:
        return []
    grey = frames[-1].grey
    scale = grey.shape[1] / width
    part = _part(within, grey, scale)
    energy = np.max([buffered.changed[part] for buffered in frames], axis=0)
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
    return [crop for _, crop in sorted(found, key=lambda item: -item[0])]
