"""A player's score, as their game keeps it."""

import math

from pygame import Rect

from referee.language import _
from referee.rules.figures import Figure
from referee.rules.game import Game, Standing
from referee.rules.trinity import TRACK_END
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.screen.theme import Colour

_MOST_SLOTS = 8


def draw_score(
    canvas: Canvas, game: Game, standing: Standing, player: str, colour: Colour, rect: Rect
) -> None:
    score, target = standing.scores[player], standing.target
    if game.name == "trinity":
        _track(canvas, score, standing.declared.get(player), colour, rect)
    elif game.name == "sudden-death":
        _fate(canvas, standing, player, rect)
    elif game.name == "ahyoheek":
        _stacks(canvas, dict(standing.victory_points.get(player, {})), target, rect)
    elif target > _MOST_SLOTS or not 0 <= score <= target:
        canvas.text(f"{score} / {target}", rect.center, _fitting(canvas, rect), room=rect.width)
    else:
        for n, slot in enumerate(_slots(canvas, rect, target)):
            canvas.sprite(icons.star(slot.width, colour if n < score else theme.NIGHT), slot.center)


def _fitting(canvas: Canvas, rect: Rect) -> float:
    return min(rect.height * 0.75, rect.width / 3.2) / canvas.unit


def _slots(canvas: Canvas, rect: Rect, count: int) -> list[Rect]:
    """Squares, as large as they can be."""

    def side(columns: int) -> float:
        return min(rect.width / columns, rect.height / math.ceil(count / columns), canvas.px(15))

    columns = max(range(count, 0, -1), key=side)
    grid = Rect(0, 0, side(columns) * columns, side(columns) * math.ceil(count / columns))
    grid.center = rect.center
    return list(canvas.cells(grid, count, columns, 0.3))


def _stacks(canvas: Canvas, stacks: dict[Figure, int], target: int, rect: Rect) -> None:
    """The tallest fills a slot for each point that wins. The others are small, under it."""
    ranked = sorted(stacks, key=lambda each: -stacks[each])
    figure, others = next(iter(ranked), None), ranked[1:]
    count, below = stacks[figure] if figure else 0, rect.copy()
    if others:
        below.height = min(rect.height // 3, canvas.px(6))
        rect, below.bottom = (
            Rect(rect.topleft, (rect.width, rect.height - below.height)),
            rect.bottom,
        )
    if max(target, count) > _MOST_SLOTS:
        _counted(canvas, figure, f"{count}/{target}", rect)
    else:
        for n, slot in enumerate(_slots(canvas, rect, max(target, count))):
            if figure and n < count:
                canvas.icon(figure, slot.center, slot.width / canvas.unit)
            else:
                canvas.disc(slot.center, slot.width / canvas.unit / 2.1, theme.NIGHT)
    below.width = min(below.width, 2 * below.height * len(others))
    below.centerx = rect.centerx
    for other, cell in zip(
        others, canvas.cells(below, max(len(others), 1), max(len(others), 1), 0), strict=False
    ):
        _counted(canvas, other, str(stacks[other]), cell)


def _counted(canvas: Canvas, figure: Figure | None, words: str, rect: Rect) -> None:
    side = min(rect.height, rect.width * (0.6 if len(words) == 1 else 0.42))
    if figure:
        canvas.icon(figure, (rect.left + side / 2, rect.centery), side / canvas.unit)
    left = rect.left + side * bool(figure)
    at, room = ((left + rect.right) / 2, rect.centery), rect.right - left
    canvas.text(words, at, 0.75 * side / canvas.unit, room=room)


def _track(canvas: Canvas, score: int, declared: Figure | None, colour: Colour, rect: Rect) -> None:
    """From a cross to a crown; and under it, the figure that the Declaration has given them."""
    row, bonus = canvas.cells(rect, 2, 1, 0)
    step = row.width / (2 * TRACK_END + 1.4)
    size = min(step, row.height * 0.75)
    ends = [(row.centerx + side * TRACK_END * step, row.centery) for side in (-1, 1)]
    canvas.line(ends[0], ends[1], theme.NIGHT, 1.4)
    for points in range(1 - TRACK_END, TRACK_END):
        at = row.centerx + points * step, row.centery
        canvas.disc(at, size / canvas.unit * (0.22 if points else 0.32), theme.DIM)
    canvas.sprite(icons.cross(round(size * 0.9)), ends[0])
    canvas.sprite(icons.crown(round(size * 1.1)), ends[1])
    at = row.centerx + max(min(score, TRACK_END), -TRACK_END) * step, row.centery
    canvas.disc(at, size / canvas.unit * 0.68, colour)
    canvas.text(str(score).replace("-", "−"), at, size / canvas.unit * 0.95, theme.NIGHT)
    side = min(bonus.height * 1.05, bonus.width / 3)
    at = bonus.right - side * 0.6, bonus.centery
    if declared:
        canvas.icon(declared, at, side / canvas.unit)
    else:
        canvas.disc(at, 0.42 * side / canvas.unit, theme.NIGHT)
        canvas.text("?", at, 0.55 * side / canvas.unit, theme.GREY)
    ink, room = theme.WHITE if declared else theme.GREY, bonus.width - side * 1.3
    before = at[0] - side * 0.65, bonus.centery
    canvas.text(_("Bonus figure"), before, 0.48 * side / canvas.unit, ink, room, "midright")


def _fate(canvas: Canvas, standing: Standing, player: str, rect: Rect) -> None:
    fate, colour = (
        (_("Playing"), theme.GREY) if player in standing.in_play else (_("Out"), theme.BAD)
    )
    if player in standing.advanced:
        fate, colour = _("Advances"), theme.GOOD
    canvas.text(fate, rect.center, min(_fitting(canvas, rect), 7), colour, rect.width)
