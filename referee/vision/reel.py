"""The last few seconds of a source, to be asked for by time.

The referee is written as if it could wait for any moment. With a recording, waiting reads on;
with a camera, it blocks. So both give the same calls, and a slow machine only gives them later.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from referee.vision.arrays import Image
from referee.vision.frames import Frame, changed_pixels, denoised, small_grey

KEPT = 2.6  # seconds: three slow strokes and a hold
_KEPT_WHOLE = 0.9  # seconds for which every frame keeps its colour picture
_SPARSE = 0.09  # seconds between the older frames that keep theirs
_CLOSEST = 0.027  # seconds between kept frames: more than 37 a second add nothing
CHANGE_SPAN = 0.06  # seconds over which change is measured, whatever the frame rate
_EARLY = 0.017  # half a frame: a frame this much before a moment stands for it


@dataclass(frozen=True)
class Exposure:
    """One moment on the reel."""

    time: float
    grey: Image
    changed: Image  # how much each pixel of `grey` has just changed
    frame: Frame | None  # dropped from most older exposures, to save memory


class Reel:
    """Reads frames only when a later moment is asked for."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        self._frames: Iterator[Frame] = iter(frames)
        self._exposures: list[Exposure] = []  # replaced, never changed, so threads can share it
        self.pinned: float | None = None
        self.latest: Frame | None = None
        self.taps: list[Callable[[Frame], None]] = []  # each is given every frame

    def now(self) -> float:
        return self.latest.time if self.latest else 0.0

    @property
    def rate(self) -> float:
        """Frames a second lately, counting none that came too fast to be kept."""
        seen = self._exposures
        return (len(seen) - 1) / (seen[-1].time - seen[0].time) if len(seen) > 1 else 0.0

    def at(self, moment: float) -> Frame | None:
        """The first frame from this moment on, or None if the source ends before it."""
        while True:
            seen = self._exposures
            for exposure in seen:
                if exposure.frame and exposure.time >= moment - _EARLY:
                    return exposure.frame
            if not self._more(seen):
                return None

    def between(self, start: float, end: float) -> list[Exposure]:
        return [exposure for exposure in self._exposures if start <= exposure.time <= end]

    def pin(self, moment: float | None) -> None:
        """Keep the frames round this moment until further notice, however long reading takes."""
        self.pinned = moment

    def close(self) -> None:
        getattr(self._frames, "close", lambda: None)()

    def _more(self, seen: list[Exposure]) -> bool:
        frame = next(self._frames, None)
        if frame:
            self._add(frame)
        return frame is not None

    def _add(self, frame: Frame) -> None:
        self.latest = frame
        for tap in self.taps:
            tap(frame)
        old = self._exposures
        if old and frame.time - old[-1].time < _CLOSEST:
            return
        grey = small_grey(frame.image)
        if old and old[-1].grey.shape != grey.shape:
            old = []
        before = next((e for e in reversed(old) if frame.time - e.time >= CHANGE_SPAN), None)
        changed = changed_pixels(before.grey if before else grey, grey)
        self._exposures = [
            *self._thinned(old, frame.time),
            Exposure(frame.time, grey, changed, replace(frame, image=denoised(frame.image))),
        ]

    def _thinned(self, exposures: list[Exposure], now: float) -> Iterator[Exposure]:
        last, pinned = -1.0, self.pinned
        for exposure in exposures:
            age = now - exposure.time
            if age > KEPT and (pinned is None or abs(exposure.time - pinned) > KEPT / 1.5):
                continue
            if exposure.frame and age > _KEPT_WHOLE and exposure.time - last < _SPARSE:
                exposure = replace(exposure, frame=None)
            last = exposure.time if exposure.frame else last
            yield exposure


class LiveReel(Reel):
    """Takes frames on a thread of its own as they arrive, whether or not anyone is asking."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        super().__init__(frames)
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._take, daemon=True, name="reel")
        self._ended = self._closing = False
        self._failure: BaseException | None = None
        self._arrival = time.monotonic()

    def now(self) -> float:
        """The source's time, running on smoothly between frames."""
        return super().now() + min(time.monotonic() - self._arrival, 0.1) if self.latest else 0.0

    def close(self) -> None:
        self._closing = True
        if self._thread.is_alive():
            self._thread.join(5)

    def _more(self, seen: list[Exposure]) -> bool:
        with self._news:
            if self._thread.ident is None:
                self._thread.start()
            self._news.wait_for(lambda: self._exposures is not seen or self._ended)
        if self._failure:
            failure, self._failure = self._failure, None
            raise failure
        return self._exposures is not seen

    def _take(self) -> None:
        try:
            for frame in self._frames:
                if self._closing:
                    break
                self._arrival = time.monotonic()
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
