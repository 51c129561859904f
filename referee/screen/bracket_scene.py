"""A championship's bracket, and who is next."""

import math

from pygame import Rect

from referee.match.heats import BracketView
from referee.rules.bracket import Stage
from referee.rules.game import listed
from referee.screen import theme
from referee.screen.canvas import Canvas

_LINES_A_COLUMN = 16


def draw_bracket(canvas: Canvas, view: BracketView) -> None:
    bracket = view.bracket
    canvas.picture(None, canvas.rect)
    if bracket.champion:
        band = canvas.heading(f"{bracket.champion} is the champion!", colour=theme.GOLD)
    else:
        heat = bracket.waiting[0]
        title = "The final" if heat.game == "classic" else "Next heat"
        band = canvas.heading(title, f"{listed(heat.players)}, from the left", theme.GOLD)
    keys = canvas.key_line(
        {"Esc": "quit"} if bracket.champion else {"Enter": "start now", "Esc": "quit"}
    )
    area = Rect(0, band.bottom, band.width, keys.top - band.bottom).inflate(-canvas.px(2), 0)
    # The newest stages that fit, the current one always among them.
    columns: list[tuple[int, Stage, int]] = []
    lines = _LINES_A_COLUMN * (2 if canvas.portrait else 1)
    for number, stage in reversed(list(enumerate(bracket.stages, 1))):
        wide = math.ceil((len(stage.heats) + bool(stage.byes)) / (lines // 4))
        if columns and sum(width for *_, width in columns) + wide > area.width / canvas.px(24):
            break
        columns.insert(0, (number, stage, wide))
    step = min(area.width / sum(wide for *_, wide in columns), canvas.px(55))
    x = area.centerx - step * sum(wide for *_, wide in columns) / 2
    for number, stage, wide in columns:
        rect = Rect(x, area.top + canvas.px(6), step * wide, area.height - canvas.px(6))
        title = "Final" if stage.heats[0].game == "classic" else f"Stage {number}"
        canvas.text(title, (rect.centerx, area.top + canvas.px(3)), 4, theme.GREY)
        _stage(canvas, view, stage, rect, wide)
        x += step * wide


def _stage(canvas: Canvas, view: BracketView, stage: Stage, rect: Rect, columns: int) -> None:
    count, coming = len(stage.heats) + bool(stage.byes), view.bracket.waiting[:1]
    rect = rect.inflate(0, min(0, math.ceil(count / columns) * canvas.px(24) - rect.height))
    cards = canvas.cells(rect, count, columns, 1.4)
    groups = [(h.players, h.winners, h in coming) for h in stage.heats] + [
        (("Bye:", *stage.byes), (), False)
    ]
    for (names, winners, is_next), card in zip(groups, cards, strict=False):
        canvas.panel(card, theme.PANEL, 255, 1.5)
        if is_next:
            canvas.outline(card, theme.GOLD, 0.6)
        for name, row in zip(names, canvas.cells(card, len(names), 1, 0.4), strict=True):
            size = min(5, row.height / canvas.unit * 0.8)
            colour = theme.GREY if winners and name not in winners else theme.WHITE
            room = row.width - canvas.px(size + 3.5)
            canvas.text(
                name, (row.left + canvas.px(1.5), row.centery), size, colour, room, "midleft"
            )
            if name in winners:
                canvas.tick((row.right - canvas.px(size / 2 + 1), row.centery), size * 0.9)
