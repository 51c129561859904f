"""Frames from a camera or a stream. They keep coming, marked, when the picture does not."""

import math
import queue
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.video.arrays import Image
from referee.video.devices import STREAM_TIMEOUT, Source, Stream
from referee.video.frames import Frame, Trouble

_SILENT = 1.0  # seconds without a frame that mean the camera has gone
_STUCK = 2.0  # seconds of one identical frame; a real sensor's noise never repeats
_BLANK = 0.7  # seconds of featureless picture, longer than someone walking past
_FEATURELESS = 4.0  # spread of grey levels; a dim room still has 8 or more
_RETRY = 0.5  # seconds between attempts to open a lost camera
_FIRST_TRIES = 5  # at a picture from a camera that has just been opened

_Arrivals = queue.Queue[Frame | Exception | None]  # None is the end


class Health:
    """Notices a picture that has frozen, been covered or been replaced by a blank."""

    def __init__(self) -> None:
        self._sample: Image | None = None
        self._changed = self._seen = 0.0

    def check(self, now: float, image: Image) -> Trouble | None:
        sample = image[::8, ::8].copy()
        if self._sample is None or not np.array_equal(sample, self._sample):
            self._changed = now
        if self._sample is None or sample.mean(axis=2).std() > _FEATURELESS:
            self._seen = now
        self._sample = sample
        blank = now - self._seen > _BLANK
        if now - self._changed > _STUCK:  # a covered sensor still has its noise
            return Trouble.IN_USE if blank else Trouble.FROZEN
        return Trouble.COVERED if blank else None


class Camera:
    def __init__(
        self,
        source: Source,
        size: tuple[int, int] = (1280, 720),
        mirror: bool = True,
        patient: bool = False,
    ) -> None:
        """A `patient` camera that will not open is waited for, as if it had been unplugged."""
        self._source, self._mirror, self._size = source, mirror, size
        self._is_stream, self._lack = isinstance(source, Stream), Trouble.UNPLUGGED
        capture = self._capture = source.open(size)
        if not patient and not any(
            capture.read() is not None for _ in range(_FIRST_TRIES) if capture
        ):
            self.release()
            raise source.failure()

    def release(self) -> None:
        """Once `frames` has begun, it does this itself."""
        if self._capture:
            self._capture.release()
        self._capture = None

    def frames(self, patience: float = math.inf) -> Generator[Frame, None, None]:
        """With a limit on `patience`, a stream's closing is the end, and no picture for so many
        seconds is a failure. Without one, they go on for ever.
        """
        arrivals: _Arrivals = queue.Queue(maxsize=4)
        stop, start = threading.Event(), time.perf_counter()
        ends = self._is_stream and patience < math.inf
        thread = threading.Thread(target=self._run, args=(arrivals, stop, start, ends), daemon=True)
        thread.start()
        blank, wait = np.zeros((*self._size[::-1], 3), np.uint8), 3 * _SILENT
        last = seen = 0.0
        try:
            while True:
                try:
                    frame, wait = arrivals.get(timeout=wait), _SILENT
                    if frame is None:
                        return
                    if isinstance(frame, Exception):
                        raise frame
                    seen = frame.time
                    if blank.shape != frame.image.shape:
                        blank = np.zeros_like(frame.image)
                except queue.Empty:
                    frame, wait = Frame(time.perf_counter() - start, blank, self._lack), 0.1
                if frame.time > seen + patience:
                    what = "stream" if self._is_stream else "camera"
                    raise RefereeError(f"The {what} has given no picture for {patience:.0f} s.")
                if frame.time > last:
                    last = frame.time
                    yield frame
        finally:
            stop.set()
            thread.join(_SILENT)

    def _run(self, arrivals: _Arrivals, stop: threading.Event, start: float, ends: bool) -> None:
        outcome = None
        try:
            self._read(arrivals, stop, start, ends)
        except Exception as failure:  # raised again in the thread that takes the frames
            outcome = failure
        finally:
            self.release()
        while not stop.is_set():
            with suppress(queue.Full):
                arrivals.put(outcome, timeout=_RETRY)
                break

    def _read(self, arrivals: _Arrivals, stop: threading.Event, start: float, ends: bool) -> None:
        """Read without pause, so that the driver never hands out stale frames."""
        health, opened, arrived, stalled = Health(), start, start, False
        while not stop.is_set():
            capture = self._capture
            image, now = capture.read() if capture else None, time.perf_counter()
            # The frames that were decoded before a timeout can still follow it.
            stalled = stalled or now - arrived > STREAM_TIMEOUT - _RETRY
            if image is not None:
                frame, arrived = self._checked(Frame.of(now - start, image), health), now
                with suppress(queue.Full):
                    arrivals.put_nowait(frame)
                # A camera that was unplugged or taken may repeat one frame until it is reopened.
                stuck = frame.trouble in (Trouble.FROZEN, Trouble.IN_USE)
                if not stuck or now - opened < 2 * _STUCK:
                    continue
            elif ends and capture and not stalled:
                return
            if ends and stalled and capture and capture.starts_over:
                raise RefereeError("The stream has stalled before the end of its video.")
            self._lack = Trouble.IN_USE if self._source.is_there() else Trouble.UNPLUGGED
            self.release()
            self._capture = None if stop.wait(_RETRY) else self._source.open(self._size)
            opened = arrived = time.perf_counter()
            stalled = False

    def _checked(self, frame: Frame, health: Health) -> Frame:
        trouble = health.check(frame.time, frame.image)
        if trouble is Trouble.IN_USE and self._is_stream:  # a codec takes the noise away
            trouble = Trouble.COVERED
        image = cv2.flip(frame.image, 1) if self._mirror else frame.image
        return replace(frame, pixels=image, trouble=trouble)
