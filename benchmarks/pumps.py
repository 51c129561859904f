"""Whether the players' own beat is found, in rendered counts of every style.

python -m benchmarks.pumps [ROUNDS]
"""

import math
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import referee
from benchmarks.report import OUTCOMES, table, tally
from referee.rules.figures import THREE, Figure
from referee.synthetic.scene import Plan, Scene
from referee.video.arrays import Image

COLUMNS = (*OUTCOMES, "mistimed", "not found")
_SIZE, _ON_TIME = (960, 540), 0.25  # pixels, and seconds
_DIRECTIONS = {"up and down": (-20, 20), "sideways": (60, 100), "along the forearm": (150, 210)}


def stalled(time: float, when: float, seconds: float) -> float:
    """The moment that is shown at this time, of a count that stands still for a while."""
    return max(min(time, when), time - seconds)


@dataclass(frozen=True)
class Count:
    """One round. Half of them are all rocks, which only the rhythm tells from a pause."""

    scene: Scene
    figures: list[Figure]
    direction: str
    tempo: float
    fps: float
    start: float  # of the recording, which may be in mid-count
    throw: float
    stall: tuple[float, float] = (math.inf, 0.0)  # when everyone stops still, and for how long
    more: float = 2.2  # seconds that it goes on after the throw

    @classmethod
    def random(cls, seed: int) -> "Count":
        rng = random.Random(seed)
        scene, direction = Scene(rng.choice((2, 2, 3)), _SIZE, seed), rng.choice(list(_DIRECTIONS))
        figures = [rng.choice(THREE) if seed % 2 else Figure.ROCK for _ in scene.actors]
        tempo, strokes = rng.uniform(0.35, 1.2), rng.choice((3, 4))
        beats = [0.5 + tempo * n for n in range(1, strokes + 1)]
        beats[-1] += rng.uniform(0, 0.15) * tempo
        pumpers = rng.sample(scene.actors, rng.choice((1, len(scene.actors), len(scene.actors))))
        for actor, figure in zip(scene.actors, figures, strict=True):
            late, slant = rng.uniform(-0.05, 0.05), rng.uniform(*_DIRECTIONS[direction])
            style = slant, rng.uniform(0.6, 2.2), rng.uniform(0, 0.25)
            pumps = actor in pumpers or figure is Figure.ROCK  # a fist that never moves is at rest
            actor.plans = [Plan([b + late for b in beats], figure, 0, pumps, *style)]
        start = rng.choice((0, 0, beats[-2] - rng.uniform(0.5, 1.2) * tempo))
        return cls(
            scene, figures, direction, tempo, rng.choice((7.5, 10, 15, 30, 60)), start, beats[-1]
        )

    def frames(self) -> Iterator[tuple[float, Image]]:
        """With grain, and with repeats that make up 30 frames a second."""
        rate, rng, shown, picture = max(self.fps, 30), np.random.default_rng(0), -1, np.zeros(0)
        grain = [rng.integers(0, 5, (*_SIZE[::-1], 3), np.uint8) for _ in range(5)]
        for n in range(round((self.throw + self.more - self.start) * rate)):
            true = int(n / rate * self.fps + 1e-6)
            if true != shown:
                picture = self.scene.picture(stalled(self.start + true / self.fps, *self.stall))
                shown, picture = true, picture + grain[true % 5]
            yield n / rate, picture

    def outcome(self, *later: tuple[float, list[Figure]]) -> str:
        """`later` are the times and figures of any more rounds."""
        match = referee.Match("ahyoheek", len(self.figures), target=99)
        list(referee.watch(self.frames(), match))
        thrown = [(self.throw, self.figures), *later]
        scored = [played for played in match.rounds if played.status == "scored"]
        right = sum(
            any(
                abs(played.time + self.start - time) < _ON_TIME
                and list(played.throws.values()) == figures
                for played in scored
            )
            for time, figures in thrown
        )
        if len(scored) > right:
            called = [list(played.throws.values()) for played in scored]
            return "mistimed" if called == [figures for _, figures in thrown] else "miscalled"
        if len(match.rounds) > right:
            return "void"
        return "right" if right == len(thrown) else "not found"

    @property
    def kinds(self) -> list[str]:
        tempo = (
            "under 0.6 s"
            if self.tempo < 0.6
            else "over 0.9 s"
            if self.tempo > 0.9
            else "0.6 to 0.9 s"
        )
        rate = "7.5 or 10" if self.fps <= 10 else "15 to 60"
        return [
            "all",
            self.direction,
            f"strokes of {tempo}",
            f"{rate} frames a second",
            *["from mid-count"] * bool(self.start),
        ]


def main() -> None:
    counts = map(Count.random, range(int(sys.argv[1]) if sys.argv[1:] else 100))
    table(("counts", *COLUMNS), sorted(tally(((c.kinds, c.outcome()) for c in counts), COLUMNS)))


if __name__ == "__main__":
    main()
