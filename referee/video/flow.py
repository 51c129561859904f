"""Which way things have moved lately, in any part of the picture."""

from collections import deque

import cv2
import numpy as np

from referee.video.arrays import Floats, Image
from referee.video.buffer import BufferedFrame
from referee.video.frames import shrunk
from referee.video.geometry import Box

_FLOW_PIXELS = 320 * 180
_CELL = 5  # flow pixels a side: about one palm in the widest shot
_LEAST_CHANGE = 0.04  # mean grey levels of change in a part; less is noise
_LONGEST_STEP = 0.06  # seconds between frames beyond which a fist jumps too far for optical flow


class Flow:
    def __init__(self, memory: float) -> None:
        self._memory = memory
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(1)
        self._last: Image | None = None
        # Each frame's time, and for each cell its change and that times its movement in x and y.
        self._fields: deque[tuple[float, Floats]] = deque()
        self._stack: Floats | None = None

    def add(self, buffered: BufferedFrame) -> None:
        grey, last = shrunk(buffered.grey, _FLOW_PIXELS), self._last
        height, width = grey.shape
        field: Floats = np.zeros((height, width, 3), np.float32)
        if last is None or last.shape != grey.shape:
            self._fields.clear()
        elif min(height, width) >= 32 and buffered.changed.any():
            flow = self._flow.calc(last, grey, None)  # type: ignore[call-overload]
            change = cv2.resize(buffered.changed, (width, height)).astype(np.float32)
            field = cv2.merge([change, *(change * part / height for part in cv2.split(flow))])
        size = max(width // _CELL, 1), max(height // _CELL, 1)
        self._fields.append((buffered.time, cv2.resize(field, size, interpolation=cv2.INTER_AREA)))
        while self._fields[0][0] < buffered.time - self._memory:
            self._fields.popleft()
        self._last, self._stack = grey, None

    def velocities(self, box: Box, width: float) -> list[tuple[float, float, float]]:
        """Time, x and y for whatever moved in the box, in picture heights a second."""
        if len(self._fields) < 3:
            return []
        if self._stack is None:
            self._stack = np.array([field for _, field in self._fields])
        times, (_, rows, columns, _) = np.array([t for t, _ in self._fields]), self._stack.shape
        edges = np.array([box.x, box.y, box.x + box.width, box.y + box.height]) * columns / width
        x0, y0, x1, y1 = np.maximum(edges.round(), 0).astype(int)
        part = self._stack[:, y0:y1, x0:x1]
        if not part.size:
            return []
        sums, steps = part.sum(axis=(1, 2)), np.diff(times)
        moving = sums[:, 0] > _LEAST_CHANGE * part[0, ..., 0].size
        if np.percentile(steps, 75) > _LONGEST_STEP:
            shifts = _centre_shifts(part[..., 0], moving) / rows
            times = times - np.median(steps) / 2  # change lies between a frame and the one before
        else:
            shifts = (sums[:, 1:] / np.maximum(sums[:, :1], 1e-6) * moving[:, None])[1:]
        speeds = np.column_stack([times[1:], shifts / steps[:, None]])
        return [(time, x, y) for time, x, y in speeds.tolist()]


def _centre_shifts(change: Floats, moving: Floats) -> Floats:
    """How far the centre of change moves from frame to frame, in cells."""
    weights = change**2
    totals = weights.sum(axis=(1, 2)) + 1e-9
    x = weights.sum(axis=1) @ np.arange(change.shape[2]) / totals
    y = weights.sum(axis=2) @ np.arange(change.shape[1]) / totals
    centres, lively = np.column_stack([x, y]), (moving > 0) & (totals > 0.08 * totals.max())
    # While little changes, the centre stays where it last was.
    latest = np.maximum.accumulate(np.where(lively, np.arange(len(x)), np.argmax(lively)))
    return np.diff(centres[latest], axis=0)
