"""Rounds with no countdown, and what `watch` says when it finds none."""

import re
from dataclasses import replace

import cv2
import numpy as np
import pytest

from referee import Figure
from referee.synthetic.scene import Plan, Scene
from referee.video.frames import Frame
from tests.scenes import alter, faults, figures, save, scripted, watched

BEAT, SIZE = 2.5, (960, 540)


@pytest.mark.parametrize(
    "style",
    [
        {"tempo": 0.35, "strokes": 4},
        {"tempo": 0.9},
        {"tempo": 1.2, "style": {"pause": 0.25}},
        {"style": {"slant": 90}},
        {"style": {"slant": 180, "depth": 0.7}, "tempo": 0.4, "strokes": 4},
    ],
)
def test_the_players_own_beat_is_found(reader, style):
    script = {4.0: "rock rock", 10.0: "paper scissors"}
    rounds = watched(reader, scripted(script, (960, 540), **style).frames(11.5, 20), 2)
    assert [figures(played) for played in rounds] == list(script.values())
    assert [played.time for played in rounds] == pytest.approx(list(script), abs=0.15)


def test_a_rock_that_is_thrown_upwards_counts_in_later_rounds_too(reader):
    script = {3.0: "paper scissors", 8.0: "rock rock"}
    frames = scripted(script, SIZE, style={"slant": 180, "depth": 1.5}).frames(9.5, 20)
    assert [figures(played) for played in watched(reader, frames, 2)] == list(script.values())


@pytest.mark.parametrize(("depth", "asked"), [(1.2, True), (3.6, False)])
def test_fists_that_stop_at_the_top_are_no_rocks_and_by_the_face_they_cheer(reader, depth, asked):
    scene = scripted({3.0: "paper scissors", 8.6: "rock rock"}, SIZE, strokes=4)
    for actor in scene.actors:
        actor.plans[1] = replace(actor.plans[1], depth=depth)
    frames = (Frame(n / 20, scene.picture(min(n / 20, 8.35))) for n in range(200))
    _, *later = watched(reader, frames, 2)
    assert [played.status for played in later] == ["void"] * asked
    assert all("was that rock?" in played.faults[0].advice for played in later)


def test_a_cheer_before_the_first_round_is_no_rock(reader):
    scene = scripted({3.0: "rock rock"}, SIZE, strokes=4, style={"depth": 3.6})
    frames = (Frame(n / 20, scene.picture(min(n / 20, 2.75))) for n in range(90))
    assert watched(reader, frames, 2) == []


def test_rocks_that_stop_at_the_top_a_second_time_count(reader):
    scene = scripted({2.5: "paper scissors", 7.0: "rock rock"}, SIZE, 0.6, 4, {"depth": 1.2})

    def frames():
        """From the top of the last stroke, a pause and then the same count again."""
        for time in (n / 20 for n in range(250)):
            shown = time if time < 8.5 else time - 3.6
            yield Frame(time, scene.picture(min(shown, 6.75)))

    assert [p.status for p in watched(reader, frames(), 2)] == ["scored", "void", "scored"]


def edited(scene, cut, seconds):
    """From the cut on, a camera that is further off, and shows the furniture."""
    furniture = np.random.default_rng(0).integers(0, 255, (9, 16, 1), np.uint8).repeat(3, axis=2)
    for frame in scene.frames(seconds, 20):
        wider = cv2.resize(furniture, SIZE, interpolation=cv2.INTER_NEAREST)
        wider[160:460, 60:700] = cv2.resize(frame.image[40:415, 80:880], (640, 300))
        yield Frame(frame.time, wider) if frame.time > cut else frame


@pytest.mark.parametrize(("cut", "tempo"), [(-0.3, 1.0), (-0.1, 0.5), (0.1, 0.5)])
def test_a_cut_in_the_last_stroke_is_a_void_round(reader, cut, tempo):
    scene = scripted({4.0: "paper scissors"}, SIZE, tempo)
    (played,) = watched(reader, edited(scene, 4 + cut, 5.5), 2)
    assert played.status == "void"
    assert {fault.advice for fault in played.faults} == {"the picture jumped during the throw"}


def test_a_cut_voids_a_count_whose_fists_were_never_sharp(reader):
    frames = edited(scripted({4.0: "paper scissors"}, SIZE), 3.9, 5.5)
    blurred = (Frame(frame.time, cv2.blur(frame.image, (45, 45))) for frame in frames)
    assert [played.status for played in watched(reader, blurred, 2)] == ["void"]


@pytest.mark.parametrize("cut", [2.3, 4.9])
def test_a_cut_before_the_last_two_strokes_or_after_the_hold_costs_nothing(reader, cut):
    scene = scripted({4.0: "paper scissors"}, SIZE)
    assert [figures(p) for p in watched(reader, edited(scene, cut, 6), 2)] == ["paper scissors"]


def grainy(frames):
    rng = np.random.default_rng(0)
    for frame in frames:
        grain = cv2.resize(rng.normal(0, 4, (180, 320)).astype(np.float32), SIZE)[..., None]
        yield Frame(frame.time, np.clip(frame.image + grain, 0, 255).astype(np.uint8))


def test_the_grain_of_a_camera_is_no_count_for_a_cut_to_break_off(reader):
    scene = scripted({BEAT: "rock rock"}, SIZE)
    frames, still = edited(scene, 6, 6.6), scene.picture(3)
    held = (Frame(f.time, still) if 3 < f.time <= 6 else f for f in frames)
    assert [played.status for played in watched(reader, grainy(held), 2)] == ["scored"]


def test_a_cut_to_fists_within_one_shot_is_no_rock(reader):
    scene = scripted({BEAT: "paper scissors"}, SIZE)
    later = np.roll(scene.picture(0), 45, axis=1)
    frames = (f if f.time < BEAT + 0.1 else Frame(f.time, later) for f in scene.frames(4.5, 20))
    (played,) = watched(reader, frames, 2)
    assert {fault.advice for fault in played.faults} == {"the picture jumped during the throw"}


def test_a_lamp_that_comes_on_as_rocks_land_is_no_cut(reader):
    frames = scripted({BEAT: "rock rock"}, SIZE).frames(4, 20)
    lit = (Frame(f.time, f.image if f.time > BEAT + 0.1 else f.image // 2) for f in frames)
    assert [figures(played) for played in watched(reader, lit, 2)] == ["rock rock"]


@pytest.mark.parametrize("seconds", [3.6, 5])
def test_figures_that_are_snatched_away_are_a_void_round(reader, seconds):
    scene = scripted({BEAT: "paper scissors"}, SIZE)

    def frames():
        """One more stroke, which takes them out of sight."""
        for time in (n / 20 for n in range(round(20 * seconds))):
            for actor in scene.actors:
                actor.reach = -600 * actor.side * max(time - BEAT - 0.1, 0) ** 1.5
                if time > BEAT + 0.4:
                    actor.plans, actor.showing, actor.reach = [], None, 0
            yield Frame(time, scene.picture(time))

    (played,) = watched(reader, frames(), 2)
    assert (played.status, played.time) == ("void", pytest.approx(BEAT, abs=0.5))
    assert set(faults(played).values()) == {"missing"}


@pytest.mark.parametrize("slant", [7, 90])
def test_waving_scores_nothing(reader, slant):
    scene = scripted({BEAT: "paper paper"}, (960, 540), style={"slant": slant})
    for actor in scene.actors:
        alter(actor, opens=-2.4)
    assert watched(reader, scene.frames(5), 2) == []


@pytest.mark.parametrize(
    ("slant", "tempo", "depth", "closes"),
    [(7, 1.2, 0.8, 0.55), (90, 1.2, 0.8, 0.55), (7, 0.7, 0.8, 0.55), (7, 0.92, 1.8, 0.65)],
)
def test_open_hands_that_close_for_a_moment_score_nothing(reader, slant, tempo, depth, closes):
    """As a hand seems to when it is turned over."""

    class Turning(Plan):
        def formed(self, time):
            return float(not 0.1 < (BEAT - time) / tempo < closes)

    scene = Scene(2, SIZE)
    for actor in scene.actors:
        actor.showing = Figure.PAPER
        actor.plans = [Turning([BEAT - tempo, BEAT], Figure.PAPER, slant=slant, depth=depth)]
    assert "scored" not in [played.status for played in watched(reader, scene.frames(5), 2)]


def test_cuts_and_passers_by_score_nothing(reader):
    scenes = [Scene(2, (960, 540), seed) for seed in range(3)]

    def frames():
        for n in range(180):
            picture = scenes[n // 18 % 3].picture(n / 30)
            cv2.rectangle(picture, (n * 14 % 960, 80), (n * 14 % 960 + 150, 540), (40, 40, 90), -1)
            yield Frame(n / 30, picture)

    assert watched(reader, frames(), 2) == []


@pytest.mark.parametrize(("start", "end"), [(BEAT - 0.95, BEAT + 1), (0, BEAT + 0.32)])
def test_a_recording_may_start_in_mid_count_or_end_just_after_the_throw(reader, start, end):
    scene = scripted({BEAT: "paper scissors"}, SIZE)
    frames = (frame for frame in scene.frames(end) if frame.time >= start)
    assert [figures(played) for played in watched(reader, frames, 2)] == ["paper scissors"]


def test_a_recording_that_ends_in_mid_count_has_no_round(reader):
    scene = scripted({BEAT: "paper scissors"}, SIZE, 0.9, 4, {"pause": 0.3})
    assert watched(reader, scene.frames(BEAT - 0.9 + 0.25), 2) == []


def test_a_television_does_not_hide_the_throw(reader):
    scene = scripted({BEAT: "paper scissors"}, SIZE)
    film = cv2.resize(np.random.default_rng(0).integers(0, 255, (6, 80, 3), np.uint8), (3000, 200))

    def frames():
        for n, frame in enumerate(scene.frames(4.2, 20)):
            frame.image[60:260, 350:610] = film[:, 14 * n : 14 * n + 260]
            yield frame

    assert [figures(played) for played in watched(reader, frames(), 2)] == ["paper scissors"]


def test_one_pumper_in_three_is_enough(reader):
    scene = scripted({BEAT: "paper rock scissors"}, SIZE)
    for actor in scene.actors[::2]:
        alter(actor, pumps=False)
    assert [figures(p) for p in watched(reader, scene.frames(4, 20), 3)] == ["paper rock scissors"]


def test_a_throw_that_cannot_be_seen_to_land_is_void_and_does_not_vanish(reader):
    scene = scripted({BEAT: "paper scissors"}, SIZE)

    def frames():
        for frame in scene.frames(4, 20):
            blurred = frame.time > BEAT - 0.1
            yield Frame(frame.time, cv2.blur(frame.image, (45, 45)) if blurred else frame.image)

    (played,) = watched(reader, frames(), 2)
    assert (played.status, len(played.faults)) == ("void", 2)


def test_hands_that_only_appear_are_listed_with_the_beats_that_confirm_them(cli, tmp_path):
    scene = scripted({2.0: "paper scissors", 7.5: "scissors rock"}, (854, 480))
    for actor in scene.actors:
        actor.plans = [Plan([2.0], actor.plans[0].figure, pumps=False), actor.plans[1]]
    command = "watch", save(scene.frames(9, 20), tmp_path / "shown.mp4", 20), "--json"
    ran = cli(*command)
    assert [round(entry["time"]) for entry in ran.json["rounds"]] in ([7], [8])
    again = cli(*command, "--beats", re.search(r"--beats (\S+)", ran.err)[1]).json
    thrown = [" ".join(entry["throws"].values()) for entry in again["rounds"]]
    assert thrown == ["paper scissors", "scissors rock"]


@pytest.mark.parametrize(
    ("waving", "why"), [(False, "hardly anything moves"), (True, "nobody pumped a fist")]
)
def test_watch_says_why_it_found_nothing(cli, tmp_path, waving, why):
    scene = scripted({BEAT: "paper paper"}, (640, 360))
    for actor in scene.actors:
        alter(actor, opens=-2.5)
        actor.showing = Figure.PAPER
    frames = (Frame(n / 15, scene.picture(1 + waving * n / 15)) for n in range(25))
    ran = cli("watch", save(frames, tmp_path / "nothing.mp4", 15), "--json")
    assert ran.json["rounds"] == []
    assert why in ran.err


def test_repeated_frames_lose_no_round_and_bring_a_note(cli, tmp_path):
    scene = scripted({2.0: "paper rock", 5.5: "rock scissors"}, (854, 480))
    frames = (Frame(n / 30, scene.picture(n // 4 / 7.5)) for n in range(210))
    ran = cli("watch", save(frames, tmp_path / "dim.mp4"), "--json")
    thrown = [" ".join(entry["throws"].values()) for entry in ran.json["rounds"]]
    assert thrown == ["paper rock", "rock scissors"]
    assert re.search(r"frame rate is only 7\.\d a second.*repeats", ran.err)
