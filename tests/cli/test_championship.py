from contextlib import closing
from pathlib import Path

import pytest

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
