"""Decodes a file or a stream with PyAV."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

import cv2
import numpy as np

from referee import limits
from referee.video.arrays import Image
from referee.video.frames import GREY_PIXELS, DeferredImage, shrunk

if TYPE_CHECKING:
    from av import Packet, VideoFrame

_USUAL_FPS = 30.0
_WELL_TIMED = "mov,", "matroska,"  # formats whose packets' times can be taken as they stand
_WHOLE_PICTURE = 1  # FFmpeg's type for a frame that needs no other
_FPS = 1, 480  # that a file can be believed: a browser's WebM claims 1000
_FLIPS = {(True, False): 1, (False, True): 0, (True, True): -1}  # across, down: OpenCV's codes
_SPLICE = 10.0  # seconds by which a broadcast's clock jumps where two parts were joined
_KNOWN_COLOURS = 5, 0, 1, 2, 4, 6, 7, 9  # FFmpeg's matrices that its scaler takes, BT.601 first
# Pixel formats whose first plane is the grey picture, a byte a pixel. Its levels run from 16 to 235
# unless the frame says otherwise.
_GREY_FIRST = {"nv12", *(f"yuv{j}{kind}p" for j in ("", "j") for kind in (420, 422, 444))}
_WIDENED = np.interp(np.arange(256), (16, 235), (0, 255)).round().astype(np.uint8)
_FULL_RANGE = 2  # FFmpeg's word for levels from 0 to 255
_FILE = {"protocol_whitelist": "file"}  # so that no playlist can lead to the network
_STREAM = {"rtsp_flags": "prefer_tcp", "analyzeduration": "1000000"}  # microseconds


class Undecodable(Exception):
    """It will not open, or holds no video. Its words are the library's, without the address."""


def from_the_start() -> float:
    return -math.inf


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
        self._reformatting = threading.Lock()
        self._keyframes = 0  # seen so far to be whole: some encoders spread theirs over many frames
        # Each thread holds a frame back, which a live picture cannot afford.
        stream.codec_context.thread_type = "SLICE" if timeout else "AUTO"
        stream.codec_context.thread_count = 1 if timeout else limits.threads()
        self.size = stream.codec_context.width, stream.codec_context.height
        self._tick, self._turn = float(stream.time_base or 0), [[1, 0], [0, 1]]
        stated = [stream.average_rate, stream.guessed_rate]
        # A bare stream, as a Raspberry Pi's camera writes, has no times and always claims 25.
        bare = stream.start_time is None
        rates = (float(rate) for rate in stated[:: -1 if bare else 1] if rate)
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

    def frames(
        self, needed_from: Callable[[], float] = from_the_start
    ) -> Iterator[tuple[float, "VideoFrame"]]:
        """With the source's own times, made to rise. What is damaged is left out.

        So may be any frame before `needed_from`, which can move on while they are being read.
        """
        now, shift, kind = -math.inf, 0.0, self._file.format.name
        for frame in self._decoded(needed_from):
            if now == -math.inf and (matrix := frame.side_data.get("DISPLAYMATRIX")):
                self._turn = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2].tolist()
            following = now + 1 / self.fps if now > -math.inf else 0.0
            ticks = frame.dts if kind == "avi" else frame.pts  # an AVI has only the frames' order
            stamp = following if ticks is None else ticks * self._tick + shift
            if kind == "mpegts" and now > -math.inf and not 0 < stamp - now < _SPLICE:
                shift, stamp = shift + following - stamp, following
            now = stamp if stamp > now else following
            yield now, frame

    def picture(self, frame: "VideoFrame") -> Image:
        """The right way up."""
        if frame.colorspace not in _KNOWN_COLOURS:
            frame.colorspace = _KNOWN_COLOURS[0]
        with self._reformatting:
            return self._upright(self._reformatter.reformat(frame, format="bgr24").to_ndarray())

    def deferred_picture(self, frame: "VideoFrame") -> Image | DeferredImage:
        """The same, but not yet in colour where its grey can be had without."""
        if frame.format.name not in _GREY_FIRST:
            return self.picture(frame)
        plane, size = frame.planes[0], (frame.width, frame.height)
        rows = np.frombuffer(cast(memoryview, plane), np.uint8).reshape(-1, plane.line_size)
        grey = self._upright(shrunk(rows[: frame.height, : frame.width], GREY_PIXELS))
        if frame.color_range != _FULL_RANGE:
            grey = cv2.LUT(grey, _WIDENED)
        size = size[::-1] if self._is_sideways else size
        return DeferredImage(lambda: self.picture(frame), size, grey)

    @property
    def _is_sideways(self) -> bool:
        return abs(self._turn[0][1]) > abs(self._turn[0][0])

    def _upright(self, image: Image) -> Image:
        (a, b), (c, d) = self._turn
        if self._is_sideways:
            image, a, d = cv2.transpose(image), c, b
        flip = _FLIPS.get((a < 0, d < 0))
        # A copy, since the library's own aligned buffers would leave the heap full of gaps.
        return image.copy() if flip is None else cv2.flip(image, flip)

    def last_time(self) -> float:
        """The end of the last picture or sound that is there, found without decoding any."""
        import av

        last = 0.0
        with suppress(av.FFmpegError, OSError):
            for packet in self._file.demux():
                ticks = packet.dts if packet.pts is None else packet.pts
                if ticks is not None and packet.stream.type in ("video", "audio"):
                    end = (ticks + (packet.duration or 0)) * (packet.time_base or 0)
                    last = max(last, float(end))
        return last

    def close(self) -> None:
        self._file.close()

    def _decoded(self, needed_from: Callable[[], float]) -> Iterator["VideoFrame"]:
        import av

        codec = self._stream.codec_context
        with suppress(av.FFmpegError, OSError):  # a broken end is an end
            for packet, early in self._packets(needed_from):
                # Only H.264 says reliably which frames no other is built on.
                codec.skip_frame = "NONREF" if early and codec.name == "h264" else "DEFAULT"
                with suppress(av.FFmpegError):
                    for frame in self._stream.decode(packet):
                        self._keyframes += frame.key_frame and frame.pict_type == _WHOLE_PICTURE
                        yield frame
        with suppress(av.FFmpegError):
            yield from self._stream.decode()

    def _packets(self, needed_from: Callable[[], float]) -> Iterator[tuple["Packet[Any]", bool]]:
        """Each with whether it is early. Those are put off, and dropped if a keyframe follows."""
        timed = self._file.format.name.startswith(_WELL_TIMED)
        put_off: list[Packet[Any]] = []
        for packet in (packet for packet in self._file.demux(self._stream) if packet.size):
            early = timed and packet.pts is not None and packet.pts * self._tick < needed_from()
            if early and self._keyframes > 1 and not packet.is_keyframe:
                put_off.append(packet)
                continue
            if early and put_off:
                self._stream.codec_context.flush_buffers()
            else:
                yield from ((each, True) for each in put_off)
            put_off.clear()
            yield packet, early
