"""How any part of the picture has swung between two looks of itself lately.

A pump makes its part of the picture go to and fro between two states. The main component of that
change traces the strokes whatever their direction and depth, and needs no frames in between.
"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from referee.video.arrays import Floats
from referee.video.buffer import BufferedFrame
from referee.video.frames import shrunk
from referee.video.geometry import Box

Sample = tuple[float, float, float]  # time, place along the swing, and change a second

_PIXELS = 160 * 90  # the smallest readable hand is still four of these long
_CLOSEST = 0.05  # seconds between samples: the briskest stroke still gets five
_CELLS = 6  # a side of a part: coarse, so that strokes need not land in one spot
_DARKEST = 24.0  # grey levels added before logs are taken, so that black is not all noise
_LAGS = 0.25, 0.45  # seconds over which change is taken: half of a brisk stroke, and of a slow one
_FADING = 1.5  # seconds in which a change's say falls to a third
_SIDES = (1, 1 / 2, 1 / 4)  # of the picture's shorter side: close-ups, rows and wide shots


class Swings:
    def __init__(self, memory: float) -> None:
        self._memory = memory
        self._times: deque[float] = deque()
        self._sums: deque[Floats] = deque()  # integral images of the log levels
        self._last: Floats | None = None
        self._light = 0.0  # how much the whole picture has brightened, as a log
        self._parts: list[Box] = []
        self._cells: deque[Floats] = deque()  # of those parts

    def add(self, buffered: BufferedFrame, interval: float) -> None:
        """`interval` is the seconds between the source's true frames."""
        if self._times and max(buffered.time - self._times[-1], interval) < _CLOSEST:
            return
        levels = np.log(shrunk(buffered.grey, _PIXELS) + np.float32(_DARKEST))
        if self._last is None or self._last.shape != levels.shape:
            self._times, self._sums, self._cells, self._last = deque(), deque(), deque(), levels
            whole = Box.of(levels)
            side = min(whole.width, whole.height)
            self._parts = [crop.box for share in _SIDES for crop in whole.tiles(share * side, 0.5)]
            self._edges = _edges(self._parts, levels.shape)
        self._light += float(np.median((levels - self._last)[::3, ::3]))
        self._last = levels
        self._times.append(buffered.time)
        self._sums.append(cv2.integral(levels - self._light - np.float32(4.5), sdepth=cv2.CV_32F))
        self._cells.append(_cells(self._sums[-1], *self._edges))
        while self._times[0] < buffered.time - self._memory:
            for kept in (self._times, self._sums, self._cells):
                kept.popleft()

    def liveliest(self, count: int, least: float, width: float) -> list[tuple[Box, list[Sample]]]:
        """The parts of a picture so wide that have changed most, and at `least` so much."""
        if len(self._times) < 4 or self._last is None:
            return []
        cells, times = np.array(self._cells), np.array(self._times)
        steps = np.sqrt((np.diff(cells, axis=0) ** 2).mean(axis=2))
        changes = np.exp((times[1:] - times[-1]) / _FADING) @ steps / _FADING
        chosen = [n for n in np.argsort(-changes)[:count] if changes[n] > least]
        scale = width / self._last.shape[1]
        return [(self._parts[n].placed((0, 0), scale), _swing(times, cells[:, n])) for n in chosen]

    def within(self, box: Box, width: float, until: float) -> list[Sample]:
        """The swing in a box of a picture that is so wide, as it was seen at that moment."""
        if len(self._times) < 4 or self._last is None:
            return []
        edges = _edges([box.placed((0, 0), self._last.shape[1] / width)], self._last.shape)
        cells = np.array([_cells(sums, *edges)[0] for sums in self._sums])
        return _swing(np.array(self._times), cells, until)


def _edges(boxes: Sequence[Box], shape: Sequence[int]) -> tuple[Floats, Floats]:
    steps = np.linspace(0, 1, _CELLS + 1)
    rows = np.array([box.y + box.height * steps for box in boxes]).round().clip(0, shape[0])
    columns = np.array([box.x + box.width * steps for box in boxes]).round().clip(0, shape[1])
    return rows.astype(int)[:, :, None], columns.astype(int)[:, None, :]


def _cells(sums: Floats, rows: Floats, columns: Floats) -> Floats:
    """The mean level of every cell of every box."""
    totals = np.diff(np.diff(sums[rows, columns], axis=1), axis=2)
    areas = np.maximum(np.diff(rows, axis=1) * np.diff(columns, axis=2), 1).astype(np.float32)
    return np.asarray((totals / areas).reshape(len(totals), -1))


def _swing(times: Floats, cells: Floats, until: float = np.inf) -> list[Sample]:
    age = min(until, times[-1]) - times
    weights = (np.exp(-np.abs(age) / _FADING / 2) * (age >= 0))[:, None]
    earlier = (np.maximum(np.searchsorted(times, times - lag, "right") - 1, 0) for lag in _LAGS)
    changes = np.vstack([(cells - cells[before]) * weights for before in earlier])
    places = cells @ np.linalg.eigh(changes.T @ changes)[1][:, -1] / _CELLS
    steps = np.diff(times)
    speeds = np.sqrt((np.diff(cells, axis=0) ** 2).mean(axis=1)) / np.maximum(
        steps, np.median(steps)
    )
    return list(zip(times.tolist(), places.tolist(), [0.0, *speeds.tolist()], strict=True))
