"""Keeps MediaPipe's start-up chatter off standard error, which it writes to past Python."""

import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

_CHATTER = re.compile(
    rb"(?m)^([IW]\d{4} \d\d:\d\d:.*|INFO: Created TensorFlow Lite.*|WARNING: All log messages.*)\n"
)
_STANDARD_ERROR = 2


class _Diversion:
    """One for all threads. What others write meanwhile is passed on at the end."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._held: tuple[int, IO[bytes]] | None = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if self._users == 1 and not os.environ.get("REFEREE_DEBUG"):
                with suppress(OSError):  # there may be no standard error, or no room for a file
                    self._begin()
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._held and not self._users:
                    self._end(*self._held)

    def _begin(self) -> None:
        caught = tempfile.TemporaryFile()  # noqa: SIM115
        self._held = os.dup(_STANDARD_ERROR), caught
        os.dup2(caught.fileno(), _STANDARD_ERROR)

    def _end(self, original: int, caught: IO[bytes]) -> None:
        self._held = None
        os.dup2(original, _STANDARD_ERROR)
        with caught, os.fdopen(original, "wb") as standard_error:
            caught.seek(0)
            standard_error.write(_CHATTER.sub(b"", caught.read()))


quietly = _Diversion()
