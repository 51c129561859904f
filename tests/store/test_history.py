import csv
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from referee import Event, Match
from referee.match.record import from_record
from referee.store.history import History, Scribe
from referee.store.profiles import profile_path, save_profile


@pytest.fixture
def keep(cli):
    def save(names, rounds="rock,scissors\n" * 2):
        Path("throws.csv").write_text(f"{names}\n{rounds}", encoding="utf-8")
        return cli("score", "throws.csv", "--save")

    return save


def test_matches_leaderboard_and_habits(cli, keep):
    assert cli("history", "--json").json == {"matches": [], "leaderboard": []}
    keep("Sam,Julie")
    keep("sam,Abe")
    keep("Julie,Abe", "paper,paper")
    history = cli("history", "--json").json
    assert [match["finished"] for match in history["matches"]] == [True, True, False]
    assert history["leaderboard"][0] == {
        "name": "Sam",
        "wins": 2,
        "matches": 2,
        "habits": {"rock": 4},
    }
    assert "rock 100%" in cli("history").out


def test_names_stay_text_in_sql_and_csv(cli, keep):
    keep("=1+1,x'); DROP TABLE rounds--")
    cli("history", "--csv", "out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["player"] for row in rows[:2]] == ["'=1+1", "x'); DROP TABLE rounds--"]


def test_a_forgotten_player_leaves_no_trace_and_the_others_keep_their_wins(cli, keep, folder):
    keep("Sam,Rumpelstiltskin")
    save_profile(folder, "Rumpelstiltskin", {})
    assert cli("history", "--forget", "rumpelstiltskin").status == 0
    assert b"Rumpel" not in (folder / "history.sqlite3").read_bytes()
    assert not profile_path(folder, "Rumpelstiltskin").exists()
    assert [(c["name"], c["wins"]) for c in cli("history", "--json").json["leaderboard"]] == [
        ("Sam", 1)
    ]
    assert cli("history", "--forget", "Nobody").refused("Nobody")


def test_each_damaged_database_is_set_aside_whole(cli, keep, folder):
    keep("Sam,Julie")
    path = folder / "history.sqlite3"
    wrecks = [path.read_bytes()[:5000], b"not a database" * 99]
    for wreck in wrecks:
        path.write_bytes(wreck)
        ran = keep("Abe,Kim")
        assert (ran.status, "damaged" in ran.err) == (0, True)
    assert [aside.read_bytes() for aside in sorted(folder.glob("*damaged*"))] == wrecks
    assert len(cli("history", "--json").json["matches"]) == 1


def test_a_newer_database_is_refused_and_untouched(cli, keep, folder):
    keep("Sam,Julie")
    with closing(sqlite3.connect(folder / "history.sqlite3")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (folder / "history.sqlite3").read_bytes()
    assert cli("history").refused("newer")
    assert keep("Abe,Kim").refused("newer")
    assert (folder / "history.sqlite3").read_bytes() == before


@pytest.mark.parametrize(
    "trouble", ["max_page_count = 1", "query_only = ON"], ids=["full", "read-only"]
)
def test_a_bad_disk_warns_once_and_is_caught_up_on(folder, monkeypatch, trouble):
    warnings, match = [], Match("classic", 2)
    history = History(folder, warnings.append)
    scribe, connect = Scribe(history, match.record), history.database._connected

    def ties(count):
        for _ in range(count):
            match.play(["rock", "rock"])
            scribe(Event("round", None, {}))

    def hampered():
        connect().execute(f"PRAGMA {trouble}")
        return connect()

    ties(1)
    with monkeypatch.context() as patch:
        patch.setattr(history.database, "_connected", hampered)
        ties(40)
    ties(1)
    assert len(warnings) == 1
    assert "cannot be saved" in warnings[0]
    assert len(history.matches()[0].record["rounds"]) == 42


def test_an_undone_round_leaves_the_history(folder):
    match, history = Match("classic", 2), History(folder, pytest.fail)
    scribe = Scribe(history, match.record)
    for change in (lambda: match.play(["rock", "rock"]),) * 3 + (match.undo,) * 2:
        change()
        scribe(Event("round", None, {}))
    assert history.unfinished().record["rounds"] == match.record()["rounds"]


WRITER = """
import sys
from pathlib import Path
from referee import Event, Match
from referee.store.history import History, Scribe
match = Match("classic", 2)
scribe = Scribe(History(Path(sys.argv[1]), sys.exit), match.record)
while True:
    match.play(["rock", "rock"])
    scribe(Event("round", None, {}))
    print(len(match.rounds), flush=True)
"""


def test_fifty_kills_lose_no_finished_round(folder):
    rng = random.Random(0)
    for _ in range(50):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, folder], stdout=subprocess.PIPE
        ) as writer:
            first = writer.stdout.readline()
            time.sleep(rng.uniform(0, 0.04))
            writer.kill()
            announced = int((first + writer.stdout.read()).split()[-1])
        with closing(History(folder, pytest.fail)) as history:
            assert len(from_record(history.unfinished().record).rounds) >= announced
