"""What a release stored opens whole. The stored files never change.

v1/ is from 1.0.0 (commit 3e8725d). v2/ is from 1.1.0, which raised only the history's version.
"""

import csv
import io
import json
import shutil
import tomllib
from dataclasses import asdict
from pathlib import Path

import cv2
import pytest

from referee.store.profiles import load_profile
from referee.store.settings import load_settings
from tests.scenes import save, scripted

V1, V2 = (Path(__file__).parent / name for name in ("v1", "v2"))


def stored(name):
    return (V1 / name).read_text("utf-8-sig")


def holds(new, old):
    """Whether `new` has all of `old`. A later release may add keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.fixture
def old_folder(folder):
    return shutil.copytree(V1 / "data", folder)


def test_the_history_is_whole(cli, old_folder):
    assert holds(cli("history", "--json").json, json.loads(stored("history.json")))
    old, new = (
        list(csv.DictReader(io.StringIO(text)))
        for text in (stored("history.csv"), cli("history", "--csv").out)
    )
    assert holds(new, old)


def test_the_unfinished_championship_goes_on(cli, old_folder, unhurried):
    video = save(scripted({11.0: "rock scissors rock"}, (854, 480)).frames(13), Path("heat.mp4"))
    record = cli("championship", "--resume", "--headless", "--json", "--source", video).json
    assert record["players"] == ["Sam", "Julie", "Abe", "Kim", "Lou"]
    heats = [heat for stage in record["stages"] for heat in stage["heats"]]
    assert [heat["winners"] for heat in heats[:2]] == [["Julie", "Abe"], ["Kim", "Julie"]]
    assert [entry["call"] for entry in record["matches"][-1]["rounds"]] == ["trinity", "killer"]


def test_the_settings_keep_their_values(old_folder):
    old = tomllib.loads(stored("data/settings.toml"))
    del old["format"]
    assert holds(asdict(load_settings(old_folder)), old)


def test_the_profile_is_whole_and_is_used(cli, old_folder):
    (path,) = (V1 / "data" / "profiles").iterdir()
    assert load_profile(old_folder, "Zoë") == json.loads(path.read_text("utf-8"))["examples"]
    cv2.imwrite("hand.png", scripted({2.0: "scissors"}, (640, 480)).picture(2.5))
    (hand,) = cli("classify", "hand.png", "--player", "Zoë", "--json").json["hands"]
    assert hand["figure"] == "scissors"


def test_a_timing_file_gives_its_rounds_record_and_events(cli):
    old = json.loads(stored("duel.mp4.timing.json"))["record"]
    script = {entry["time"]: " ".join(entry["throws"].values()) for entry in old["rounds"]}
    save(scripted(script, (854, 480)).frames(15, 15), Path("duel.mp4"), 15)
    shutil.copy(V1 / "duel.mp4.timing.json", ".")
    new = cli("watch", "duel.mp4", "--json").json
    for entry in old["rounds"]:
        entry["offsets"] = {}  # measured afresh, from other pixels
    assert holds(new, old)


def test_events_keep_their_keys(cli):
    match = ("--game", "rpsls", "--target", 1, "--seed", 4)
    lines = cli("demo", *match, "--headless", "--events", "-").out.splitlines()
    new = {event["event"]: event for event in map(json.loads, lines)}
    for old in map(json.loads, stored("events.jsonl").splitlines()):
        event = new[old["event"]]
        assert event["format"] == old["format"]
        assert {key: type(event[key]) for key in old} == {key: type(old[key]) for key in old}


def test_the_history_is_only_migrated_by_a_write_and_is_whole_after_it(cli, old_folder):
    before = cli("history", "--json").json
    untouched = (V1 / "data" / "history.sqlite3").read_bytes()
    assert (old_folder / "history.sqlite3").read_bytes() == untouched
    (championship,) = before["championships"]
    assert [heat["winners"] for heat in championship["matches"][:1]] == [["Julie", "Abe"]]
    last = championship["stages"][-1]["heats"][0]["players"][0]
    record = cli("championship", "--resume", "--withdraw", last, "--json").json
    after = cli("history", "--json").json
    assert (after["matches"], after["championships"]) == (before["matches"], [record])
    assert record["withdrawn"] == [last]


def test_a_history_of_version_2_is_whole_and_its_championship_goes_on(cli, folder):
    shutil.copytree(V2 / "data", folder)
    old = json.loads((V2 / "history.json").read_text("utf-8"))
    assert holds(cli("history", "--json").json, old)
    record = cli("championship", "--resume", "--withdraw", "Julie", "--json").json
    assert record["winners"] == ["Abe"]
