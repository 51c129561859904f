"""The API, flags and settings that release 1.1.0 adds. Nothing is taken out."""

import json
from pathlib import Path

import cv2
import numpy as np

import referee

LIVE = "--source duel.mp4 --no-mirror --headless --mute --size 640x480 --screenshot last.png"
VENUE = """
title = "Zoë's party"
logo = "logo.png"
language = "de"
games = ["classic", "trinity"]
figures = 3
voice = false
souvenirs = true
"""


def test_hands(duel_video):
    assert {"TrackedHand", "hands"} <= set(referee.__all__)
    frames = referee.hands(duel_video, figures=3, fps=30)
    seen = next(hands for seconds, hands in frames if seconds > 2.6)
    assert [hand.figure for hand in seen] == ["paper", "rock"]
    assert all(isinstance(hand, referee.TrackedHand) for hand in seen)
    assert all(isinstance(hand, referee.SeenHand) for hand in seen)
    assert len({hand.id for hand in seen}) == 2


def test_three_figures(run):
    assert referee.Match("ahyoheek", 2, figures=3).record()["figures"] == 3
    assert run("score throws.csv --game ahyoheek --figures 3 --json").json["figures"] == 3


def test_a_championship_is_changed_and_its_history_told(run):
    Path("first.csv").write_text("r,r,s\n")
    run("championship --players Sam,Jlie,Abe,Kim,Lou,Max --throws first.csv --save")
    changes = "--withdraw Kim --add Zoë --rename Jlie=Julie"
    assert "Julie" in run(f"championship --resume {changes} --json").json["players"]
    Path("next.csv").write_text("r,r,s\n")
    record = run("championship --resume --throws next.csv --json").json
    assert run("history --json").json["championships"] == [record]
    run("history --rename Sam=Samira")
    run("history --since 2020-12-31T18:00 --html party.html", "party.html")
    assert "Samira" in Path("party.html").read_text(encoding="utf-8")


def test_gestures(run):
    ran = run(f"mirror --events events.jsonl --count --record again.mp4 {LIVE}", "again.mp4")
    first = json.loads(Path("events.jsonl").read_text().splitlines()[0])
    assert {"format", "event", "time", "hand", "figure", "box"} <= set(first)
    assert (first["event"], first["figure"]) == ("gesture", "rock")
    assert "paper 1" in ran.out


def test_the_overlay_alone_in_another_language(run):
    flags = "--players Sam,Julie --target 1 --lead players --overlay-only --language fr --json"
    assert run(f"play {flags} {LIVE}").json["winners"] == ["Sam"]
    assert (cv2.imread("last.png") == (0, 255, 0)).all(axis=2).mean() > 0.2


def test_a_venues_settings(run):
    cv2.imwrite("logo.png", np.full((40, 40, 3), 200, np.uint8))
    Path("own.toml").write_text(VENUE, encoding="utf-8")
    ran = run(f"kiosk --windowed --settings own.toml --json {LIVE}", "last.png")
    assert ran.json == {"matches": []}
    assert "own.toml" not in ran.err
