"""Tells true frames from repeats: in dim light a webcam makes up its 30 a second with copies."""

import statistics
from collections import deque

import cv2
import numpy as np

from referee.video.arrays import Image

_MOVED = 12  # grey levels by which a pixel changes beyond grain and compression
_MOVEMENT = 25  # such pixels: a small hand's stroke changes about a hundred
_RETOUCHED = 0.03  # of the last movement: a codec goes on sharpening the copies of a frame
_LONGEST = 0.21  # seconds between true frames, beyond which it was the players who stood still
_COPIED = 0.045  # seconds: a little over one frame of a webcam
_ENOUGH = 0.7  # seconds of movement from which a rate can be told
_STEPS = 7  # remembered


class Repeats:
    def __init__(self) -> None:
        self._last: Image | None = None
        self._kept = self._moved = 0.0  # when a frame was last true, and last showed movement
        self._movement = self._count = 0
        self._seconds = 0.0
        self._steps: deque[float] = deque(maxlen=_STEPS)

    @property
    def interval(self) -> float:
        """Seconds between true frames, as movement last showed it. 0 until there has been some."""
        return statistics.median_low(self._steps) if self._steps else 0.0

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
        if movement > max(_MOVEMENT, _RETOUCHED * self._movement):
            if self._movement and time - self._moved < _LONGEST:
                self._steps.append(time - self._moved)
                self._count, self._seconds = self._count + 1, self._seconds + self._steps[-1]
            self._moved, self._movement = time, movement
        elif movement <= _RETOUCHED * self._movement and time < self._due:
            return True
        elif time - self._moved > _LONGEST:
            self._movement = 0
        self._last, self._kept = grey, time
        return False
