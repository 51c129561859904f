import random
from collections import Counter

import pytest

from referee.rules.bracket import Bracket
from referee.rules.computer import choose
from referee.rules.figures import FIVE, THREE, Figure


@pytest.mark.parametrize("count", range(3, 33))
def test_heats_lose_one_each_and_byes_go_round(count):
    rng, bracket = random.Random(count), Bracket(tuple(f"P{n}" for n in range(count)))
    while not bracket.champion:
        players = bracket.waiting[0].players
        bracket = bracket.after(rng.sample(players, len(players) - 1))
    heats = [heat for stage in bracket.stages for heat in stage.heats]
    assert [heat.game for heat in heats] == ["sudden-death"] * (count - 2) + ["classic"]
    rested = Counter()
    for stage in bracket.stages:
        playing = [player for heat in stage.heats for player in heat.players]
        assert all(rested[bye] <= rested[player] for bye in stage.byes for player in playing)
        rested.update(stage.byes)


def test_the_computer_beats_a_habit():
    rng, past, balance = random.Random(0), [], 0
    for n in range(200):
        mine, theirs = choose(THREE, [past], rng), THREE[n % 3]
        balance += mine.beats(theirs) - theirs.beats(mine)
        past.append(theirs)
    assert balance > 120


def test_the_computer_plays_only_the_games_figures():
    rng = random.Random(0)
    assert {choose(THREE, [[Figure.SPOCK]], rng) for _ in range(99)} <= set(THREE)
    assert {choose(FIVE, [[]], rng) for _ in range(99)} == set(FIVE)
