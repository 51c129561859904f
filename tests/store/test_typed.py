import re
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from referee import InputError
from referee.rules.figures import FIVE
from referee.store.sheets.parser import parse_throws
from referee.store.text import decode

PAIR = ("Sam", "Julie")
PLAYED = [["rock", "paper"], ["spock", "rock"]]


def read(text, *known):
    """The names, the figures of each round and the warnings. A slash stands for a line break."""
    sheet = parse_throws(text.replace("/", "\n"), known)
    seats = sheet.header.cells if sheet.header else [str(n) for n in range(sheet.width)]
    rounds = [list(line.throws(seats, seats, FIVE).values()) for line in sheet.rounds]
    return sheet.header and sheet.header.cells, rounds, " ".join(sheet.warnings)


@pytest.mark.parametrize(
    "text",
    [
        "Sam   Julie/----  -----/rock  paper/spock rock",
        "Friday/======//Sam,Julie/---,---/stone,paper/Spock,Stone",
        "# Friday//| # | Sam | Julie |/|--:|:-:|-|/| 1 | rock | **paper** |/| 2 | sp | r |",
        "+---+-----+/|Sam|Julie|/+---+-----+/| r | p |/+---+-----+/| sp | r |/+---+-----+",
        "Sam,Julie,Notes/rock,paper,/spock,rock,",
        "Sam,,Julie/r,,p/sp,,r",
        "Sam,Julie,Round/r,p,1/sp,r,2/,,3",
        "Sam,Julie/Round 1/r,p/Round 2/sp,r",
        "Sam,Julie/1,r,p/sp,r",
        "Sam Julie/Round 1 r p/Round 2 sp r",
        "Rock Paper Scissors/Sam Julie/r p/sp r",
        "Rock, Paper, Scissors/Sam,Julie/r,p/sp,r",
        "Sam,rock,spock/Julie,paper,rock",
        "Friday/Player,1,2/Sam,r,sp/Julie,p,r",
        "Sam: rock, spock/Julie: paper, rock",
        "Sam: rock spock/Julie: paper rock",
    ],
)
def test_a_layout_that_loses_nothing_needs_no_warning(text):
    assert read(text) == (PAIR, PLAYED, "")


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Sam,Julie/r,p,late/sp,r,good one", "column 3 ('late')"),
        ("Sam,Julie/r,p/sp,r,paper was late", "column 3"),
        ("Sam,Julie,Winner/r,p,Julie/sp,r,Sam", "column 3 ('Winner')"),
        ("Sam,Julie,Winner/r,p,paper/sp,r,spock", "column 3"),
        ("Sam,Julie,Winner/r,p,J/sp,r,S", "column 3"),
        ("Winner,Sam,Julie/Julie,r,p/Sam,sp,r", "column 1"),
        ("Sam,Julie,Winner/1,r,p,Julie/2,sp,r,Sam", "column 4"),
        ("Sam,Julie/12:30,r,p/12:31,sp,r", "column 1 ('12:30')"),
        ("Tag,Sam,Stand,Julie/1.2.24,r,0-1,p/1.2.24,sp,1-1,r", "columns 1 ('Tag'), 3 ('Stand')"),
        ('Notes,Sam,Julie/"two/lines",r,p/,sp,r', "column 1"),
        ('Sam,Julie,Notes/r,p,"/sp,r,late"', "column 3"),
        ("Round,Sam,Julie/#REF!,r,p/2,sp,r", "column 1"),
        ("Sam Julie/r p nice one/sp r", "columns 3"),
        ("Sam,Julie/r,p/Sam always plays rock/sp,r", "line 3"),
        ("Sam,Julie/# rock,rock/r,p/sp,r", "line 2"),
        ("Sam,Julie/before lunch/r,p/Sam,Julie/sp,r", "lines 2 ('before lunch'), 4"),
        ("Round,Sam,Julie/1,r,p/2,sp,r/Total,1,1", "line 4"),
        ("Date:,2024-01-02/Sam,Julie/r,p/sp,r", "line 1"),
        ("Sam,r,sp,1/Julie,p,r,1/Winner,Julie,Sam", "line 3 ('Winner')"),
    ],
)
def test_what_is_skipped_is_named(text, skipped):
    names, rounds, warnings = read(text)
    assert (names, rounds) == (PAIR, PLAYED)
    assert f"Skipped {skipped}" in warnings


@pytest.mark.parametrize("first", ["2024-01-02,r,p/2024-01-03", "Mon,r,p/Tue", "r,p,Late/"])
def test_extra_columns_need_no_header(first):
    names, rounds, warnings = read(first + ",sp,r" if first[-1] != "/" else first + "sp,r")
    assert (names, rounds, "Skipped column" in warnings) == (None, PLAYED, True)


@pytest.mark.parametrize("above", ["", "Friday/", "Sam,Julie/", "Friday/Sam,Julie/"])
@pytest.mark.parametrize(
    "first",
    [
        "rok,papr",
        "Rok,Papr",
        "rk,ppr",
        "rock,xyz",
        "r,papr",
        "xyz,spock",
        "r,o",
        "rok",
        "rock-paper",
    ],
)
def test_a_mistyped_first_round_is_an_error_at_its_line(above, first):
    with pytest.raises(InputError, match=f"line {above.count('/') + 1}: .* is not a figure"):
        read(f"{above}{first}/r,p")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Sam,Julie/rok,papr", "line 2: 'rok'"),
        ("Sam,Julie/xx,yy/r,p", "line 2: 'xx'"),
        ('Sam,Julie/r,p,"two/lines"/r,rok', "line 4: 'rok'"),
        ("Sam,Julie/?,?/r,p", "line 2: '?'"),
        ("Sam,Julie/r,p/xx,yy", "line 3: 'xx'"),
        ("Sam,Julie,Abe/r,p,rok", "line 2: 'rok'"),
        ("Sam,Julie/r,p,r", "3 throws for 2 players"),
        ("Sam,Julie,Abe/r,p", "If Abe is no player"),
        ("Rock,Sam/rock,paper", "If it is the header"),
        ("Sam,r,p/Julie,p,rok", "line 2, column 3: 'rok'"),
    ],
)
def test_an_error_names_its_cause(text, error):
    with pytest.raises(InputError, match=re.escape(error)):
        read(text)


@pytest.mark.parametrize("names", ["Rocky,Liz", "Rick,Piper", "rocky,liz", "A,B", "李明,さくら"])
def test_names_may_be_near_a_figure(names):
    assert read(f"{names}/r,p/sp,r") == (tuple(names.split(",")), PLAYED, "")


@pytest.mark.parametrize("names", ["Kirk,Spock", "Stone,Sam", "R,Julie", "R,P"])
def test_names_that_are_figures_are_doubted_until_they_are_underlined_or_given(names):
    rounds, expected = "/rock,paper/spock,rock", (tuple(names.split(",")), PLAYED, "")
    header, _, warnings = read(names + rounds)
    assert (header, "---" in warnings) == (None if names == "R,P" else expected[0], True)
    assert read(f"{names}/---{rounds}") == read(names + rounds, *names.split(",")) == expected


@pytest.mark.parametrize("names", ["stone,kirk", "mum,stone,dad", "李明,l", "Sam,R,Al", "🦊,R"])
@pytest.mark.parametrize("number", ["", "1,"])
def test_a_word_like_no_throw_makes_names_of_initials_and_stone(names, number):
    names = tuple(names.split(","))
    throws = ["Spock", "R", "P"][: len(names)]
    text = f"{','.join(names)}/{number}{','.join(throws)}"
    expected = (names, [["spock", "rock", "paper"][: len(names)]])
    assert read(text)[:2] == expected
    assert read(text, *names) == read(text.replace("/", "/---/")) == (*expected, "")


@pytest.mark.parametrize("above", ["", "Friday/", "Date:,2024-01-02/"])
@pytest.mark.parametrize("names", ["papi,sis", "ro,p", "a,r", "r,the rock", "stone,r", "l,stone"])
def test_names_that_pass_for_a_round_get_advice_that_works(above, names):
    rounds, expected = "/r,p/sp,r", (tuple(names.split(",")), PLAYED)
    try:
        told = read(above + names + rounds)[2]
    except InputError as error:
        told = str(error)
    assert f"line {above.count('/') + 1}" in told
    assert "If it is the header" in told
    assert read(f"{above}{names}/---{rounds}")[:2] == expected
    assert read(above + names + rounds, *expected[0])[:2] == expected


def test_stone_beside_a_word_like_no_throw_is_never_names_in_silence():
    assert "Read line 1 ('stone,xyz') as names" in read("stone,xyz/r,p")[2]
    with pytest.raises(InputError, match="line 2: 'xyz'"):
        read("Sam,Julie/stone,xyz/r,p")


def test_a_title_with_a_figure_may_stand_over_names_near_one():
    assert read("Paper cup/Papi,R/r,p/sp,r")[:2] == (("Papi", "R"), PLAYED)


def test_a_header_over_one_round_that_starts_with_spock_is_no_table_of_two_players():
    assert read("me,rocky,tony,p/Spock,Rock,Rock,Rock")[0] == ("me", "rocky", "tony", "p")
    assert read("Kirk,R,P/Spock,P,R", "Kirk", "Spock")[0] == ("Kirk", "Spock")
    with pytest.raises(InputError, match="line 1, column 3: 'xyz'"):
        read("Kirk,r,xyz/Spock,p,r")


def test_a_player_may_have_the_initial_that_starts_a_round():
    assert read("🦊,R/r,p", "🦊", "R")[:2] == (("🦊", "R"), PLAYED[:1])


def test_spock_may_win_and_stand_at_the_side():
    expected = (("Kirk", "Spock"), PLAYED)
    assert read("Kirk,Spock,Winner/r,p,Spock/sp,r,Kirk")[:2] == expected
    assert read("Sam,Kirk,Spock/Spock,Rock,Paper")[0] == ("Sam", "Kirk", "Spock")
    assert read("Kirk,r,sp/Spock,p,r/Winner,Spock,Kirk")[:2] == expected


def test_a_player_may_be_called_like_a_column():
    assert read("Sam,Time,Winner/r,p,sc")[0] == ("Sam", "Time", "Winner")


PIECES = [
    *("rock", "r", "s", "sp", "Spock", "rok", "✊", "\ufe0f", "-", "---", "1", "1.", "#", '"'),
    *("Sam", "Julie", "Notes", "Winner", ": ", ",", ",", ";", "\t", " ", "|", "\n", "\n"),
]
scraps = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(st.one_of(st.binary(), scraps.map(str.encode)), st.sampled_from([(), PAIR]), st.booleans())
@example("\ufe0f\nrock".encode(), (), False)
@example(b'1,\n"r', (), False)
def test_anything_is_read_or_refused(data, known, heats):
    with suppress(InputError):
        sheet = parse_throws(decode(data, "throws"), known, heats=heats)
        assert sheet.rounds
        for line in sheet.rounds:
            assert set(line.throws("AB", "AB", FIVE).values()) <= set(FIVE)


THROWS = ["rock", "Paper", "Spock", "stone", "r", "P", "sc", "✊", "rok", "Papr", "sissors", "lzd"]
OTHERS = ["Sam,Julie", "Kirk,Spock", "Round,Sam,Julie", "Friday", "Rock Paper Scissors", "---", ""]
round_like = st.tuples(
    st.sampled_from(["", "", "1,", "12:30,", "Sam,", "Abe,"]),
    st.lists(st.sampled_from(THROWS), min_size=2, max_size=3).map(",".join),
    st.sampled_from(["", "", ",late", ",Julie"]),
).map("".join)


@given(st.lists(round_like | st.sampled_from(OTHERS), max_size=5), st.sampled_from(",;\t|"))
def test_no_line_like_a_round_vanishes_in_silence(lines, mark):
    with suppress(InputError):
        sheet = parse_throws("\n".join(lines).replace(",", mark))
        told = " ".join([*sheet.warnings, *(line.place for line in sheet.rounds), ""])
        for number, line in enumerate(lines, 1):
            if line not in OTHERS and number not in sheet.rounds[0].lines:
                underlined = "---" in lines[number:] and sheet.header
                named = underlined and sheet.header.place == f"line {number}"
                assert named or re.search(rf"(lines?|\),) {number} ", told)


@given(
    st.lists(st.lists(st.sampled_from(FIVE), min_size=3, max_size=3), min_size=1, max_size=4),
    st.lists(
        st.sampled_from(["Sam", "Rocky", "Liz", "Zoë", "A"]), min_size=3, max_size=3, unique=True
    ),
    st.sampled_from([("Notes", "rock again"), ("Date", "2024-01-02"), ("", "late"), ("Pts", "7")]),
    st.integers(0, 3),
    st.sampled_from([",", ";", "\t", " | "]),
)
def test_an_extra_column_anywhere_changes_only_the_warnings(rounds, names, extra, at, mark):
    rows = [[*row[:at], extra[n > 0], *row[at:]] for n, row in enumerate([names, *rounds])]
    edge = "| " * ("|" in mark)
    header, played, warnings = read("/".join(edge + mark.join(row) for row in rows))
    assert (header, played, f"column {at + 1} " in warnings) == (tuple(names), rounds, True)
