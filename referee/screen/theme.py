"""Colours and shapes. Nothing is told by colour alone."""

import math

from referee.rules.figures import Figure

Colour = tuple[int, int, int]

NIGHT: Colour = (16, 18, 32)
PANEL: Colour = (38, 42, 66)
CHOSEN: Colour = (72, 82, 140)
DIM: Colour = (84, 89, 112)
WHITE: Colour = (250, 250, 252)
GREY: Colour = (160, 166, 188)
GOLD: Colour = (255, 208, 64)
GOOD: Colour = (70, 214, 160)
BAD: Colour = (255, 118, 96)

# Lightened from Okabe and Ito's palette for colour-blind readers.
PLAYERS: tuple[Colour, ...] = (
    (96, 190, 245),
    (245, 170, 30),
    (40, 200, 150),
    (230, 140, 190),
    (245, 232, 80),
    (250, 115, 60),
    (150, 150, 255),
    (235, 235, 235),
)
FIGURES: dict[Figure, Colour] = {
    Figure.ROCK: (105, 110, 130),
    Figure.PAPER: (30, 115, 200),
    Figure.SCISSORS: (200, 60, 60),
    Figure.SPOCK: (125, 75, 195),
    Figure.LIZARD: (25, 135, 85),
}


def _corners(count: int, turn: float = 0, inner: float = 1) -> list[tuple[float, float]]:
    angles = ((n + turn) * math.tau / count for n in range(count))
    return [
        (math.sin(a) * (inner if n % 2 else 1), -math.cos(a) * (inner if n % 2 else 1))
        for n, a in enumerate(angles)
    ]


# Circle, square, triangle, diamond, star, hexagon, inverted triangle, spark.
SHAPES = (
    [(0.88 * x, 0.88 * y) for x, y in _corners(32)],
    _corners(4, 0.5),
    _corners(3),
    _corners(4),
    _corners(10, inner=0.48),
    _corners(6, 0.5),
    _corners(3, 0.5),
    _corners(8, 1, inner=0.42),
)


def player_colour(number: int) -> Colour:
    return PLAYERS[number % len(PLAYERS)]
