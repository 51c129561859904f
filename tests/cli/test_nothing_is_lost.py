import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from referee.video.files import Video
from referee.video.frames import Frame
from tests.session.fakes import PICTURE

FULL_DISK = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
PLAY = "play", "--headless", "--lead", "players", "--json", "--source", "duel.mp4"


@pytest.fixture(autouse=True)
def files(cli, duel_video, unhurried):
    shutil.copy(duel_video, "duel.mp4")
    Path("one.txt").write_text("Sam,Julie\nrock,scissors")
    Path("own.toml").write_text("tempo = 0.6\n")
    cli("score", "one.txt", "--save")


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("score one.txt --events one.txt", "input"),
        ("score one.txt --events data/history.sqlite3", "data folder"),
        ("history --csv data/settings.toml", "data folder"),
        ("history --html data/../data/history.sqlite3-journal", "data folder"),
        ("history --html linked", "data folder"),
        ("history --html data/results", "data folder"),
        ("watch duel.mp4 --settings own.toml --events own.toml", "input"),
        ("watch duel.mp4 --annotate a.mp4 --events a.mp4", "two outputs"),
        ("demo --headless --preset own.toml --events own.toml", "input"),
        ("play --headless --source duel.mp4 --record duel.mp4", "input"),
        ("play --headless --source duel.mp4 --record a.mp4 --events a.mp4.timing.json", "two"),
        ("kiosk --headless --source duel.mp4 --events data/kiosk.log", "data folder"),
        ("championship --players 3 --headless --source duel.mp4 --events duel.mp4", "input"),
    ],
)
def test_no_output_replaces_an_input_or_the_data(cli, line, word):
    os.link("data/history.sqlite3", "linked")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert cli(*line.split()).refused(word)
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_recordings_timing_is_part_of_it(cli):
    Path("duel.mp4.timing.json").write_text("timing")
    assert cli(*PLAY, "--events", "duel.mp4.timing.json").refused("input")
    shutil.copy("duel.mp4", "other.mp4")
    assert "duel-1.mp4" in cli("watch", "other.mp4", "--annotate", "duel.mp4").err
    assert Path("duel-1.mp4.timing.json").read_text() == "timing"


def test_a_resumed_recording_keeps_the_earlier_one_and_each_rounds_own_beat(cli):
    first = cli(*PLAY, "--target", 4, "--record", "a.mp4").json
    earlier = Path("a.mp4").read_bytes()
    second = cli(*PLAY, "--resume", "--record", "a.mp4")
    assert "a-1.mp4" in second.err
    assert Path("a-1.mp4").read_bytes() == earlier
    seen = json.loads(Path("a.mp4.timing.json").read_text())["seen_beats"]
    assert [beat is None for beat in seen] == [True, True, False, False]
    for video, played in (("a-1.mp4", first), ("a.mp4", second.json)):
        again = cli("watch", video, "--json").json
        assert [e["scores"] for e in again["rounds"]] == [e["scores"] for e in played["rounds"]]


@FULL_DISK
def test_a_full_disk_stops_the_recording_and_not_the_play(cli):
    Path("full.mp4").symlink_to("/dev/full")
    ran = cli(*PLAY, "--record", "full.mp4")
    assert ran.json["finished"]
    assert ran.err.count("No space left") == 1


@FULL_DISK
def test_a_failed_annotation_exits_with_one(cli):
    Path("full.mp4").symlink_to("/dev/full")
    assert cli("watch", "duel.mp4", "--annotate", "full.mp4").refused("No space left", status=1)


@pytest.mark.parametrize(
    "line", ["score one.txt", "watch duel.mp4 --beats 2", "championship --throws three.txt"]
)
def test_a_failed_save_exits_with_one_after_the_result(cli, line):
    Path("three.txt").write_text("A,B,C\nr,r,s")
    ran = cli(*line.split(), "--save", "--json", "--data-dir", "one.txt/data")
    assert ran.refused("not saved", status=1)
    assert json.loads(ran.out)["players"]


def test_one_throw_cannot_win_a_match(cli):
    ran = cli("watch", "duel.mp4", "--beats", "2,2.1", "--json")
    assert (len(ran.json["rounds"]), ran.err.count("one round")) == (1, 1)
    assert cli("watch", "duel.mp4", "--beats=-1,2").refused("--beats")


@pytest.mark.parametrize("command", ["kiosk", "play"])
@pytest.mark.parametrize("live", [False, True])
def test_an_error_on_the_frame_thread_exits_with_one(cli, monkeypatch, command, live):
    from referee.video.buffer import FrameBuffer, LiveBuffer

    def frames(*_):
        yield from (Frame(n / 30, PICTURE) for n in range(9))
        raise MemoryError("the decoder gave up")

    monkeypatch.setattr(Video, "frames", frames)
    monkeypatch.setattr("referee.cli.live.LiveBuffer", LiveBuffer if live else FrameBuffer)
    assert cli(command, "--headless", "--source", "duel.mp4").refused("gave up", status=1)
