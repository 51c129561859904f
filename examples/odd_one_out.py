"""Add a game of your own, and play it from throws: python examples/odd_one_out.py"""

from collections import Counter

import referee


class OddOneOut(referee.Game):
    name = "odd-one-out"
    min_players, max_players = 3, 8

    def play(self, standing, throws):
        counts = Counter(throws.values())
        alone = [player for player, figure in throws.items() if counts[figure] == 1]
        if len(alone) != 1:
            return referee.Outcome("tie", "Nobody stands out", standing)
        return referee.Outcome("win", f"{alone[0]} stands out", standing.add(1, *alone).settled())


referee.register_game(OddOneOut())
match = referee.Match("odd-one-out", ["Sam", "Julie", "Abe"], target=1)
print(match.play(["rock", "paper", "scissors"]).words)
print(match.play(["rock", "rock", "scissors"]).words)
print("winners:", *match.winners)
