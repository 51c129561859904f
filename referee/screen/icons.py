"""Pictures of the figures, made by the same renderer as the demo's hands, and players' badges."""

from functools import cache, lru_cache

import cv2
import numpy as np
import pygame

from referee.rules.figures import Figure
from referee.screen import theme
from referee.synthetic.poses import model_pose
from referee.synthetic.render import Finish, render
from referee.synthetic.skeleton import Build, joints, orientation

_SIDE = 512
_GLOVE = Finish((120, 220, 255), ambient=0.68, creases=0.55)  # a yellow that is nobody's skin
# Roll, turn, and the palm's length as a share of the icon.
_VIEWS = {
    Figure.ROCK: (10, 0, 0.5),
    Figure.PAPER: (0, -5, 0.39),
    Figure.SCISSORS: (0, 0, 0.38),
    Figure.SPOCK: (0, -5, 0.39),
    Figure.LIZARD: (-82, 18, 0.46),
}


@cache
def _drawn(figure: Figure) -> pygame.Surface:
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
    pixels = np.dstack([colour[..., ::-1], disc])
    return pygame.image.frombytes(pixels.tobytes(), (_SIDE, _SIDE), "RGBA")


@lru_cache(maxsize=48)
def icon(figure: Figure, side: int) -> pygame.Surface:
    return pygame.transform.smoothscale(_drawn(figure), (side, side))


@lru_cache(maxsize=64)
def badge(number: int, side: int) -> pygame.Surface:
    colour, half = theme.player_colour(number), 2 * side
    large = pygame.Surface((2 * half, 2 * half), pygame.SRCALPHA)
    large.fill((*colour, 0))
    corners = [
        (half + x * half, half + y * half) for x, y in theme.SHAPES[number % len(theme.SHAPES)]
    ]
    pygame.draw.polygon(large, colour, corners)
    return pygame.transform.smoothscale(large, (side, side))
