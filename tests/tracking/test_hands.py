"""The hand tracker, the search plan and the advice, on a reader that runs no network."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee import Figure
from referee.synthetic.poses import model_pose
from referee.synthetic.skeleton import Build, joints, orientation
from referee.tracking.hands import HandTracker, Track
from referee.tracking.identities import Identities
from referee.tracking.judged import advice
from referee.tracking.search import Region
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box, Crop
from referee.vision.finder import Palm
from referee.vision.fits import LandmarkFit
from referee.vision.hand import Hand

ROOM = np.random.default_rng(0).integers(60, 200, (720, 1280, 3), np.uint8)
SEAT = Region("seat", Box(0, 0, 640, 720))


def hand_at(x, y, palm=60, presence=0.99, figure=Figure.PAPER):
    world = joints(model_pose(figure), Build()) @ orientation(0, 0, 0).T
    local = (world - world[[0, 5, 9, 13, 17]].mean(axis=0)) * 70 + [112, 112, 0]
    fit = LandmarkFit(Crop(x, y, palm * 224 / 70), local, presence, world, np.zeros(1), 1.0)
    return Hand((fit,), np.zeros(1), np.array([8.0 * (each is figure) for each in (*Figure, None)]))


class FakeReader:
    def __init__(self, *hands, score=0.9):
        self.hands, self.score, self.searches, self.fits = list(hands), score, 0, 0

    each = staticmethod(map)

    def palms(self, picture, crop):
        self.searches += 1
        inside = (hand for hand in self.hands if crop.box.holds(*hand.centre))
        return [Palm(self.score, hand.centre, hand.palm, 0.0) for hand in inside]

    def follow(self, picture, crop, tries=2):
        self.fits += 1
        near = [h for h in self.hands if math.dist(h.centre, (crop.x, crop.y)) < crop.side / 2]
        return min(
            near,
            key=lambda h: math.dist((*h.centre, h.crop.side), (crop.x, crop.y, crop.side)),
            default=None,
        )

    confirm = follow


def run(reader, steps, region=SEAT, picture=ROOM):
    buffer = FrameBuffer(Frame(n / 10, picture) for n in range(steps))
    tracker = HandTracker(reader, buffer)
    tracker.restart(buffer.at(0), ())
    for n in range(steps):
        frame = buffer.at(n / 10)
        tracker.follow(frame, tracker.tracks)
        tracker.search_movement(frame, [region])
        tracker.sweep(frame, [region], 4)
    return tracker


def test_an_empty_seat_is_given_up_and_a_blank_one_is_never_searched():
    empty, blank = FakeReader(), FakeReader()
    run(empty, 30)
    run(blank, 30, picture=np.full_like(ROOM, 90))
    assert (0 < empty.searches < 10, empty.fits, blank.searches) == (True, 0, 0)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("offset", [(0, 0), (10, -45), (0, 35)])
def test_a_small_false_find_on_a_real_hand_changes_nothing(order, offset):
    real, false = hand_at(300, 300), hand_at(300 + offset[0], 300 + offset[1], 20, 1.0, Figure.ROCK)
    (track,) = run(FakeReader(*[real, false][::order]), 4).tracks
    assert [hand for _, hand in track.sightings] == [real] * 4


@pytest.mark.parametrize("light", [1, 0.25])
@pytest.mark.parametrize(
    ("shift", "fingers", "fitted"),
    [
        (0, [-30, -10], False),
        (2, [-30, -10], False),
        (0, [-40, -10], True),
        (0, [-30, -10, 20], True),
    ],
)
def test_only_a_hand_that_looks_as_it_did_is_spared_its_fit(light, shift, fingers, fitted):
    def picture(x, tips):
        image = np.full_like(ROOM, 80)
        cv2.circle(image, (x, 300), 35, (130, 150, 190), -1)
        for tip in tips:
            cv2.line(image, (x + tip // 2, 300), (x + 2 * tip, 215), (130, 150, 190), 12)
        grain = np.random.default_rng(x + sum(tips)).normal(0, 2, image.shape)
        return (image * light + grain).astype(np.uint8)

    reader = FakeReader(hand_at(300, 300))
    tracker = run(reader, 3, picture=picture(300, [-30, -10]))
    frame, reader.fits = Frame(0.3, picture(300 + shift, fingers)), 0
    tracker.carry(frame, tracker.tracks)
    tracker.follow(frame, tracker.tracks)
    assert ([track.seen for track in tracker.tracks], reader.fits) == ([0.3], fitted)


def test_a_fit_that_is_carried_on_does_not_outvote_the_mirrored_one_on_which_hand_it_is():
    plain = hand_at(300, 300)
    (fit,) = plain.fits
    mirrored = replace(plain, fits=(replace(fit, crop=fit.crop.varied(mirrored=True), right=0.2),))
    track = Track(1, list(enumerate([mirrored, plain, plain, plain])))
    assert track.right == pytest.approx(0.6)


def test_hands_that_touch_stay_two():
    assert len(run(FakeReader(hand_at(300, 300), hand_at(370, 300)), 3).tracks) == 2


def test_a_find_of_the_wrong_size_for_its_person_is_not_even_fitted():
    reader = FakeReader(hand_at(300, 300, palm=15))
    assert run(reader, 3, Region("seat", SEAT.box, palm=60)).tracks == []
    assert reader.fits == 0


@pytest.mark.parametrize(("presence", "score", "shown"), [(0.99, 0.9, 1), (0.93, 0.3, 0)])
def test_a_hand_keeps_its_number_and_a_phantom_is_not_shown(presence, score, shown):
    reader, buffer = FakeReader(score=score), FrameBuffer(Frame(n, ROOM) for n in range(9))
    tracker, numbers = HandTracker(reader, buffer), set()
    for n in range(9):  # a second apart, as on a very slow machine
        reader.hands = [hand_at(300 + 10 * n, 300, presence=presence)] * (n != 4)
        numbers |= set(tracker.look(buffer.at(n)))
    assert len(numbers) == shown


@pytest.mark.parametrize(
    ("hand", "size", "words"),
    [
        (hand_at(300, 300, 18), (720, 1280), "move closer"),
        (hand_at(60, 60, 20), (120, 160), "turn your hand"),
        (hand_at(300, 300, 330), (720, 1280), "move back"),
        (hand_at(10, 300), (720, 1280), "whole hand"),
    ],
)
def test_advice_is_true(hand, size, words):
    assert words in advice(hand, ROOM[: size[0], : size[1]])


def test_a_fist_that_is_lost_in_a_deep_stroke_keeps_its_number_and_so_does_its_neighbour():
    numbers = Identities()
    before = numbers.of({1: hand_at(300, 500), 2: hand_at(520, 500)}, 0)
    left, right = hand_at(300, 500 - 4.5 * before[1].palm), hand_at(520, 500 - 4.5 * before[1].palm)
    assert numbers.of({3: right, 4: left}, 0.3) == {1: left, 2: right}
    assert list(numbers.of({5: left}, 2)) == [3]
