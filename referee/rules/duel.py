"""The two-player games, and the classic round that the three-player games fall back on."""

from referee.language import N_
from referee.rules.figures import FIVE, clash
from referee.rules.game import Game, Outcome, Standing, Throws


def duel(throws: Throws) -> tuple[str | None, str]:
    """The winner of a round between two, if any, and why."""
    (one, first), (other, second) = throws.items()
    if first is second:
        return None, f"Tie! Both threw {first.label}"
    return (one if first.beats(second) else other), clash(first, second)


def point_to_winner(standing: Standing, throws: Throws) -> Outcome:
    winner, words = duel(throws)
    if winner is None:
        return Outcome("tie", words, standing)
    return Outcome("win", f"{words}! {winner} gains 1", standing.add(1, winner).settled())


class Classic(Game):
    name = "classic"
    title = N_("Rock Paper Scissors")
    summary: tuple[str, ...] = (
        N_("Win a round, gain a point"),
        N_("First to the target wins"),
    )

    def play(self, standing: Standing, throws: Throws) -> Outcome:
        return point_to_winner(standing, throws)


class Rpsls(Classic):
    name = "rpsls"
    title = N_("Rock Paper Scissors Lizard Spock")
    figures = FIVE
