"""Frames from a video file, with true timestamps."""

import itertools
import re
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from referee import limits
from referee.errors import InputError
from referee.video.decoding import Decoder, Undecodable, from_the_start
from referee.video.frames import Frame

_SHORTFALL = 0.5  # seconds missing from the stated length before a file counts as cut short
# FFmpeg would draw a text file as a video of its letters.
_NOT_VIDEO = {".txt", ".csv", ".tsv", ".json", ".toml", ".md", ".nfo", ".m3u", ".m3u8", ".sdp"}
_PICTURES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".heic"}


class Video:
    """A video file that is known to open and to hold at least one frame."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._check_file()
        self._decoder = self._open()
        width, height = self._decoder.size
        self.pixels, self.fps = width * height, self._decoder.fps
        if self.pixels > limits.VIDEO_PIXELS:
            raise InputError(f"{path} is too large at {width}x{height}: the limit is 8K.")
        self.start = 0.0  # by the file's own clock, which its sound goes by too
        self._needed_from = from_the_start
        frames = self._decoder.frames(lambda: self.start + self._needed_from())
        first = next(frames, None)
        if first is None:
            raise self._damaged()
        self._frames, self.duration = itertools.chain([first], frames), self._decoder.duration
        self.start = first[0]

    def frames(
        self,
        wanted: Callable[[float], bool] = lambda _: True,
        needed_from: Callable[[], float] = from_the_start,
    ) -> Iterator[Frame]:
        """The frames, once. Those whose time is not `wanted` are skipped, which is quicker.

        Quicker still are those before `needed_from`, which is asked again and again.
        """
        self._needed_from = needed_from
        with closing(self):
            for stamp, frame in self._frames:
                if (now := stamp - self.start) >= needed_from() and wanted(now):
                    yield Frame.of(now, self._decoder.deferred_picture(frame))

    def close(self) -> None:
        self._decoder.close()

    def is_cut_short(self) -> bool:
        """Whether the frames end well before the length that the file states."""
        if self.duration is None or self.path.suffix.lower() == ".gif":
            return False
        expected = self.duration - max(_SHORTFALL, 3 / self.fps, 0.01 * self.duration)
        with closing(self._open()) as decoder:
            return decoder.last_time() - self.start < expected

    def _open(self) -> Decoder:
        try:
            # An absolute path cannot be taken for an address, whatever the file is called.
            return Decoder(str(self.path.resolve()))
        except Undecodable:
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return InputError(
            f"{self.path} is not a video, or is damaged. Try an MP4, MOV or WebM file."
        )

    def _check_file(self) -> None:
        if re.match(r"\w\w+:[/\\]", str(self.path)) and not self.path.exists():
            raise InputError(
                "That is a stream's address, and no file. Use `referee play --source`."
            )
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


class ReadAhead(Iterator[Frame]):
    """The same frames, decoded on another thread, from now on and `count` ahead of their use."""

    def __init__(self, frames: Iterator[Frame], count: int) -> None:
        self._frames, self._decoder = frames, ThreadPoolExecutor(1, "decoder")
        self._coming = deque(self._decoder.submit(next, frames, None) for _ in range(count))

    def __next__(self) -> Frame:
        self._coming.append(self._decoder.submit(next, self._frames, None))
        frame = self._coming.popleft().result()
        if frame is None:
            raise StopIteration
        return frame

    def close(self) -> None:
        self._decoder.shutdown(cancel_futures=True)


def paced(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    """The frames as a camera would give them: each no sooner than its time."""
    start = None
    for frame in frames:
        start = time.perf_counter() - frame.time if start is None else start
        time.sleep(max(0.0, start + frame.time - time.perf_counter()))
        yield frame
