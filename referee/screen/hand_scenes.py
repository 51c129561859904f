"""Screens about hands and not matches: the mirror, annotated photos and the calibrations."""

from pygame import Rect

from referee.language import _
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.people_scene import beside, face_box, free_tag
from referee.screen.wording import figure_name
from referee.video.frames import Frame
from referee.views import GuideView, MirrorView

_CARD, _LABEL = 16, (2.4, 4)  # units: the narrowest card, and the least and most for a hand's label


def draw_mirror(canvas: Canvas, view: MirrorView, frame: Frame | None, bottom: int) -> None:
    count = len(view.hands)
    columns = max(1, min(count, int(canvas.rect.width / canvas.px(_CARD))))
    height = canvas.px(7 + 3.6 * len(view.figures)) * -(
        -max(count, view.rate is not None) // columns
    )
    foot = Rect(0, 0, min(canvas.rect.width, columns * canvas.px(50)), min(height, bottom // 2))
    foot.midbottom = canvas.rect.centerx, bottom
    tiles = [
        Rect(canvas.px(1), canvas.px(7 + 11 * n), canvas.px(22), canvas.px(10))
        for n in range(len(view.counts))
    ]
    left, top = tiles[-1].move(canvas.px(1), canvas.px(1)).bottomright if tiles else (0, 0)
    left, top = (0, top) if canvas.portrait else (left, 0)
    clear = Rect(left, top, canvas.rect.width - left, foot.top - top)
    canvas.backdrop()
    if frame:
        canvas.picture(frame.image, clear)
    hands = sorted(view.hands, key=lambda hand: hand.box.centre[0])
    taken = [canvas.skeleton(hand, theme.player_colour(n)) for n, hand in enumerate(hands)]
    taken += [canvas.place_box(face_box(face)) for face in view.faces]
    size = min(max(canvas.area.width / canvas.unit / max(count, 1) / 7, _LABEL[0]), _LABEL[1])
    for number, (hand, card) in enumerate(
        zip(hands, canvas.cells(foot, max(count, 1), columns), strict=False)
    ):
        words, place = figure_name(hand.figure) if hand.figure else _("No figure"), taken[number]
        below = [(place.centerx, place.bottom + canvas.px(size * (1 + 1.6 * n))) for n in range(3)]
        above = place.centerx, place.top - canvas.px(size)
        style = size, canvas.area.width, number
        tag = canvas.tag_rect(words, (0, 0), *style)
        free_tag(canvas, words, [*below, above, *beside(place, tag)], style, taken)
        canvas.panel(card, theme.PANEL, 1.5)
        title, *rows = canvas.cells(
            card.inflate(-canvas.px(1.5), -canvas.px(1)), 1 + len(view.figures), 1, 0.5
        )
        canvas.tag(words, title.center, 3, title.width, number)
        for (each, chance), row in zip(hand.odds.items(), rows, strict=True):
            canvas.icon(each, (row.left + row.height / 2, row.centery), row.height / canvas.unit)
            bar = Rect(
                row.left + row.height * 1.2, row.top, row.width - row.height * 1.2, row.height
            )
            canvas.bar(bar, chance, theme.FIGURES[each], theme.NIGHT)
            label = f" {_(each.label)} {chance:.0%}"
            canvas.text(
                label, bar.midleft, 0.7 * row.height / canvas.unit, room=bar.width, anchor="midleft"
            )
    if not hands:
        words = _("No hand found") if view.rate is None else _("Show a hand")
        at = canvas.rect.centerx, bottom - canvas.px(10)
        canvas.tag(_(view.trouble) or words, at, 7, canvas.rect.width)
    for tile, (figure, made) in zip(tiles, view.counts.items(), strict=True):
        canvas.panel(tile, theme.PANEL, 2)
        canvas.icon(figure, (tile.left + canvas.px(5.5), tile.centery), 8.4)
        canvas.text(str(made), (tile.right - canvas.px(6), tile.centery), 7, room=canvas.px(11))
    if view.rate is not None:
        words, corner = _("{count} frames a second", count=round(view.rate)), canvas.rect.topright
        tags = (canvas.tag_rect(words, at, 3.2, canvas.px(40), None) for at in ((0, 0), corner))
        for tag in (tag.clamp(canvas.rect) for tag in tags):
            if tag.collidelist(taken) < 0:
                canvas.tag(words, tag.center, 3.2, canvas.px(40))
                break


def draw_guide(canvas: Canvas, view: GuideView, frame: Frame | None, bottom: int) -> None:
    top = canvas.top_band().bottom
    row = 11 if canvas.portrait else 6  # units: there a remedy needs a line of its own
    foot = Rect(0, 0, canvas.rect.width, canvas.px(row * len(view.findings)))
    foot.bottom = bottom
    clear = Rect(0, top, foot.width, foot.top - top)
    canvas.backdrop()
    if frame:
        canvas.picture(frame.image, clear)
    for number, seat in enumerate(map(canvas.place_box, view.seats)):
        canvas.outline(seat, theme.player_colour(number))
        canvas.tag(
            _("Seat {number}", number=number + 1),
            (seat.centerx, seat.top + canvas.px(4)),
            4,
            seat.width,
            number,
        )
    for hand in view.hands:
        canvas.skeleton(hand, theme.GOOD)
    lead = canvas.heading(view.title, " ".join(view.lines), theme.GOLD, bool(view.figure))
    if view.figure:
        canvas.icon(view.figure, lead.center, 13)
        canvas.ring(lead.center, canvas.px(6.5), view.progress, theme.GOLD)
    for n, finding in enumerate(view.findings):
        x, y = canvas.px(5), foot.top + canvas.px(3 + row * n)
        if finding.remedy:
            canvas.text("!", (x, y), 5, theme.BAD)
        else:
            canvas.tick((x, y), 4)
        lines = [f"{finding.topic}: {finding.result}.", finding.remedy]
        colour = theme.BAD if finding.remedy else theme.WHITE
        for number, words in enumerate(lines if canvas.portrait else [" ".join(lines)]):
            at = x + canvas.px(4), y + number * canvas.px(5)
            canvas.text(words, at, 4.2, colour, foot.width - canvas.px(12), "midleft")
