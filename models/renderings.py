"""Poses and renders hands at random, in the settings that the photos lack, and fits them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models.samples import Sample, networks
from models.spoiling import clutter, spoiled, unsteady_fit
from referee.rules.figures import Figure
from referee.synthetic import poses
from referee.synthetic.render import SKINS, Finish, Sprite, render
from referee.synthetic.skeleton import Pose, joints, orientation
from referee.video.arrays import Floats, Image
from referee.video.geometry import Crop
from referee.vision.finder import PRESENT, fit
from referee.vision.fits import LandmarkFit

PART = "part of a hand"
_PALM, _SIDE = 60, 216  # pixels
_ASTRAY = 30  # pixels from the hand, at which a fit is to something else
_ROCK, _PAPER, _SCISSORS, _SPOCK, _LIZARD = Figure


class Studio:
    """One person's hand, in one light, before one background."""

    def __init__(self, rng: Generator) -> None:
        self.rng, self.build = rng, poses.random_build(rng)
        tone = rng.uniform(0, len(SKINS) - 1)
        skin = [np.interp(tone, range(len(SKINS)), each) for each in zip(*SKINS, strict=True)]
        self.finish = Finish(
            tuple(skin * np.exp(rng.normal(0, 0.04, 3))),
            (rng.normal(0, 0.6), rng.normal(0, 0.6), rng.uniform(0.3, 1)),
            *rng.uniform([0.35, 0.1, 0], [0.85, 0.65, 0.15]),
        )
        self.picture = clutter(rng, _SIDE, _SIDE)

    def pose(self, figure: Figure | None) -> Pose:
        return poses.random_pose(figure, self.rng, self.build)

    def sprite(self, pose: Pose, view: Floats) -> Sprite:
        forearm = (self.rng.normal(0, 0.4), -1.6, self.rng.normal(0.15, 0.7))
        return render(joints(pose, self.build), view, _PALM, self.build, self.finish, forearm)


def _alone(studio: Studio, figure: Figure | None) -> Sprite:
    """From a random view, avoiding most of those from which nobody could name the figure."""
    rng, pose = studio.rng, studio.pose(figure)
    face = rng.choice([0, 180])
    if figure is _SPOCK:
        roll = face + np.clip(rng.normal(0, 30), -62, 62)
    elif figure is _LIZARD:
        roll = rng.choice([90, -90], p=[0.25, 0.75]) + rng.normal(0, 32)
    elif figure in (_ROCK, _PAPER) or rng.random() < (0.4 if figure else 0.1):
        roll = rng.uniform(0, 360)
    else:
        roll = face + rng.normal(0, 35)
    steepest, share = (100, 0.45) if pose.bends.sum(axis=1).min() > 160 else (62, 0.3)
    pitch = rng.uniform(20, steepest) if rng.random() < share else rng.normal(5, 18)
    return studio.sprite(pose, orientation(roll, pitch, rng.uniform(0, 360)))


def _edge_on(studio: Studio, figure: Figure | None) -> Sprite:
    rng = studio.rng
    roll = rng.choice([90, -90]) + rng.normal(0, 16)
    return studio.sprite(
        studio.pose(figure), orientation(roll, rng.normal(0, 16), rng.uniform(0, 360))
    )


def _knuckles_first(studio: Studio, figure: Figure | None) -> Sprite:
    rng = studio.rng
    view = orientation(rng.normal(0, 30), rng.uniform(55, 150), rng.uniform(0, 360))
    return studio.sprite(studio.pose(figure), view)


def _loose_fist(studio: Studio, _: Figure | None) -> Sprite:
    """From the thumb's side, where it is most like a lizard."""
    rng = studio.rng
    view = orientation(rng.normal(-95, 25), rng.normal(0, 20), rng.uniform(0, 360))
    return studio.sprite(poses.loose_fist(rng, studio.build), view)


def _on_a_palm(studio: Studio, figure: Figure | None) -> Sprite:
    """Seen from the side, with the fingers to the right and the thumb on top."""
    rng = studio.rng
    view = orientation(rng.normal(0, 25), rng.normal(0, 22), rng.normal(90, 14))
    # The other hand, from its back, is this one mirrored in depth.
    hand = studio.sprite(
        studio.pose(figure), np.diag([1, 1, rng.choice([1, -1])]) @ np.diag([1, -1, 1]) @ view
    )
    under = studio.pose(_PAPER).towards(poses.relaxed(rng, studio.build), rng.uniform(0, 0.7))
    palm = studio.sprite(
        under,
        orientation(
            rng.choice([90, -90]) + rng.normal(0, 25), rng.uniform(-30, 60), rng.normal(90, 14)
        ),
    )
    x, y = _SIDE / 2 + _PALM * rng.uniform([-0.4, 0.35], [0.4, 0.75])
    palm.paste(studio.picture, x, y)
    return hand


def _relaxed(studio: Studio, _: Figure | None) -> Sprite:
    rng = studio.rng
    view = orientation(rng.uniform(0, 360), rng.normal(5, 22), rng.uniform(0, 360))
    return studio.sprite(poses.relaxed(rng, studio.build), view)


def _round_a_cup(studio: Studio, _: Figure | None) -> Sprite:
    """From the back of the fingers, so that the cup is behind them."""
    rng = studio.rng
    view = orientation(0, rng.uniform(70, 155), rng.uniform(0, 360))
    hand = studio.sprite(poses.gripping(rng, studio.build), view)
    top, bottom, radius = rng.uniform([0.5, 0.5, 0.35], [1.0, 0.8, 0.55])
    ends = [hand.points[0] + np.add(poses.CUP, [x, 0, 0]) @ view.T * _PALM for x in (top, -bottom)]
    (x, y), (dx, dy) = np.mean(ends, axis=0)[:2], (ends[0] - ends[1])[:2]
    size = np.hypot(dx, dy), 2 * radius * _PALM
    corners = cv2.boxPoints(((x, y), size, np.degrees(np.arctan2(dy, dx))))
    colour = np.clip(rng.uniform(30, 255) + rng.normal(0, 40, 3), 0, 255).tolist()
    cv2.fillConvexPoly(studio.picture, corners.astype(np.int32), colour)
    return hand


def _on_the_lips(studio: Studio, _: Figure | None) -> Sprite:
    rng = studio.rng
    view = orientation(rng.uniform(60, 300), rng.normal(0, 15), rng.normal(0, 12))
    hand = studio.sprite(poses.pointing(rng, studio.build), view)
    x, y = (hand.points[7, :2] + rng.normal(0, 4, 2)).astype(int).tolist()
    skin = np.array(studio.finish.skin) * rng.uniform(0.7, 1)
    for up, axes, shade in ((40, (52, 72), 1), (0, (19, 7), [0.6, 0.6, 0.85]), (22, (10, 4), 0.7)):
        cv2.ellipse(studio.picture, (x, y - up), axes, 0, 0, 360, (skin * shade).tolist(), -1)
    return hand


@dataclass(frozen=True)
class Setting:
    count: int
    figures: tuple[Figure | None, ...]  # taken in turn
    stage: Callable[[Studio, Figure | None], Sprite]  # may also draw on the background


SETTINGS = {
    **{figure.value: Setting(2400, (figure,), _alone) for figure in Figure},
    "other": Setting(3600, (None,), _alone),
    "edge-on": Setting(1500, (_PAPER, _ROCK, _PAPER, _ROCK, _SCISSORS), _edge_on),
    "knuckles-first": Setting(1500, (_ROCK,), _knuckles_first),
    "loose-fist": Setting(800, (_ROCK,), _loose_fist),
    "on-a-palm": Setting(1800, (_ROCK, _PAPER, _SCISSORS, _SCISSORS, _SPOCK, None), _on_a_palm),
    "relaxed": Setting(1200, (None,), _relaxed),
    "round-a-cup": Setting(600, (None,), _round_a_cup),
    "on-the-lips": Setting(400, (None,), _on_the_lips),
}


def staged(name: str, item: int, rng: Generator) -> tuple[Figure | None, Image, Floats]:
    """A hand's label, its picture and its joints."""
    setting, studio = SETTINGS[name], Studio(rng)
    figure = setting.figures[item % len(setting.figures)]
    sprite = setting.stage(studio, figure)
    sprite.paste(studio.picture, _SIDE / 2, _SIDE / 2)
    picture = spoiled(studio.picture, _PALM, rng)
    return (
        figure,
        _cut_off(picture, sprite.points, rng) if rng.random() < 0.2 else picture,
        sprite.points,
    )


def from_rendering(job: tuple[str, int, int]) -> list[Sample]:
    name, item, seed = job
    rng = np.random.default_rng([seed, *name.encode(), item])
    figure, picture, points = staged(name, item, rng)
    samples = []
    if name in (_PAPER, _SCISSORS, _SPOCK) and rng.random() < 0.4:
        samples += [Sample(item, PART, None, seen) for seen in _misfit(picture, points, rng)]
    centre = points[[0, 5, 9, 13, 17], :2].mean(axis=0)
    if rng.random() < 0.3:  # a first fit often overlooks the thumb, and frames the rest
        points[1:5] = points[5]
    for _ in range(2):
        seen = unsteady_fit(picture, points, rng)
        if seen.presence < PRESENT or math.dist(seen.centre, centre) > _ASTRAY:
            break
        samples.append(Sample(item, name, figure, seen))
        points = seen.points
    return samples


def _cut_off(picture: Image, points: Floats, rng: Generator) -> Image:
    """As if by the frame, at the wrist or the fingertips."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    x0, y0 = np.maximum(low - rng.uniform(-4, 25, 2), 0).astype(int)
    x1, y1 = np.minimum(high + rng.uniform(-4, 25, 2), _SIDE).astype(int)
    return cv2.copyMakeBorder(
        picture[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)],
        *(int(margin) for margin in (y0, _SIDE - y1, x0, _SIDE - x1)),
        cv2.BORDER_REPLICATE,
    )


def _misfit(picture: Image, points: Floats, rng: Generator) -> Iterator[LandmarkFit]:
    """The network sometimes takes part of an open hand for a small fist. That is no figure."""
    x, y = points[rng.choice([0, 1, 2, 5, 9, 13, 17]), :2]
    crop = Crop(x, y, _PALM * rng.uniform(0.9, 1.6), rng.uniform(0, 2 * np.pi))
    seen = fit(networks(), picture, crop)
    if seen and seen.palm < 0.68 * _PALM:
        yield seen
