import json
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from referee.cli.doctor import opencv_finding
from referee.cli.main import COMMANDS
from referee.rules.figures import FIVE
from referee.store.profiles import load_profile
from referee.store.settings import load_settings
from referee.synthetic.scene import Scene
from referee.video.files import Video
from tests.scenes import alter, save, scripted


def calls(record):
    return [(entry["status"], entry["throws"], entry["faults"]) for entry in record["rounds"]]


def test_a_saved_demo_plays_records_and_is_watched_to_the_same_end(cli):
    match = ("--game", "rpsls", "--players", "Sam,Julie", "--json")
    demo = cli("demo", *match, "--headless", "--seed", 4, "--save-video", "demo.mp4").json
    assert cli("history", "--json").json["matches"] == []
    played = cli(
        "play",
        *match,
        "--headless",
        "--source",
        "demo.mp4",
        "--record",
        "again.mp4",
        "--screenshot",
        "end.png",
    ).json
    watched = cli("watch", "again.mp4", "--json").json
    assert demo["finished"]
    assert calls(demo) == calls(played) == calls(watched)
    assert demo["winners"] == played["winners"] == watched["winners"]
    assert calls(cli("history", "--json").json["matches"][0]) == calls(played)
    assert cv2.imread("end.png").shape == (720, 1280, 3)


def test_play_can_follow_the_players(cli, duel_video):
    record = cli("play", "--source", duel_video, "--lead", "players", "--headless", "--json").json
    assert [list(e["throws"].values()) for e in record["rounds"]] == [
        ["paper", "rock"],
        ["spock", "scissors"],
    ]


def test_watch_is_quiet_on_standard_error_and_annotates(duel_video):
    command = ["watch", duel_video, "--json", "--annotate", "out.mp4", "--events", "events.jsonl"]
    ran = subprocess.run(
        [sys.executable, "-m", "referee", *command], capture_output=True, text=True
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    last = json.loads(Path("events.jsonl").read_text().splitlines()[-1])
    assert last["record"] == json.loads(ran.stdout)
    assert last["record"]["winners"] == ["Player 1"]
    assert Video("out.mp4").duration == pytest.approx(7, abs=0.1)


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        ("watch gone.mp4", "does not exist"),
        ("watch empty.mp4", "empty"),
        ("watch text.mp4", "not a video"),
        ("watch VIDEO --beats soon", "--beats"),
        ("watch VIDEO --players 9", "2 to 8"),
        ("watch VIDEO --players 5 --seats 2x2", "too few"),
        ("watch VIDEO --seats round", "seats"),
        ("watch VIDEO --annotate VIDEO", "also the input"),
        ("play --headless --source gone.mp4", "does not exist"),
        ("play --headless --game trinity --players 2", "3 players"),
        ("play --headless --resume", "no unfinished"),
        ("demo --headless --tempo 0", "tempo"),
        ("demo --headless --save-video nowhere/a.mp4", "nowhere"),
        ("demo --display 7", "display 7"),
        ("dance", "invalid choice"),
    ],
)
def test_bad_usage_exits_with_two_and_the_cause(cli, duel_video, arguments, word):
    Path("empty.mp4").touch()
    Path("text.mp4").write_text("not a film")
    assert cli(*(duel_video if part == "VIDEO" else part for part in arguments.split())).refused(
        word
    )


def test_a_camera_that_will_not_open_exits_with_one(cli):
    assert cli("play", "--headless", "--source", 99).refused("Camera 99", "there is none", status=1)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(cli, capsys, command):
    with pytest.raises(SystemExit):
        cli(command, "--help")
    assert f"referee {command}" in capsys.readouterr().out.split("examples:")[1]


def test_the_doctor_measures_a_source_and_the_machine(cli, duel_video):
    findings = {
        f["topic"]: f for f in cli("doctor", "--source", duel_video, "--json").json["findings"]
    }
    assert findings["Frame rate"]["result"] == "30 a second"
    assert not findings["Light"]["remedy"]
    assert "players" in findings["Speed"]["result"]


def test_clashing_opencv_packages_get_a_remedy():
    assert not opencv_finding({"opencv-python": "4.11", "opencv-contrib-python": "4.11"}).remedy
    assert (
        "uninstall"
        in opencv_finding({"opencv-python": "4.11", "opencv-python-headless": "4.11"}).remedy
    )


def test_a_player_is_learned_from_the_camera(cli, folder, unhurried):
    scene = Scene(1, (640, 480))

    def frames():
        for frame in scene.frames(22, 15):
            scene.actors[0].showing = FIVE[min(int((frame.time - 0.6) / 4.1), 4)]
            yield frame

    ran = cli(
        "calibrate",
        "--player",
        "Sam",
        "--headless",
        "--source",
        save(frames(), Path("sam.mp4"), 15),
    )
    assert (ran.status, ran.err) == (0, "")
    assert set(load_profile(folder, "Sam")) == set(FIVE)


def test_a_venues_delay_is_measured_and_saved(cli, folder, unhurried):
    scene = scripted({9.5 + 5.2 * n: "paper" for n in range(3)}, (640, 480), strokes=4)
    alter(scene.actors[0], 0.2)
    ran = cli(
        "calibrate",
        "--headless",
        "--preset",
        "table",
        "--source",
        save(scene.frames(22), Path("room.mp4")),
    )
    saved = load_settings(folder)
    assert "Light: good" in ran.out
    assert (saved.seats, saved.source) == ("circle", "0")
    assert saved.delay == pytest.approx(0.2, abs=0.12)


@pytest.mark.parametrize("command", ["mirror", "kiosk"])
def test_live_commands_end_with_their_source(cli, duel_video, unhurried, command):
    assert (
        cli(command, "--headless", "--source", duel_video, "--screenshot", "last.png").status == 0
    )
    assert cv2.imread("last.png").std() > 20


def test_an_unfinished_match_and_championship_are_resumed(cli, duel_video, unhurried):
    Path("one.txt").write_text("Sam,Julie\nrock,scissors")
    cli("score", "one.txt", "--save")
    live = ("--resume", "--headless", "--lead", "players", "--json", "--source")
    assert cli("play", *live, duel_video).json["winners"] == ["Sam"]
    assert [len(match["rounds"]) for match in cli("history", "--json").json["matches"]] == [2]
    Path("heat.txt").write_text("Sam,Julie,Abe\ns,r,r\nr,s")
    cli("championship", "--throws", "heat.txt", "--save")
    final = save(scripted({11.0: "paper rock"}, (640, 360)).frames(13), Path("final.mp4"))
    assert cli("championship", *live, final).json["winners"] == ["Julie"]
