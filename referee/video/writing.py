"""Frames to a video file."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import cv2

from referee.errors import InputError, RefereeError
from referee.video.arrays import Image

if TYPE_CHECKING:
    from av.container import OutputContainer
    from av.video import VideoStream

_CODECS = {".mp4": "mpeg4", ".mov": "mpeg4", ".mkv": "mpeg4", ".avi": "mjpeg"}
_QUALITY = {"qmin": "3", "qmax": "3"}  # from 2 to 31; landmarks suffer from blocks
FOR_BROWSERS = "libx264", {"preset": "veryfast", "crf": "25"}
# In fragments, so that what was written before a full disk or a kill can be played.
_FRAGMENTED = {"movflags": "frag_keyframe+empty_moov+default_base_moof"}


class VideoWriter:
    """Writes frames at an even rate, repeating or dropping some so that times stay true."""

    def __init__(
        self, path: Path, fps: float = 30.0, codec: tuple[str, dict[str, str]] | None = None
    ) -> None:
        """`codec` comes with its options. By default, the name's ending picks a quick one."""
        if path.suffix.lower() not in _CODECS:
            raise InputError(f"{path} must end in one of {', '.join(_CODECS)}.")
        if not path.resolve().parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Make it first.")
        self.path, self._fps = path, Fraction(fps).limit_denominator(1001)
        self._open: tuple[OutputContainer, VideoStream] | None = None
        self._codec, self._written = codec or (_CODECS[path.suffix.lower()], _QUALITY), 0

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
        except (av.FFmpegError, OSError) as error:
            raise self._failure(error.strerror) from None

    def _begin(self, image: Image) -> "tuple[OutputContainer, VideoStream]":
        import av

        suffix = self.path.suffix.lower()
        options = _FRAGMENTED if suffix in (".mp4", ".mov") else {}
        # An absolute path cannot be taken for an address, whatever the file is called.
        file = av.open(str(self.path.absolute()), "w", container_options=dict(options))
        stream = file.add_stream(self._codec[0], self._fps, dict(self._codec[1]))
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = image.shape[1] // 2 * 2, image.shape[0] // 2 * 2
        stream.pix_fmt = "yuvj420p" if suffix == ".avi" else "yuv420p"
        return file, stream

    def _failure(self, cause: str | None) -> RefereeError:
        return RefereeError(f"{self.path} cannot be written: {cause}.")
