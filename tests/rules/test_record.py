import pytest

from referee import Fault, Figure, Match
from referee.rules.faults import FaultKind
from referee.rules.record import append, corrected, departure, from_record, judged, rescored

ROCK, PAPER = Figure.ROCK, Figure.PAPER


def foul(match, player, kind=FaultKind.LATE):
    throws = dict.fromkeys(match.standing.in_play, ROCK)
    return append(match, judged(match, throws, [Fault(player, kind)], forfeits=True))


@pytest.mark.parametrize(
    ("game", "players", "scores", "winners"),
    [
        ("classic", "AB", [0, 1], ()),
        ("trinity", "ABC", [-1, 0, 0], ()),
        ("sudden-death", "ABC", [0, 0, 0], ("B", "C")),
        ("ahyoheek", "ABCD", [0, 1, 1, 1], ()),
    ],
)
def test_a_second_foul_forfeits_the_round(game, players, scores, winners):
    match = Match(game, list(players))
    assert [foul(match, "A").status, foul(match, "A").status] == ["void", "forfeit"]
    assert (list(match.standing.scores.values()), match.winners) == (scores, winners)
    assert from_record(match.record()).record() == match.record()


def test_an_unreadable_hand_is_never_a_forfeit():
    match = Match("classic", ["A", "B"])
    foul(match, "A")
    assert {foul(match, "A", FaultKind.UNREADABLE).status for _ in range(3)} == {"void"}


def test_a_correction_mends_a_void_round():
    match = Match("classic", ["A", "B"])
    append(match, judged(match, {"A": None, "B": ROCK}, [Fault("A", FaultKind.MISSING)]))
    append(match, rescored(match, corrected(match.undo(), "A", PAPER)))
    (entry,) = match.record()["rounds"]
    assert (entry["status"], entry["corrected"], entry["scores"]) == (
        "scored",
        True,
        {"A": 1, "B": 0},
    )


def test_others_go_on_after_a_leaver_where_the_game_allows():
    assert departure(Match("classic", 2), "Player 1", 1.0) is None
    match = Match("ahyoheek", ["A", "B", "C"])
    append(match, departure(match, "B", 1.0))
    assert from_record(match.record()).standing.in_play == ("A", "C")
