"""The frame clock: the only "now" that a session knows."""

from referee.channel import Closed
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame

_LEAST_STEP = 0.02  # seconds: just under a frame


class FrameClock:
    def __init__(self, buffer: FrameBuffer, start: float = 0.0) -> None:
        self._buffer = buffer
        self.now = start  # the time of the last frame that was looked at

    @property
    def present(self) -> float:
        """The source's own time, which on a slow machine runs ahead of `now`."""
        return max(self._buffer.now(), self.now)

    def reach(self, time: float) -> None:
        """The frames up to this time have been looked at, or no longer matter."""
        self.now = max(self.now, time)

    def frame_at(self, time: float, backlog: float = 0.0) -> Frame:
        """The next frame from then on, marked if the camera is in trouble.

        A slow machine skips to the present, less so many seconds of `backlog`. The end of the
        source raises `Closed`, and its failure is raised as it is, each time.
        """
        latest = self._buffer.latest
        wanted = (
            max(time, self.now + _LEAST_STEP, latest.time - backlog)
            if latest
            else min(self.now, 0.0)
        )
        frame = self._buffer.at(wanted)
        if frame is None:
            raise Closed
        self.reach(frame.time)
        return frame

    def frame_in(self, seconds: float) -> Frame:
        return self.frame_at(self.now + seconds)
