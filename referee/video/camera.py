"""Frames from a camera or a stream. They keep coming, marked, when the picture does not."""

import math
import queue
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import Any, Protocol
from urllib.parse import urlsplit

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.video.arrays import Image
from referee.video.frames import MOST_PIXELS, Frame, Trouble, shrunk

_SILENT = 1.0  # seconds without a frame that mean the camera has gone
_STUCK = 2.0  # seconds of one identical frame; a real sensor's noise never repeats
_BLANK = 0.7  # seconds of featureless picture, longer than someone walking past
_FEATURELESS = 4.0  # spread of grey levels; a dim room still has 8 or more
_RETRY = 0.5  # seconds between attempts to open a lost camera
_HIGHEST_CAMERA = 9  # Linux gives each camera two numbers
_STREAM_TIMEOUT_MS = 5000

_Arrivals = queue.Queue[Frame | Exception | None]  # None is the end


class Capture(Protocol):
    def read(self) -> tuple[bool, Any]: ...
    def release(self) -> None: ...


class _ServedFile:
    """An address that serves a finished video, which would otherwise arrive all at once."""

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture, self._due = capture, 0.0

    def read(self) -> tuple[bool, Any]:
        time.sleep(max(0, self._due - time.monotonic()))
        self._due = max(self._due, time.monotonic() - 0.1) + 1 / self._capture.get(cv2.CAP_PROP_FPS)
        return self._capture.read()

    def release(self) -> None:
        self._capture.release()


def open_capture(source: int | str, size: tuple[int, int] = (1280, 720)) -> Capture | None:
    if isinstance(source, str):
        keys = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
        timeouts = [value for key in keys for value in (key, _STREAM_TIMEOUT_MS)]
        capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, timeouts)
        if capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0 and capture.get(cv2.CAP_PROP_FPS) > 0:
            return _ServedFile(capture)
    else:
        # Windows' default back end takes many seconds to open.
        backends = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
        capture = cv2.VideoCapture(source, backends.get(sys.platform, cv2.CAP_ANY))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        capture.set(cv2.CAP_PROP_FPS, 30)
        # Uncompressed 720p does not fit through USB 2 at more than 10 frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture if capture.isOpened() else None


def working_cameras() -> list[int]:
    numbers = []
    for number in range(_HIGHEST_CAMERA + 1):
        capture = open_capture(number)
        if capture:
            numbers += [number] * capture.read()[0]
            capture.release()
    return numbers


class Health:
    """Notices a picture that has frozen or been covered."""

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
        if now - self._seen > _BLANK:
            return Trouble.COVERED
        return Trouble.FROZEN if now - self._changed > _STUCK else None


class Camera:
    """Make it on the main thread: only there does macOS ask for permission."""

    def __init__(
        self,
        source: int | str,
        size: tuple[int, int] = (1280, 720),
        mirror: bool = True,
        patient: bool = False,
        opener: Callable[[int | str, tuple[int, int]], Capture | None] = open_capture,
    ) -> None:
        """A `patient` camera that will not open is waited for, as if it had been unplugged."""
        self._open = partial(opener, source, size)
        self._source, self._mirror, self._size = source, mirror, size
        self._capture = self._open()
        if self._capture is None and sys.platform == "darwin":
            time.sleep(3)  # the first try only brings up the permission dialog
            self._capture = self._open()
        if patient:
            return
        if self._capture is None:
            raise RefereeError(_will_not_open(source))
        if not any(self._capture.read()[0] for _ in range(5)):
            self._capture.release()
            raise RefereeError("The camera is busy or gives no picture. Close other apps using it.")

    def frames(self, patience: float = math.inf) -> Generator[Frame, None, None]:
        """With a limit on `patience`, a stream's closing is the end, and no picture for so many
        seconds is a failure. Without one, they go on for ever.
        """
        arrivals: _Arrivals = queue.Queue(maxsize=4)
        stop, start = threading.Event(), time.monotonic()
        ends = isinstance(self._source, str) and patience < math.inf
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
                    frame, wait = Frame(time.monotonic() - start, blank, Trouble.UNPLUGGED), 0.1
                if frame.time > seen + patience:
                    what = "stream" if isinstance(self._source, str) else "camera"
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
        while not stop.is_set():
            with suppress(queue.Full):
                arrivals.put(outcome, timeout=_RETRY)
                break

    def _read(self, arrivals: _Arrivals, stop: threading.Event, start: float, ends: bool) -> None:
        """Read without pause, so that the driver never hands out stale frames."""
        capture, health = self._capture, Health()
        opened = arrived = start
        stalled = False
        while not stop.is_set():
            try:
                got, image = capture.read() if capture else (False, None)
            except cv2.error:
                got, image = False, None
            now, trouble = time.monotonic(), None
            # The frames that were decoded before a timeout can still follow it.
            stalled = stalled or now - arrived > _STREAM_TIMEOUT_MS / 1000 - _RETRY
            if got and image is not None:
                image, arrived = shrunk(image, MOST_PIXELS), now
                trouble = health.check(now, image)
                with suppress(queue.Full):
                    seated = cv2.flip(image, 1) if self._mirror else image
                    arrivals.put_nowait(Frame(now - start, seated, trouble))
            # An unplugged camera may repeat its last frame, so a frozen one is opened again too.
            if not got or (trouble is Trouble.FROZEN and now - opened > 2 * _STUCK):
                if capture:
                    capture.release()
                if ends and capture and not (got or stalled):
                    return
                if ends and stalled and isinstance(capture, _ServedFile):  # it would start over
                    raise RefereeError("The stream has stalled before the end of its video.")
                capture = None if stop.wait(_RETRY) else self._open()
                opened = arrived = time.monotonic()
                stalled = False
        if capture:
            capture.release()


def _will_not_open(source: int | str) -> str:
    if isinstance(source, str):
        # The whole address may hold a password.
        return f"The stream at {urlsplit(source).hostname} will not open. Check its address."
    return (
        f"Camera {source} will not open: it is missing, busy, or not allowed. "
        "Run `referee doctor`, or try `referee demo`, which needs no camera."
    )
