"""People who move, from rendered pixels to the verdict."""

import itertools
import math
from dataclasses import replace

import pytest

from benchmarks import rendered
from benchmarks.choices import fingers_seen
from referee import Figure, Match
from referee.synthetic.scene import Scene
from referee.tracking.hands import HandTracker
from referee.tracking.layouts import Layout
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.views import Phase
from tests.scenes import Game, faults, figures, scripted, watched

HIDING = rendered.passer_in_the_count, rendered.faceless_passer


@pytest.mark.parametrize("scene", [scene for scene in rendered.SCENES if scene not in HIDING])
def test_everyone_keeps_their_own_throw(scene):
    assert rendered.outcome(scene, seed=0) == "right"


@pytest.mark.parametrize(("counting", "masked"), [(True, False), (False, False), (False, True)])
def test_a_count_behind_a_passer_is_a_void_round_and_still_fists_are_none(reader, counting, masked):
    script = rendered.Script.begin(seed=8)
    rendered.passer_in_the_count(script)
    passer = script.scene.actors[-1]
    passer.masked, passer.showing = masked, Figure.ROCK if masked else None
    for actor in script.scene.actors:
        actor.plans = actor.plans[: 1 + counting]
    _, *later = watched(reader, script.frames(), 3)
    assert [played.status for played in later] == ["void"] * counting
    assert all("walked in front" in played.faults[0].advice for played in later)


def test_a_throw_that_a_passer_was_well_away_from_is_scored():
    assert rendered.outcome(rendered.passer_in_the_count, seed=1) == "right"


@pytest.mark.parametrize("seed", [0, 34])
def test_a_count_behind_a_passer_with_no_face_does_not_vanish(seed):
    assert rendered.outcome(rendered.faceless_passer, seed) == "void"


@pytest.mark.parametrize("beats", [None, rendered.BEATS])
def test_a_player_who_is_hidden_as_they_throw_is_not_called_late(reader, beats):
    script = rendered.Script.begin(seed=17)
    rendered.faceless_passer(script)
    found = watched(reader, script.frames(), 3, beats)[1].faults
    assert {(f.kind, "walked in front" in f.advice) for f in found} == {("unreadable", True)}


def test_a_player_who_has_left_the_picture_is_told_how_to_come_back(reader):
    script = rendered.Script.begin(seed=1)
    rendered.lookalike_steps_in(script)
    (fault,) = watched(reader, script.frames(), 3)[1].faults
    assert fault.words == "Player 3: hold a hand up to get your name back"


def test_live_a_lookalike_who_only_throws_along_does_not_get_a_lost_name():
    assert rendered.outcome(rendered.lookalike_steps_in, 0, rendered.play) == "right"


@pytest.mark.parametrize("live", [True, False])
def test_live_people_are_followed_through_the_frames_that_a_slow_reading_skipped(reader, live):
    script = rendered.Script.begin(seed=0)
    one, other, _ = script.scene.actors
    other.shirt, start = one.shirt, one.x
    script.walk(one, other.x)
    script.walk(other, one.x)
    script.walking = 0.9, 2.9
    buffer, seats = FrameBuffer(script.frames(fps=10)), seats_for(Layout(), "ABC")
    buffer.live = live
    tracker = Tracker(reader, buffer)
    for time in (0, 0.4, 0.8, 2.7, 3.1, 3.5):
        tracker.see_people(buffer.at(time), seats)
        if not time:
            first = min(tracker.people.people, key=lambda person: person.place[0]).number
    (person,) = (person for person in tracker.people.people if person.number == first)
    assert person.place[0] == pytest.approx(one.x if live else start, abs=30)


@pytest.mark.parametrize("seed", [203, 216])
def test_an_idle_player_does_not_borrow_the_throw_of_an_onlooker_just_behind(seed):
    def scene(script):
        rendered.onlooker_behind(script, idle=1)

    assert rendered.outcome(scene, seed, rendered.play) == "right"


def test_an_onlooker_whose_first_throw_was_doubted_does_not_keep_the_name():
    assert rendered.outcome(rendered.onlooker_behind_at_first, 236, rendered.play) != "miscalled"


@pytest.mark.parametrize("seed", [2, 7])
def test_two_who_swap_across_a_third_do_not_make_that_still_fist_a_throw(seed):
    assert rendered.outcome(rendered.swap, seed) == "right"


def test_fists_that_are_carried_past_each_other_are_no_round_of_rocks():
    def scene(script):
        rendered.swap(script)
        script.walking = 4.4, 5.857

    assert rendered.outcome(scene, seed=27) != "miscalled"


@pytest.mark.parametrize("seed", [8, 15])
def test_a_count_is_followed_close_to_the_hands_while_someone_walks_behind(seed):
    """The walker's motion drowns the hands' lanes in the one, and every large part in the other."""
    assert rendered.outcome(rendered.passer_behind, seed) == "right"


def test_a_print_on_a_shirt_throws_nothing(reader):
    scene = scripted({2.5: "paper rock", 7.0: "rock rock"}, (960, 540))
    wearer = scene.actors[1]
    wearer.plans, wearer.showing = [], None

    def frames():
        for frame in scene.frames(8.5, 20):
            wearer.sprite(Figure.PAPER).paste(frame.image, wearer.x + frame.time, wearer.y)
            yield frame

    assert [faults(played) for played in watched(reader, frames(), 2)] == [
        {"Player 2": "missing"}
    ] * 2


def test_a_cut_binds_the_names_afresh_from_the_left(reader):
    before = scripted({2.0: "rock paper"}, (960, 540), seed=1)
    after = scripted({5.5: "scissors spock"}, (960, 540), seed=2)
    before.actors[0].x, before.actors[1].x = 450, 750
    after.actors[0].x, after.actors[1].x = 150, 450
    later = (f for f in after.frames(6.5, 15) if f.time >= 3.5)
    upside_down = (replace(f, pixels=f.image // 2 + f.image[::-1, :1] // 4) for f in later)
    rounds = watched(reader, itertools.chain(before.frames(3.5, 15), upside_down), 2, [2.0, 5.5])
    assert [figures(played) for played in rounds] == ["rock paper", "scissors spock"]


def test_live_the_round_waits_until_only_the_players_hold_a_hand_up(reader):
    game, views = Game(reader, Match("rpsls", ["Sam", "Julie"], target=1), seed=1), []
    onlooker = game.scene.add_onlooker(480)

    def each_frame(frame):
        views.append(game.channel.view)
        onlooker.showing = None if 3 < frame.time < 5 else Figure.SPOCK

    game.buffer.taps.append(each_frame)
    match = game.run()
    assert [dict(played.throws) for played in match.rounds] == game.truth
    assert match.rounds[0].time > 5
    assert any("Onlookers, hands down" in view.advice for view in views if view)
    counting = next(view for view in views if view and view.phase is Phase.COUNTDOWN)
    heads = [counting.places.heads[name].centre[0] for name in ("Sam", "Julie")]
    assert heads == pytest.approx([240, 720], abs=15)


def test_the_mirror_shows_no_hand_where_there_is_none(reader):
    scene = Scene(3, (960, 540))
    for actor in scene.actors:
        actor.showing = None
    buffer = FrameBuffer(scene.frames(4, 10))
    tracker = HandTracker(reader, buffer)
    assert not any(tracker.look(buffer.at(n / 10)) for n in range(35))


@pytest.mark.parametrize("seed", range(5))
def test_a_finger_that_comes_out_of_a_fist_is_seen(reader, seed):
    assert set(fingers_seen(reader, seed)) == {True}


def test_fists_that_are_only_carried_to_and_fro_throw_nothing(reader):
    scene = Scene(2, (960, 540), seed=1)
    places = [actor.x for actor in scene.actors]

    def frames():
        for time in (n / 20 for n in range(110)):
            away = 1 - math.cos(math.tau * min(max(time - 1, 0), 2.7) / 0.9)
            for actor, x in zip(scene.actors, places, strict=True):
                actor.x = x + 2 * actor.unit * away
            yield Frame(time, scene.picture(time))

    assert watched(reader, frames(), 2) == []
