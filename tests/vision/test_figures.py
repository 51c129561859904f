"""The shipped classifier on posed hands. That guards against slips, and is no measurement."""

import numpy as np
import pytest

from referee import Figure
from referee.judging.naming import name
from referee.rules.figures import FIVE
from referee.synthetic import poses
from referee.synthetic.render import SKINS, Finish, render
from referee.synthetic.scene import Scene
from referee.synthetic.skeleton import Build, Pose, fingers, joints, orientation
from referee.video.geometry import Crop
from referee.vision.hand import read_hand


def named(reader, pose, roll, seed):
    picture = np.full((260, 260, 3), (205, 200, 190), np.uint8)
    view, finish = orientation(roll, 0, 0), Finish(SKINS[seed % len(SKINS)])
    sprite = render(joints(pose, Build()), view, 72, Build(), finish)
    sprite.paste(picture, 130, 130)
    hand = reader.follow(picture, Crop.framing(sprite.points), 3)
    return hand and name(hand.odds, FIVE)[0]


def bowl(rng, build):
    """Ahyoheek's lizard, with the thumb against the side of the index finger."""
    bends, spreads = np.array([[40.0, 30, 15]] * 4) + rng.normal(0, 3, (4, 3)), np.arange(4) * 3 - 3
    return Pose(bends, spreads, fingers(bends, spreads, build)[0, 1] + [0.16, 0, 0.08])


@pytest.mark.parametrize(
    ("poser", "roll", "figure"),
    [
        (bowl, -80, Figure.LIZARD),
        (lambda *_: poses.model_pose(Figure.LIZARD), -80, Figure.LIZARD),
        (poses.relaxed, -80, None),
        (poses.loose_fist, -90, Figure.ROCK),
        (lambda *_: poses.model_pose(Figure.PAPER), 85, Figure.PAPER),
        (poses.pointing, 180, None),
    ],
    ids=["bowl", "sock puppet", "relaxed", "loose fist", "edge-on paper", "pointing"],
)
def test_hands_that_look_alike_are_told_apart(reader, poser, roll, figure):
    posed = (poser(np.random.default_rng(seed), Build()) for seed in range(10))
    names = [named(reader, pose, roll, seed) for seed, pose in enumerate(posed)]
    assert names.count(figure) >= 8


def test_in_a_photo_a_hand_that_hangs_under_a_face_is_likelier_at_rest(reader):
    scene = Scene(1, (540, 960), palm=42, idle_hands=True)
    scene.actors[0].showing = Figure.SCISSORS
    raised, hanging = sorted(reader.photo(scene.picture(0)), key=lambda hand: hand.centre[1])
    assert name(raised.odds, FIVE)[0] is Figure.SCISSORS
    assert hanging.odds[-1] > 10 * read_hand(hanging.fits).odds[-1]
