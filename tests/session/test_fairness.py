import pytest

from referee import Figure
from referee.judging.strictness import STRICTNESS
from referee.session.policy import WATCH_LIVE
from referee.synthetic.scene import Plan
from referee.tracking.layouts import Layout
from referee.video.buffer import FrameBuffer
from tests.scenes import alter, faults, figures, scripted, watched

BEAT = 2.5


def one_round(reader, scene, beats=(BEAT,), fps=30, **options):
    (played,) = watched(reader, scene.frames(BEAT + 2, fps), len(scene.actors), beats, **options)
    return played


@pytest.mark.parametrize("beats", [(BEAT,), None])
@pytest.mark.parametrize("delay", [0.45, 0.7])
def test_only_the_late_player_is_named(reader, beats, delay):
    scene = scripted({BEAT: "rock paper scissors"})
    alter(scene.actors[1], delay)
    played = one_round(reader, scene, beats)
    assert (played.status, faults(played)) == ("void", {"Player 2": "late"})
    assert played.offsets["Player 2"] == pytest.approx(delay, abs=0.12)


@pytest.mark.parametrize("fps", [15, 30, 60])
def test_honest_players_out_of_step_are_not_accused(reader, fps):
    scene = scripted({BEAT: "scissors rock lizard paper"})
    for actor, delay in zip(scene.actors, (0, 0.15, 0.07, 0.15), strict=True):
        alter(actor, delay)
    played = one_round(reader, scene, fps=fps)
    assert (played.status, figures(played)) == ("scored", "scissors rock lizard paper")


def test_children_get_more_time(reader):
    scene = scripted({BEAT: "rock paper"})
    alter(scene.actors[1], 0.45)
    assert one_round(reader, scene, strictness=STRICTNESS["children"]).status == "scored"


@pytest.mark.parametrize("opens", [0.45, 0.55, 0.9])
def test_a_fist_that_opens_late_never_scores_as_the_late_figure(reader, opens):
    scene = scripted({BEAT: "rock paper"})
    alter(scene.actors[1], opens=opens)
    played = one_round(reader, scene)
    if opens < 0.6:
        assert faults(played) in ({"Player 2": "changed"}, {"Player 2": "late"})
    else:
        assert figures(played) == "rock rock"


def test_showing_early_without_pumping_is_fair_to_everyone(reader):
    scene = scripted({BEAT: "spock paper rock"})
    alter(scene.actors[0], opens=-1.0, pumps=False)
    alter(scene.actors[1], 0.12)
    played = one_round(reader, scene)
    assert (played.status, figures(played)) == ("scored", "spock paper rock")


@pytest.mark.parametrize("seed", range(5))
def test_a_fist_that_never_stops_pumping_is_not_rock(reader, seed):
    scene = scripted({BEAT: "rock paper"}, seed=seed)
    scene.actors[0].plans = [Plan([BEAT + 0.6 * n for n in range(-2, 5)], Figure.ROCK)]
    played = one_round(reader, scene)
    assert (played.status, list(faults(played))) == ("void", ["Player 1"])


def test_a_three_figure_game_takes_spock_for_paper_and_refuses_a_lizard(reader):
    played = one_round(reader, scripted({BEAT: "spock lizard"}), game="classic")
    assert (figures(played), faults(played)) == ("paper ?", {"Player 2": "unreadable"})


@pytest.mark.parametrize(("tempo", "depth"), [(0.45, 1.1), (0.6, 2.0), (1.1, 0.8)])
def test_live_a_player_who_is_a_whole_stroke_behind_has_not_thrown_rock(
    reader, monkeypatch, tempo, depth
):
    monkeypatch.setattr(FrameBuffer, "live", True)
    monkeypatch.setattr("tests.scenes.WATCH_RECORDING", WATCH_LIVE)
    scene = scripted(
        {BEAT: "paper scissors"}, (960, 540), tempo, style={"depth": depth, "pause": 0.15}
    )
    alter(scene.actors[0], tempo)
    assert list(faults(one_round(reader, scene, tempo=tempo))) == ["Player 1"]


@pytest.mark.parametrize("depth", [0.75, 1.1])
def test_on_a_given_beat_a_slow_pumper_who_is_a_stroke_behind_has_not_thrown_rock(reader, depth):
    style = {"depth": depth, "pause": 0.12}
    scene = scripted({BEAT: "paper scissors"}, (960, 540), 1.1, style=style)
    alter(scene.actors[0], 1.1)
    assert faults(one_round(reader, scene)) == {"Player 1": "late"}


def test_eight_in_a_wide_shot_with_idle_hands(reader):
    thrown = "rock paper scissors spock lizard paper rock scissors"
    scene = scripted({BEAT: thrown}, (1920, 1080), palm=37, idle_hands=True)
    assert figures(one_round(reader, scene)) == thrown


def test_an_idle_hand_does_not_play_for_a_player_who_throws_nothing(reader):
    scene = scripted({BEAT: "rock paper scissors"}, (1920, 1080), palm=50, idle_hands=True)
    scene.actors[1].plans, scene.actors[1].showing = [], None
    assert faults(one_round(reader, scene)) == {"Player 2": "missing"}


def test_the_hand_that_threw_plays_and_not_the_palm_or_the_drink(reader):
    scene = scripted({BEAT: "scissors rock"})
    (left, right), palm = scene.actors, scene.actors[0].palm

    def frames():
        for frame in scene.frames(BEAT + 2):
            right.sprite(Figure.ROCK).paste(frame.image, left.x + 2.6 * palm, left.y)
            right.sprite(Figure.PAPER).paste(frame.image, right.x + palm / 2, right.y + 2.4 * palm)
            yield frame

    (played,) = watched(reader, frames(), 2, [BEAT])
    assert figures(played) == "scissors rock"


@pytest.mark.parametrize("seats", ["auto", "1x2"])
@pytest.mark.parametrize("places", [(610, 690), (400, 600)])
def test_hands_that_meet_or_reach_across_stay_two_players(reader, seats, places):
    scene = scripted({BEAT: "paper scissors"})
    for actor, x in zip(scene.actors, places, strict=True):
        actor.x = x
    assert figures(one_round(reader, scene, seats=seats)) == "paper scissors"


def test_one_hand_on_a_border_is_not_counted_twice(reader):
    scene = scripted({BEAT: "paper scissors"})
    scene.actors[0].x, scene.actors[1].present = 650, False
    assert list(faults(one_round(reader, scene, seats="1x2")).values()) == ["missing"]


@pytest.mark.parametrize("seats", ["circle", "2x3"])
def test_other_layouts_seat_players_in_their_order(reader, seats):
    thrown = "rock paper scissors spock lizard"
    scene = scripted({BEAT: thrown}, (1920, 1080), layout=Layout.parse(seats))
    assert figures(one_round(reader, scene, seats=seats)) == thrown


def test_a_player_who_is_out_is_ignored_though_they_throw_on(reader):
    script = {2.5 + 3.5 * n: "rock scissors rock" for n in range(3)} | {13.0: "paper spock rock"}
    rounds = watched(
        reader, scripted(script, (960, 540)).frames(15, 15), 3, list(script), game="trinity"
    )
    assert dict(rounds[-1].throws) == {"Player 1": "paper", "Player 3": "rock"}
