import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.tracking.people import PeopleTracker
from referee.tracking.person import Person
from tests.tracking.room import BLACK, BLUE, GREEN, RED, face


def walked(starts, ends, clothes, seconds=2.0):
    """Where each of the first people is taken to be at the end. Earlier ones hide later ones."""
    tracker, first = PeopleTracker(), []
    for n in range(round((seconds + 2) / 0.3)):
        share = (1 - math.cos(math.pi * min(max((0.3 * n - 0.6) / seconds, 0), 1))) / 2
        at = [a + (b - a) * share for a, b in zip(starts, ends, strict=True)]
        seen = [k for k, x in enumerate(at) if all(abs(x - other) > 70 for other in at[:k])]
        tracker.see_faces([face(at[k], clothes[k]) for k in seen], 0.3 * n)
        tracker.kept = first = first or [person.number for person in tracker.people]
    places = {person.number: person.place[0] for person in tracker.people if not person.hidden}
    return [places.get(number) for number in first]


@given(st.permutations([400, 750, 1100]), st.floats(1.5, 3))
def test_people_in_different_clothes_are_followed_wherever_they_go(ends, seconds):
    assert walked([400, 750, 1100], ends, [RED, BLUE, GREEN], seconds) == pytest.approx(ends)


@pytest.mark.parametrize("clothes", [BLACK, None])
@pytest.mark.parametrize("ends", [(750, 400, 1100), (750, 1100, 1450), (500, 750, 1000)])
def test_people_who_look_alike_swap_step_aside_and_close_ranks(clothes, ends):
    assert walked([400, 750, 1100], ends, [clothes] * 3) == pytest.approx(ends)


def test_after_a_gap_clothes_show_a_swap_and_otherwise_names_stay_with_places():
    tracker = PeopleTracker()
    tracker.see_faces([face(400, RED), face(800, BLUE)], 0)
    tracker.see_faces([face(400, BLUE), face(800, RED)], 5)
    assert [person.place[0] for person in tracker.people] == [800, 400]
    assert not tracker.replaced
    tracker.see_faces([face(400, GREEN), face(800, BLACK)], 10)
    assert [person.place[0] for person in tracker.people] == [800, 400]
    assert tracker.replaced


def test_onlookers_who_leave_are_forgotten_and_players_are_not():
    tracker = PeopleTracker()
    tracker.see_faces([face(400), face(800)], 0)
    tracker.kept = [tracker.people[0].number]
    for n in range(1, 20):
        tracker.see_faces([], 0.3 * n)
    assert [(person.place[0], person.hidden) for person in tracker.people] == [(400, True)]


@pytest.mark.parametrize("clothes", [(BLACK, BLACK, RED), (RED, BLACK, BLACK), (BLACK,) * 3])
def test_the_ends_of_a_row_cross_someone_in_a_like_top(clothes):
    assert walked([610, 840, 380], [610, 380, 840], clothes) == pytest.approx([610, 380, 840])


@given(
    st.floats(3, 8),
    st.floats(0, 1),
    st.sampled_from([120, 140]),
    st.permutations([RED, RED, GREEN]),
)
def test_someone_who_walks_briskly_across_in_front_takes_no_name(pace, phase, size, tops):
    """`pace` is in face widths a second. They hide each face in turn, and each top for longer."""
    tracker, places = PeopleTracker(), [400, 680, 960]
    for n in range(20):
        x = -100 + pace * size * max(0.3 * (n - 2 + phase), 0)
        row = [
            face(at, BLUE if abs(at - x) < 1.3 * size else top)
            for at, top in zip(places, tops, strict=True)
            if abs(at - x) > 0.75 * size
        ]
        tracker.see_faces(row + [face(x, BLUE, size)] * (0 < x < 1400), 0.3 * n)
        tracker.kept = tracker.kept or [person.number for person in tracker.people[:3]]
    players = [person for person in tracker.people if person.number in tracker.kept]
    assert [(p.place[0], p.hidden, p.doubles) for p in players] == [
        (at, False, frozenset()) for at in places
    ]


@pytest.mark.parametrize(("looks", "top"), [(2, RED), (3, BLUE)])
def test_other_clothes_are_someones_own_only_if_they_last(looks, top):
    tracker = PeopleTracker()
    for n, clothes in enumerate([RED] + [BLUE] * looks):
        tracker.see_faces([face(400, clothes)], 0.3 * n)
    assert [person.clothes for person in tracker.people] == [top]


@pytest.mark.parametrize("looks", [([450], [750, 350], [900, 550]), ([900], [700, 850], [400])])
def test_an_arm_that_was_briefly_given_a_face_can_be_an_arm_again(looks):
    tracker = PeopleTracker()
    for n, places in enumerate(looks):
        tracker.see_faces([face(x) for x in places], 0.3 * n)
        if n == 0:
            tracker.see_arms([Person(-1, (600, 500), 100, has_face=False)], 0)
    assert [person.number for person in tracker.people if not person.has_face] == [-1]
