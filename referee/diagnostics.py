"""The result of one check of a machine or a room."""

import sys
from dataclasses import dataclass

_RUNTIMES = {
    "win32": "Install Microsoft's Visual C++ Redistributable (x64), and use an x64 Python.",
    "linux": "On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0. Or install referee again.",
}


@dataclass(frozen=True)
class Finding:
    topic: str
    result: str
    remedy: str = ""  # empty when all is well


def load_remedy() -> str:
    """For when MediaPipe or OpenCV will not load."""
    return _RUNTIMES.get(sys.platform, "Install referee again.")
