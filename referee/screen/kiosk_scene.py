"""The kiosk's screens outside a match."""

from pygame import Rect

from referee.language import _, shown_name
from referee.rules.figures import POINT
from referee.screen import icons, theme
from referee.screen.attract import draw_attract
from referee.screen.canvas import Canvas
from referee.screen.lessons import draw_figure, draw_figures, draw_rules
from referee.screen.people_scene import People, draw_people
from referee.video.frames import Frame
from referee.views import Choice, KioskState, KioskView

_CHOICES, _NAMES, _FOOTER = 25, 22, 7  # units


def draw_kiosk(canvas: Canvas, view: KioskView, frame: Frame | None, now: float) -> None:
    canvas.backdrop()
    if view.state is KioskState.ATTRACT:
        draw_attract(canvas, view, frame, now)
        return
    joining, rules = view.state is KioskState.JOIN, view.state is KioskState.RULES
    colour = theme.BAD if view.state is KioskState.TROUBLE else theme.GOLD
    canvas.heading(view.title, "" if joining or rules else "; ".join(view.lines), colour)
    top, footer = canvas.top_band().bottom, canvas.px(_FOOTER if view.skip or joining else 1)
    room = Rect(0, top, canvas.rect.width, canvas.rect.height - top - footer)
    room.inflate_ip(-canvas.px(2), 0)
    if view.timer > 0:
        canvas.bar(Rect(room.left, 0, room.width, canvas.px(0.9)), view.timer, theme.GOLD)
    _footer(canvas, view, Rect(0, room.bottom, canvas.rect.width, footer))
    if view.game and rules:
        draw_rules(canvas, view.game, view.lines, room)
    elif view.game:
        draw_figures(canvas, view.game.figures, room)
    elif frame:
        people = People(view.places, view.colours, view.markers, whole=joining)
        draw_people(canvas, _beside_the_picture(canvas, view, room), frame.image, people, now)


def _footer(canvas: Canvas, view: KioskView, rect: Rect) -> None:
    if view.state is KioskState.JOIN:
        canvas.text(" ".join(view.lines), rect.center, 3.2, theme.GREY)
    elif view.skip:
        words = canvas.text(_("Skip"), (rect.centerx + canvas.px(3.5), rect.centery), 4.4)
        canvas.icon(view.skip, (words.left - canvas.px(4.2), rect.centery), 6.2)


def _beside_the_picture(canvas: Canvas, view: KioskView, room: Rect) -> Rect:
    """Draws what is offered, and gives what is left for the picture."""
    picture, side = room.copy(), room.copy()
    if view.figure and not canvas.portrait:
        side.width = canvas.px(44)
        picture.left, picture.width = side.right + canvas.px(1.5), room.width - canvas.px(45.5)
    else:
        rows = len(view.choices) if canvas.portrait else bool(view.choices)
        side.height = canvas.px(70 if view.figure else _NAMES if view.names else _CHOICES * rows)
        side.bottom, picture.height = room.bottom, room.height - side.height - canvas.px(0.5)
    if view.figure:
        draw_figure(canvas, view.figure, side)
    elif view.names:
        _names(canvas, view, side)
    elif view.choices:
        cells = canvas.cells(
            side, len(view.choices), 1 if canvas.portrait else len(view.choices), 1.6
        )
        for choice, cell in zip(view.choices, cells, strict=True):
            _choice(canvas, choice, cell)
    return picture


def _choice(canvas: Canvas, choice: Choice, card: Rect) -> None:
    if choice.progress:
        canvas.panel(card.inflate(canvas.px(1.2), canvas.px(1.2)), theme.GOLD, 2.6)
    canvas.panel(card, theme.CHOSEN if choice.progress else theme.PANEL, 2)
    side = min(card.height - canvas.px(5), card.width * 0.33)
    centre = card.left + canvas.px(2.6) + side / 2, card.centery
    canvas.icon(choice.sign, centre, side / canvas.unit)
    canvas.ring(centre, side / 2, choice.progress, theme.GOLD)
    left = card.left + side + canvas.px(5)
    words = Rect(left, card.top, card.right - left - canvas.px(1.5), card.height)
    if choice.note:
        words.height = round(card.height * 0.58)
        note = Rect(left, words.bottom - canvas.px(1), words.width, card.bottom - words.bottom)
        canvas.paragraph(choice.note, note, 4, theme.GREY)
    canvas.paragraph(choice.label, words.inflate(0, -canvas.px(1.5)), 6.6)


def _names(canvas: Canvas, view: KioskView, rect: Rect) -> None:
    """The earlier names, and over them each pointing guest's shape."""
    head = Rect(rect.topleft, (rect.width, canvas.px(7)))
    row = Rect(head.bottomleft, (rect.width, rect.height - head.height))
    words = canvas.text(
        _("Played before? Point at your name"), head.center, 4.4, room=rect.width * 0.8
    )
    canvas.icon(POINT, (words.left - canvas.px(4), head.centery), 6.2)
    count = len(view.names)
    for n, (name, cell) in enumerate(zip(view.names, canvas.cells(row, count, count), strict=True)):
        held = [pointer.progress for pointer in view.pointers if int(pointer.across * count) == n]
        number = view.colours.get(name)
        colour = theme.CHOSEN if held else theme.PANEL
        canvas.panel(cell, colour if number is None else theme.player_colour(number), 1.5)
        if number is None and held and (filled := round(cell.width * max(held))) > canvas.px(3):
            canvas.panel(Rect(cell.topleft, (filled, cell.height)), theme.BRONZE, 1.5)
        inner = Rect(cell.topleft, (cell.width, cell.height * 0.8)).inflate(-canvas.px(1), 0)
        canvas.paragraph(
            shown_name(name), inner, 4.8, theme.WHITE if number is None else theme.NIGHT
        )
    for pointer in view.pointers:
        at = row.left + pointer.across * row.width, row.bottom - canvas.px(1.8)
        canvas.disc(at, 3, theme.NIGHT)
        if pointer.colour is None:
            canvas.sprite(icons.icon(POINT, canvas.px(5.4)), at)
        else:
            canvas.badge(pointer.colour, at, 4.6)
