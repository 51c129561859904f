"""Random poses of the five figures, in the many ways people make them, and of non-figures."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from referee.rules.figures import POINT, Figure, Sign
from referee.synthetic.skeleton import Build, Pose, fingers
from referee.video.arrays import Floats

INDEX, MIDDLE, RING, LITTLE = range(4)
CUP = np.array([0, 0.95, 0.5])
_TOGETHER = np.array([-2.0, 0, 2, 4])
_FAN = np.array([1.0, 0.1, -0.8, -2.0])


def random_build(rng: Generator) -> Build:
    return Build(rng.uniform(0.9, 1.12), rng.uniform(0.85, 1.06), rng.uniform(0.9, 1.15))


def _bends(rng: Generator, out: tuple[int, ...], loosest: float = 0.72) -> Floats:
    """Straight fingers where `out` says, and the rest folded."""
    grip = rng.uniform(loosest, 1.0)
    folded = np.array([88 * grip - rng.uniform(0, 14), 75 + 30 * grip, 35 + 30 * grip])
    bends: Floats = folded + rng.normal(0, 4, (4, 3))
    relaxed = np.array([rng.uniform(-8, 18), rng.uniform(-3, 10), rng.uniform(-3, 6)])
    for finger in out:
        bends[finger] = relaxed + rng.normal(0, 3, 3)
    return bends


def _near(rng: Generator, point: Floats, x: float, y: float, z: float) -> Floats:
    return np.asarray(point + rng.normal([x, y, z], 0.03))


def _thumb_out(rng: Generator, least: float = 5, most: float = 65) -> Floats:
    angle = np.radians(rng.uniform(least + 10, most + 10))
    reach = rng.uniform(0.93, 1.12)
    return np.array(
        [0.2 + reach * np.sin(angle), 0.2 + reach * np.cos(angle), rng.uniform(0.02, 0.35)]
    )


def _thumb_tucked(rng: Generator) -> Floats:
    return np.array([rng.uniform(-0.15, 0.3), rng.uniform(0.7, 0.9), rng.uniform(0.2, 0.32)])


def _thumb_over(rng: Generator, finger: Floats) -> Floats:
    return _near(rng, (finger[1] + finger[2]) / 2, 0.03, -0.04, 0.17)


def _rock(rng: Generator, build: Build) -> Pose:
    bends, spreads = _bends(rng, ()), _TOGETHER + rng.normal(0, 2, 4)
    if rng.random() < 0.3:  # a lazy fist, curled tight but barely bent at the knuckles
        bends[:, 0] = rng.uniform(30, 60) + np.arange(4) * rng.uniform(0, 8)
        bends[:, 1:] = [rng.uniform(86, 110), rng.uniform(40, 70)]
    hand = fingers(bends, spreads, build)
    tips = (
        _thumb_over(rng, hand[INDEX]),
        _thumb_over(rng, hand[MIDDLE]),
        _near(rng, hand[INDEX, 1], 0.18, rng.uniform(-0.1, 0.1), -0.05),
        _near(rng, hand[INDEX, 2], 0.17, 0.05, 0),
        _near(rng, hand[INDEX, 0], 0.16, 0.1, 0.2),
    )
    return Pose(bends, spreads, tips[rng.integers(len(tips))])


def loose_fist(rng: Generator, build: Build) -> Pose:
    """With the thumb along it. Unlike a lizard's, its fingertips point back at the palm."""
    bends = rng.uniform([25, 82, 35], [62, 108, 70]) + np.outer(range(4), [rng.uniform(0, 9), 0, 0])
    index = fingers(bends, _TOGETHER, build)[INDEX]
    beside = index[1] + (index[3] - index[1]) * rng.uniform(0.2, 0.8)
    return Pose(bends, _TOGETHER, _near(rng, beside, 0.15, rng.uniform(0, 0.15), 0.08))


def _paper(rng: Generator, _: Build) -> Pose:
    fan = rng.uniform(0, 3) if rng.random() < 0.45 else rng.uniform(3, 17)
    spreads = _TOGETHER + _FAN * fan + rng.normal(0, 0.6 + fan * 0.1, 4)
    if rng.random() < 0.2:
        spreads[LITTLE] -= rng.uniform(0, 14)
    thumb = _thumb_tucked(rng) if rng.random() < 0.12 else _thumb_out(rng, 2, 35 + 2 * fan)
    bends = _bends(rng, (0, 1, 2, 3))
    if rng.random() < 0.25:  # relaxed; the wider the fingers, the less it is like a lizard
        bends += np.array([0.7, 1, 0.6]) * rng.uniform(0, 8 + fan)
    return Pose(bends, spreads, thumb)


def _spock(rng: Generator, _: Build) -> Pose:
    narrow = rng.random() < 0.35  # many people can barely part their fingers
    gap, share = rng.uniform(*(10, 20) if narrow else (18, 42)), rng.uniform(0.25, 0.6)
    spreads = _TOGETHER + np.array([share, share, share - 1, share - 1]) * gap
    spreads += np.array([rng.uniform(-3, 0.12 * gap), 0, 0, -rng.uniform(-3, 0.3 * gap)])
    thumb = _thumb_tucked(rng) if rng.random() < 0.12 else _thumb_out(rng)
    return Pose(_bends(rng, (0, 1, 2, 3)), spreads, thumb)


def _scissors(rng: Generator, build: Build) -> Pose:
    bends = _bends(rng, (INDEX, MIDDLE), loosest=0.55)
    bends[MIDDLE, 0] += rng.uniform(0, 25) * rng.random()
    if rng.random() < 0.25:  # the other two fingers bent at the knuckles only
        bends[RING:] = np.array([rng.uniform(65, 90), rng.uniform(15, 70), rng.uniform(5, 30)])
    gap = rng.uniform(0, 42)
    spreads = _TOGETHER + np.array([0.55, -0.45, 0, 0]) * gap
    hand = fingers(bends, spreads, build)
    tips = (
        _thumb_over(rng, hand[RING]),
        _thumb_over(rng, hand[RING]),
        _near(rng, hand[RING, 3], 0.12, 0, 0.12),
        _thumb_tucked(rng) + np.array([0.1, 0.1, 0.08]),
        _thumb_out(rng, 0, 45),
    )
    return Pose(bends, spreads, tips[rng.integers(len(tips))])


def _lizard(rng: Generator, build: Build) -> Pose:
    style = rng.random()
    if style < 0.2:  # the shallow bowl
        arch = [rng.uniform(28, 50), rng.uniform(20, 38), rng.uniform(8, 22)]
    elif style < 0.6:  # a puppet with straight fingers
        arch = [rng.uniform(48, 85), rng.uniform(0, 20), rng.uniform(0, 10)]
    else:  # a puppet with curved fingers
        arch = [rng.uniform(32, 65), rng.uniform(20, 45), rng.uniform(8, 25)]
    bends = np.array(arch) + rng.normal(0, 3, (4, 3))
    spreads = _TOGETHER * rng.uniform(1, 2.5) + rng.normal(0, 1.5, 4)
    hand = fingers(bends, spreads, build)
    if style < 0.2:
        return Pose(bends, spreads, _near(rng, hand[INDEX, 1], 0.16, 0, 0.08))
    pitch = np.radians(sum(arch))
    under = np.array([0, -np.sin(pitch), np.cos(pitch)])
    mouth = 0.16 + (rng.uniform(0, 0.45) if rng.random() < 0.55 else 0)
    tip = (hand[INDEX, 3] + hand[MIDDLE, 2]) / 2 + under * mouth
    return Pose(bends, spreads, _near(rng, tip, 0.03, 0, 0))


def _thumbs_up(rng: Generator, _: Build) -> Pose:
    return Pose(_bends(rng, (), loosest=0.6), _TOGETHER, _thumb_out(rng, 42, 85) * [1.05, 1, 1])


def _counting(rng: Generator, build: Build) -> Pose:
    """Pointing, horns, three fingers and their kin."""
    signs = ((0,), (0,), (0,), (0, 3), (0, 3), (0, 1, 2), (0, 1, 2), (3,), (1,), (0, 1, 3))
    out = signs[rng.integers(len(signs))]
    bends, spreads = _bends(rng, out, loosest=0.62), _TOGETHER + _FAN * rng.uniform(0, 14)
    folded = next(finger for finger in (MIDDLE, RING, LITTLE, INDEX) if finger not in out)
    holding = _thumb_over(rng, fingers(bends, spreads, build)[folded])
    return Pose(bends, spreads, _thumb_out(rng) if rng.random() < 0.3 else holding)


def _okay(rng: Generator, build: Build) -> Pose:
    bends, spreads = _bends(rng, (0, 1, 2, 3)), _TOGETHER + _FAN * rng.uniform(4, 15)
    bends[INDEX] = [rng.uniform(35, 60), rng.uniform(50, 80), rng.uniform(25, 45)]
    bends[MIDDLE, :2] += rng.uniform(0, 15)
    return Pose(bends, spreads, _near(rng, fingers(bends, spreads, build)[INDEX, 3], 0, -0.1, 0))


def _claw(rng: Generator, _: Build) -> Pose:
    hook = np.array([rng.uniform(-15, 15), rng.uniform(55, 85), rng.uniform(40, 65)])
    thumb = _thumb_out(rng, 25, 60) * [0.85, 0.9, 1] + [0, 0, 0.25]
    return Pose(hook + rng.normal(0, 4, (4, 3)), _TOGETHER + _FAN * rng.uniform(9, 18), thumb)


def relaxed(rng: Generator, build: Build) -> Pose:
    """An idle hand: each finger curls more than the last, and the thumb touches nothing."""
    first = np.array([rng.uniform(8, 32), rng.uniform(18, 45), rng.uniform(6, 22)])
    bends = first + np.outer(range(4), [rng.uniform(1, 8), rng.uniform(2, 10), 2])
    bends += rng.normal(0, 4, (4, 3))
    spreads = _TOGETHER + _FAN * rng.uniform(2, 9) + rng.normal(0, 2, 4)
    index = fingers(bends, spreads, build)[INDEX]
    return Pose(
        bends, spreads, _near(rng, index[1], *rng.uniform([0.25, -0.3, 0.1], [0.45, -0.1, 0.4]))
    )


def gripping(rng: Generator, _: Build) -> Pose:
    """Round a cup, whose axis passes through CUP along x."""
    curl = np.array([rng.uniform(15, 45), rng.uniform(38, 62), rng.uniform(20, 40)])
    thumb = rng.uniform([0.2, 0.5, 0.7], [0.5, 0.75, 0.95])
    return Pose(curl + rng.normal(0, 4, (4, 3)), _TOGETHER + _FAN * rng.uniform(0, 9), thumb)


def pointing(rng: Generator, build: Build) -> Pose:
    bends = _bends(rng, (INDEX,), loosest=0.55)
    return Pose(bends, _TOGETHER, _thumb_over(rng, fingers(bends, _TOGETHER, build)[MIDDLE]))


Poser = Callable[[Generator, Build], Pose]
_FIGURES: dict[Figure, Poser] = dict(
    zip(Figure, (_rock, _paper, _scissors, _spock, _lizard), strict=True)
)
_OTHERS: tuple[Poser, ...] = (*[_thumbs_up] * 4, *[_counting] * 5, _okay, _claw)


def random_pose(figure: Figure | None, rng: Generator, build: Build) -> Pose:
    """One way of making the figure, or of making none."""
    poser = _FIGURES[figure] if figure else _OTHERS[rng.integers(len(_OTHERS))]
    return poser(rng, build)


def model_pose(figure: Sign) -> Pose:
    """The figure as a picture of the rules would show it."""
    straight, folded = [3.0, 4, 2], [82.0, 100, 60]
    poses: dict[Sign, tuple[object, object, object]] = {
        POINT: ([straight, folded, folded, folded], _TOGETHER, [0.05, 0.84, 0.6]),
        Figure.ROCK: ([folded] * 4, _TOGETHER, [0.14, 0.86, 0.6]),
        Figure.PAPER: ([straight] * 4, _TOGETHER + _FAN * 4, [0.75, 1.02, 0.1]),
        Figure.SCISSORS: ([straight, straight, folded, folded], [15, -12, 2, 4], [0, 0.82, 0.58]),
        Figure.SPOCK: ([straight] * 4, [12, 15, -15, -14], [0.9, 0.92, 0.1]),
        Figure.LIZARD: ([[55.0, 22, 12]] * 4, _TOGETHER * 2, [0.2, 0.8, 0.85]),
    }
    bends, spreads, thumb = poses[figure]
    return Pose(np.array(bends), np.array(spreads, float), np.array(thumb))
