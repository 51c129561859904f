"""The kiosk's screens outside a match."""

import math
from collections.abc import Sequence

from pygame import Rect

from referee.rules.figures import FIVE
from referee.rules.game import Game
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.video.frames import Frame
from referee.views import Choice, KioskState, KioskView, Marker


def draw_kiosk(canvas: Canvas, view: KioskView, frame: Frame | None, now: float) -> None:
    rect, top = canvas.rect, canvas.top_band().bottom
    tall = (
        62 if canvas.portrait else 17 if view.state in (KioskState.JOIN, KioskState.ATTRACT) else 28
    )
    foot = Rect(0, rect.height - canvas.px(tall), rect.width, canvas.px(tall))
    clear = Rect(0, top, rect.width, foot.top - top)
    canvas.picture(frame.image if frame else None, clear)
    for marker in view.markers:
        _marker(canvas, marker, len(view.markers))
    if view.game:
        _rules(canvas, view.game, view.lines, Rect(0, top, rect.width, rect.height - top))
    elif view.state is KioskState.ATTRACT:
        _attract(canvas, view, clear, foot, now)
    elif view.choices:
        _choices(canvas, view, foot)
    told = view.game or view.state is KioskState.ATTRACT
    colour = theme.BAD if view.state is KioskState.TROUBLE else theme.GOLD
    canvas.heading(view.title, "" if told else " ".join(view.lines), colour)
    if view.timer > 0:
        canvas.bar(Rect(0, top, rect.width, canvas.px(1)), view.timer, theme.GOLD)


def _marker(canvas: Canvas, marker: Marker, count: int) -> None:
    colour = theme.WHITE if marker.colour is None else theme.player_colour(marker.colour)
    place = canvas.skeleton(marker.hand, colour)
    radius = max(place.size) * 0.62
    canvas.ring(place.center, radius, marker.progress, theme.GOLD)
    if marker.name:
        room = 0.85 * canvas.area.width / max(count, 3)
        size, below = min(4.4, room / canvas.unit / 6), place.centery + radius + canvas.px(4.5)
        canvas.tag(marker.name, (place.centerx, below), size, room, marker.colour)
    if marker.done:
        canvas.tick((place.centerx, place.centery - radius), 7)


def _attract(canvas: Canvas, view: KioskView, clear: Rect, foot: Rect, now: float) -> None:
    strip = Rect(0, foot.bottom - canvas.px(17), foot.width, canvas.px(17))
    canvas.panel(strip)
    for n, figure in enumerate(FIVE):
        hop = canvas.px(3) * max(0.0, math.sin(3 * now - 0.7 * n)) ** 2
        canvas.icon(
            figure, (strip.centerx + (n - 2) * canvas.px(18), strip.top + canvas.px(2) - hop), 16
        )
    canvas.text(
        " ".join(view.lines), (strip.centerx, strip.bottom - canvas.px(3.6)), 3.6, theme.GREY
    )
    if not view.leaders:
        return
    board = Rect(
        0, 0, canvas.px(80 if canvas.portrait else 46), canvas.px(9 + 6 * len(view.leaders))
    )
    board.topright = clear.right - canvas.px(2), clear.top + canvas.px(2)
    if canvas.portrait:
        board.midtop = foot.midtop
    canvas.panel(board, round_=2)
    canvas.text("Most wins", (board.centerx, board.top + canvas.px(4)), 4.6, theme.GOLD)
    for n, (name, wins) in enumerate(view.leaders):
        y, room = board.top + canvas.px(11 + 6 * n), board.width - canvas.px(13)
        canvas.text(name, (board.left + canvas.px(2), y), 4.4, room=room, anchor="midleft")
        canvas.text(str(wins), (board.right - canvas.px(2), y), 4.4, theme.GOLD, anchor="midright")


def _choices(canvas: Canvas, view: KioskView, foot: Rect) -> None:
    count = len(view.choices)
    cards = canvas.cells(foot, count, 1 if canvas.portrait else count, 1.5)
    for choice, card in zip(view.choices, cards, strict=True):
        _choice(canvas, choice, card, view.progress.get(choice.figure, 0), view.state)


def _choice(canvas: Canvas, choice: Choice, card: Rect, progress: float, state: KioskState) -> None:
    canvas.panel(card, alpha=235, round_=2)
    if progress > 0:
        canvas.outline(card, theme.GOLD, 0.6, 2)
    side = min(card.height - canvas.px(4), card.width * 0.36)
    centre = card.left + canvas.px(2.5) + side / 2, card.centery
    canvas.icon(choice.figure, centre, side / canvas.unit)
    if state is not KioskState.LESSON:
        canvas.ring(centre, side / 2, progress, theme.GOLD)
    words = Rect(
        card.left + side + canvas.px(5), card.top, card.width - side - canvas.px(6.5), card.height
    )
    if choice.note:
        words.height = round(card.height * 0.62)
        note = Rect(
            words.left, words.bottom - canvas.px(1), words.width, card.bottom - words.bottom
        )
        canvas.paragraph(choice.note, note, 4.4, theme.GREY)
    canvas.paragraph(
        choice.label, words.inflate(0, -canvas.px(2)), 8 if state is KioskState.LESSON else 6
    )


def _rules(canvas: Canvas, game: Game, lines: Sequence[str], rect: Rect) -> None:
    """Each figure above those that it beats, and the game in a few lines."""
    canvas.panel(rect, alpha=232)
    pictures = Rect(rect.x, rect.y + canvas.px(2), rect.width, rect.height * 0.6)
    count = len(game.figures)
    cells = canvas.cells(pictures, count, 3 if canvas.portrait else count)
    for figure, cell in zip(game.figures, cells, strict=True):
        size, beaten = (
            min(cell.width * 0.85, cell.height * 0.52) / canvas.unit,
            [f for f in game.figures if figure.beats(f)],
        )
        canvas.icon(figure, (cell.centerx, cell.top + canvas.px(size / 2)), size)
        y = cell.top + canvas.px(size + 3.2)
        canvas.text(figure.label.capitalize(), (cell.centerx, y), 5, room=cell.width)
        canvas.text("beats", (cell.centerx, y + canvas.px(4.6)), 3, theme.GREY, cell.width)
        for n, loser in enumerate(beaten):
            x = cell.centerx + (n - (len(beaten) - 1) / 2) * canvas.px(size * 0.42)
            canvas.icon(loser, (x, y + canvas.px(7 + size * 0.19)), size * 0.38)
    below = Rect(
        0, pictures.bottom + canvas.px(1), rect.width, rect.bottom - pictures.bottom - canvas.px(3)
    )
    for line, cell in zip(lines, canvas.cells(below, max(len(lines), 1), 1, 0.2), strict=False):
        canvas.paragraph(line, cell.inflate(-canvas.px(4), 0), 5.6)
