"""Frames that a program gives: a video's path, arrays, or arrays with their times."""

import math
import os
from collections.abc import Iterable, Iterator
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from referee.errors import InputError
from referee.video.files import Video
from referee.video.frames import Frame
from referee.video.pictures import as_colour


def frames_from(given: object, fps: object) -> Iterator[Frame]:
    """What is wrong with the arguments themselves is raised at once."""
    if not (isinstance(fps, Real) and 0 < float(fps) < math.inf):
        raise InputError(f"fps must be a number above 0, not {fps!r}.")
    if isinstance(given, str | os.PathLike):
        return Video(Path(given)).frames()
    if isinstance(given, np.ndarray) and given.ndim == 3 and given.shape[2] <= 4:
        raise InputError("frames is one picture. Give several, or use classify.")
    try:
        return _stamped(iter(given), float(fps))  # type: ignore[call-overload]
    except TypeError:
        kind = type(given).__name__
        raise InputError(f"frames must be a video's path or an iterable, not {kind}.") from None


def _stamped(items: Iterable[Any], fps: float) -> Iterator[Frame]:
    last = -math.inf
    for number, item in enumerate(items):
        timed = isinstance(item, tuple | list) and len(item) == 2 and np.ndim(item[0]) == 0
        time, pixels = item if timed else (number / fps, item)
        if isinstance(time, bool) or not (isinstance(time, Real) and math.isfinite(time)):
            raise InputError(f"Frame {number} is timed {time!r}. Give (seconds, picture) pairs.")
        if float(time) < last:
            raise InputError(f"Frame {number} is timed {time}, before the last. Times must rise.")
        last = float(time)
        # A copy, because cameras' libraries often fill one array again and again.
        yield Frame.of(last, as_colour(pixels).copy())
