"""How long a match is likely to last, found by playing it at random."""

import random
from functools import cache

from referee.rules.catalogue import checked_names, opening
from referee.rules.game import Game

_MATCHES = 150  # enough for the mean to be right within about a tenth
_ROUNDS_BUDGET = 4000  # long matches vary less, so fewer of them do, and the lobby stays quick


@cache
def likely_rounds(game: Game, players: int, target: int, tie_points: bool = True) -> int:
    rng, start = random.Random(0), opening(game, checked_names(players), target, tie_points)
    matches = rounds = 0
    while matches < _MATCHES and rounds < _ROUNDS_BUDGET:
        standing, matches = start, matches + 1
        while not standing.winners and rounds < 2 * _ROUNDS_BUDGET:
            throws = {player: rng.choice(game.figures) for player in standing.in_play}
            standing, rounds = game.play(standing, throws).standing, rounds + 1
    return round(rounds / matches)
