"""Frames from a video file, with true timestamps."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2

from referee import limits
from referee.errors import InputError
from referee.video.frames import MOST_PIXELS, Frame, shrunk

_USUAL_FPS = 30.0
_BAD_FRAMES = 30  # failed reads in a row that mean the end, and not a damaged stretch
_SHORTFALL = 0.5  # seconds missing from the stated length before a file counts as cut short
# FFmpeg would draw a text file as a video of its letters, and follow a playlist to the network.
_NOT_VIDEO = {".txt", ".csv", ".tsv", ".json", ".toml", ".md", ".nfo", ".m3u", ".m3u8", ".sdp"}
_PICTURES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff"}


class Video:
    """A video file that is known to open and to hold at least one frame."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._last: float | None = None  # the last frame's time, once it has been reached
        self._check_file()
        # An absolute path cannot be taken for an address, whatever the file is called.
        self._capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        width, height, fps, count = (
            self._capture.get(key)
            for key in (
                cv2.CAP_PROP_FRAME_WIDTH,
                cv2.CAP_PROP_FRAME_HEIGHT,
                cv2.CAP_PROP_FPS,
                cv2.CAP_PROP_FRAME_COUNT,
            )
        )
        self.pixels = width * height
        if self.pixels > limits.VIDEO_PIXELS:
            raise InputError(f"{path} is too large at {width:.0f}x{height:.0f}: the limit is 8K.")
        if not self._capture.grab():
            raise InputError(f"{path} is not a video, or is damaged. Try an MP4, MOV or WebM file.")
        believable = 1 <= fps <= 480  # a browser's WebM claims 1000
        self.fps = fps if believable else _USUAL_FPS
        self.duration = count / fps if believable and 0 < count < 1e9 else None

    def _check_file(self) -> None:
        if not self.path.exists():
            raise InputError(f"{self.path} does not exist. Check the name.")
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. Name a video inside it.")
        if self.path.stat().st_size == 0:
            raise InputError(f"{self.path} is empty. Record or copy it again.")
        if self.path.suffix.lower() in _NOT_VIDEO:
            raise InputError(f"{self.path} is not a video. For typed throws, use `referee score`.")
        if self.path.suffix.lower() in _PICTURES:
            raise InputError(f"{self.path} is a picture, not a video. Use `referee classify`.")

    def frames(self, wanted: Callable[[float], bool] = lambda _: True) -> Iterator[Frame]:
        """The frames, once. Those whose time is not `wanted` are skipped, which is quicker."""
        capture, now, step = self._capture, -math.inf, 1 / self.fps
        start = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        try:
            while True:
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - start
                # The last frames of some files are stamped 0.
                now = stamp if stamp > now else now + step
                if wanted(now):
                    got, image = capture.retrieve()
                    if got:
                        yield Frame(now, shrunk(image, MOST_PIXELS))
                if not any(capture.grab() for _ in range(_BAD_FRAMES)):
                    break
            self._last = now
        finally:
            capture.release()

    def is_cut_short(self) -> bool:
        """Whether the frames end well before the length that the file states."""
        if self.duration is None or self.path.suffix.lower() == ".gif":
            return False
        expected = self.duration - max(_SHORTFALL, 3 / self.fps, 0.01 * self.duration)
        if self._last is None and expected > 0:  # not read to the end, so jump there
            capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
            capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * max(0, expected - 1))
            self._last = 0.0
            while self._last < expected and capture.grab():
                self._last = max(self._last, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
            capture.release()
        return (self._last or 0) < expected


def read_ahead(frames: Iterator[Frame], count: int = 4) -> Iterator[Frame]:
    """The same frames, decoded on another thread while the last ones are being looked at."""
    with ThreadPoolExecutor(1, "decoder") as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(count))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame


def paced(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    """The frames as a camera would give them: each no sooner than its time."""
    start = None
    for frame in frames:
        start = time.monotonic() - frame.time if start is None else start
        time.sleep(max(0.0, start + frame.time - time.monotonic()))
        yield frame
