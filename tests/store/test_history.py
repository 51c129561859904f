import csv
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import datetime, timedelta, timezone
from html.parser import HTMLParser
from pathlib import Path

import pytest

from referee import Event, Figure, InputError, Match
from referee.rules.record import from_record
from referee.store.history import History
from referee.store.profiles import NUMBERS, load_profile, profile_path, save_profile
from referee.store.writers import MatchWriter


@pytest.fixture
def keep(cli):
    def save(names, rounds="rock,scissors\n" * 2):
        Path("throws.csv").write_text(f"{names}\n{rounds}", encoding="utf-8")
        return cli("score", "throws.csv", "--save")

    return save


def test_matches_leaderboard_and_habits(cli, keep):
    assert cli("history", "--json").json == {"matches": [], "championships": [], "leaderboard": []}
    keep("Sam,Julie")
    keep("sam,Abe")
    keep("Julie,Abe", "paper,paper")
    history = cli("history", "--json").json
    assert [match["finished"] for match in history["matches"]] == [True, True, False]
    assert history["leaderboard"][0] == {
        "name": "Sam",
        "wins": 2,
        "matches": 2,
        "titles": 0,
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
    writer, connect = MatchWriter(history, match), history.database._connected

    def ties(count):
        for _ in range(count):
            match.play(["rock", "rock"])
            writer(Event("round", None, {}))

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
    writer = MatchWriter(history, match)
    for change in (lambda: match.play(["rock", "rock"]),) * 3 + (match.undo,) * 2:
        change()
        writer(Event("round", None, {}))
    assert history.unfinished().record["rounds"] == match.record()["rounds"]


WRITER = """
import sys
from pathlib import Path
from referee import Event, Figure, InputError, Match
from referee.store.history import History
from referee.store.writers import MatchWriter
match = Match("classic", 2)
writer = MatchWriter(History(Path(sys.argv[1]), sys.exit), match)
while True:
    match.play(["rock", "rock"])
    writer(Event("round", None, {}))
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


def test_two_referees_cannot_have_the_same_match(cli, keep, folder):
    keep("Sam,Julie", "rock,paper")
    first, second = History(folder, pytest.fail), History(folder, pytest.fail)
    key, match = first.resume()
    with MatchWriter(first, match, key):
        assert second.unfinished() is None
        with pytest.raises(InputError, match="another referee"):
            second.resume()
    assert second.resume()[0] == key
    second.close()
    assert not list((folder / "claims").iterdir())


def test_only_real_damage_sets_a_database_aside(cli, keep, folder):
    keep("Sam,Julie")
    keep("Abe,Kim")
    with pytest.raises(KeyError):
        History(folder, pytest.fail).database.run(lambda _: {}["stray"], writes=True)
    with closing(sqlite3.connect(folder / "history.sqlite3")) as db, db:
        db.execute("UPDATE matches SET record = '{}' WHERE rowid = 1")
    ran = cli("history", "--json")
    assert [match["players"] for match in ran.json["matches"]] == [["Abe", "Kim"]]
    assert "left as it is" in ran.err
    assert not list(folder.glob("*damaged*"))


def test_a_rename_merges_two_careers_and_their_profiles(cli, keep, folder):
    keep("Jlie,Sam")
    keep("julie,Abe")
    for name, value in (("Jlie", 1.0), ("Julie", 2.0)):
        save_profile(folder, name, {Figure.ROCK: [[value] * NUMBERS] * 20})
    assert cli("history", "--rename", "jlie=Julie").out == "jlie is now Julie.\n"
    history = cli("history", "--json").json
    assert "Jlie" not in str(history)
    assert (history["leaderboard"][0]["name"], history["leaderboard"][0]["wins"]) == ("Julie", 2)
    assert {row[0] for row in load_profile(folder, "Julie")[Figure.ROCK]} == {1.0, 2.0}
    assert load_profile(folder, "Jlie") is None
    assert cli("history", "--rename", "Abe=Julie").refused("both played")
    assert cli("history", "--rename", "Nobody=JULIE").refused("Nobody")
    assert cli("history", "--rename", "Sam=Kim", "--rename", "Nobody=Lou").refused("Nobody")
    assert cli("history", "--rename", "Sam=computer").refused("computer player")
    assert cli("history", "--csv", "x" * 300).refused("too long")
    assert cli("history", "--json").json == history


def test_since_takes_a_local_date_or_time(cli, keep, monkeypatch):
    for when, names in (("2026-12-31T17:59", "Sam,Julie"), ("2026-12-31T18:00", "Abe,Kim")):
        started = datetime.fromisoformat(when).astimezone(timezone(timedelta(hours=9)))
        monkeypatch.setattr("referee.store.rows.now", started.isoformat)
        keep(names)

    def names(since):
        return [c["name"] for c in cli("history", "--json", "--since", since).json["leaderboard"]]

    assert (names("2026-12-31T18:00"), names("2027-01-01")) == (["Abe", "Kim"], [])
    assert len(names("2026-12-31")) == 4
    assert cli("history", "--since", "yesterday").refused("2026-12-31T18:00")


def test_the_results_page_needs_nothing_else_and_names_stay_text(cli, keep):
    nasty = "<img src=x onerror=alert(1)>", "</style>&amp;", "{{ 7*7 }}"
    Path("heats.csv").write_text("r,r,s\nr,s\nr,s")
    cli("championship", "--throws", "heats.csv", "--players", ",".join(nasty), "--save")
    keep(f"{nasty[0]},Zoë")
    assert cli("history", "--html", "page.html").status == 0
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed(Path("page.html").read_text("utf-8"))
    assert not {"img", "script", "link", "src", "href", "onerror"} & set(tags)
    assert {*nasty, "Zoë", "Final", " is the champion"} <= set(texts)
