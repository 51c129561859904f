"""Settings of the whole process, which a command may change and a library must not."""

import ctypes
import os
import platform
import sys
from types import ModuleType

# MediaPipe imports these, for plots and microphones that no command uses: half a second, 40 MB.
_UNUSED = "matplotlib", "matplotlib.pyplot", "sounddevice"
_TURN = 0.001  # seconds for which a network's thread may wait for the interpreter; usually 0.005
# glibc hands a freed frame back to the system, which must then map and clear the next one anew.
# Bytes for its M_MMAP_THRESHOLD and M_TRIM_THRESHOLD, below which a block is kept for reuse:
_KEPT_BLOCKS = {-3: 32 * 2**20, -1: 128 * 2**20}


def tune() -> None:
    """Before numpy, OpenCV and MediaPipe are imported."""
    # The arrays are small, and the cores are better spent on the hand networks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    sys.modules.update({name: ModuleType(name) for name in _UNUSED})
    sys.setswitchinterval(_TURN)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        for option, size in _KEPT_BLOCKS.items():
            ctypes.CDLL(None).mallopt(option, size)
