import json
import subprocess
import sys
from pathlib import Path

import pytest

CLEAN = "Sam,Zoë\nrock,paper\nspock,scissors\nlizard,paper\n"


@pytest.fixture
def score(cli):
    def run(text, *options, encoding="utf-8"):
        Path("throws.csv").write_bytes(text.encode(encoding))
        return cli("score", "throws.csv", "--json", *options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", mark) for mark in (";", "\t", " ", "   ", ", ", " ; ")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        "Friday night\n\n" + CLEAN,
        "Rock Paper Scissors night,\n" + CLEAN,
        "sep=,\n" + CLEAN,
        '"Sam","Zoë"\n"ROCK","Paper"\nSpock,SCISSORS\nLizard,paper',
        "Sam,Zoë\nr,P\nsp,sc\nl,p",
        "Sam Zoë\n✊🏽 ✋\n🖖✌️\n🦎 🖐️",
        "Round,Sam,Zoë\n1,rock,paper\n2,spock,scissors\n3,lizard,paper",
        "Sam,Zoë\n1,r,p\n2,sp,sc\n3,l,p",
        "Sam, Zoë\n1. rock, paper\n2. spock, scissors\nRound 3: lizard, paper",
        ",Sam,Zoë\n,rock,paper\n,spock,scissors\n,lizard,paper",
    ],
)
def test_every_way_of_typing_gives_the_clean_result(score, text):
    assert score(text).json == score(CLEAN).json


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_encoding(score, encoding):
    record = score(CLEAN, encoding=encoding).json
    assert (record["players"], record["winners"]) == (["Sam", "Zoë"], ["Sam"])


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", (), ["empty"]),
        ("just some notes", (), ["no throws"]),
        ("rock,paper\nrock,papr", (), ["line 2", "paper?"]),
        ("rock,lizzard", (), ["line 1", "lizard?"]),
        ("r,s", (), ["ambiguous"]),
        ("rock,spock", ("--game", "classic"), ["Spock is not in this game"]),
        ("rock,paper\nrock", (), ["line 2", "2 players"]),
        ("Sam,Julie,Abe\n,rock,paper", (), ["Sam", "in play"]),
        ("rock,-", (), ["Player 2", "in play"]),
        ("Sam,sam\nrock,paper", (), ["Duplicate"]),
        ("rock,paper", ("--game", "trinity"), ["3 players, not 2"]),
        ("rock,paper", ("--game", "chess"), ["chess", "classic"]),
        ("rock,paper", ("--target", "0"), ["target"]),
        ("rock,paper", ("--players", "A," + "B" * 65), ["too long"]),
        ("rock," * 65, (), ["64 players"]),
        ("rock,rock\n" * 50_001, (), ["50,000"]),
        ("x" * 5_000_000, (), ["too large"]),
        ("\x89PNG\x00\x01\x02", (), ["not a text file"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_by_its_cause(score, text, options, words):
    assert score(text, *options).refused(*words)


def test_s_is_scissors_among_three_and_a_dash_is_a_player_who_is_out(score):
    record = score("s,r,r\n" * 3 + "-,s,p").json
    assert (record["game"], record["rounds"][-1]["throws"]) == (
        "trinity",
        {"Player 2": "scissors", "Player 3": "paper"},
    )


def test_throws_after_the_end_bring_a_warning(score):
    ran = score(CLEAN + "rock,rock\n")
    assert len(ran.json["rounds"]) == 3
    assert "line 5" in ran.err


def test_events_are_json_lines_and_exclude_json_on_standard_output(cli, score):
    assert score(CLEAN, "--events", "-").refused("--events")
    assert score(CLEAN, "--events", "throws.csv").refused("also the input")
    events = [
        json.loads(line) for line in cli("score", "throws.csv", "--events", "-").out.splitlines()
    ]
    assert [event["event"] for event in events] == ["start", "round", "round", "round", "end"]


def test_it_reads_standard_input_and_imports_no_vision_or_screen_library():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "import sys, referee.cli.main as m; m.main(['score', '-']); print(*sys.modules)",
    ]
    out = subprocess.run(
        command, input=CLEAN.encode(), capture_output=True, check=True
    ).stdout.decode(errors="replace")
    assert "Sam wins" in out
    assert not {"numpy", "cv2", "mediapipe", "pygame", "PIL"} & set(out.split())


def test_a_typed_championship(cli):
    Path("heats.txt").write_text("s r r\nr p r\nr - s\nr p\nr p\n")
    record = cli("championship", "--players", "A,B,C,D", "--throws", "heats.txt", "--json").json
    assert [match["players"] for match in record["matches"]] == [
        list("ABC"),
        list("DBC"),
        list("BD"),
    ]
    assert (record["stages"][0]["byes"], record["winners"]) == (["D"], ["D"])
    assert cli("championship", "--players", "A,B", "--throws", "heats.txt").refused("3 to 32")


@pytest.mark.parametrize("header", ["Julie,Sam", "JULIE,sam", "Julie,Samuel"])
def test_a_header_in_another_order_is_matched_by_name(score, header):
    ran = score(f"{header}\nrock,paper\nrock,paper", "--players", "Sam,Julie")
    assert (ran.json["players"], ran.json["winners"]) == (["Sam", "Julie"], ["Sam"])
    assert ("replaces the header in line 1" in ran.err) == ("Samuel" in header)


def test_other_names_replace_the_header_with_a_warning(score):
    ran = score(CLEAN, "--players", "A,B")
    assert (ran.json["winners"], "line 1" in ran.err) == (["A"], True)


def test_notes_are_skipped_with_one_warning(score):
    text = "Sam,Julie\nr,p,late\nsc,p,good one\np,r\nr,p"
    ran = score(text, "--players", "Sam,Julie", "--target", "3")
    assert (len(ran.json["rounds"]), len(ran.err.splitlines())) == (4, 1)


def test_initials_stay_a_round_with_a_warning(score):
    ran = score("S,P\nrock,paper\npaper,rock", "--game", "classic")
    assert (len(ran.json["rounds"]), "If it is the header" in ran.err) == (3, True)


def test_the_players_settle_whose_an_empty_column_is(score):
    text = "Sam,Julie,Bemerkung\nrock,paper,"
    assert score(text).refused("line 2", "Bemerkung", "--players")
    assert score(text, "--players", "Sam,Julie").json == score(text, "--players", "2").json
