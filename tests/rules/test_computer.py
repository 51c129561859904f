import random

from referee.rules.computer import choose
from referee.rules.figures import FIVE, THREE, Figure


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
