"""Frames to a video file that plays in a browser, whole or cut short."""

from collections.abc import Iterator
from contextlib import closing, suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from referee.errors import InputError, RefereeError
from referee.video.arrays import Floats, Image
from referee.video.files import Video

if TYPE_CHECKING:
    from av import AudioStream, VideoStream
    from av.container import OutputContainer

# Landmarks suffer from blocks, so the quality is high. No frame is held back, lest a kill lose it.
_H264 = "libx264", "yuv420p", {"preset": "superfast", "crf": "20", "tune": "zerolatency"}
_CODECS = {
    **dict.fromkeys((".mp4", ".mov", ".mkv"), _H264),
    ".avi": ("mjpeg", "yuvj420p", {"qmin": "3", "qmax": "3"}),
}
# A fragment a second, so that what was written before a full disk or a kill can be played.
_MOVIE = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}
_FRAGMENTED = {
    ".mp4": _MOVIE,
    ".mov": _MOVIE,
    ".mkv": {"cluster_time_limit": "900"},
}
_RATE, _ADRIFT = 48_000, 2400  # samples a second, and by how many sound may stray from its time


class VideoWriter:
    """Writes frames at an even rate, repeating or dropping some so that times stay true."""

    def __init__(self, path: Path, fps: float = 30.0, sound: Path | None = None) -> None:
        """`sound` is the video that the frames come from, whose sound is kept."""
        if path.suffix.lower() not in _CODECS:
            raise InputError(f"{path} must end in one of {', '.join(_CODECS)}.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Make it first.")
        self.path, self._fps, self._source = path, Fraction(fps).limit_denominator(1001), sound
        self._open: tuple[OutputContainer, VideoStream] | None = None
        self._sound: _Soundtrack | None = None
        self._written = 0

    def write(self, time: float, image: Image) -> None:
        # Imported after cv2, and only now: the other way round hangs a caller's cv2.imshow.
        import av

        try:
            file, stream = self._open = self._open or self._begin(image)
            if image.shape[1::-1] != (stream.width, stream.height):
                image = cv2.resize(image, (stream.width, stream.height))
            frame = av.VideoFrame.from_ndarray(image, "bgr24")
            while self._written <= round(time * self._fps):
                frame.pts, self._written = self._written, self._written + 1
                file.mux(stream.encode(frame))
            if self._sound:
                self._sound.write_until(float(self._written / self._fps))
        except (av.FFmpegError, OSError) as error:
            with suppress(RefereeError):
                self.close()
            raise self._failure(error.strerror) from None

    def close(self) -> None:
        if self._open is None:
            return
        import av

        (file, stream), self._open = self._open, None
        try:
            with file:
                file.mux(stream.encode())
                if self._sound:
                    self._sound.finish()
        except (av.FFmpegError, OSError) as error:
            raise self._failure(error.strerror) from None

    def _begin(self, image: Image) -> "tuple[OutputContainer, VideoStream]":
        import av

        suffix = self.path.suffix.lower()
        options = {"flush_packets": "1", **_FRAGMENTED.get(suffix, {})}
        codec, pixels, settings = _CODECS[suffix]
        # An absolute path cannot be taken for an address, whatever the file is called.
        file = av.open(str(self.path.absolute()), "w", container_options=options)
        stream = file.add_stream(codec, self._fps, {**settings, "g": str(round(self._fps))})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = image.shape[1] // 2 * 2, image.shape[0] // 2 * 2
        stream.pix_fmt = pixels
        parts = _sound_of(self._source) if self._source else iter(())
        if first := next(parts, None):
            self._sound = _Soundtrack(file, first, parts)
        return file, stream

    def _failure(self, cause: str | None) -> RefereeError:
        return RefereeError(f"{self.path} cannot be written: {cause}.")


class _Soundtrack:
    def __init__(
        self, file: "OutputContainer", first: tuple[int, Floats], rest: Iterator[tuple[int, Floats]]
    ) -> None:
        self._file, self._rest, self._written = file, rest, 0
        self._next: tuple[int, Floats] | None = first
        self._stream: AudioStream = file.add_stream("aac", _RATE, layout="stereo")

    def write_until(self, seconds: float) -> None:
        """Gaps are filled with silence, and what overlaps or precedes the picture is cut."""
        while self._next and self._next[0] < seconds * _RATE:
            (start, samples), self._next = self._next, next(self._rest, None)
            gap = start - self._written
            gap *= abs(gap) > _ADRIFT or not self._written
            self._encode(np.pad(samples, ((0, 0), (gap, 0))) if gap > 0 else samples[:, -gap:])
        # The picture is held back until the sound has caught up with it.
        if (silence := round(seconds * _RATE) - self._written) > _ADRIFT:
            self._encode(np.zeros((2, silence)))

    def finish(self) -> None:
        self._file.mux(self._stream.encode())

    def _encode(self, samples: Floats) -> None:
        import av

        if samples.size:
            frame = av.AudioFrame.from_ndarray(samples.astype(np.float32, "C"), "fltp", "stereo")
            frame.sample_rate, frame.pts = _RATE, self._written
            self._written += frame.samples
            self._file.mux(self._stream.encode(frame))


def _sound_of(path: Path) -> Iterator[tuple[int, Floats]]:
    """Stereo samples, with the place of the first. It ends where the sound is damaged."""
    import av

    resampler_for, end = cache(lambda *_kind: av.AudioResampler("fltp", "stereo", _RATE)), 0
    with closing(Video(path)) as video:
        origin = video.start
    with (
        suppress(av.FFmpegError, OSError, ValueError),
        av.open(str(path.resolve()), metadata_errors="ignore") as file,
    ):
        for heard in file.decode(audio=0) if file.streams.audio else ():
            start = end if heard.time is None else round((heard.time - origin) * _RATE)
            resampler = resampler_for(heard.layout.name, heard.format.name, heard.sample_rate)
            for frame in resampler.resample(heard):
                yield start, np.asarray(frame.to_ndarray())
                start = end = start + frame.samples
