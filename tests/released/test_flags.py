"""Every command and flag of release 1.0.0, in runs that do their job. Nothing is taken out."""

import json
from pathlib import Path

import cv2

from tests.scenes import save, scripted

MATCH = "--game ahyoheek --players Sam,Julie --target 1 --no-tie-points"
SETTINGS = "--data-dir own --settings own.toml --preset laptop"
SCREEN = "--display 0 --fullscreen --size 640x480 --mute --headless --screenshot last.png"
SOURCE = "--source duel.mp4 --no-mirror"
JUDGING = "--seats auto --strictness children"
OUTPUT = "--json --events events.jsonl"
LIVE = f"{SOURCE} {SCREEN} {SETTINGS}"


def test_play(run):
    flags = f"{MATCH} --lead players --record again.mp4 --tempo 0.5 {JUDGING} {LIVE} {OUTPUT}"
    files = "again.mp4", "again.mp4.timing.json", "last.png", "events.jsonl", "own/history.sqlite3"
    assert run(f"play {flags}", *files).json["winners"] == ["Sam"]
    alone = run(f"play --players Sam --computer {LIVE} --json").json
    assert alone["players"] == ["Sam", "Computer"]
    run("score throws.csv --save --data-dir own")
    resumed = run(f"play --resume --lead players {LIVE} --json").json
    assert [entry["time"] is None for entry in resumed["rounds"]] == [True, False, False]


def test_demo(run):
    flags = f"{MATCH} --seed 4 --save-video demo.mp4 --tempo 0.5 {JUDGING} {SCREEN} {SETTINGS}"
    assert run(f"demo {flags} {OUTPUT}", "demo.mp4", "last.png", "events.jsonl").json["finished"]


def test_watch(run):
    flags = f"{MATCH} --beats 2,5.5 {JUDGING} --annotate out.mp4 --save {OUTPUT} {SETTINGS}"
    files = "out.mp4", "events.jsonl", "own/history.sqlite3"
    assert run(f"watch duel.mp4 {flags}", *files).json["winners"] == ["Sam"]


def test_score_and_history(run):
    record = run(f"score throws.csv {MATCH} {OUTPUT} --save --data-dir own", "events.jsonl").json
    assert record["winners"] == ["Julie"]
    board = run("history --json --player Julie --data-dir own").json["leaderboard"]
    assert [(row["name"], row["wins"]) for row in board] == [("Julie", 1)]
    run("history --csv all.csv --data-dir own", "all.csv")
    run("history --forget Julie --data-dir own")
    assert "Julie" not in run("history --data-dir own").out


def test_calibrate_and_classify(run):
    for figure in ("rock", "paper", "scissors"):
        Path("sam", figure).mkdir(parents=True)
        cv2.imwrite(f"sam/{figure}/a.png", scripted({2.0: figure}, (640, 480)).picture(2.5))
    run("calibrate --player Sam --photos sam --figures 3 --data-dir own")
    flags = "--figures 3 --json --annotate drawn --player Sam --data-dir own"
    (hand,) = run(f"classify sam/paper/a.png {flags}", "drawn/a.jpg").json["hands"]
    assert (hand["figure"], len(hand["box"])) == ("paper", 4)
    assert hand["confidence"] > 0.75
    run(f"calibrate --players 2 --seats 1x2 {LIVE}", "last.png")
    assert 'seats = "1x2"' in Path("own.toml").read_text()


def test_mirror_kiosk_and_doctor(run):
    run(f"mirror --figures 3 {LIVE}", "last.png")
    flags = f"--windowed --seed 1 --no-tie-points --tempo 0.5 --strictness children {OUTPUT}"
    assert run(f"kiosk {flags} {LIVE}").json == {"matches": []}
    findings = run(f"doctor {SOURCE} --json {SETTINGS}").json["findings"]
    assert all({"topic", "result", "remedy"} <= set(finding) for finding in findings)


def test_championship(run):
    flags = f"--players Sam,Julie,Abe --throws heats.csv --seed 1 --save {OUTPUT} --data-dir own"
    record = run(f"championship {flags}").json
    assert {"players", "stages", "matches", "finished", "winners"} <= set(record)
    assert json.loads(Path("events.jsonl").read_text().splitlines()[-1])["event"] == "end"
    save(scripted({11.0: "paper rock"}, (640, 360)).frames(13), Path("duel.mp4"))
    flags = f"--resume --lead players --tempo 0.5 {JUDGING} {LIVE} --json"
    assert run(f"championship {flags}", "last.png").json["finished"]


def test_version(run):
    assert run("--version").out.startswith("referee 1.")
