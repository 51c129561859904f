"""Tables of real players, made by tiling single players' clips so that their throws coincide."""

import bisect
import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from referee.video.files import Video
from referee.video.frames import Frame

ROUND = 3.6  # seconds that each round takes
THROW = 2.4  # seconds into it at which the throw falls
GRIDS = {2: (1, 2), 3: (1, 3), 4: (2, 2), 8: (2, 4)}


@dataclass(frozen=True)
class Clip:
    path: Path
    throw: float
    figure: str | None


@dataclass(frozen=True)
class Tile:
    clip: Clip
    mirrored: bool = False
    delay: float = 0.0


def load_clips(folder: Path, truth: Path, prefix: str = "pump") -> list[Clip]:
    clips = []
    for name, entry in json.loads(truth.read_text()).items():
        if name.startswith(prefix):
            throw = (entry["throws"] or [{"t": THROW, "figures": [None]}])[0]
            clips.append(Clip(folder / name, throw["t"], throw["figures"][0]))
    return clips


def deal(clips: Sequence[Clip], players: int, rounds: int, seed: int = 0) -> list[list[Tile]]:
    """Every clip about equally often, half of them mirrored."""
    rng, pack = random.Random(seed), []
    while len(pack) < players * rounds:
        tiles = [Tile(clip, mirrored) for clip in clips for mirrored in (False, True)]
        pack += rng.sample(tiles, len(tiles))
    return [pack[n * players : (n + 1) * players] for n in range(rounds)]


def beats(rounds: int) -> list[float]:
    return [round(THROW + ROUND * n, 3) for n in range(rounds)]


@cache
def _scaled(path: Path, width: int, height: int) -> tuple[list[float], list[np.ndarray]]:
    times, images = [], []
    for frame in Video(path).frames():
        scale = min(width / frame.image.shape[1], height / frame.image.shape[0])
        image = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        times.append(frame.time)
        images.append(image[:height, :width])
    return times, images


def table_frames(
    rounds: Sequence[Sequence[Tile]], size: tuple[int, int], fps: float = 30
) -> Iterator[Frame]:
    rows, columns = GRIDS[len(rounds[0])]
    width, height = size[0] // columns, size[1] // rows
    for n in range(math.ceil(len(rounds) * ROUND * fps)):
        number, time = divmod(n / fps, ROUND)
        canvas = np.zeros((size[1], size[0], 3), np.uint8)
        for seat, tile in enumerate(rounds[min(int(number), len(rounds) - 1)]):
            times, images = _scaled(tile.clip.path, width, height)
            own = time - THROW - tile.delay + tile.clip.throw
            image = images[min(bisect.bisect_left(times, own - 0.017), len(images) - 1)]
            x = seat % columns * width + (width - image.shape[1]) // 2
            y = seat // columns * height + (height - image.shape[0]) // 2
            shown = cv2.flip(image, 1) if tile.mirrored else image
            canvas[y : y + image.shape[0], x : x + image.shape[1]] = shown
        yield Frame(n / fps, canvas)
