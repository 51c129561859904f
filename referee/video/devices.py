"""Finds and opens cameras and streams. Each gives its pictures through a `Capture`."""

import importlib
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import cv2

from referee.errors import InputError, RefereeError
from referee.video.arrays import Image
from referee.video.decoding import Decoder, Undecodable

STREAM_TIMEOUT = 5.0  # seconds
_PERMISSION, _ASKED_AGAIN = 30.0, 0.5  # seconds for which macOS is waited for, and between looks
_UNDECIDED, _ALLOWED = 0, 3  # of AVAuthorizationStatus
_BEHIND = 0.1  # seconds by which a served file may catch up at once
# Windows' default back end takes many seconds to open.
_BACKENDS = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}
PERMISSIONS = {
    "darwin": "allow your terminal under Privacy & Security, Camera",
    "win32": "allow desktop apps under Privacy, Camera",
    "linux": "join the `video` group",
}


class Capture(Protocol):
    @property
    def starts_over(self) -> bool:
        """Whether opening it again would show the same pictures."""

    def read(self) -> Image | None: ...
    def release(self) -> None: ...


class Source(Protocol):
    def open(self, size: tuple[int, int]) -> Capture | None: ...

    def is_there(self) -> bool:
        """Whether it is a camera that is plugged in. If it gives no picture, it is in use."""

    def failure(self) -> RefereeError:
        """Why it gives no picture."""


@dataclass(frozen=True)
class Listed:
    number: int  # its place in the system's list, which changes as cameras come and go
    name: str
    path: str


def cameras() -> list[Listed]:
    from cv2_enumerate_cameras import enumerate_cameras

    found = enumerate_cameras(_BACKENDS[sys.platform]) if sys.platform in _BACKENDS else []
    listed = (Listed(each.index, each.name or "", each.path or "") for each in found)
    return sorted(listed, key=lambda camera: camera.number)


def label_of(camera: Listed, listed: list[Listed]) -> str:
    """What is to be saved of a choice: its name, unless two have that."""
    unique = camera.name and [each.name for each in listed].count(camera.name) == 1
    return camera.name if unique else str(camera.number)


class Webcam:
    """Chosen by its number, or by some of its name. From then on it is that camera, or none."""

    def __init__(self, wanted: int | str) -> None:
        self._wanted = wanted
        self._own: Listed | None = None
        self._twins: set[str] = set()  # the paths of the others of its name
        self.find()

    def open(self, size: tuple[int, int]) -> Capture | None:
        found, wanted = self.find(), self._wanted
        # Some virtual cameras are in no list.
        unlisted = wanted if isinstance(wanted, int) and not self._own else None
        number = found.number if found else unlisted
        if number is None:
            return None
        capture = cv2.VideoCapture(number, _BACKENDS.get(sys.platform, cv2.CAP_ANY))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        capture.set(cv2.CAP_PROP_FPS, 30)
        # Uncompressed 720p does not fit through USB 2 at more than 10 frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        return _WebcamCapture(capture) if capture.isOpened() else None

    def is_there(self) -> bool:
        return self.find() is not None

    def failure(self) -> RefereeError:
        if found := self.find():
            allow = PERMISSIONS.get(sys.platform, "allow it")
            cause = f"The camera {found.name} is in use, or not allowed."
            return RefereeError(f"{cause} Close any video call, or {allow}.")
        listed = cameras()
        remedy = (
            f"Choose from {_listing(listed)}." if listed else "Plug one in, or try `referee demo`."
        )
        if isinstance(self._wanted, str):
            cause = f"{self._wanted} does not exist, as a file or as a camera's name."
            return InputError(f"{cause} {remedy}")
        return RefereeError(f"Camera {self._wanted} will not open: there is none. {remedy}")

    def find(self) -> Listed | None:
        listed, own = cameras(), self._own
        if own:  # its path changes with the socket that it is plugged into
            same = [c for c in listed if c.name == own.name and c.path not in self._twins]
            return next(iter([c for c in same if c.path == own.path] or same), None)
        own = self._own = _chosen(listed, self._wanted)
        self._twins = {c.path for c in listed if own and c.name == own.name and c.path != own.path}
        return own


def _chosen(listed: list[Listed], wanted: int | str) -> Listed | None:
    if isinstance(wanted, int):
        return next((camera for camera in listed if camera.number == wanted), None)
    words = wanted.strip().casefold()
    like = [camera for camera in listed if words in camera.name.casefold()]
    like = [camera for camera in like if words == camera.name.casefold()] or like
    if len({camera.name for camera in like}) > 1:
        raise InputError(f"More than one camera is called {wanted}. Choose from {_listing(like)}.")
    return next(iter(like), None)


def _listing(listed: list[Listed]) -> str:
    return ", ".join(f"{camera.number} ({camera.name})" for camera in listed)


class _WebcamCapture:
    starts_over = False

    def __init__(self, capture: cv2.VideoCapture) -> None:
        self._capture = capture

    def read(self) -> Image | None:
        # OpenCV's own read() hands out a blank picture when DirectShow had none to give.
        try:
            got, image = self._capture.retrieve() if self._capture.grab() else (False, None)
        except cv2.error:
            return None
        return image if got else None

    def release(self) -> None:
        self._capture.release()


class Stream:
    def __init__(self, address: str) -> None:
        self._address, self._cause = address, "No picture"

    def open(self, size: tuple[int, int]) -> Capture | None:
        try:
            return _StreamCapture(Decoder(self._address, STREAM_TIMEOUT))
        except Undecodable as error:
            self._cause = str(error)
            return None

    def is_there(self) -> bool:
        return False

    def failure(self) -> RefereeError:
        # Only the host, which follows the last @: a password may hold any sign.
        rest = re.sub(r"\?\w+=.*", "", self._address.partition("://")[2])
        host = rest.rpartition("@")[2].partition("/")[0]
        cause = "No answer" if "exit" in self._cause else self._cause  # PyAV's word for a timeout
        return RefereeError(f"The stream at {host} will not open: {cause}. Check its address.")


class _StreamCapture:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._frames = decoder, decoder.frames()
        self.starts_over = decoder.duration is not None  # an address that serves a finished video
        self._start = -float("inf")  # when its time 0 was, by our clock

    def read(self) -> Image | None:
        for stamp, frame in self._frames:
            if self.starts_over:  # it would otherwise arrive all at once
                self._start = max(self._start, time.perf_counter() - stamp - _BEHIND)
                time.sleep(max(0, self._start + stamp - time.perf_counter()))
            return self._decoder.picture(frame)
        return None

    def release(self) -> None:
        self._decoder.close()


def ask_permission(say: Callable[[str], None]) -> None:
    """On the main thread, before a window hides the question: macOS asks, and does not wait."""
    listed = cameras() if sys.platform == "darwin" else []
    if not listed:
        return
    system = importlib.import_module("AVFoundation")

    def status() -> int:
        return int(system.AVCaptureDevice.authorizationStatusForMediaType_(system.AVMediaTypeVideo))

    if status() == _UNDECIDED:
        say("macOS is asking whether the camera may be used. Choose Allow.")
    for _look in range(round(_PERMISSION / _ASKED_AGAIN)):
        if status() != _UNDECIDED:
            break
        cv2.VideoCapture(listed[0].number, cv2.CAP_AVFOUNDATION).release()  # which asks
        time.sleep(_ASKED_AGAIN)
    if status() != _ALLOWED:
        cause = "macOS has not allowed the camera."
        raise RefereeError(f"{cause} In System Settings, {PERMISSIONS['darwin']}.")
