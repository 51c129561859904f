import random
from collections import Counter
from contextlib import suppress

import pytest

from referee import InputError
from referee.rules.championship import Championship


def of(count):
    return Championship([f"P{n}" for n in range(count)])


def play_next(championship, loser=-1):
    match = championship.match_for(championship.bracket.waiting[0])
    out = match.standing.in_play[loser]
    while not match.finished:
        match.play(["scissors" if p == out else "rock" for p in match.standing.in_play])
    return match


def draw(championship):
    return [heat.players for heat in championship.bracket.heats]


@pytest.mark.parametrize("count", range(3, 33))
def test_heats_lose_one_each_and_byes_go_round(count):
    rng, championship = random.Random(count), of(count)
    while championship.bracket.waiting:
        play_next(championship, rng.randrange(2))
    bracket, rested = championship.bracket, Counter()
    assert [heat.game for heat in bracket.heats] == ["sudden-death"] * (count - 2) + ["classic"]
    assert bracket.champion == bracket.heats[-1].winners[0]
    for stage in bracket.stages:
        playing = [player for heat in stage.heats for player in heat.players]
        assert all(rested[bye] <= rested[player] for bye in stage.byes for player in playing)
        rested.update(stage.byes)


def test_a_withdrawal_is_a_walkover_wherever_the_player_is_due_next():
    championship = of(6)
    play_next(championship)
    championship.withdraw("p0")
    championship.withdraw("P4")
    first, second = championship.record()["stages"][:2]
    assert first["heats"] == [
        {"players": ["P0", "P1", "P2"], "winners": ["P0", "P1"]},
        {"players": ["P3", "P4", "P5"], "winners": ["P3", "P5"], "absent": ["P4"]},
    ]
    assert second["heats"][0]["absent"] == ["P0"]
    with pytest.raises(InputError, match="out already"):
        championship.withdraw("P2")


def test_a_withdrawal_leaves_an_earlier_walkover_as_it_was():
    championship = of(6)
    play_next(championship)
    championship.withdraw("P3")
    play_next(championship)
    before = championship.bracket.stages[:2]
    championship.withdraw("P4")
    assert championship.bracket.stages[:2] == before
    assert championship.bracket.stages[2].heats[0].absent == ("P4",)


def test_two_no_shows_are_both_out_of_their_heat():
    championship = of(6)
    play_next(championship)
    championship.withdraw("P3")
    championship.withdraw("P4")
    assert championship.bracket.heats[1].winners == ("P5",)


def test_the_last_one_left_is_the_champion():
    championship = of(7)
    for n in range(6):
        championship.withdraw(f"P{n}")
    assert championship.record()["winners"] == ["P6"]
    with pytest.raises(InputError, match="over"):
        championship.withdraw("P6")


def test_late_entrants_change_no_heat_and_three_make_one():
    championship = of(6)
    play_next(championship)
    before = draw(championship)
    championship.add("A")
    assert (draw(championship), championship.bracket.stages[0].byes) == (before, ("A",))
    championship.add("B")
    championship.add("C")
    assert draw(championship) == [*before, ("A", "B", "C")]
    with pytest.raises(InputError, match="Duplicate"):
        championship.add("a")
    play_next(championship)
    play_next(championship)
    with pytest.raises(InputError, match="first stage is over"):
        championship.add("D")


def test_a_heat_that_is_put_off_comes_last():
    championship = of(9)
    first, second, third = championship.bracket.waiting
    championship.postpone(first)
    championship.postpone(second)
    assert championship.bracket.waiting == (third, first, second)


def test_a_name_is_mended_everywhere_or_nowhere():
    championship = of(6)
    play_next(championship)
    with pytest.raises(InputError, match="Duplicate"):
        championship.rename("P2", "p5")
    championship.rename("P2", "Zoë")
    assert "P2" not in str(championship.record())
    assert championship.played[0].rounds[0].words == "Killer! Zoë is the Victim"


def test_later_heats_stand_if_a_reopened_one_ends_as_before():
    championship = of(4)
    first = play_next(championship)
    play_next(championship)
    whole = championship.record()
    first.undo()
    assert len(championship.bracket.stages) == 1
    play_next(championship)
    assert championship.record() == whole


@pytest.mark.parametrize("seed", range(120))
def test_whatever_the_host_does_it_can_be_finished(seed):
    rng = random.Random(seed)
    championship = of(rng.randint(3, 14))
    for step in range(25):
        bracket = championship.bracket
        with suppress(InputError):
            match rng.choice("pppwwalr"):
                case "p" if bracket.waiting:
                    play_next(championship, rng.randrange(2))
                case "w":
                    played = championship.played
                    championship.withdraw(rng.choice(championship.players))
                    assert set(played) <= set(championship.played)
                case "a":
                    championship.add(f"Late {step}")
                case "l":
                    championship.postpone(rng.choice(bracket.heats))
                case "r" if championship.played:
                    rng.choice(championship.played).undo()
    while championship.bracket.waiting:
        play_next(championship)
    assert championship.bracket.champion in championship.players or championship.withdrawn
    meetings = [heat.meeting for heat in championship.bracket.heats]
    assert len(set(meetings)) == len(meetings)
