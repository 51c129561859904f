"""Draws a championship's bracket, and who is next."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from referee.language import _, capital, shown_name, together
from referee.rules.bracket import Bracket, Heat
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.video.frames import Frame
from referee.views import BracketView

_CARD = 20.0, 13.0  # units: the least width and height of a heat
_WIDEST, _TALLEST = 46.0, 20.0


@dataclass(frozen=True)
class Line:
    """One name in the bracket."""

    stage: int
    heat: Heat | None  # None for a bye
    player: str


def lines_of(bracket: Bracket) -> list[Line]:
    return [
        Line(n, heat, player)
        for n, stage in enumerate(bracket.stages)
        for heat in (*stage.heats, None)
        for player in (heat.players if heat else stage.byes)
    ]


def draw_bracket(
    canvas: Canvas,
    view: BracketView,
    frame: Frame | None,
    bottom: int,
    selected: Line,
    select: Callable[[Line], None],
) -> None:
    canvas.backdrop()
    _heading(canvas, view)
    top = canvas.top_band().bottom
    area = Rect(0, top, canvas.rect.width, bottom - top - canvas.px(5)).inflate(-canvas.px(2), 0)
    colour = theme.BAD if view.refused else theme.GOOD
    words = view.notice or _("Select a player with the arrow keys or the mouse")
    at = area.centerx, bottom - canvas.px(2.8)
    canvas.text(words, at, 3.4 if view.notice else 2.6, colour if view.notice else theme.GREY)
    if view.bracket.waiting:
        corner = area.copy()
        if canvas.portrait:
            corner.height = canvas.px(44)
            area = Rect(corner.bottomleft, (area.width, area.height - corner.height))
        else:
            corner.width = round(area.width * 0.28)
            corner.right, area.width = area.right, area.width - corner.width
        _next_up(canvas, view, frame, corner.inflate(-canvas.px(1.5), -canvas.px(1)))
    _stages(canvas, view.bracket, area, selected, select)


def _heading(canvas: Canvas, view: BracketView) -> None:
    bracket = view.bracket
    if not bracket.waiting:
        title = _("{name} is the champion!", name=shown_name(bracket.champion or _("Nobody")))
        crown = canvas.heading(title, colour=theme.GOLD, lead=1)
        canvas.sprite(icons.crown(crown.height), crown.center)
        return
    heat = bracket.waiting[0]
    names, is_final = together(heat.players), heat.game == "classic"
    title = _("The final: {names}", names=names) if is_final else _("Next: {names}", names=names)
    line = view.advice or _("Stand in this order from the left, and hold up a fist each")
    canvas.heading(title, capital(line), theme.GOLD)


def _next_up(canvas: Canvas, view: BracketView, frame: Frame | None, rect: Rect) -> None:
    """The camera's picture, and how far the next players have come."""
    players = view.bracket.waiting[0].players
    picture, names = rect.copy(), rect.copy()
    if canvas.portrait:
        picture.width = round(rect.width * 0.6)
        names = Rect(picture.topright, (rect.width - picture.width, rect.height))
    else:
        picture.height = round(rect.width * 0.62)
        names = Rect(
            picture.bottomleft, (rect.width, min(rect.height - picture.height, canvas.px(32)))
        )
    if frame:
        canvas.picture(frame.image, picture)
    *rows, last = canvas.cells(names, len(players) + 1, 1, 1.2)
    for number, (player, row) in enumerate(zip(players, rows, strict=True)):
        left, size = row.left + canvas.px(3), min(5, 0.8 * row.height / canvas.unit)
        canvas.badge(number, (left, row.centery), size)
        at, room = (left + canvas.px(4), row.centery), row.width - canvas.px(14)
        canvas.text(shown_name(player), at, size, room=room, anchor="midleft")
        if player in view.hands:
            canvas.tick((row.right - canvas.px(3), row.centery), size)
    canvas.bar(Rect(last.left, last.centery, last.width, canvas.px(1.5)), view.ready, theme.GOLD)


def _stages(
    canvas: Canvas, bracket: Bracket, area: Rect, selected: Line, select: Callable[[Line], None]
) -> None:
    """The latest that fit, or those from the selected one on."""
    area = Rect(area.left, area.top + canvas.px(4), area.width, area.height - canvas.px(4))
    rows, fit = max(area.height // canvas.px(_CARD[1]), 1), area.width // canvas.px(_CARD[0])
    wide = [math.ceil((len(s.heats) + bool(s.byes)) / rows) for s in bracket.stages]
    first = next((n for n in range(selected.stage) if sum(wide[n:]) <= fit), selected.stage)
    shown = [n for n in range(first, len(wide)) if n == first or sum(wide[first : n + 1]) <= fit]
    columns = sum(wide[n] for n in shown)
    step = min(area.width / columns, canvas.px(_WIDEST))
    x, lines = area.centerx - step * columns / 2, lines_of(bracket)
    for n in shown:
        stage = bracket.stages[n]
        groups = [*stage.heats, *[None] * bool(stage.byes)]
        height = min(area.height, math.ceil(len(groups) / wide[n]) * canvas.px(_TALLEST))
        rect = Rect(x, area.top, step * wide[n], height)
        title = (
            _("Final") if stage.heats[0].game == "classic" else _("Stage {number}", number=n + 1)
        )
        more = "‹ " * (n == first > 0), " ›" * (n == shown[-1] < len(wide) - 1)
        canvas.text(title.join(more), (rect.centerx, area.top - canvas.px(2)), 3.2, theme.GREY)
        for heat, card in zip(groups, canvas.cells(rect, len(groups), wide[n], 1.2), strict=True):
            own = [line for line in lines if (line.stage, line.heat) == (n, heat)]
            _card(canvas, bracket, own, card, selected, select)
        x += rect.width


def _card(
    canvas: Canvas,
    bracket: Bracket,
    lines: list[Line],
    card: Rect,
    selected: Line,
    select: Callable[[Line], None],
) -> None:
    heat = lines[0].heat
    canvas.panel(card, theme.PANEL, 1.5)
    rows = canvas.cells(card.inflate(-canvas.px(1), -canvas.px(1)), 3, 1, 0.1)
    size = min(4.6, rows[0].height / canvas.unit * 0.8)
    if heat is None:
        canvas.text(_("Bye"), rows[0].center, size * 0.8, theme.GREY)
    for line, row in zip(lines, rows[heat is None :], strict=False):
        if canvas.target(row, partial(select, line)) or line == selected:
            canvas.panel(row, theme.CHOSEN if line == selected else theme.NIGHT, 1)
        through = heat is not None and line.player in heat.winners
        gone = line.player in (heat.absent if heat else bracket.withdrawn)
        colour = theme.GREY if gone or (heat and heat.decided and not through) else theme.WHITE
        at, room = (row.left + canvas.px(1), row.centery), row.width - canvas.px(2 + size * through)
        name = canvas.text(shown_name(line.player), at, size, colour, room, "midleft")
        if gone:
            canvas.line(name.midleft, name.midright, theme.BAD)
        if through:
            canvas.tick((row.right - canvas.px(size / 2 + 0.5), row.centery), size * 0.85)
    if heat in bracket.waiting[:1]:
        canvas.outline(card, theme.GOLD, 0.5)
