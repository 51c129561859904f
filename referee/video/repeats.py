"""Tells true frames from repeats: in dim light a webcam makes up its 30 a second with copies."""

import math
import statistics
from collections import deque

import cv2
import numpy as np

from referee.video.arrays import Image

_MOVED = 12  # grey levels by which a pixel changes beyond grain and compression
_STROKE = 150  # such pixels. A sway gives fewer, and only now and then, which looks like copies
_RETOUCHED = 0.03  # of the last movement: a codec goes on sharpening the copies of a frame
_LONGEST = 0.21  # seconds between true frames, beyond which it was the players who stood still
_COPIED = 0.045  # seconds: a little over one frame of a webcam
_ENOUGH = 0.7  # seconds of movement from which a rate can be told
_LEAST_STEPS, _STEPS = 3, 7  # in a row, that show the interval


class Repeats:
    def __init__(self) -> None:
        self.interval = 0.0  # seconds between true frames, as brisk movement last showed it
        self._last: Image | None = None
        self._kept = self._moved = -math.inf  # when a frame was last true, and last moved briskly
        self._movement = self._count = 0
        self._seconds = 0.0
        self._steps: deque[float] = deque(maxlen=_STEPS)

    @property
    def rate(self) -> float | None:
        """True frames a second, over all the movement so far. None if there was too little."""
        return self._count / self._seconds if self._seconds > _ENOUGH else None

    @property
    def _due(self) -> float:
        """In mid-movement the next true frame may be one copy later than usual."""
        moving = self._kept == self._moved and self.interval > _COPIED
        return self._kept + self.interval + (_COPIED if moving else -_COPIED / 2)

    def is_repeat(self, time: float, grey: Image) -> bool:
        """A still picture counts as new once the next true frame is due."""
        last, movement = self._last, 0
        if last is not None and last.shape == grey.shape:
            movement = int(np.count_nonzero(cv2.absdiff(last, grey) > _MOVED))
        if time - self._moved > _LONGEST:
            self._movement = 0
        if movement > _RETOUCHED * self._movement:
            self._note(time, movement)
        elif time < self._due:
            return True
        self._last, self._kept = grey, time
        return False

    def _note(self, time: float, movement: int) -> None:
        if self._movement and movement > _STROKE:
            self._steps.append(time - self._moved)
        else:
            self._steps.clear()
        if len(self._steps) >= _LEAST_STEPS:
            self.interval = statistics.median_low(self._steps)
            self._count, self._seconds = self._count + 1, self._seconds + self._steps[-1]
        self._moved, self._movement = time, movement * (movement > _STROKE)
