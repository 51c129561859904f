"""One figure beats another, in the way that the rules' verb for it says."""

import math
import random
from collections.abc import Callable

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from referee.rules.figures import Figure, verb
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.screen.easing import ease_in, ease_out, part, pop

WIDTH = 2.3  # of the two figures and the room for their pieces, in heights
_WIND_UP, _STRIKE, _SUFFER = 0.12, 0.16, 0.55  # seconds
_SHARDS, _GRAIN = 7, 18  # pieces; and specks across a figure that is vaporized
_BITES = ((0.06, 0.3), (0.14, 0.68), (0.34, 0.42))  # in its widths

Fate = Callable[[Canvas, Surface, Vector2, float], None]  # the loser, its place, and how far it is


def draw_clash(canvas: Canvas, winner: Figure, loser: Figure, rect: Rect, seconds: float) -> None:
    """It ends with the loser still to be told, so that a late glance reads it too."""
    side, how = rect.height, verb(winner, loser)
    home = Vector2(rect.left + side * 0.55, rect.centery)
    target = Vector2(rect.right - side * 0.6, rect.centery)
    hit, suffered = _WIND_UP + _STRIKE, part(seconds, _WIND_UP + _STRIKE, _SUFFER)
    beaten = icons.icon(loser, round(side * 0.84))
    if suffered:
        _FATES[how](canvas, beaten, target, suffered)
    else:
        canvas.sprite(beaten, target)
    reach, stays = {"vaporizes": (0.0, 0.0), "covers": (0.75, 0.55)}.get(how, (0.6, 0.0))
    back = ease_out(part(seconds, hit, _SUFFER))
    way = ease_in(part(seconds, _WIND_UP, _STRIKE)) * (reach + (stays - reach) * back)
    at = home.lerp(target, way)
    if how == "crushes":
        at.y -= 0.25 * side * math.sin(math.pi * part(seconds, 0, hit))
    if how == "vaporizes" and _WIND_UP < seconds < hit + _SUFFER:
        for colour, width in ((theme.FIGURES[winner], 2.4), (theme.WHITE, 0.9)):
            canvas.line((home.x, home.y), (target.x, target.y), colour, width * (1.1 - suffered))
    canvas.sprite(icons.icon(winner, side), at, 0.7 + 0.3 * pop(part(seconds, 0, 2 * _WIND_UP)))


def _piece(image: Surface, corners: list[tuple[float, float]]) -> Surface:
    """The part inside these corners, which are in its widths."""
    mask, side = Surface(image.get_size(), pygame.SRCALPHA), image.get_width()
    pygame.draw.polygon(mask, theme.WHITE, [(x * side, y * side) for x, y in corners])
    mask.blit(image, (0, 0), special_flags=pygame.BLEND_RGBA_MIN)
    return mask


def _cut(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    gap = 0.11 * image.get_width() * pop(share)
    for side, edge in ((-1, 0), (1, 1)):
        half = _piece(image, [(0, 0.58), (1, 0.42), (1, edge), (0, edge)])
        canvas.sprite(
            half, at + Vector2(-side * gap / 2, side * gap * 0.7), angle=-9 * side * share
        )


def _beheaded(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    side, flown = image.get_width(), ease_out(share)
    canvas.sprite(_piece(image, [(0, 0.4), (1, 0.45), (1, 1), (0, 1)]), at + Vector2(0, side / 12))
    head = _piece(image, [(0, 0), (1, 0), (1, 0.45), (0, 0.4)])
    canvas.sprite(head, at + Vector2(0.1, -0.1) * side * flown, angle=-32 * flown)


def _crushed(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    side, flat = image.get_width(), pop(min(share * 2, 1))
    size = round(side * (1 + 0.25 * flat)), round(side * (1 - 0.55 * flat))
    canvas.sprite(pygame.transform.smoothscale(image, size), at + Vector2(0, (side - size[1]) / 2))


def _smashed(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    flown = 0.14 * image.get_width() * ease_out(share)
    for n in range(_SHARDS):
        one, other = (Vector2(1, 0).rotate(360 * k / _SHARDS) for k in (n, n + 1))
        corners = [(0.5, 0.5), *((0.5 + edge.x, 0.5 + edge.y) for edge in (one, other))]
        way = (one + other).normalize()
        canvas.sprite(_piece(image, corners), at + way * flown, angle=(n % 3 - 1) * 12 * share)


def _vaporized(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    side, rng = image.get_width(), random.Random(0)
    canvas.sprite(image, at, opacity=1 - 0.7 * share)
    specks = pygame.transform.smoothscale(image, (_GRAIN, _GRAIN))
    for x, y in np.ndindex(_GRAIN, _GRAIN):
        colour, drift = specks.get_at((x, y)), Vector2(rng.uniform(0, 0.3), rng.uniform(-0.2, 0.1))
        if colour.a > 200 and rng.random() > 0.65 * share:
            spot = at + (Vector2(x, y) / _GRAIN - Vector2(0.5) + drift * ease_out(share)) * side
            canvas.surface.fill(colour, (spot, (max(side / _GRAIN * (1 - share / 3), 1),) * 2))


def _covered(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    canvas.sprite(image, at, 1 - 0.15 * share, opacity=1 - 0.3 * share)


def _disproved(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    canvas.sprite(image, at, opacity=1 - 0.35 * share)
    canvas.sprite(icons.cross(image.get_width()), at, 0.85 * pop(share))


def _poisoned(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    side, sick = image.get_width(), image.copy()
    sick.fill(
        pygame.Color("white").lerp((110, 255, 70), share), special_flags=pygame.BLEND_RGB_MULT
    )
    canvas.sprite(sick, at, angle=-80 * ease_out(share) + 25 * math.sin(14 * share) * (1 - share))
    for n, (x, y) in enumerate(((0.45, -0.3), (0.3, -0.48), (0.55, -0.5))):
        bubble = at + Vector2(x, y) * side * ease_out(share)
        canvas.disc((bubble.x, bubble.y), side / canvas.unit / (9 + 3 * n), theme.GOOD)


def _eaten(canvas: Canvas, image: Surface, at: Vector2, share: float) -> None:
    side, bitten = image.get_width(), image.copy()
    for x, y in _BITES[: math.ceil(share * len(_BITES))]:
        pygame.draw.circle(bitten, (0, 0, 0, 0), (x * side, y * side), 0.22 * side)
    canvas.sprite(bitten, at)


_FATES: dict[str, Fate] = {
    "cuts": _cut,
    "decapitates": _beheaded,
    "crushes": _crushed,
    "smashes": _smashed,
    "vaporizes": _vaporized,
    "covers": _covered,
    "disproves": _disproved,
    "poisons": _poisoned,
    "eats": _eaten,
}
