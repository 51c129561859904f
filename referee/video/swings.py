"""How any part of the picture has swung between two looks of itself lately.

A pump makes its part of the picture go to and fro between two states. The main component of that
change traces the strokes whatever their direction and depth, and needs no frames in between.
"""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from referee.video.arrays import DARKEST, Floats
from referee.video.buffer import BufferedFrame
from referee.video.frames import shrunk
from referee.video.geometry import Box

Swing = list[tuple[float, float, float]]  # time, place along the swing, and change a second

_PIXELS = 160 * 90  # the smallest readable hand is still four of these long
_CLOSEST = 0.05  # seconds between samples: the briskest stroke still gets five
_CELLS = 6  # a side of a part: coarse, so that strokes need not land in one spot
_MIDDLE = 4.7  # the log level of mid-grey, taken off so that sums stay precise
_LAGS = 0.25, 0.45  # seconds over which change is taken: half of a brisk stroke, and of a slow one
_FADING = 1.5  # seconds in which a change's say falls to a third
_CALMING, _CALMER = (1.5, 0.25), 0.5  # seconds, and the share of its change that a calmed part has
_COUNTING = 0.3, 2.0  # seconds ago between which a fist that has just landed was pumping
_SQUARINGS = 4
_SIDES = (1, 1 / 2, 1 / 4)  # of the picture's shorter side: close-ups, rows and wide shots
_FINEST = 1 / 8  # the same: too small for a stroke, unless the hands are known to be small too


class Swings:
    def __init__(self, memory: float) -> None:
        self._memory = memory
        self._times: deque[float] = deque()
        self._sums: deque[Floats] = deque()  # integral images of the log levels
        self._last: Floats | None = None
        self._light = 0.0  # how much the whole picture has brightened, as a log
        self._parts: list[Box] = []
        self._sides: Floats = np.zeros(0)  # of each, as a share of the picture's shorter side
        self._cells: deque[Floats] = deque()  # of those parts
        self._edges = _edges([Box(0, 0, 1, 1)], (1, 1))
        self._steps: deque[Floats] = deque()  # by how much each of them has just changed

    def add(self, buffered: BufferedFrame, interval: float) -> None:
        """`interval` is the seconds between the source's true frames."""
        if self._times and max(buffered.time - self._times[-1], interval) < _CLOSEST:
            return
        levels = np.log(shrunk(buffered.grey, _PIXELS) + np.float32(DARKEST))
        if self._last is None or self._last.shape != levels.shape:
            self.forget(before=np.inf)
            self._last, whole = levels, Box.of(levels)
            side = min(whole.width, whole.height)
            tiles = [(s, crop) for s in (*_SIDES, _FINEST) for crop in whole.tiles(s * side, 0.5)]
            self._parts = [crop.box for _, crop in tiles]
            self._sides = np.array([share for share, _ in tiles])
            self._edges = _edges(self._parts, levels.shape)
        self._light += float(np.median((levels - self._last)[::3, ::3]))
        self._last = levels
        self._times.append(buffered.time)
        self._sums.append(
            cv2.integral(levels - np.float32(self._light + _MIDDLE), sdepth=cv2.CV_32F)
        )
        self._cells.append(_cells(self._sums[-1], *self._edges))
        self._steps.append(_size(self._cells[-1] - self._cells[max(len(self._cells) - 2, 0)]))
        self.forget(before=buffered.time - self._memory)

    def forget(self, before: float) -> None:
        while self._times and self._times[0] < before:
            for each in (self._times, self._sums, self._cells, self._steps):
                each.popleft()

    @property
    def earliest(self) -> float:
        """The time of the oldest look that is remembered."""
        return min(self._times, default=np.inf)

    def liveliest(self, count: int, least: float, width: float) -> list[tuple[Box, Swing]]:
        """The parts of a picture so wide that have changed most, and at `least` so much."""
        if len(self._times) < 4 or self._last is None:
            return []
        times, large = np.array(self._times), np.count_nonzero(self._sides > _FINEST)
        steps = np.array([step[:large] for step in self._steps])
        changes = np.exp((times - times[-1]) / _FADING) @ steps / _FADING
        chosen = [n for n in np.argsort(-changes)[:count] if changes[n] > least]
        # A television or a dancer would crowd out the players, but never comes to rest.
        age = times[-1] - times
        calmed = (
            steps[age < _CALMING[0]].mean(axis=0) - steps[age < _CALMING[1]].mean(axis=0) / _CALMER
        )
        resting = [n for n in np.argsort(-changes) if changes[n] > least and calmed[n] > 0]
        chosen += [n for n in resting[: count // 2] if n not in chosen]
        return self._of(chosen, width / self._last.shape[1])

    def steadiest(
        self, count: int, least: float, width: float, side: float
    ) -> list[tuple[Box, Swing]]:
        """Of the parts with about this side, those that have changed most all through a count.

        Someone who walks by changes a part far more than a fist does, but only for a moment.
        """
        times = np.array(self._times)
        if len(times) < 4 or self._last is None:
            return []
        age, scale = times[-1] - times, width / self._last.shape[1]
        counting = np.flatnonzero((age > _COUNTING[0]) & (age < _COUNTING[1]))
        if not len(counting):
            return []
        misfit = np.abs(np.log(self._sides * min(self._last.shape) * scale / side))
        fitting = np.flatnonzero(misfit == misfit.min())
        steps = np.array([self._steps[n][fitting] for n in counting])
        changes = np.median(steps, axis=0) * len(times) / age[0]
        return self._of(
            [fitting[n] for n in np.argsort(-changes)[:count] if changes[n] > least], scale
        )

    def _of(self, chosen: list[int], scale: float) -> list[tuple[Box, Swing]]:
        cells = np.stack([cells[chosen] for cells in self._cells], axis=1)
        swings = _swings(np.array(self._times), cells)
        return [
            (self._parts[n].placed((0, 0), scale), swing)
            for n, swing in zip(chosen, swings, strict=True)
        ]

    def within(self, box: Box, width: float, until: float) -> Swing:
        """The swing in a box of a picture that is so wide, as it was seen at that moment."""
        cells = self._cells_in(box, width)
        return [] if cells is None else _swings(np.array(self._times), cells, until)[0]

    def distances(self, box: Box, width: float, moment: float) -> Swing:
        """The same with, for a place, how unlike its look at that moment the box is."""
        cells, times = self._cells_in(box, width), np.array(self._times)
        if cells is None:
            return []
        distances = _size(cells[0] - cells[0, np.abs(times - moment).argmin()])
        return [(time, far, 0.0) for time, far in zip(self._times, distances.tolist(), strict=True)]

    def usual_moment(self, box: Box, width: float, since: float, until: float) -> float | None:
        """The one in that time at which the box looked most as it did at the others."""
        cells, times = self._cells_in(box, width), np.array(self._times)
        then = (since < times) & (times < until)
        if cells is None or not then.any():
            return None
        looks = cells[0, then]
        return float(times[then][_size(looks[:, None] - looks).sum(axis=1).argmin()])

    def _cells_in(self, box: Box, width: float) -> Floats | None:
        if len(self._times) < 4 or self._last is None:
            return None
        edges = _edges([box.placed((0, 0), self._last.shape[1] / width)], self._last.shape)
        return np.stack([_cells(sums, *edges) for sums in self._sums], axis=1)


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


def _swings(times: Floats, cells: Floats, until: float = np.inf) -> list[Swing]:
    """`cells` is parts by times by levels. Changes after `until` have no say in the component."""
    age, seconds = min(until, times[-1]) - times, np.diff(times)
    weights = (np.exp(-np.abs(age) / _FADING / 2) * (age >= 0)).astype(np.float32)[:, None]
    earlier = (np.maximum(np.searchsorted(times, times - lag, "right") - 1, 0) for lag in _LAGS)
    changes = np.hstack([(cells - cells[:, before]) * weights for before in earlier])
    spread = changes.transpose(0, 2, 1) @ changes
    for _ in range(_SQUARINGS):  # leaves the main component in every column, sooner than eigh
        spread /= np.trace(spread, axis1=1, axis2=2)[:, None, None] + 1e-12
        spread = spread @ spread
    axes = spread[np.arange(len(cells)), np.diagonal(spread, axis1=1, axis2=2).argmax(axis=1)]
    axes /= np.linalg.norm(axes, axis=1, keepdims=True) * _CELLS + 1e-12
    places = (cells @ axes[..., None])[..., 0]
    speeds = _size(np.diff(cells, axis=1)) / np.maximum(seconds, np.median(seconds))
    return [
        list(zip(times.tolist(), place, [0.0, *speed], strict=True))
        for place, speed in zip(places.tolist(), speeds.tolist(), strict=True)
    ]


def _size(changes: Floats) -> Floats:
    return np.asarray(np.sqrt((changes**2).mean(axis=-1)))
