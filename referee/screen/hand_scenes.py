"""Screens about hands and not matches: the mirror, annotated photos and the calibrations."""

from pygame import Rect

from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.video.frames import Frame
from referee.views import GuideView, MirrorView


def draw_mirror(canvas: Canvas, view: MirrorView, frame: Frame | None, bottom: int) -> None:
    count = len(view.hands)
    columns = max(1, min(count, int(canvas.rect.width / canvas.px(21))))
    height = canvas.px(7 + 3.6 * len(view.figures)) * -(-count // columns)
    foot = Rect(0, 0, min(canvas.rect.width, columns * canvas.px(50)), min(height, bottom // 2))
    foot.midbottom = canvas.rect.centerx, bottom
    clear = Rect(0, 0, canvas.rect.width, foot.top)
    canvas.picture(frame.image if frame else None, clear, whole=view.rate is None)
    hands = sorted(view.hands, key=lambda hand: hand.box.centre[0])
    for number, (hand, card) in enumerate(
        zip(hands, canvas.cells(foot, max(count, 1), columns), strict=False)
    ):
        words = hand.figure.label.capitalize() if hand.figure else "No figure"
        place = canvas.skeleton(hand, theme.player_colour(number))
        canvas.tag(words, (place.centerx, place.top - canvas.px(3.5)), 4, card.width, number)
        canvas.panel(card, alpha=235, round_=1.5)
        title, *rows = canvas.cells(
            card.inflate(-canvas.px(1.5), -canvas.px(1)), 1 + len(view.figures), 1, 0.5
        )
        canvas.tag(words, title.center, 3, title.width, number)
        for (each, chance), row in zip(hand.odds.items(), rows, strict=True):
            canvas.icon(each, (row.left + row.height / 2, row.centery), row.height / canvas.unit)
            bar = Rect(
                row.left + row.height * 1.2, row.top, row.width - row.height * 1.2, row.height
            )
            canvas.bar(bar, chance, theme.FIGURES[each])
            label = f" {each.label} {chance:.0%}"
            canvas.text(
                label, bar.midleft, 0.7 * row.height / canvas.unit, room=bar.width, anchor="midleft"
            )
    if not hands:
        words = "No hand found" if view.rate is None else "Show a hand"
        canvas.tag(words, (canvas.rect.centerx, bottom - canvas.px(10)), 7, canvas.rect.width)
    if view.rate is not None:
        canvas.tag(f"{view.rate:.0f} frames a second", (0, 0), 3.2, canvas.px(40))


def draw_guide(canvas: Canvas, view: GuideView, frame: Frame | None, bottom: int) -> None:
    top = canvas.top_band().bottom
    foot = Rect(0, 0, canvas.rect.width, canvas.px(6 * len(view.findings)))
    foot.bottom = bottom
    clear = Rect(0, top, foot.width, foot.top - top)
    canvas.picture(frame.image if frame else None, clear, whole=bool(view.seats))
    for number, seat in enumerate(map(canvas.place_box, view.seats)):
        canvas.outline(seat, theme.player_colour(number))
        canvas.tag(
            f"Seat {number + 1}", (seat.centerx, seat.top + canvas.px(4)), 4, seat.width, number
        )
    for hand in view.hands:
        canvas.skeleton(hand, theme.GOOD)
    if view.figure:
        centre = clear.left + canvas.px(21), clear.top + canvas.px(21)
        canvas.icon(view.figure, centre, 32)
        canvas.ring(centre, canvas.px(16), view.progress, theme.GOLD)
    canvas.heading(view.title, " ".join(view.lines), theme.GOLD)
    canvas.panel(foot)
    for n, finding in enumerate(view.findings):
        x, y = canvas.px(5), foot.top + canvas.px(3 + 6 * n)
        if finding.remedy:
            canvas.text("!", (x, y), 5, theme.BAD)
        else:
            canvas.tick((x, y), 4)
        words = f"{finding.topic}: {finding.result}. {finding.remedy}"
        colour = theme.BAD if finding.remedy else theme.WHITE
        canvas.text(
            words, (x + canvas.px(4), y), 4.2, colour, foot.width - canvas.px(12), "midleft"
        )
