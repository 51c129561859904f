"""Names for the kinds of array that pass between modules."""

from typing import Any

from numpy.typing import NDArray

Image = NDArray[Any]  # height x width x 3 bytes in OpenCV's BGR order, or height x width if grey
Floats = NDArray[Any]

DARKEST = 24.0  # grey levels added before logs are taken, so that black is not all noise
