"""Finds hands: a rough search of a window, then close looks that fit and vet each find."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from referee.vision.arrays import Floats, Image
from referee.vision.geometry import Box, Window
from referee.vision.looks import Look, brightened, look
from referee.vision.networks import Networks

PRESENT = 0.6  # the presence below which a close look has lost its hand
_CERTAIN = 0.9  # asked of finds that only the last resorts made, which also turn up furniture
_LEAST_PALM = 11  # pixels: anything smaller is grain or cloth
_SEARCH_PIXELS = 320  # above the palm network's 192, for the landmarks that follow it
_SETTLED = 0.13  # of a window's side: a fit that moves its window less needs no second look
_ROUGHLY_SETTLED = 0.24  # will do where more frames of the same hand follow
_SAME_HAND = 0.27  # palms from each joint of one fit to the other's nearest, on average


def _drift(window: Window, better: Window) -> float:
    turn = abs(math.remainder(window.angle - better.angle, math.tau))
    shift = math.dist((window.x, window.y), (better.x, better.y)) / better.side
    return max(shift * 1.3, abs(math.log(window.side / better.side)) * 0.6, turn * 0.3)


def fit(
    networks: Networks, picture: Image, window: Window, tries: int = 3, hurried: bool = False
) -> Look | None:
    """Look closely, moving the window onto the hand until it stays put. None if there is none."""
    for attempt in range(tries):
        seen = look(networks, picture, window)
        better = Window.framing(seen.points)
        if seen.presence < (0.3 if attempt else 0.1):
            return None
        enough = _ROUGHLY_SETTLED if hurried and seen.presence > _CERTAIN else _SETTLED
        if seen.presence >= PRESENT and _drift(window, better) < enough:
            break
        window = better.varied(mirrored=window.mirrored)
    return seen if seen.presence >= PRESENT and seen.palm >= _LEAST_PALM else None


def same_hand(one: Floats, other: Floats, palm: float) -> bool:
    """Whether two sets of landmarks lie on one hand."""
    apart = np.linalg.norm(one[:, None] - other[None], axis=2)
    return bool(min(apart.min(axis=0).mean(), apart.min(axis=1).mean()) < _SAME_HAND * palm)


def search(
    networks: Networks,
    picture: Image,
    window: Window,
    most: int = 2,
    known: Callable[[Floats], bool] = lambda _: False,
    within: Box | None = None,
) -> list[Look]:
    """The hands in a window, apart from those whose rough landmarks are already `known`."""
    pixels = _SEARCH_PIXELS if most <= 2 else 2 * _SEARCH_PIXELS
    visible, shifted = picture, window
    if within:  # a neighbour's hand would use up one of the `most`
        x, y = max(int(within.x), 0), max(int(within.y), 0)
        visible = picture[y : y + int(within.height) + 1, x : x + int(within.width) + 1]
        shifted = replace(window, x=window.x - x, y=window.y - y)
    crop = brightened(shifted.cut(visible, pixels, cv2.BORDER_CONSTANT))
    rough = (window.to_picture(points, pixels) for points in networks.search(crop, most))
    fits = (fit(networks, picture, Window.framing(points)) for points in rough if not known(points))
    return distinct([seen for seen in fits if seen])


def distinct(looks: list[Look]) -> list[Look]:
    """The best look at each hand."""
    kept: list[Look] = []
    for seen in sorted(looks, key=lambda seen: -seen.presence):
        if not any(same_hand(seen.points, k.points, max(seen.palm, k.palm)) for k in kept):
            kept.append(seen)
    return kept


def attempts(networks: Networks, picture: Image) -> Iterator[list[Look]]:
    """What ever more costly ways of searching a photo find. Stop asking when one is enough."""
    height, width = picture.shape[:2]
    whole = Box(0, 0, width, height)

    def over(*windows: Window, most: int = 2, least: float = PRESENT) -> list[Look]:
        found = [seen for window in windows for seen in search(networks, picture, window, most)]
        return [seen for seen in found if seen.presence >= least]

    first = over(whole.window(), most=8)
    # A wide picture of small hands nearly always holds more than the first search sees.
    if first and max(seen.palm for seen in first) < max(width, height) / 16:
        first += over(*whole.tiles(max(width, height) / 3), most=8, least=_CERTAIN)
    yield first
    yield over(whole.window(1.7))
    yield over(*(whole.window(1.3).varied(turn=n * math.pi / 2) for n in (1, 2, 3)), least=0.8)
    # A hand that fills the picture defeats the palm search, but needs none.
    blind = (
        fit(networks, picture, whole.window(scale).varied(turn=n * math.pi / 2), tries=4)
        for scale, n in product((1.0, 1.5), range(4))
    )
    yield [seen for seen in blind if seen and seen.presence >= _CERTAIN]
    for share in (2, 4):
        if max(width, height) / share >= 100:
            yield over(*whole.tiles(max(width, height) / share), least=_CERTAIN)
