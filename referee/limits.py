"""The largest inputs accepted. Each is far above real use; docs/commands.md lists them."""

import os

CAMERA_PLAYERS = 8
TYPED_PLAYERS = 64
CHAMPIONSHIP_PLAYERS = 32
NAME_CHARACTERS = 64
TARGET_POINTS = 1000
PICTURE_PIXELS = 110_000_000  # a 108-megapixel phone photo fits
PICTURE_BYTES = 256 * 2**20
VIDEO_PIXELS = 8192 * 4320
THROWS_BYTES = 4 * 2**20
THROWS_ROUNDS = 50_000
SETTINGS_BYTES = 64 * 2**10
TRANSLATION_BYTES = 2**20
TITLE_CHARACTERS = 60
PROFILE_BYTES = 4 * 2**20
_THREADS = 4  # each holds its own networks, about 50 MB, or a decoder's frames, about 25 MB


def threads() -> int:
    """For one job: one a core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 2, _THREADS)
