"""Colours and shapes. Nothing is told by colour alone."""

import math
from dataclasses import dataclass

from referee.rules.figures import POINT, Figure, Sign
from referee.video.arrays import Image

Colour = tuple[int, int, int]

NIGHT: Colour = (22, 14, 48)
PANEL: Colour = (52, 38, 104)
CHOSEN: Colour = (92, 72, 176)
DIM: Colour = (104, 92, 150)
WHITE: Colour = (250, 250, 252)
GREY: Colour = (184, 174, 218)
GOLD: Colour = (255, 208, 64)
SILVER: Colour = (206, 208, 226)
BRONZE: Colour = (204, 124, 64)
CHROMA_KEY: Colour = (0, 255, 0)
GOOD: Colour = (70, 214, 160)
BAD: Colour = (255, 118, 96)

# Lightened from Okabe and Ito's palette for colour-blind readers. The voice names them.
PLAYERS: tuple[Colour, ...] = (
    (86, 180, 255),
    (255, 156, 36),
    (44, 208, 130),
    (255, 156, 210),
    (250, 238, 84),
    (255, 88, 78),
    (182, 134, 255),
    (235, 235, 235),
)
FIGURES: dict[Sign, Colour] = {
    POINT: (196, 92, 20),
    Figure.ROCK: (105, 110, 130),
    Figure.PAPER: (30, 115, 200),
    Figure.SCISSORS: (200, 60, 60),
    Figure.SPOCK: (125, 75, 195),
    Figure.LIZARD: (25, 135, 85),
}


def corners(count: int, turn: float = 0, inner: float = 1) -> list[tuple[float, float]]:
    angles = ((n + turn) * math.tau / count for n in range(count))
    return [
        (math.sin(a) * (inner if n % 2 else 1), -math.cos(a) * (inner if n % 2 else 1))
        for n, a in enumerate(angles)
    ]


# Circle, square, triangle, diamond, star, hexagon, inverted triangle, spark.
SHAPES = (
    [(0.88 * x, 0.88 * y) for x, y in corners(32)],
    corners(4, 0.5),
    corners(3),
    corners(4),
    corners(10, inner=0.48),
    corners(6, 0.5),
    corners(3, 0.5),
    corners(8, 1, inner=0.42),
)


@dataclass(frozen=True, eq=False)
class Brand:
    """The host's own."""

    title: str = ""
    logo: Image | None = None  # red, green, blue and opacity


def player_colour(number: int) -> Colour:
    return PLAYERS[number % len(PLAYERS)]
