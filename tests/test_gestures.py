"""Gestures with no match: `referee.hands`, the mirror's events, and their examples."""

import json
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import referee
from referee import Figure
from referee.session.gestures import Gestures
from referee.video.files import Video
from tests.scenes import scripted
from tests.test_api import example


def test_a_hand_keeps_its_id_through_its_strokes_and_is_placed_in_the_callers_pixels():
    scene = scripted({2.0: "paper spock"}, (640, 360))
    frames = ([f.time, cv2.resize(f.image, None, fx=4, fy=4)] for f in scene.frames(2.6, 15))
    seen = list(referee.hands(frames, figures=3))
    assert len({hand.id for _, hands in seen for hand in hands}) == 2
    seconds, hands = seen[-1]
    assert (seconds > 2.4, [hand.figure for hand in hands]) == (True, ["paper", "paper"])
    for hand, actor in zip(hands, scene.actors, strict=True):
        assert isinstance(hand, referee.SeenHand)
        x, _y, width, _height = hand.box
        assert x < hand.landmarks[9][0] < x + width
        assert abs(x + width / 2 - 4 * actor.x) < 2 * width


def test_times_may_start_anywhere_but_must_be_seconds():
    blank = np.zeros((48, 64, 3), np.uint8)
    assert [t for t, _ in referee.hands((t, blank) for t in (-1, -0.5, 0))] == [-1, -0.5, 0]
    with pytest.raises(referee.InputError, match="seconds"):
        next(referee.hands([(1.7e18, blank)]))


def test_a_gesture_is_told_once_it_has_settled_and_when_it_has_gone():
    readings = "..rrrrr.rrprrpppppp......ssss" + " " * 12
    names = {"r": Figure.ROCK, "p": Figure.PAPER, "s": Figure.SCISSORS, ".": None}
    gestures, told = Gestures(), []
    for n, letter in enumerate(readings):
        told += gestures.update({7: (names[letter], (1, 2, 3, 4))} if letter != " " else {}, n / 10)
    assert [event.data["figure"] for event in told] == ["rock", "paper", None, "scissors", None]
    line = {"format": 1, "event": "gesture", "time": 0.4, "hand": 7, "figure": "rock"}
    assert json.loads(told[0].to_json()) == line | {"box": [1, 2, 3, 4]}


def test_the_mirror_tells_counts_and_records(cli, duel_video, unhurried):
    options = "--headless --events e.jsonl --count --record r.mp4"
    ran = cli("mirror", "--source", duel_video, *options.split())
    events = [json.loads(line) for line in Path("e.jsonl").read_text().splitlines()]
    made = [[e["figure"] for e in events if e["hand"] == n] for n in {e["hand"] for e in events}]
    assert sorted(made, key=str) == [
        ["rock", "paper", "rock", "spock", None],
        ["rock", "scissors", None],
    ]
    assert ran.out == "rock 3, paper 1, scissors 1, Spock 1, lizard 0\n"
    assert Video("r.mp4").duration == pytest.approx(7, abs=0.1)


def test_the_api_writes_nothing_to_standard_error_and_keeps_what_others_do(duel_video):
    program = f"""
import os, referee
from referee.vision.quiet import quietly
path = {str(duel_video)!r}
next(referee.hands(path)), list(referee.watch(path, referee.Match(), beats=[2]))
with quietly():
    os.write(2, b"mine")
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b"mine"


def test_the_example_that_is_driven_by_gesture(duel_video):
    lines = example("volume_knob", duel_video)
    assert [line.split()[-3] for line in lines[:3]] == ["rock,", "rock,", "paper,"]
    assert lines[2].endswith("volume 40")


def test_the_example_that_plots_a_matchs_timing(duel_video, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    assert [line.count(" ms") for line in example("plot_timing", duel_video, "t.png")] == [2, 2]
    assert cv2.imread("t.png").std() > 10
