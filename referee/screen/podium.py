"""The end of a match: the first three places, and confetti."""

import math
import random

from pygame import Rect

from referee.language import shown_name
from referee.rules.story import ranking
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.screen.cards import number_of
from referee.screen.easing import ease_out, part
from referee.views import MatchView

_STEPS = {2: (0.52, theme.SILVER), 1: (0.7, theme.GOLD), 3: (0.36, theme.BRONZE)}  # from the left
_RISING, _IN_TURN = 0.5, 0.15  # seconds
_CONFETTI = 150


def draw_podium(canvas: Canvas, view: MatchView, rect: Rect, seconds: float) -> None:
    ranked = ranking(view.standing)
    steps = {n: [player for place, player in ranked if place == n] for n in _STEPS}
    steps = {place: players for place, players in steps.items() if players}
    scores, heads = view.standing.scores, view.places.heads
    if len(scores) <= len(_STEPS):  # each step goes under its own player
        placed = heads.keys() >= scores.keys()
        across = {p: heads[p].centre[0] if placed else n for n, p in enumerate(scores)}
        steps = dict(sorted(steps.items(), key=lambda step: across[step[1][0]]))
    width = min(rect.width / len(steps), canvas.px(54))
    left, tall = rect.centerx - width * len(steps) / 2, min(rect.height, canvas.px(44))
    for n, (place, players) in enumerate(steps.items()):
        share, colour = _STEPS[place]
        risen = share * tall * ease_out(part(seconds, _IN_TURN * (3 - place), _RISING))
        floor = rect.centery + tall / 2
        step = Rect(left + n * width, floor - risen, width, risen).inflate(-canvas.px(1), 0)
        if step.height < canvas.px(5):
            continue
        canvas.panel(step, colour, 1.5)
        # Between two, a 1 and a 2 would be read as the score.
        number = scores[players[0]] if len(scores) == 2 else place
        canvas.text(str(number), step.center, 0.8 * step.height / canvas.unit, theme.NIGHT)
        for side in (-1, 1) if place == 1 else ():
            star = icons.star(round(min(step.height, step.width / 4) * 0.6), theme.NIGHT)
            canvas.sprite(star, (step.centerx + side * step.width * 0.27, step.centery))
        columns = math.ceil(math.sqrt(len(players))) if len(players) > 2 else len(players)
        rows = math.ceil(len(players) / columns)
        height = min(canvas.px(7.4) * rows, (1 - share) * tall)
        names = Rect(step.left, step.top - height, step.width, height)
        for player, cell in zip(
            players, canvas.cells(names, len(players), columns, 0.6), strict=True
        ):
            canvas.plate(shown_name(player), cell, number_of(view, player))


def draw_confetti(canvas: Canvas, rect: Rect, seconds: float) -> None:
    rng = random.Random(0)
    for n in range(_CONFETTI):
        x, y, speed = rng.random(), rng.random(), rng.uniform(0.25, 0.5)
        x += 0.015 * math.sin(3 * seconds + n)
        fallen = speed * seconds + 0.9 * ease_out(part(seconds, 0, 1)) - y
        if fallen > 0:
            at = rect.left + x * rect.width, rect.top + fallen % 1 * rect.height
            canvas.badge(n % len(theme.PLAYERS), at, 2 + n % 3 * 0.7)
