"""Explanations in pictures: a game's rules, and how a figure is made."""

from collections.abc import Sequence

from pygame import Rect

from referee.language import _
from referee.rules.figures import FIVE, Figure
from referee.rules.game import Game
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.screen.wording import figure_name

_R, _P, _S = Figure.ROCK, Figure.PAPER, Figure.SCISSORS
_HERO, _VICTIM = ((_P, _R, _R), theme.GOOD), ((_S, _R, _R), theme.BAD)
# For each line of a game's summary: the throws that show it, and the first one's mark.
_EXAMPLES: dict[str, Sequence[tuple[Sequence[Figure], theme.Colour | None]]] = {
    "trinity": (_HERO, _VICTIM, ((), None)),
    "sudden-death": (_HERO, _VICTIM, ((), None)),
    "ahyoheek": (((_R, _P, _R, _R), None), ((_P,), theme.GOOD), ((_P, _P, _P), theme.GOLD)),
}


def draw_rules(canvas: Canvas, game: Game, lines: Sequence[str], rect: Rect) -> None:
    cells = canvas.cells(rect, len(lines), 1 if canvas.portrait else len(lines), 2)
    for line, (throws, mark), cell in zip(lines, _EXAMPLES[game.name], cells, strict=True):
        canvas.panel(cell, theme.PANEL, 2)
        picture, words = canvas.cells(cell, 2, 1, 3)
        canvas.paragraph(line, words, 7)
        side = min(picture.height * 0.75, picture.width / 3.4, picture.width / max(len(throws), 1))
        y = picture.bottom - side * 0.6
        if not throws:
            canvas.sprite(icons.crown(round(side * 1.4)), (picture.centerx, y))
        for n, figure in enumerate(throws):
            x = picture.centerx + (n - (len(throws) - 1) / 2) * side * 1.04
            theirs = n == 0 or mark in (None, theme.GOLD)
            canvas.sprite(icons.icon(figure, round(side)), (x, y), 1 if theirs else 0.72)
            above = x, y - side * 0.7
            if mark == theme.GOLD and n == 1:
                canvas.sprite(icons.crown(round(side * 0.6)), (x, above[1] - side * 0.1))
            elif mark == theme.GOOD and n == 0:
                canvas.tick(above, side / canvas.unit * 0.5)
            elif mark == theme.BAD and n == 0:
                canvas.sprite(icons.cross(round(side * 0.5)), above)


def draw_figures(canvas: Canvas, figures: Sequence[Figure], rect: Rect) -> None:
    columns = 3 if canvas.portrait else len(figures)
    for figure, cell in zip(figures, canvas.cells(rect, len(figures), columns, 2), strict=True):
        draw_figure(canvas, figure, cell, figures)


def draw_figure(
    canvas: Canvas, figure: Figure, cell: Rect, figures: Sequence[Figure] = FIVE
) -> None:
    """Large, above those that it beats."""
    size = min(cell.width * 0.86, cell.height * 0.54) / canvas.unit
    card = Rect(0, 0, cell.width, min(cell.height, canvas.px(size * 1.85)))
    card.center = cell.center
    canvas.panel(card, theme.PANEL, 2)
    x, top = card.centerx, card.top + canvas.px(size * 0.06)
    canvas.icon(figure, (x, top + canvas.px(size / 2)), size)
    canvas.text(figure_name(figure), (x, top + canvas.px(size * 1.11)), size / 5, room=card.width)
    canvas.text(_("beats"), (x, top + canvas.px(size * 1.3)), size / 8, theme.GREY, card.width)
    beaten = [other for other in figures if figure.beats(other)]
    for n, other in enumerate(beaten):
        across = x + (n - (len(beaten) - 1) / 2) * canvas.px(size * 0.38)
        canvas.icon(other, (across, top + canvas.px(size * 1.57)), size * 0.34)
