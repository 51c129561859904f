"""Eight rendered players in a row at 1080p, with idle hands in view, as their hands get smaller.

python -m benchmarks.wide
"""

import random

import referee
from benchmarks.report import table
from referee.synthetic.scene import Plan, Scene
from referee.vision.checks import HAND_IN_PALMS

_BEATS = (2.0, 5.5, 9.0, 12.5)


def table_of_eight(length: int, seed: int) -> list[tuple[str | None, str]]:
    """What was called, and what was thrown."""
    scene, rng = Scene(8, (1920, 1080), seed, length / HAND_IN_PALMS, True), random.Random(seed)
    for actor in scene.actors:
        for beat in _BEATS:
            landing, figure = beat + rng.uniform(-0.06, 0.06), rng.choice(list(referee.Figure))
            actor.plans.append(Plan([landing - 1.2, landing - 0.6, landing], figure))
    match = referee.Match("ahyoheek", 8, target=99)
    list(referee.watch(((f.time, f.image) for f in scene.frames(14)), match, beats=_BEATS))
    return [
        (None if any(f.player == player for f in played.faults) else call, actor.plans[n].figure)
        for n, played in enumerate(match.rounds)
        for (player, call), actor in zip(played.throws.items(), scene.actors, strict=True)
    ]


def main() -> None:
    rows = []
    for length, seeds in ((70, 4), (50, 2), (40, 2), (30, 1)):
        calls = [pair for seed in range(seeds) for pair in table_of_eight(length, seed)]
        right, wrong = (sum(c == t for c, t in calls), sum(c not in (t, None) for c, t in calls))
        rows.append((length, f"{right}/{len(calls)}", wrong))
    table(("hand length, px", "right", "wrong"), rows)


if __name__ == "__main__":
    main()
