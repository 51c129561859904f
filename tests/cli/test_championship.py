import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from referee.store.folders import results_page
from referee.store.history import History


@pytest.fixture
def typed(cli):
    def run(text, *flags):
        Path("heats.csv").write_text(text, encoding="utf-8")
        return cli("championship", "--throws", "heats.csv", "--json", *flags)

    return run


@pytest.fixture
def begun(typed):
    """The first of two heats has been played."""
    return typed("r,r,s", "--players", "Sam,Jlie,Abe,Kim,Lou,Max", "--save").json


def change(cli, *flags):
    return cli("championship", "--resume", *flags)


def test_changes_are_saved_and_printed_with_no_camera(cli, begun):
    ran = change(cli, "--withdraw", "kim", "--add", "Zoë", "--add", "A=B", "--rename", "Jlie=Julie")
    assert "Kim, Lou, Max: Lou and Max advance by walkover" in ran.out
    record = change(cli, "--rename", "A=B=Bo", "--json").json
    assert record["players"] == ["Sam", "Julie", "Abe", "Kim", "Lou", "Max", "Zoë", "Bo"]
    assert record["matches"][0]["winners"] == ["Sam", "Julie"]
    assert cli("history", "--json").json["championships"] == [record]


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--add Zoë --withdraw Nobody", "Nobody"),
        ("--withdraw Abe", "out already"),
        ("--add sam", "Duplicate"),
        ("--rename Jlie", "OLD=NEW"),
        ("--rename Jlie=Kim", "Duplicate"),
        ("--add Zoë --players A,B,C", "not --players"),
    ],
)
def test_a_change_that_is_refused_saves_nothing(cli, begun, flags, word):
    assert change(cli, *flags.split()).refused(word)
    assert cli("history", "--json").json["championships"] == [begun]


def test_a_change_needs_a_championship(cli):
    assert cli("championship", "--add", "Sam").refused("--resume")
    assert change(cli, "--add", "Sam").refused("no unfinished")


def test_typed_throws_go_on_from_where_it_stood_and_are_kept(cli, typed, begun):
    assert typed("r,r,s\nr,r,spock", "--resume").refused("line 2")
    second = typed("Max,Lou,Kim\nr,r,s", "--resume").json["stages"][0]["heats"][1]
    assert second["winners"] == ["Lou", "Max"]
    record = typed("r,r,s\nr,r,s\nr,s\nr,s", "--resume").json
    assert (record["finished"], len(record["matches"])) == (True, 5)
    (champion,), history = record["winners"], cli("history", "--json").json
    assert history["championships"] == [record]
    assert {c["name"]: c["titles"] for c in history["leaderboard"]}[champion] == 1
    assert f"6 players: {champion} is the champion" in cli("history").out
    assert cli("history", "--csv").out.splitlines()[-1].endswith(f",1,Final,{champion}")


def test_a_header_names_its_heat(cli, typed):
    typed("r,r,s", "--players", "A,B,C,D,E,F,G,H,I", "--save")
    assert typed("A,B,C\ns,r,r", "--resume").refused("no heat of A, B and C", "D, E and F")
    heats = typed("I,H,G\nr,r,s", "--resume").json["stages"][0]["heats"]
    assert [heat["winners"] for heat in heats] == [["A", "B"], [], ["H", "I"]]


def test_the_columns_keep_the_order_of_the_names_whatever_the_draw(typed):
    for seed in "1235":
        assert "A" not in typed("A,B,C\ns,r,r", "--seed", seed).json["matches"][0]["winners"]
    flags = "--players", "A,B,C,D", "--seed", "1"
    whole = typed("r,r,s\n-,r,r,s", *flags).json
    typed("r,r,s", *flags, "--save")
    assert typed("-,r,r,s", *flags, "--resume").json == whole


@pytest.mark.parametrize("players", ["A,B,C", "A,B,C,D"])
def test_a_header_in_another_order_is_matched_by_name(typed, players):
    header = "c,b,a" + ",d" * ("D" in players)
    (heat,) = typed(f"{header}\ns,r,r", "--players", players).json["matches"]
    assert heat["winners"] == ["A", "B"]


def test_the_final_goes_by_the_header_too(typed):
    assert typed("B,A,C\nr,r,s\nr,s,\nr,s,", "--players", "A,B,C").json["winners"] == ["B"]


def test_extra_columns_are_skipped_but_not_those_of_players_who_wait(typed):
    ran = typed("Heat,A,B,C,D,Notes\n1,s,r,r,,close\n2,,r,s,r")
    assert [heat["winners"] for heat in ran.json["matches"]] == [["B", "C"], ["D", "B"]]
    assert "column 6" in ran.err


def test_a_second_withdrawal_keeps_the_heats_that_were_played(cli, typed, begun):
    change(cli, "--withdraw", "Kim")
    before = typed("r,r,s", "--resume").json
    after = change(cli, "--withdraw", "Lou", "--rename", "Kim=Kym", "--json").json
    assert after["matches"] == before["matches"]
    assert cli("history", "--json").json["championships"] == [after]


def test_a_no_show_who_comes_after_all_is_added_again(cli, typed):
    begun = typed("r,r,s", "--players", "9", "--save").json
    change(cli, "--withdraw", "Player 4")
    assert change(cli, "--add", "player 4", "--json").json == begun


def test_saving_a_new_one_says_what_becomes_of_the_old(typed, begun):
    assert "cannot be resumed" in typed("r,r,s", "--players", "3", "--save").err


def test_forgetting_a_player_removes_the_pages_with_their_name(cli, begun, folder):
    with closing(History(folder, pytest.fail)) as history:
        page = results_page(folder, history.championships()[0].started)
    page.parent.mkdir()
    page.write_text("Abe")
    cli("history", "--forget", "abe")
    assert not page.exists()


def test_a_round_that_was_edited_to_nonsense_costs_only_its_match(cli, begun, folder):
    with closing(sqlite3.connect(folder / "history.sqlite3")) as db, db:
        db.execute("UPDATE rounds SET record = replace(record, 'rock', 'well')")
    ran = cli("history", "--json")
    assert (ran.json["matches"], len(ran.json["championships"])) == ([], 1)
    assert "cannot be read" in ran.err


def test_resuming_live_keeps_all_heats_and_speaks_of_other_players(
    cli, begun, duel_video, unhurried
):
    ran = change(cli, "--players", "A,B,C", "--headless", "--source", duel_video, "--json")
    assert ran.json == begun
    assert "not --players" in ran.err


def test_one_that_is_being_played_cannot_be_changed_from_outside(cli, begun, folder):
    with closing(History(folder, pytest.fail)) as other:
        other.resume_championship()
        assert change(cli, "--add", "Zoë").refused("another referee")
        assert cli("history", "--rename", "Jlie=Julie").refused("another referee")
    assert change(cli, "--add", "Zoë").status == 0
