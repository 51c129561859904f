"""One card for each player, showing what their game keeps track of."""

import math

from pygame import Rect

from referee.rules.figures import FIVE
from referee.rules.trinity import TRACK_END
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.views import MatchView

_MOST_PIPS = 7


def number_of(view: MatchView, player: str) -> int:
    """What picks the player's colour and shape."""
    return view.colours.get(player, list(view.standing.scores).index(player))


def _columns(canvas: Canvas, count: int) -> int:
    most = max(
        2, int(canvas.rect.width / canvas.px((45 if count <= 4 else 30) if canvas.portrait else 16))
    )
    return math.ceil(count / math.ceil(count / most))


def board_rect(canvas: Canvas, count: int, bottom: int) -> Rect:
    height = canvas.px(19) * math.ceil(count / _columns(canvas, count))
    width = min(canvas.rect.width, _columns(canvas, count) * canvas.px(62))
    return Rect((canvas.rect.width - width) / 2, bottom - height, width, height)


def draw_scoreboard(canvas: Canvas, view: MatchView, rect: Rect) -> None:
    standing, count = view.standing, len(view.standing.scores)
    cards = canvas.cells(rect, count, _columns(canvas, count))
    boards = {"trinity": _track, "sudden-death": _fate, "ahyoheek": _stacks}
    for player, card in zip(standing.scores, cards, strict=True):
        number, won = number_of(view, player), player in standing.winners
        active = player in (*standing.in_play, *standing.advanced)
        canvas.panel(card, alpha=235, round_=1.5)
        edge = theme.GOLD if won else theme.player_colour(number) if active else theme.PANEL
        canvas.outline(card, edge, 0.9 if won else 0.4)
        size = min(4.6, card.width / canvas.unit / 7)
        y, left = card.y + canvas.px(3.8), card.x + canvas.px(1.2)
        canvas.badge(number, (left + canvas.px(size / 2), y), size)
        left += canvas.px(size + 0.6)
        name = player if active or won or view.game.name == "sudden-death" else f"{player} (out)"
        room = card.right - left - canvas.px(1)
        canvas.text(name, (left, y), size, theme.WHITE if active else theme.GREY, room, "midleft")
        body = Rect(card.x, card.y + canvas.px(7), card.width, card.height - canvas.px(7.8))
        boards.get(view.game.name, _points)(canvas, view, player, body.inflate(-canvas.px(2), 0))


def _points(canvas: Canvas, view: MatchView, player: str, rect: Rect) -> None:
    score, target = view.standing.scores[player], view.standing.target
    if target > _MOST_PIPS or score < 0:
        canvas.text(f"{score} of {target}", rect.center, 8, room=rect.width)
        return
    colour = theme.player_colour(number_of(view, player))
    step = min(canvas.px(9), rect.width / target)
    for n in range(target):
        centre = rect.centerx + (n - (target - 1) / 2) * step, rect.centery
        canvas.disc(centre, 0.4 * step / canvas.unit, colour, 0 if n < score else 0.4)


def _track(canvas: Canvas, view: MatchView, player: str, rect: Rect) -> None:
    side = min(rect.height, rect.width / 5)
    slot, declared = (rect.right - side / 2, rect.centery), view.standing.declared.get(player)
    if declared:
        canvas.icon(declared, slot, side / canvas.unit)
    else:
        canvas.disc(slot, 0.45 * side / canvas.unit, theme.PANEL)
        canvas.text("?", slot, 0.55 * side / canvas.unit, theme.GREY)
    step = (rect.width - side - canvas.px(1)) / (2 * TRACK_END + 1)
    size, colour = step / canvas.unit, theme.player_colour(number_of(view, player))
    for n, score in enumerate(range(-TRACK_END, TRACK_END + 1)):
        at, here = (rect.x + (n + 0.5) * step, rect.centery), score == view.standing.scores[player]
        if here:
            canvas.disc(at, size * 0.62, colour)
        canvas.text(
            str(score), at, size * (0.8 if here else 0.5), theme.NIGHT if here else theme.GREY
        )


def _fate(canvas: Canvas, view: MatchView, player: str, rect: Rect) -> None:
    fate, colour = (
        ("Playing", theme.WHITE) if player in view.standing.in_play else ("Out", theme.BAD)
    )
    if player in view.standing.advanced:
        fate, colour = "Advances", theme.GOOD
    canvas.text(fate, rect.center, 7, colour, rect.width)


def _stacks(canvas: Canvas, view: MatchView, player: str, rect: Rect) -> None:
    standing, step = view.standing, rect.width / len(FIVE)
    size = min(5.4, step / canvas.unit * 0.96)
    for n, figure in enumerate(FIVE):
        count, x = standing.victory_points.get(player, {}).get(figure, 0), rect.x + (n + 0.5) * step
        tallest = count and count == standing.scores[player]
        column = Rect(x - step * 0.46, rect.y, step * 0.92, rect.height - canvas.px(size + 0.2))
        canvas.panel(column, theme.PANEL, 255)
        filled = round(column.height * min(count / standing.target, 1))
        stack = Rect(column.x, column.bottom - filled, column.width, filled)
        canvas.panel(stack, theme.FIGURES[figure], 255)
        canvas.icon(figure, (x, rect.bottom - canvas.px(size / 2)), size)
        if count:
            canvas.text(
                str(count), column.center, 4.4, theme.GOLD if tallest else theme.WHITE, step
            )
