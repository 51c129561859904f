"""Who joins, from plain values."""

import random
from types import SimpleNamespace

import numpy as np
import pytest

from referee.session.kiosk.holding import Holding
from referee.session.kiosk.joining import Joining
from referee.tracking.floor import OpenFloor
from tests.tracking.room import PALM, Room, face, shown


def guests_after(*steps):
    """Each step is faces, hands and seconds."""
    room, joining, held = Room(), Joining([], 1.0, random.Random(0)), {}
    room.seats, hand = (
        OpenFloor(),
        SimpleNamespace(palm=PALM, points=np.zeros((21, 2)), box=None, odds=[1] * 6),
    )
    for faces, hands, seconds in steps:
        for _ in range(round(seconds / 0.3)):
            figures, now = room.seat(faces, hands, throwing=False), room.now
            held = {
                k: held.get(k) or Holding(hand, f, now, now, (0, 0), now)
                for k, f in figures.items()
            }
            joining.update(held, room.seating.people, now)
            room.seats.joined = joining.people
    return len(joining.guests)


def right(x):
    return shown(x, "paper", right=0.95)


def left(x):
    return shown(x, "paper", right=0.05)


@pytest.mark.parametrize("faces", [[face(1000)], []])
@pytest.mark.parametrize("out", [60, 120, 180])
def test_someone_who_raises_both_hands_joins_once(faces, out):
    assert guests_after((faces, [right(1000 - out), left(1000 + out)], 4)) == 1


@pytest.mark.parametrize("faces", [[face(1000)], []])
def test_someone_who_changes_hands_joins_once(faces):
    assert guests_after((faces, [right(900)], 2), (faces, [], 1), (faces, [left(1100)], 2)) == 1


@pytest.mark.parametrize(
    "hands", [(right(900), right(1220)), (left(1000), right(1200)), (right(900), left(1420))]
)
def test_neighbours_without_faces_both_join_and_may_lower_their_hands(hands):
    assert guests_after(([], hands, 2), ([], [], 6)) == 2


def test_a_left_hand_that_is_taken_for_a_right_one_does_not_join():
    assert guests_after(([face(1000)], [right(980), right(1190)], 4)) == 1


def test_a_masked_neighbour_joins():
    assert guests_after(([face(1000)], [right(940), right(1300)], 4)) == 2


def test_someone_who_walks_off_is_dropped():
    pair = [face(600), face(1400)]
    assert guests_after((pair, [right(540), right(1340)], 2), (pair[:1], [], 5)) == 1
