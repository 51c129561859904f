"""Whose hand is whose, with no picture and no network."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import Figure
from tests.tracking.room import (
    BLACK,
    BLUE,
    EYES,
    GREEN,
    PALM,
    RED,
    WHITE,
    Room,
    face,
    hanging,
    shown,
    thrown,
)

ROW = [face(600, RED), face(1000, BLUE), face(1400, GREEN)]
ALL = {"A": "rock", "B": "paper", "C": "scissors"}


def throws(*places):
    return [thrown(x, figure) for x, figure in zip(places, ALL.values(), strict=True) if x]


def without(name):
    return {other: figure for other, figure in ALL.items() if other != name}


@pytest.fixture
def room():
    """After a first round."""
    room = Room()
    assert room.seat(ROW, throws(600, 1000, 1400)) == ALL
    return room


def test_names_are_given_from_the_left_whatever_was_found_first():
    assert Room().seat(ROW[::-1], throws(600, 1000, 1400)[::-1]) == ALL


@pytest.mark.parametrize("x", [200, 1800])
def test_an_onlooker_who_steps_in_takes_no_seat(room, x):
    crowd, extra = [*ROW, face(x)], thrown(x, "spock")
    assert room.seat(crowd, [*throws(600, 1000, 1400), extra]) == ALL
    assert room.seat(crowd, [*throws(600, 1000, None), extra]) == without("C")


def test_an_onlooker_behind_the_row_takes_no_seat_even_in_the_first_round():
    behind = replace(thrown(800, "spock"), palm=0.6 * PALM)
    assert Room().seat([*ROW, face(800, size=60)], [*throws(600, 1000, 1400), behind]) == ALL


@pytest.mark.parametrize(("lower", "seated"), [(-80, False), (200, True)])
def test_a_small_face_over_a_shoulder_is_behind_the_row_unless_it_is_a_childs(lower, seated):
    small = replace(face(800, size=76), place=(800, EYES + lower))
    hand = replace(thrown(800, "spock", y=EYES + lower + 100), palm=0.76 * PALM)
    called = Room().seat([*ROW, small], [*throws(600, 1000, None), hand])
    assert ("spock" in called.values()) is seated


def test_a_players_pose_alone_does_not_take_the_hand_of_an_onlooker_behind_them(room):
    crowd = [*ROW, face(740, size=62)]
    room.look(crowd)
    first = next(person.number for person in room.people.people if person.place[0] == 600)
    hand = replace(thrown(700, "spock", right=0.6), palm=0.7 * PALM, owners=frozenset([first]))
    assert room.seat(crowd, [*throws(None, 1000, 1400), hand]).get("A") != "spock"


def posed(room, crowd, hand, owner, stranger):
    """With the pose network's word on the people at these two places."""
    room.look(crowd)
    numbers = {person.place[0]: frozenset([person.number]) for person in room.people.people}
    return replace(hand, owners=numbers[owner], strangers=numbers[stranger])


@pytest.mark.parametrize(("last", "called"), [(700, "spock"), (560, "BEHIND")])
def test_in_front_of_an_onlooker_poses_vouch_only_for_a_throw_in_its_usual_place(last, called):
    room = Room()
    room.seat(ROW, throws(last, 1000, 1400))
    crowd = [*ROW, face(740, size=80)]
    hand = posed(room, crowd, thrown(700, "spock"), owner=600, stranger=740)
    assert room.seat(crowd, [*throws(None, 1000, 1400), hand])["A"] == called


def test_a_player_whose_arm_is_lent_to_an_onlooker_is_not_told_that_no_hand_was_seen(room):
    crowd = [*ROW, face(740, size=80)]
    hand = posed(room, crowd, thrown(700, "spock"), owner=740, stranger=600)
    assert room.seat(crowd, [*throws(None, 1000, 1400), hand]) == ALL | {"A": "BEHIND"}


def test_an_onlooker_who_is_lent_a_players_arm_does_not_get_their_name():
    room, crowd = Room(), [*ROW, face(740, size=80)]
    hand = posed(room, crowd, thrown(700, "spock"), owner=740, stranger=600)
    room.seat(crowd, [*throws(None, 1000, 1400), hand])
    assert room.seating.people["A"].place[0] == 600


def test_a_throw_that_may_be_an_onlookers_is_in_doubt_until_they_step_aside():
    room, crowd = Room(), [*ROW, face(740, size=80)]
    hand = posed(room, crowd, thrown(700, "spock"), owner=600, stranger=740)
    others = throws(None, 1000, 1400)
    assert [room.seat(crowd, [*others, hand])["A"] for _ in range(4)] == ["BEHIND"] * 4
    assert room.seat(ROW, [*others, thrown(700, "rock")]) == ALL


@pytest.mark.parametrize(
    "again", [{"lost": True, "centre": (780, EYES + 60)}, {"palm": 0.55 * PALM}, {"figure": None}]
)
def test_a_second_find_of_an_onlookers_hand_does_not_free_it_for_a_player(again):
    hand = thrown(705, "spock", right=0.3)
    twice = replace(thrown(735, "spock", right=0.9), **{"palm": 0.7 * PALM} | again)
    calls = Room().seat([*ROW, face(740, size=80)], [*throws(None, 1000, 1400), hand, twice])
    assert calls["A"] == "BEHIND"


@pytest.mark.parametrize("size", [42, 52, 62])
def test_a_fist_that_is_taken_for_a_face_is_no_onlooker(size):
    fist = thrown(440, "rock", y=EYES + 10, right=0.9)
    assert Room().seat([*ROW, face(440, size=size)], [fist, *throws(None, 1000, 1400)]) == ALL


def test_an_onlooker_with_a_hand_before_their_face_is_still_there(room):
    hand = replace(thrown(440, "spock", y=EYES + 10), palm=0.65 * PALM)
    assert "spock" not in room.seat([*ROW, face(440, size=65)], [hand]).values()


def test_poses_do_not_exchange_the_hands_of_a_player_and_an_onlooker_behind(room):
    crowd = [*ROW, face(740, size=80)]
    theirs = posed(room, crowd, thrown(730, "spock"), owner=600, stranger=740)
    own = posed(room, crowd, thrown(620, "rock"), owner=740, stranger=600)
    assert room.seat(crowd, [*throws(None, 1000, 1400), theirs, own])["A"] in ("rock", "BEHIND")


@pytest.mark.parametrize("size", [85, 100, 105])
def test_a_face_between_two_who_stand_side_by_side_is_behind_them_whatever_its_size(size):
    room, crowd = Room("AB"), [face(600), face(920), face(760, size=size)]
    calls = room.seat(crowd, [thrown(540, "rock"), thrown(760, "spock")])
    assert "spock" not in calls.values()
    assert [room.seating.people[name].place[0] for name in "AB"] == [600, 920]


@pytest.mark.parametrize("rounds", [1, 4])
def test_throwing_from_behind_an_idle_person_never_wins_a_name(rounds):
    room, crowd = Room(), [*ROW, face(1590, size=87)]
    for _ in range(rounds):
        hands = [*throws(600, 1000, None), thrown(1660, "spock")]
        assert room.seat(crowd, hands) == ALL | {"C": "BEHIND"}
    assert room.seat(crowd, throws(600, 1000, 1340)) == ALL


def test_live_such_a_person_gets_the_name_by_holding_a_hand_up_for_long():
    room, crowd = Room("A"), [face(1400), face(1590, size=87)]
    hand = shown(1660, "rock")
    assert room.wait(crowd, [hand], 3) == {"A": "BEHIND"}
    assert room.wait(crowd, [hand], 3) == {"A": "rock"}


def test_a_player_who_is_out_keeps_their_hand(room):
    room.in_play = ["A", "C"]
    assert room.seat(ROW, throws(600, 1000, None)) == {"A": "rock"}


@pytest.mark.parametrize("gone", [False, True])
def test_a_match_is_taken_up_with_a_player_out(gone):
    room = Room()
    room.in_play = ["A", "C"]
    faces, hands = ROW[:: 1 + gone], throws(600, None if gone else 1000, 1400)
    assert room.seat(faces, hands) == without("B")


@pytest.mark.parametrize(
    "other",
    [
        hanging(1130),
        hanging(1130, stroke=0.6, changed=True),  # just lowered
        shown(1060, "paper", y=EYES + 370, angle=1.5),  # on the table
        shown(1000, "rock", y=EYES + 75, angle=3.1),  # a chin, taken for a fist
        shown(1000, "paper", idle=True),  # a print on the shirt
        thrown(750, "spock", right=0.02),  # the neighbour's left hand
    ],
)
def test_nothing_stands_in_for_a_player_who_throws_nothing(room, other):
    assert "B" not in room.seat(ROW, [*throws(600, None, 1400), other])
    assert "B" not in Room().seat(ROW, [*throws(600, None, 1400), other])


def test_a_still_early_shower_keeps_their_seat_and_a_throw_beats_a_drink(room):
    hands = [shown(600, "rock"), hanging(730), *throws(None, 1000, 1400), shown(1500, "rock")]
    assert room.seat(ROW, hands) == ALL


def test_a_hand_in_the_gap_goes_to_the_side_that_it_is_from():
    pair = [face(800), face(1120)]
    assert Room("AB").seat(pair, [thrown(960, "rock", right=0.02)]) == {"A": "rock"}
    assert Room("AB").seat(pair, [thrown(960, "rock", right=0.98)]) == {"B": "rock"}


def test_real_doubt_is_reported_and_put_to_the_pose_network(room):
    crowd, between = [*ROW, face(1760)], thrown(1580, "spock")
    assert room.seat(crowd, [*throws(600, 1000, None), between])["C"] == "WHOSE"
    asked = {person.place[0]: person.number for person, _ in room.seating.questions}
    assert set(asked) == {1400, 1760}
    own = replace(between, owners=frozenset([asked[1400]]), strangers=frozenset([asked[1760]]))
    assert room.seat(crowd, [*throws(600, 1000, None), own])["C"] == "spock"


def test_doubt_that_changes_no_call_voids_nothing(room):
    hands = throws(None, 1000, 1400)
    assert room.seat(ROW, [thrown(540, "rock"), thrown(660, "rock"), *hands]) == ALL
    assert room.seat(ROW, [thrown(540, "rock"), thrown(660, "paper"), *hands])["A"] == "WHICH"


def test_those_who_hold_a_hand_up_play_and_too_many_must_lower_theirs():
    room, hands = Room("AB"), [shown(600, "rock"), shown(1400, "paper")]
    assert set(room.seat(ROW, [*hands, thrown(1000, "rock")]).values()) == {"CROWDED"}
    assert room.seat(ROW, [*hands, hanging(1130)]) == {"A": "rock", "B": "paper"}
    assert room.seat(ROW, [hands[0], thrown(1000, "spock")]) == {"A": "rock"}


def test_a_lost_player_gets_their_name_back_by_holding_a_hand_up(room):
    room.wait(ROW[:2], [], 4)
    back = [*ROW[:2], face(200, GREEN)]
    room.wait(back, [], 1)
    assert room.seating.people["C"].hidden
    assert room.wait(back, [shown(200, "rock")], 2.1) == {"C": "rock"}


@given(st.sampled_from([GREEN, None]), st.booleans(), st.floats(1.5, 9), st.integers(60, 220))
def test_a_lookalike_who_walks_into_an_empty_place_takes_no_seat(top, walks_off, gap, step):
    room, others = Room(), ROW[:2]
    room.seat([*others, face(1950, top)], throws(600, 1000, 1950))
    for x in range(1950, 2400, 130) if walks_off else ():
        room.wait([*others, face(x, top)], [], 0.3)
    room.wait(others, [], gap)
    for x in range(2350, 1950, -step):
        room.wait([*others, face(x, top)], [], 0.3)
    for _ in range(2):
        calls = room.seat([*others, face(1950, top)], throws(600, 1000, 1950))
        assert (calls["A"], calls["B"]) == ("rock", "paper")
        assert calls.get("C") in (None, "WHO", "WHOSE")


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("steps", [[980, 740, 600], [980, 860, 740, 620]])
def test_a_player_who_leaves_between_two_looks_is_not_the_next_face_at_that_edge(side, steps):
    def row(*places):
        return [face(1200, BLUE), *(face(1200 + side * x, GREEN) for x in places)]

    room, stays = Room("AB"), "AB"[side < 0]
    hands = [thrown(1200, "rock"), thrown(1200 + side * 600, "paper")]
    room.seat(row(600), hands)
    for places in ([700], [880], *[[]] * 7, *([x] for x in steps)):
        room.wait(row(*places), [], 0.3)
    assert room.seat(row(600), hands) == {stays: "rock"}


@given(st.floats(0, 4), st.integers(1750, 2350), st.integers(2150, 2350), st.sampled_from([-1, 1]))
def test_a_player_who_sets_off_while_nobody_looks_has_left_too(unwatched, last, entry, side):
    def row(*places):
        return [face(1200, BLUE), *(face(1200 + side * (x - 1200), GREEN) for x in places)]

    room, stays = Room("AB"), "AB"[side < 0]
    hands = [thrown(1200, "rock"), thrown(1200 + side * 400, "paper")]
    room.seat(row(1600), hands)
    room.now += unwatched
    for places in ([last], *[[]] * 7, *([x] for x in range(entry, 1600, -150))):
        room.wait(row(*places), [], 0.3)
    calls = room.seat(row(1600), hands)
    assert calls.pop(stays) == "rock"
    assert set(calls.values()) <= {"WHOSE"}


@pytest.mark.parametrize("x", [1400, 2250])
def test_a_player_who_only_turns_away_for_a_while_throws_on(x):
    room, row = Room(), [*ROW[:2], face(x, GREEN)]
    room.seat(row, throws(600, 1000, x))
    room.wait(ROW[:2], [], 9)
    assert room.seat([*ROW[:2], face(x + 60, GREEN)], throws(600, 1000, x)) == ALL


def test_a_player_who_walks_out_and_back_in_holds_a_hand_up(room):
    for x in (*range(1400, 2400, 150), *[None] * 9, *range(2350, 1400, -150)):
        room.wait([*ROW[:2], face(x, GREEN)] if x else ROW[:2], [], 0.3)
    hand = shown(1400, "rock")
    assert room.wait(ROW, [hand], 0.9) == {}
    assert room.wait(ROW, [hand], 1.2) == {"C": "rock"}


@pytest.mark.parametrize("pause", [False, True])
@pytest.mark.parametrize("count", [0.9, 1.8, 3.6, 6])
def test_a_count_in_which_no_hand_is_looked_at_is_no_hold(room, count, pause):
    for x in (*range(1400, 2400, 150), *[None] * 9, *range(2350, 1400, -150)):
        room.wait([*ROW[:2], face(x, GREEN)] if x else ROW[:2], [], 0.3)
    fist = shown(1400, "rock")
    room.wait(ROW, [fist], 0.9)
    room.look(ROW, count)
    if pause:
        assert room.wait(ROW, [fist], 0.3) == {}
    assert room.seat(ROW, throws(600, 1000, 1400)) == without("C")


def test_a_hold_is_finished_on_a_machine_that_looks_only_once_a_second(room):
    room.wait(ROW[:2], [], 4)
    back, hand = [*ROW[:2], face(200, GREEN)], shown(200, "rock")
    for _ in range(6):
        room.look(back, 0.6)
        calls = room.wait(back, [hand], 0.3)
    assert calls == {"C": "rock"}


def test_a_stranger_must_hold_a_hand_up_for_long_and_a_known_onlooker_never_can(room):
    onlooker = face(1800)
    room.look([*ROW, onlooker], 1)
    assert room.wait([*ROW[:2], onlooker], [shown(1800, "rock")], 9) == {}
    crowd, hand = [*ROW[:2], onlooker, face(200, RED)], shown(200, "rock")
    assert room.wait(crowd, [hand], 3) == {}
    assert room.seat(crowd, [thrown(200, "rock")]) == {}
    assert room.wait(crowd, [hand], 6) == {"C": "rock"}


def test_a_player_who_is_taken_for_an_onlooker_in_a_like_top_can_still_come_back():
    room, other = Room("AB"), face(1500, BLUE)
    room.seat([face(300), face(700), other], [thrown(700, "rock"), thrown(1500, "paper")])
    room.look([face(300), other], 1.2)
    room.look([other])
    back, hand = [face(330), other], shown(330, "rock")
    assert room.wait(back, [hand], 3) == {}
    assert room.wait(back, [hand], 3) == {"A": "rock"}


@pytest.mark.parametrize("top", [BLACK, None])
def test_a_player_who_was_exchanged_with_a_passer_can_still_come_back(top):
    room, other = Room("AB"), face(1500, BLUE)
    room.seat([face(400, top), face(800, top), other], [thrown(400, "rock"), thrown(1500, "paper")])
    for x in (700, 600, 500):
        room.look([face(400, top), face(x, top), other])
    for x in (300, 200, 100):  # the one who was there first seems to be the one who walks off
        room.look([face(x, top), face(500, top), other])
    stayed, hand = [face(500, top), other], shown(500, "rock")
    assert room.wait(stayed, [hand], 3) == {}
    assert room.wait(stayed, [hand], 3) == {"A": "rock"}


def test_a_player_who_was_taken_for_a_newcomer_at_one_look_can_still_come_back(room):
    room.look([*ROW, face(300, RED)])
    there, hand = [face(300, RED), *ROW[1:]], shown(300, "rock")
    assert room.wait(there, [hand], 3) == {}
    assert room.wait(there, [hand], 3) == {"A": "rock"}


def turned(room, faces, *paths):
    """Each path is a top, and its places from look to look. No face shows over those."""
    room.backs = []
    room.look(faces, 1.5)
    for places in zip(*(path for _, path in paths), strict=True):
        room.backs = [face(x, top) for x, (top, _) in zip(places, paths, strict=True)]
        room.look([each for each in faces if each.clothes not in dict(paths)])
    room.backs = []


def walk(start, end, looks, delay=0, length=20):
    return [start + (end - start) * min(max((n - delay) / looks, 0), 1) for n in range(length)]


@given(st.integers(5, 8), st.integers(2, 10), st.booleans())
def test_a_lookalike_who_comes_and_goes_with_no_face_seen_takes_no_seat(looks, delay, shows_face):
    room, row = Room(), [*ROW[:2], face(1800, GREEN)]
    room.seat(row, throws(600, 1000, 1800))
    turned(room, row, (GREEN, walk(1800, 2800, looks)), (GREEN, walk(2800, 1800, looks, delay)))
    room.backs = [row[2]]
    calls = room.seat(row[: 2 + shows_face], throws(600, 1000, 1800))
    assert calls.pop("C", "WHO") == "WHO"
    assert calls == without("C")


@given(
    st.sampled_from([(1000, 600, 1400), (1400, 1000, 600), (600, 1400, 1000)]), st.integers(4, 9)
)
def test_names_follow_people_who_swap_with_their_backs_turned(ends, looks):
    room = Room()
    room.seat(ROW, throws(600, 1000, 1400))
    walks = [(f.clothes, walk(f.place[0], x, looks)) for f, x in zip(ROW, ends, strict=True)]
    turned(room, ROW, *walks)
    swapped = [face(x, f.clothes) for f, x in zip(ROW, ends, strict=True)]
    assert room.seat(swapped, throws(*ends)) == ALL


@pytest.mark.parametrize("gap", [280, 400, 800])
@pytest.mark.parametrize("swaps", [True, False])
def test_like_tops_with_their_backs_turned_void_one_round_if_they_meet(gap, swaps):
    room, pair, hands = Room("AB"), [face(600), face(600 + gap)], throws(600, 600 + gap, None)
    sure = room.seat(pair, hands)
    way = gap * swaps
    turned(
        room, pair, (BLACK, walk(600, 600 + way, 6)), (BLACK, walk(600 + gap, 600 + gap - way, 6))
    )
    assert room.seat(pair, hands) == (dict.fromkeys("AB", "WHO") if swaps else sure)
    assert room.seat(pair, hands).keys() == sure.keys()
    assert set(room.seat(pair, hands).values()) == {"rock", "paper"}


@pytest.mark.parametrize("wall", [WHITE, GREEN])
@pytest.mark.parametrize("back", [GREEN, BLACK])
def test_a_player_who_turns_round_on_the_spot_causes_no_doubt(room, wall, back):
    """Their back may be of another colour, and the wall of their own."""
    room.wall, room.backs = wall, [face(1400, back)]
    room.look(ROW, 1.5)
    room.look(ROW[:2], 6)
    assert room.seat(ROW, throws(600, 1000, 1400)) == ALL


def test_a_hand_where_neither_face_nor_top_of_a_player_is_left_is_doubted_once(room):
    room.backs = [face(1400, BLACK)]
    room.look(ROW, 1.5)
    room.look(ROW[:2], 3)
    assert room.seat(ROW[:2], throws(600, 1000, 1400)) == ALL | {"C": "WHO"}
    assert room.seat(ROW[:2], throws(600, 1000, 1400)) == ALL


def test_a_new_face_beside_a_player_whose_back_is_turned_is_not_surely_theirs(room):
    room.backs = [ROW[2]]
    room.look(ROW[:2], 3)
    calls = room.seat([*ROW[:2], face(1720, GREEN)], throws(600, 1000, 1720))
    assert calls.get("C") in (None, "WHO")


@given(st.integers(130, 240), st.integers(0, 100), st.integers(0, 3), st.integers(2200, 2380))
def test_a_lookalike_who_enters_as_a_player_leaves_takes_no_seat(step, phase, gap, entry):
    room, others = Room(), ROW[:2]
    room.seat(ROW, throws(600, 1000, 1400))
    for x in (*range(1400 + phase, 2400, step), *[None] * gap, *range(entry, 1400, -150)):
        room.wait([*others, face(x, GREEN)] if x else others, [], 0.3)
    assert room.seat(ROW, throws(600, 1000, 1400)).get("C") in (None, "WHO", "WHOSE")


def huddle(room):
    """Two in like tops come together, and part again after a while."""
    for apart in (300, 200, 100, 0, 0, 0, 0, 100, 200, 300, 400):
        room.look([face(800 - apart / 2), face(800 + apart / 2)][: 1 + bool(apart)])


@pytest.mark.parametrize("names", ["AB", "A"])
def test_people_who_may_have_been_exchanged_are_asked_once_to_stand_by_their_names(names):
    room, pair = Room(names), [face(600), face(1000)]
    room.seat(pair, throws(600, 1000, None)[: len(names)])
    huddle(room)
    assert room.seat(pair, throws(600, 1000, None)) == dict.fromkeys(names, "WHO")
    shown_at = {name: person.place[0] for name, person in room.seating.people.items()}
    for x in range(600, 1001, 80):  # they were wrong, so they change places
        room.wait([face(x), face(1600 - x)], [], 0.3)
    for _ in range(2):
        figures = room.seat(pair, throws(600, 1000, None))
        assert figures == {n: "rock" if x == 600 else "paper" for n, x in shown_at.items()}


def test_an_onlooker_who_walks_past_after_that_question_gets_no_name():
    room = Room("A")
    room.seat([face(600), face(1000)], throws(600, None, None))
    huddle(room)
    assert room.seat([face(600), face(1000)], throws(600, 1000, None)) == {"A": "WHO"}
    at = room.seating.people["A"].place[0]
    for step in range(-4, 5):
        other = at + step * (100 if at > 800 else -100)
        room.wait([face(at), face(other)][: 1 + bool(step)], [], 0.3)
    assert room.seat([face(at), face(other)], [thrown(at, "rock"), thrown(other, "paper")]) == {
        "A": "rock"
    }


def test_a_huddle_before_the_names_are_given_voids_nothing():
    room, pair = Room("AB"), [face(600), face(1000)]
    room.look(pair)
    huddle(room)
    room.wait(pair, [shown(600, "rock"), shown(1000, "rock")], 0.6)
    room.seats.bind(room.seating)
    assert room.seat(pair, throws(600, 1000, None)) == without("C")


def test_an_idle_onlooker_is_not_long_taken_for_a_player_who_is_out_and_gone():
    waiting, throwing = Room(), Room()
    waiting.in_play = throwing.in_play = ["B", "C"]
    hands = [shown(600, "rock"), shown(1000, "paper")]
    assert waiting.wait(ROW, hands, 6) == {"B": "rock", "C": "paper"}
    rounds = [throwing.seat(ROW, throws(600, 1000, None)) for _ in range(3)]
    assert rounds == [{"B": "paper"}, {"B": "paper"}, {"B": "rock", "C": "paper"}]


def test_someone_who_only_stood_there_loses_the_name_after_two_rounds():
    room, hands = Room("AB"), [thrown(1000, "rock"), thrown(1400, "paper")]
    room.seat(ROW[:2], hands[:1])
    assert "A" not in room.seat(ROW, hands)
    assert room.seat(ROW, hands) == {"A": "rock", "B": "paper"}


def test_a_nearer_bystander_does_not_block_a_lone_player():
    assert Room("A").seat([face(600, size=170), face(1400)], [thrown(1400, "rock")]) == {
        "A": "rock"
    }


def test_a_bare_arm_gets_no_seat_by_throwing_along():
    room = Room("AB")
    room.seat([], throws(400, 800, None))
    for _ in range(4):
        room.look([], 4)
        assert room.seat([], throws(None, 800, 1500)) == {"B": "paper"}


def test_a_face_that_is_turned_away_keeps_its_hand(room):
    room.look(ROW[:2], 6)
    assert room.seat(ROW[:2], throws(600, 1000, 1400)) == ALL


@pytest.mark.parametrize("faces", [[], ROW[:1], ROW[::2]])
def test_players_without_faces_are_their_arms(faces):
    room = Room()
    assert room.seat(faces, [*throws(600, 1000, 1400), hanging(1130)]) == ALL
    assert room.seat(faces, [*throws(640, None, 1360), thrown(1850, "spock")]) == without("B")
    assert room.seat(ROW, throws(600, 1000, 1400)) == ALL


def test_bare_arms_that_all_move_keep_their_order():
    room = Room()
    room.seat([], throws(200, 500, 800))
    assert room.seat([], throws(1400, 1800, 2200)) == ALL


def test_the_palm_under_a_fist_is_no_second_player():
    fist = thrown(900, "rock", angle=1.5)
    palm = shown(900, "paper", y=EYES + 200, angle=1.5, underneath=True)
    assert Room("AB").seat([], [fist, palm]) == {"A": "rock"}


def test_a_circle_is_seated_clockwise_from_the_top_and_hands_may_point_down():
    def arm(turns, figure):
        angle = math.tau * turns
        x, y = 1200 + 200 * math.sin(angle), 540 - 200 * math.cos(angle)
        return shown(x, figure, y, angle=math.remainder(angle + math.pi, math.tau))

    room, hands = Room(seats="circle"), [arm(n / 3, f) for n, f in enumerate(ALL.values())]
    assert room.seat([], hands[::-1]) == ALL
    assert room.seat([], hands[1:]) == without("A")


def test_a_grid_cell_owns_its_name():
    room = Room(seats="1x3")
    assert room.seat([], throws(400, 780, 2000)) == ALL
    assert room.seat([], [*throws(400, None, 2000), shown(560, "spock")]) == without("B")


figures = st.sampled_from(list(Figure))
# Style, figure, and the hand's distance from the face on its own side, in pixels.
parts = st.tuples(st.sampled_from([thrown, shown, None]), figures, st.integers(-150, 150))


def hand_of(x, part, size=1.0):
    style, figure, out = part
    hand = style(x + out * size, figure, right=0.02 if out > 0 else 0.98) if style else hanging(x)
    return replace(hand, palm=PALM * size, changed=True)


def played(places, styles, extra_faces=(), extra_hands=(), order=list):
    room, faces = Room("ABCD"[: len(places)]), [face(x) for x in places]
    room.seat(faces, [thrown(x, "rock") for x in places])
    room.look(faces, 1)
    hands = [hand_of(x, part) for x, part in zip(places, styles, strict=True)]
    return room.seat(order([*faces, *extra_faces]), order([*hands, *extra_hands]))


@given(st.lists(parts, min_size=2, max_size=4), st.integers(320, 500), parts, st.data())
def test_adding_an_onlooker_never_changes_a_scored_throw(styles, gap, part, data):
    places = [600 + gap * n for n in range(len(styles))]
    spots = [(places[0] - gap, 1), (places[-1] + gap, 1), *((x + gap / 2, 0.6) for x in places)]
    x, size = data.draw(st.sampled_from(spots))
    alone = played(places, styles)
    watched = played(places, styles, [face(x, RED, 100 * size)], [hand_of(x, part, size)])
    scored = {name: figure for name, figure in watched.items() if isinstance(figure, Figure)}
    assert scored.items() <= alone.items()


@given(st.lists(parts, min_size=2, max_size=4), st.integers(320, 500), st.randoms())
def test_everyone_gets_their_own_throw_in_whatever_order_things_are_found(styles, gap, rng):
    places = [600 + gap * n for n in range(len(styles))]
    seated = played(places, styles, order=lambda items: rng.sample(items, len(items)))
    assert seated == {"ABCD"[n]: figure for n, (style, figure, _) in enumerate(styles) if style}


def test_with_no_onlooker_a_hand_before_a_neighbour_is_not_blamed_on_one():
    faces = [face(x) for x in (600, 900, 1200)]
    for x in range(640, 1160, 20):
        room = Room()
        room.seat(faces, [thrown(at, "paper") for at in (600, 900, 1200)])
        hands = [thrown(560, "rock"), thrown(x, "lizard", right=0.05), thrown(1240, "spock")]
        assert not {"WHOSE", "BEHIND"} & set(room.seat(faces, hands).values())
