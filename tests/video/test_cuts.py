import cv2
import numpy as np
import pytest

from referee.video.arrays import DARKEST
from referee.video.cuts import differ, has_cut, jumps


def room(seed):
    furniture = np.random.default_rng(seed).integers(20, 200, (9, 16), np.uint8)
    return cv2.resize(furniture, (320, 180), interpolation=cv2.INTER_NEAREST)


@pytest.mark.parametrize("seed", range(5))
def test_another_scene_is_a_cut_unless_it_goes_again(seed):
    one, other = room(seed), room(seed + 9)
    assert has_cut([one, one, other, other])
    assert not has_cut([one, other, one])


def test_black_bars_round_a_phones_video_hide_no_cut():
    assert has_cut([np.pad(room(seed)[:, :100], ((0, 0), (110, 110))) for seed in (0, 1)])
    assert not has_cut([np.zeros((180, 320), np.uint8)] * 2)


def test_black_bars_do_not_make_two_scenes_alike():
    one, other = (np.pad(room(seed)[::7, :140:7], ((0, 0), (14, 14))) for seed in (0, 1))
    levels = [np.log(np.dstack([grey] * 3) + DARKEST) for grey in (one, other, one * 0.6, one * 0)]
    assert differ(levels[0], levels[1])
    assert not differ(levels[0], levels[2])
    assert not differ(levels[3], levels[3])


@pytest.mark.parametrize("light", [0.4, np.linspace(0.2, 1.25, 320)])
def test_a_change_of_light_is_no_cut(light):
    assert not has_cut([room(0), (room(0) * light).astype(np.uint8)])


def test_a_large_hand_before_a_bare_wall_is_no_cut():
    wall = np.full((180, 320), 200, np.uint8)
    assert not has_cut([wall, cv2.circle(wall.copy(), (160, 90), 80, 90, -1)])


def test_fewer_than_two_pictures_hold_no_cut():
    assert not has_cut([])
    assert not has_cut([room(0)])


def fist_at(x, light=1.0):
    return (cv2.circle(room(0), (x, 90), 30, 230, -1) * light).astype(np.uint8)


@pytest.mark.parametrize(
    ("pictures", "found"),
    [
        ([fist_at(x) for x in (60, 61, 62, 200, 201, 202)], [3]),
        ([fist_at(x) for x in (40, 70, 110, 160, 200, 220)], []),
        ([fist_at(60, light) for light in (1, 1, 1, *[np.linspace(0.6, 1, 320)] * 3)], []),
        ([], []),
    ],
)
def test_a_jump_is_a_change_that_neither_movement_nor_light_explains(pictures, found):
    assert jumps([n / 30 for n in range(len(pictures))], pictures) == found


def test_frames_that_a_slow_camera_left_out_make_no_jump():
    frames = 0, 1, 2, 7, 8, 9
    assert jumps([n / 30 for n in frames], [fist_at(60 + 4 * n) for n in frames]) == []
