"""A pause in the players' own count is no round of rocks, and a round of rocks is no pause."""

from dataclasses import replace
from functools import partial

import pytest

from benchmarks.pauses import TRIALS, Moved, counted_again, held_back, moved
from benchmarks.pumps import Count, stalled
from referee import Figure
from referee.synthetic.scene import Plan
from referee.video.frames import Frame
from tests.scenes import alter, faults, figures, scripted, watched

BEAT, SIZE = 3.0, (960, 540)


def paused(scene, when, seconds=0.9, until=6.5):
    times = (n / 20 for n in range(round(20 * until)))
    return (Frame(t, scene.picture(stalled(t, when, seconds))) for t in times)


def test_a_slow_pumpers_pause_is_not_rock_when_the_other_has_thrown(reader):
    scene = scripted({4.0: "paper scissors"}, SIZE, 1.1, style={"depth": 0.8, "pause": 0.25})
    scene.actors[0].plans = [Plan([1.8, 2.9, 4.0, 5.1], Figure.PAPER, depth=0.8, pause=0.25)]
    (played,) = watched(reader, scene.frames(6.5, 20), 2)
    assert list(faults(played)) == ["Player 1"]


@pytest.mark.parametrize(
    ("thrown", "before", "slant"),
    [
        ("paper scissors", 0.6, 7),
        ("rock paper", 0.25, 7),
        ("rock paper", 1.2, 7),
        ("paper scissors", 0.85, 7),
        ("paper scissors", 1.45, 7),
        ("paper scissors", 0.25, 70),
        ("paper scissors", 1.2, 160),
        ("rock rock", 1.2, 7),
        ("rock rock", 0.25, 7),
    ],
)
def test_a_count_may_be_drawn_out_at_any_stroke(reader, thrown, before, slant):
    scene = scripted({BEAT: thrown}, SIZE, strokes=4, style={"slant": slant})
    (played,) = watched(reader, paused(scene, BEAT - before), 2)
    assert (figures(played), played.time) == (thrown, pytest.approx(BEAT + 0.9, abs=0.2))


@pytest.mark.parametrize("thrown", ["paper scissors", "rock rock"])
def test_a_slow_count_may_linger_at_the_top_of_its_last_stroke(reader, thrown):
    scene = scripted({5.0: thrown}, SIZE, 1.15, strokes=4, style={"depth": 1.2})
    (played,) = watched(reader, paused(scene, 4.55, 0.45, until=8), 2)
    assert (figures(played), played.time) == (thrown, pytest.approx(5.45, abs=0.2))


@pytest.mark.parametrize("opens", [0, -1.5])
def test_the_only_pumper_may_pause_whether_or_not_the_other_shows_early(reader, opens):
    scene = scripted({BEAT: "scissors paper"}, SIZE, strokes=4)
    alter(scene.actors[1], pumps=False, opens=opens)
    (played,) = watched(reader, paused(scene, BEAT - 0.6), 2)
    assert played.throws["Player 1"] is Figure.SCISSORS


@pytest.mark.parametrize("stall", [(2.46, 0.64), (2.0, 0.9)], ids=["at the top", "below"])
def test_the_only_pumper_may_pause_before_a_rock_while_the_others_hand_is_down(stall):
    count = Count.random(16295)
    assert [actor.plans[0].pumps for actor in count.scene.actors] == [True, False]
    count = replace(count, start=0, throw=count.throw + stall[1], stall=stall, more=3.5)
    assert count.outcome() == "right"


def test_whoever_pauses_until_the_other_has_thrown_gains_nothing(reader):
    scene = scripted({BEAT: "scissors paper"}, SIZE)
    alter(scene.actors[1], pumps=False)
    late = scripted({BEAT + 0.6: "scissors paper"}, SIZE, strokes=4)

    def frames():
        for frame, left in zip(scene.frames(6.5, 20), paused(late, BEAT), strict=True):
            frame.image[:, :480] = left.image[:, :480]
            yield frame

    scored = [played for played in watched(reader, frames(), 2) if played.status == "scored"]
    assert [figures(played) for played in scored] == ["rock paper"]


def test_an_upward_last_stroke_after_a_pause_counts_where_the_players_have_thrown(reader):
    script = {BEAT: "paper scissors", 8.0: "scissors paper"}
    scene = scripted(script, SIZE, strokes=4, style={"slant": 160})
    rounds = watched(reader, paused(scene, 7.75, until=10.5), 2)
    assert [figures(played) for played in rounds] == list(script.values())


def test_fists_that_stop_and_open_on_the_way_up_are_asked_about(reader):
    scene = scripted({BEAT: "paper paper"}, SIZE, strokes=4, style={"slant": 170})
    (played,) = watched(reader, paused(scene, BEAT - 0.25), 2)
    assert {fault.advice for fault in played.faults} == {
        "was that a throw? Count in a steady rhythm"
    }


@pytest.mark.parametrize(("tempo", "strokes"), [(0.4, 3), (0.7, 3), (0.6, 4)])
def test_rocks_stand_when_the_next_count_follows_at_once(reader, tempo, strokes):
    second = BEAT + 0.7 + tempo * strokes
    scene = scripted({BEAT: "rock rock"}, SIZE, tempo)
    again = scripted({second: "paper scissors"}, SIZE, tempo, strokes)
    times = (n / 20 for n in range(round(20 * (second + 1.5))))
    frames = (Frame(t, (scene if t < BEAT + 0.7 else again).picture(t)) for t in times)
    assert [figures(p) for p in watched(reader, frames, 2)] == ["rock rock", "paper scissors"]


def test_rocks_stand_when_the_hands_then_relax(reader):
    scene = scripted({BEAT: "paper paper"}, SIZE, style={"opens": 1.1})
    assert [figures(played) for played in watched(reader, scene.frames(6, 20), 2)] == ["rock rock"]


def test_two_deep_strokes_that_each_swing_twice_are_no_new_count():
    count, _ = TRIALS["a pause before the last two"](11004)
    assert count.outcome() == "right"


def test_rocks_stand_when_the_hands_open_as_they_drop():
    count, _ = moved(-1.5, True, seed=3027)
    assert count.outcome() == "right"


def test_one_hand_of_three_that_seems_to_draw_back_as_they_drop_makes_no_throw(monkeypatch):
    monkeypatch.setattr("referee.tracking.pauses.WHOLE", 0.6)  # lets a fit to its knuckles pass
    count, _ = moved(-1.5, True, seed=14035)
    assert count.outcome() == "void"


@pytest.mark.parametrize("seed", [12017, 13006, 20009])
def test_a_pause_just_after_the_first_stroke_is_not_rock(seed):
    count, _ = TRIALS["a pause within the one before that"](seed)
    assert count.outcome() == "right"


@pytest.mark.parametrize("stroke", ["the last stroke", "the one before"])
def test_the_slowest_count_may_also_pause_for_a_second(stroke):
    count, _ = TRIALS[f"a pause within {stroke}"](20002)
    assert count.tempo > 1.1 and count.stall[1] > 0.95
    assert count.outcome() == "right"


@pytest.mark.parametrize(("seed", "outcome"), [(24215, "right"), (23119, "void")])
def test_a_fist_that_never_pumped_and_opens_after_a_pause_is_not_rock(seed, outcome):
    count, _ = TRIALS["a pause within the last stroke"](seed)
    plans = [actor.plans[0] for actor in count.scene.actors]
    assert {(plan.pumps, plan.figure is Figure.ROCK) for plan in plans} == {
        (True, True),
        (False, False),
    }
    assert count.outcome() == outcome


def test_brisk_rocks_are_no_part_of_the_next_count():
    count, later = counted_again(seed=12022)
    assert count.outcome(*later) == "right"


@pytest.mark.parametrize(
    ("seed", "outcome"), [(38000, "right"), (14006, "void")], ids=["two strokes", "hardly one"]
)
def test_rocks_from_a_recording_that_starts_in_mid_count_are_no_false_start(seed, outcome):
    count, later = counted_again(seed)
    assert count.start and count.outcome(*later) == outcome


@pytest.mark.parametrize(
    "trial", [counted_again, partial(moved, -1.5, True)], ids=["count", "drop"]
)
def test_upward_rocks_that_are_hardly_held_are_asked_about(trial):
    count, later = trial(14036)
    assert count.outcome(*later) == "void"


@pytest.mark.parametrize("swapped", [False, True])
def test_a_fist_that_paused_near_its_top_may_be_seen_to_leave_after_the_other(swapped):
    count, later = TRIALS["a pause within the one before"](27016)
    if swapped:
        left, right = count.scene.actors
        left.plans, right.plans = right.plans, left.plans
    assert count.outcome(*later) == "right"


def test_two_deep_strokes_that_swing_double_after_a_pause_are_no_new_count():
    count, later = TRIALS["a pause before the last two"](28019)
    assert count.outcome(*later) in ("right", "void")


@pytest.mark.parametrize("seed", [14035, 28010, 33042])
def test_a_fit_to_part_of_a_lowered_hand_is_no_stroke(seed):
    count, later = TRIALS["rocks, then hands open as they drop"](seed)
    assert count.outcome(*later) == "right"


def test_a_slow_fist_that_lingers_as_the_others_set_off_is_followed_too():
    count, later = TRIALS["a pause within the last stroke"](29005)
    assert count.outcome(*later) == "right"


def test_under_three_strokes_that_take_the_time_of_three_are_followed_to_their_end():
    count, later = TRIALS["a pause within the one before that"](28019)
    assert count.outcome(*later) == "right"


def test_a_brisk_stroke_between_sparse_frames_is_not_half_of_a_slow_one():
    count, later = counted_again(seed=31009)
    assert count.fps == 7.5 and count.outcome(*later) == "right"


def test_a_fit_to_part_of_a_fist_that_counts_anew_is_no_figure():
    count, later = counted_again(seed=31013)
    assert count.outcome(*later) == "right"


def test_the_rest_of_a_shallow_stroke_is_more_than_a_hand_that_opens():
    count, later = TRIALS["a pause within the last stroke"](20006)
    assert count.outcome(*later) == "right"


def test_one_fist_that_stirs_long_after_two_strokes_makes_no_third():
    count, later = TRIALS["a pause before the last two"](33016)
    assert count.outcome(*later) in ("right", "void")


def test_a_fist_that_is_still_under_way_is_followed_on():
    count, later = TRIALS["a pause before the last two"](33056)
    assert count.outcome(*later) == "right"


def test_the_true_tempo_may_show_in_only_two_parts_of_the_picture():
    count, later = TRIALS["a pause within the one before that"](33057)
    assert count.outcome(*later) == "right"


@pytest.mark.parametrize("seed", [35022, 38002, 38042])
def test_a_first_stroke_is_not_rock_though_the_recording_starts_with_it(seed):
    count, _ = TRIALS["a pause within the one before that"](seed)
    first_rise = count.scene.actors[0].plans[0].beats[0] - count.tempo
    assert replace(count, start=first_rise).outcome() in ("right", "void")


def test_a_brisk_stroke_that_seems_to_rise_is_not_its_own_next_stroke():
    count, later = counted_again(seed=38012)
    assert count.outcome(*later) in ("right", "void")


def test_strokes_whose_end_is_not_seen_do_not_make_the_pause_before_them_rocks():
    count, later = TRIALS["a pause within the one before that"](40019)
    assert count.outcome(*later) in ("right", "void")


def test_fists_that_pause_with_a_hand_that_has_already_opened_are_not_rocks():
    count, _ = TRIALS["a pause within the last stroke"](28010)
    assert count.outcome() == "void"


@pytest.mark.parametrize("seed", [1, 13, 31, 33, 37, 125, 198])
def test_a_stroke_that_one_player_holds_back_is_not_rock_and_makes_nobody_else_late(reader, seed):
    count, _ = held_back(seed)
    (played,) = watched(reader, (Frame(*each) for each in count.frames()), len(count.figures))
    assert played.status == "void"
    assert not any(fault.kind.is_foul for fault in played.faults)


@pytest.mark.parametrize("by", [0, -1.5, 1], ids=["in place", "lowered", "raised"])
def test_a_rock_that_lands_early_stands_though_the_hand_then_opens(reader, by):
    scene = scripted({BEAT: "paper scissors", 8.0: "paper scissors"}, SIZE)
    first, second = scene.actors[0].plans
    early = replace(second, beats=[beat - 0.18 for beat in second.beats], opens=1.2)
    scene.actors[0].plans = [first, Moved(**vars(early), hold=0.8, by=by)]
    rounds = watched(reader, scene.frames(10, 20), 2)
    assert [figures(played) for played in rounds] == ["paper scissors", "rock scissors"]
