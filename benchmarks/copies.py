"""Real counts, turned to any angle and played at any tempo and frame rate.

python -m benchmarks.copies UNSEEN/clips CLIPS.json [COPIES] [--seed N]
"""

import argparse
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.broken import COLUMNS, SIZE, called, picture_at
from benchmarks.pumps import stalled
from benchmarks.report import table, tally
from benchmarks.tiles import Clip, load_clips
from referee.video.arrays import Image

_SLOWER = 0.6, 1.8  # times: the clips' strokes take about 0.62 s, so these take 0.37 to 1.1
_AFTER = 3.5  # seconds


@dataclass(frozen=True)
class Copy:
    """A clip beside its mirror image."""

    clip: Clip
    angle: float = 0.0  # degrees
    scale: float = 1.0
    slower: float = 1.0
    fps: float = 30.0
    stall: tuple[float, float] = (math.inf, 0.0)  # from the clip's throw, and for how long

    @classmethod
    def random(cls, clips: Sequence[Clip], seed: int) -> "Copy":
        """Every other one stalls. The scale keeps the landing in the picture."""
        rng = random.Random(seed)
        clip, angle = rng.choice(clips), rng.uniform(-180, 180)
        scale = rng.uniform(0.8, 1) - 0.2 * abs(math.sin(math.radians(angle)))
        slower, fps = rng.uniform(*_SLOWER), rng.choice((7.5, 10, 15, 30))
        stall = rng.uniform(-1.1, -0.25), seed % 2 * rng.uniform(0.3, 0.8)
        return cls(clip, angle, scale, slower, fps, stall)

    def frames(self) -> Iterator[tuple[float, Image]]:
        turn = cv2.getRotationMatrix2D((SIZE[0] / 2, SIZE[1] / 2), self.angle, self.scale)
        throw, (when, seconds) = self.clip.throw * self.slower, self.stall
        for n in range(round((throw + seconds + _AFTER) * self.fps)):
            time = stalled(n / self.fps - throw, when * self.slower, seconds) / self.slower
            picture = picture_at(self.clip, time)
            turned = cv2.warpAffine(picture, turn, SIZE, borderMode=cv2.BORDER_REPLICATE)
            yield n / self.fps, np.hstack([turned, turned[:, ::-1]])

    def outcome(self) -> str:
        return called(self.clip, self.frames())

    @property
    def kinds(self) -> list[str]:
        turn = abs(self.angle)
        way = "upright" if turn < 45 else "on its side" if turn < 135 else "upside down"
        rate = "7.5 or 10" if self.fps <= 10 else "15 or 30"
        stall = "with a stall" if self.stall[1] else "without"
        return ["all", way, f"{rate} frames a second", stall]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("copies", type=int, nargs="?", default=200)
    parser.add_argument("--seed", type=int, default=0, help="the first one")
    args = parser.parse_args()
    # The GIF has under 7 frames a second before it is slowed.
    clips = [clip for clip in load_clips(args.clips, args.truth) if clip.path.suffix != ".gif"]
    copies = (Copy.random(clips, seed) for seed in range(args.seed, args.seed + args.copies))
    table(("copies", *COLUMNS), sorted(tally(((c.kinds, c.outcome()) for c in copies), COLUMNS)))


if __name__ == "__main__":
    main()
