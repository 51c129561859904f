"""The last few seconds of a source, to be asked for by time.

The referee is written as if it could wait for any moment. With a recording, waiting reads on;
with a camera, it blocks. So both give the same calls, and a slow machine only gives them later.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from referee.video.arrays import Image
from referee.video.frames import Frame, changed_pixels
from referee.video.repeats import Repeats

KEPT = 2.6  # seconds: a slow stroke, and a hold that is waited out
_KEPT_WHOLE = 0.9  # seconds for which every frame keeps its colour picture
_SPARSE = 0.09  # seconds between the older frames that keep theirs
_KEPT_SPARSE, _STROKE = 2.0, 1.3  # seconds for which any do: from now, or before a pinned beat
_CLOSEST = 0.027  # seconds between a fast source's kept frames: more than 37 a second add nothing
_ARRIVALS = 12  # frames over which a source's rate is taken, so that jitter does not pass for speed
_SHARPER = 1.3  # times, by which a new size of picture must gain for the tracking to start afresh
_LAST_STROKE = 0.5  # seconds before a pinned beat, from which the size stays as it is
_CHANGE_SPAN = 0.06  # seconds over which change is measured, whatever the frame rate
_SNAPSHOTS, _SNAPSHOT_SPAN = 16, 0.5  # small grey pictures kept for longer, and seconds apart
_EARLY = 0.017  # half a frame: a frame this much before a moment stands for it


@dataclass(frozen=True)
class BufferedFrame:
    """One moment in the buffer."""

    time: float
    grey: Image
    changed: Image  # how much each pixel of `grey` has just changed
    frame: Frame | None  # dropped from most older frames, to save memory

    @cached_property
    def without_colour(self) -> "BufferedFrame":
        return replace(self, frame=None)


class FrameBuffer:
    """Reads frames only when a later moment is asked for."""

    live = False  # whether people are waiting for the verdict

    def __init__(self, frames: Iterable[Frame]) -> None:
        self._frames: Iterator[Frame] = iter(frames)
        self._kept: list[BufferedFrame] = []  # replaced, never changed, so threads can share it
        self._snapshots: list[tuple[float, Image]] = []
        self._arrivals: deque[float] = deque(maxlen=_ARRIVALS)
        self._size: tuple[int, int] | None = None
        self.repeats = Repeats()
        self.pinned: float | None = None
        self.latest: Frame | None = None
        self._failure: Exception | None = None  # the source's, which is never taken for its end
        self.taps: list[Callable[[Frame], None]] = []  # each is given every frame

    def now(self) -> float:
        return self.latest.time if self.latest else 0.0

    @property
    def rate(self) -> float:
        """Frames a second lately, counting none that came too fast to be kept."""
        seen = self._kept
        return (len(seen) - 1) / (seen[-1].time - seen[0].time) if len(seen) > 1 else 0.0

    def at(self, moment: float) -> Frame | None:
        """The first frame from this moment on, or None if the source ends before it."""
        while True:
            seen = self._kept
            for buffered in seen:
                if buffered.frame and buffered.time >= moment - _EARLY:
                    return buffered.frame
            if not self._more(seen):
                return None

    def between(self, start: float, end: float) -> list[BufferedFrame]:
        return [buffered for buffered in self._kept if start <= buffered.time <= end]

    def snapshots(self, start: float, end: float) -> list[Image]:
        """A few small grey pictures from further back, and last the one at `end`."""
        last = [buffered.grey for buffered in self.between(-math.inf, end)][-1:]
        earlier = (grey for time, grey in self._snapshots if start <= time < end)
        return [grey for grey in earlier if last and grey.shape == last[0].shape] + last

    def pin(self, moment: float | None) -> None:
        """Keep the frames round this moment until further notice, however long reading takes."""
        self.pinned = moment

    def close(self) -> None:
        getattr(self._frames, "close", lambda: None)()

    def _more(self, seen: list[BufferedFrame]) -> bool:
        if self._failure:
            raise self._failure
        try:
            frame = next(self._frames, None)
            if frame:
                self._add(frame)
        except Exception as failure:
            self._failure = failure
            raise
        return frame is not None

    def _add(self, frame: Frame) -> None:
        frame = self.latest = self._steadied(frame)
        for tap in self.taps:
            tap(frame)
        old, arrivals = self._kept, self._arrivals
        arrivals.append(frame.time)
        fast = frame.time - arrivals[0] < _CLOSEST * (len(arrivals) - 1)
        if old and frame.time - old[-1].time <= _CLOSEST * fast:
            return
        grey = frame.small_grey()
        if self.repeats.is_repeat(frame.time, grey) and not frame.trouble:
            return
        if old and old[-1].grey.shape != grey.shape:
            old = []
        if not old or frame.time - self._snapshots[-1][0] >= _SNAPSHOT_SPAN:
            self._snapshots = [*self._snapshots[1 - _SNAPSHOTS :], (frame.time, grey)]
        before = next((e for e in reversed(old) if frame.time - e.time >= _CHANGE_SPAN), None)
        changed = changed_pixels(before.grey if before else grey, grey)
        self._kept = [
            *self._thinned(old, frame.time),
            BufferedFrame(frame.time, grey, changed, frame.denoised()),
        ]

    def _steadied(self, frame: Frame) -> Frame:
        """At the size of those before it, so that everyone stays where they were."""
        size = self._size or frame.size
        gain = max(new / old for new, old in zip(frame.size, size, strict=True))
        reading = self.pinned is not None and frame.time > self.pinned - _LAST_STROKE
        if not frame.trouble:
            size = self._size = frame.size if gain > _SHARPER and not reading else size
        return frame if frame.size == size else frame.fitted(size)

    def _thinned(self, frames: list[BufferedFrame], now: float) -> Iterator[BufferedFrame]:
        last, pinned = -1.0, self.pinned
        for buffered in frames:
            age = now - buffered.time
            if age > KEPT and (pinned is None or abs(buffered.time - pinned) > KEPT / 1.5):
                continue
            stale = buffered.time < (now - _KEPT_SPARSE if pinned is None else pinned - _STROKE)
            if buffered.frame and age > _KEPT_WHOLE and (stale or buffered.time - last < _SPARSE):
                buffered = buffered.without_colour
            last = buffered.time if buffered.frame else last
            yield buffered


class LiveBuffer(FrameBuffer):
    """Takes frames on a thread of its own as they arrive, whether or not anyone is asking."""

    live = True

    def __init__(self, frames: Iterable[Frame]) -> None:
        super().__init__(frames)
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._take, daemon=True, name="buffer")
        self._ended = self._closing = False
        self._arrival = time.perf_counter()

    def now(self) -> float:
        """The source's time, running on smoothly between frames."""
        return super().now() + min(time.perf_counter() - self._arrival, 0.1) if self.latest else 0.0

    def close(self) -> None:
        self._closing = True
        if self._thread.is_alive():
            self._thread.join(5)

    def _more(self, seen: list[BufferedFrame]) -> bool:
        with self._news:
            if self._thread.ident is None:
                self._thread.start()
            self._news.wait_for(lambda: self._kept is not seen or self._ended)
        if self._failure:
            raise self._failure
        return self._kept is not seen

    def _take(self) -> None:
        try:
            for frame in self._frames:
                if self._closing:
                    break
                self._arrival = time.perf_counter()
                self._add(frame)
                with self._news:
                    self._news.notify_all()
        except Exception as failure:  # raised again in the thread that is waiting
            self._failure = failure
        finally:
            super().close()
            with self._news:
                self._ended = True
                self._news.notify_all()
