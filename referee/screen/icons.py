"""Pictures of the figures, made by the same renderer as the demo's hands, badges and emblems."""

from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np
import pygame
from pygame import Surface

from referee.rules.figures import POINT, Figure, Sign
from referee.screen import theme
from referee.screen.theme import Brand, Colour
from referee.synthetic.poses import model_pose
from referee.synthetic.render import Finish, render
from referee.synthetic.skeleton import Build, joints, orientation
from referee.video.geometry import Point

_SIDE, _FINER = 512, 3  # pixels; and times, at which shapes are drawn before they are shrunk
_RAYS = 18
_GLOVE = Finish((120, 220, 255), ambient=0.68, creases=0.55)  # a yellow that is nobody's skin
# Roll, turn, and the palm's length as a share of the icon.
_VIEWS: dict[Sign, tuple[float, float, float]] = {
    POINT: (0, 0, 0.4),
    Figure.ROCK: (10, 0, 0.5),
    Figure.PAPER: (0, -5, 0.39),
    Figure.SCISSORS: (0, 0, 0.38),
    Figure.SPOCK: (0, -5, 0.39),
    Figure.LIZARD: (-82, 18, 0.46),
}


@cache
def _drawn(figure: Sign) -> Surface:
    roll, turn, share = _VIEWS[figure]
    build = Build(thickness=1.08)
    hand, view = joints(model_pose(figure), build), orientation(roll, 0, turn)
    sprite = render(hand, view, share * _SIDE / 2, build, _GLOVE)
    canvas = np.full((_SIDE // 2, _SIDE // 2, 3), theme.FIGURES[figure][::-1], np.uint8)
    low, high = sprite.points[:, :2].min(axis=0), sprite.points[:, :2].max(axis=0)
    x, y = _SIDE / 4 + len(sprite.alpha) / 2 - (low + high) / 2
    sprite.paste(canvas, x, y + 0.02 * _SIDE)
    colour = cv2.resize(canvas, (_SIDE, _SIDE), interpolation=cv2.INTER_CUBIC)
    disc, centre = np.zeros((_SIDE, _SIDE), np.uint8), (_SIDE // 2, _SIDE // 2)
    cv2.circle(disc, centre, _SIDE // 2 - 2, (255,), -1, cv2.LINE_AA)
    cv2.circle(colour, centre, _SIDE // 2 - 2, (255, 255, 255), _SIDE // 18, cv2.LINE_AA)
    return pygame.image.frombytes(np.dstack([colour, disc]).tobytes(), (_SIDE, _SIDE), "BGRA")


@lru_cache(maxsize=96)
def icon(sign: Sign, side: int) -> Surface:
    return pygame.transform.smoothscale(_drawn(sign), (max(side, 1),) * 2)


def _shape(side: int, *layers: tuple[Colour, Sequence[Point]]) -> Surface:
    """Polygons whose corners are from -1 to 1, with smooth edges."""
    side = max(side, 1)
    large = Surface((_FINER * side, _FINER * side), pygame.SRCALPHA)
    large.fill((*layers[0][0], 0))
    for colour, corners in layers:
        half = _FINER * side / 2
        pygame.draw.polygon(large, colour, [(half + x * half, half + y * half) for x, y in corners])
    return pygame.transform.smoothscale(large, (side, side))


def _circle(x: float, y: float, radius: float) -> list[Point]:
    return [(x + radius * across, y + radius * down) for across, down in theme.corners(48)]


@lru_cache(maxsize=160)
def badge(number: int, side: int, colour: Colour) -> Surface:
    return _shape(side, (colour, theme.SHAPES[number % len(theme.SHAPES)]))


@lru_cache(maxsize=160)
def disc(radius: int, colour: Colour, hole: bool = False) -> Surface:
    """With a `hole`, it is what a disc leaves of its square."""
    y, x = np.ogrid[0.5 - radius : radius, 0.5 - radius : radius]
    inside = np.clip(radius + 0.5 - np.hypot(x, y), 0, 1)
    surface = Surface((2 * radius, 2 * radius), pygame.SRCALPHA)
    surface.fill(colour)
    pygame.surfarray.pixels_alpha(surface)[:] = 255 * (1 - inside if hole else inside)
    return surface


@lru_cache(maxsize=32)
def star(side: int, colour: Colour) -> Surface:
    return _shape(side, (colour, [(x, y + 0.08) for x, y in theme.corners(10, inner=0.54)]))


@lru_cache(maxsize=24)
def crown(side: int) -> Surface:
    tips = (-0.8, -0.3), (0, -0.58), (0.8, -0.3)
    body = [(-0.66, 0.6), tips[0], (-0.36, 0.06), tips[1], (0.36, 0.06), tips[2], (0.66, 0.6)]
    band = [(-0.68, 0.46), (0.68, 0.46), (0.66, 0.7), (-0.66, 0.7)]
    pearls = ((theme.GOLD, _circle(x, y, 0.16)) for x, y in tips)
    return _shape(side, (theme.GOLD, body), *pearls, (theme.BRONZE, band))


@lru_cache(maxsize=16)
def cross(side: int) -> Surface:
    bar = (-0.85, -0.55), (-0.55, -0.85), (0.85, 0.55), (0.55, 0.85)
    return _shape(side, (theme.BAD, bar), (theme.BAD, [(-x, y) for x, y in bar]))


@lru_cache(maxsize=16)
def tick(side: int) -> Surface:
    mark = (-0.6, 0.08), (-0.38, -0.14), (-0.14, 0.1), (0.4, -0.46), (0.62, -0.24), (-0.14, 0.54)
    return _shape(side, (theme.GOOD, _circle(0, 0, 0.98)), (theme.NIGHT, mark))


@lru_cache(maxsize=4)
def lock(side: int) -> Surface:
    body = (-0.72, -0.15), (0.72, -0.15), (0.72, 0.85), (-0.72, 0.85)
    shackle = (theme.GOLD, _circle(0, -0.35, 0.55)), (theme.NIGHT, _circle(0, -0.35, 0.3))
    return _shape(side, *shackle, (theme.GOLD, body), (theme.NIGHT, _circle(0, 0.33, 0.18)))


@lru_cache(maxsize=2)
def sunburst(size: tuple[int, int]) -> Surface:
    """The backdrop: faint rays from the middle, which die away before the words at the edges."""
    width, height = (max(side // 2, 2) for side in size)
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    rays = np.clip(30 * np.sin(_RAYS * np.arctan2(y * height, x * width)), -1, 1)
    glow = np.clip(1.05 - np.hypot(0.62 * x, y), 0, 1) * (1.1 + 0.35 * rays)
    pixels = np.add(theme.NIGHT, glow[..., None] * np.subtract(theme.PANEL, theme.NIGHT))
    backdrop = Surface((width, height), depth=32)
    pygame.surfarray.blit_array(backdrop, pixels.astype(np.uint8).swapaxes(0, 1))
    return pygame.transform.smoothscale(backdrop, size)


@lru_cache(maxsize=2)
def fitted(brand: Brand, room: tuple[int, int]) -> Surface:
    """Its logo."""
    assert brand.logo is not None
    pixels = cv2.cvtColor(brand.logo, cv2.COLOR_RGBA2BGRA)
    whole = pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "BGRA")
    width, height = whole.get_rect().fit((0, 0), room).size
    return pygame.transform.smoothscale(whole, (max(width, 1), max(height, 1)))
