"""The five figures and who beats whom."""

from enum import StrEnum
from typing import Final, Literal


class Figure(StrEnum):
    """A hand's shape. It is a string too: ``Figure.ROCK == "rock"``."""

    ROCK = "rock"
    PAPER = "paper"
    SCISSORS = "scissors"
    SPOCK = "spock"
    LIZARD = "lizard"

    @property
    def label(self) -> str:
        """The figure as it is written inside a sentence."""
        return "Spock" if self is Figure.SPOCK else self.value

    def beats(self, other: "Figure") -> bool:
        return (self, other) in _VERBS


FIVE = tuple(Figure)
THREE = FIVE[:3]

POINT: Final = "point"  # with the index finger: no figure, but a way to answer a menu
Sign = Figure | Literal["point"]

_VERBS = {
    (Figure.ROCK, Figure.SCISSORS): "crushes",
    (Figure.ROCK, Figure.LIZARD): "crushes",
    (Figure.PAPER, Figure.ROCK): "covers",
    (Figure.PAPER, Figure.SPOCK): "disproves",
    (Figure.SCISSORS, Figure.PAPER): "cuts",
    (Figure.SCISSORS, Figure.LIZARD): "decapitates",
    (Figure.SPOCK, Figure.SCISSORS): "smashes",
    (Figure.SPOCK, Figure.ROCK): "vaporizes",
    (Figure.LIZARD, Figure.SPOCK): "poisons",
    (Figure.LIZARD, Figure.PAPER): "eats",
}


def figures_of(count: float | None) -> tuple[Figure, ...]:
    """All five, unless three are asked for."""
    return THREE if count == len(THREE) else FIVE


def verb(winner: Figure, loser: Figure) -> str:
    return _VERBS[winner, loser]


def clash(one: Figure, other: Figure) -> str:
    """What happens when two different figures meet: "Spock vaporizes rock"."""
    winner, loser = (one, other) if one.beats(other) else (other, one)
    return f"{winner.label.capitalize()} {verb(winner, loser)} {loser.label}"
