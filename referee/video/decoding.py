"""Decodes a file or a stream with PyAV."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import cv2

from referee.video.arrays import Image

if TYPE_CHECKING:
    from av import VideoFrame

_USUAL_FPS = 30.0
_FPS = 1, 480  # that a file can be believed: a browser's WebM claims 1000
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
_FILE = {"protocol_whitelist": "file"}  # so that no playlist can lead to the network
_STREAM = {"rtsp_flags": "prefer_tcp", "analyzeduration": "1000000"}  # microseconds


class Undecodable(Exception):
    """It will not open, or holds no video. Its words are the library's, without the address."""


class Decoder:
    def __init__(self, source: str, timeout: float | None = None) -> None:
        """A stream comes with a `timeout`: the seconds of silence that end it."""
        # Imported after cv2, and only now: the other way round hangs a caller's cv2.imshow.
        import av
        from av.video.reformatter import VideoReformatter

        options = dict(_STREAM if timeout else _FILE)
        try:
            self._file = av.open(
                source, "r", None, options, timeout=timeout, metadata_errors="ignore"
            )
        except (av.FFmpegError, OSError) as error:
            raise Undecodable(error.strerror) from None
        cover = av.stream.Disposition.attached_pic
        stream = next((s for s in self._file.streams.video if cover not in s.disposition), None)
        if stream is None or stream.codec_context is None:
            self.close()
            raise Undecodable("No video in it")
        self._stream, self._reformatter = stream, VideoReformatter()
        # Each thread holds a frame back, which a live picture cannot afford.
        stream.codec_context.thread_type = "SLICE" if timeout else "AUTO"
        stream.codec_context.thread_count = 1 if timeout else 0
        self.size = stream.codec_context.width, stream.codec_context.height
        rates = (float(rate) for rate in (stream.average_rate, stream.guessed_rate) if rate)
        self.fps = next((rate for rate in rates if _FPS[0] <= rate <= _FPS[1]), _USUAL_FPS)

    @property
    def duration(self) -> float | None:
        """As the source states it. An AVI's own length survives only as its count of frames."""
        stream, whole = self._stream, self._file.duration
        if self._file.format.name == "avi" and stream.frames and stream.time_base:
            return float(stream.frames * stream.time_base)
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        # Matroska tags each track with its length. The whole lasts as long as its sound.
        with suppress(KeyError, ValueError):
            hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
            return 3600 * hours + 60 * minutes + seconds - (stream.start_time or 0) / 1000
        return whole / 1e6 if whole else None

    def frames(self) -> Iterator[tuple[float, "VideoFrame"]]:
        """With the source's own times, made to rise. What is damaged is left out."""
        now = -math.inf
        for frame in self._decoded():
            following = now + 1 / self.fps if now > -math.inf else 0.0
            now = frame.time if frame.time is not None and frame.time > now else following
            yield now, frame

    def picture(self, frame: "VideoFrame") -> Image:
        """The right way up."""
        image: Image = self._reformatter.reformat(frame, format="bgr24").to_ndarray()
        turn = _TURNS.get(round(frame.rotation / 90) % 4)
        return image if turn is None else cv2.rotate(image, turn)

    def last_time(self) -> float:
        """Of the last frame that is there, found without decoding any."""
        import av

        last = 0.0
        with suppress(av.FFmpegError, OSError):
            for packet in self._file.demux(self._stream):
                stamp = packet.dts if packet.pts is None else packet.pts
                last = max(last, float((stamp or 0) * (packet.time_base or 0)))
        return last

    def close(self) -> None:
        self._file.close()

    def _decoded(self) -> Iterator["VideoFrame"]:
        import av

        with suppress(av.FFmpegError, OSError):  # a broken end is an end
            for packet in self._file.demux(self._stream):
                with suppress(av.FFmpegError):
                    yield from self._stream.decode(packet) if packet.size else ()
        with suppress(av.FFmpegError):
            yield from self._stream.decode()
