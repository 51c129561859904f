"""Frames that a program gives: a video's path, arrays, or arrays with their times."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from referee.errors import InputError
from referee.video.files import Video
from referee.video.frames import Frame
from referee.video.pictures import as_colour

_LATEST = 1e11  # seconds: a clock's milliseconds and nanoseconds are beyond this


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


def _seconds(time: Any, number: int) -> float:
    with suppress(TypeError, ValueError):
        if not isinstance(time, str | bytes) and abs(float(time)) < _LATEST:
            return float(time)
    raise InputError(f"Frame {number} is timed {time!r:.30}. Give (seconds, picture) pairs.")


def _stamped(items: Iterable[Any], fps: float) -> Iterator[Frame]:
    last = -math.inf
    for number, item in enumerate(items):
        timed = isinstance(item, tuple | list) and len(item) == 2
        time, pixels = (_seconds(item[0], number), item[1]) if timed else (number / fps, item)
        if time < last:
            raise InputError(f"Frame {number} is timed {time}, before the last. Times must rise.")
        last = time
        # A copy, because cameras' libraries often fill one array again and again.
        yield Frame.of(last, as_colour(pixels).copy())
