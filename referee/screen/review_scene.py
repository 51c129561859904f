"""Draws a round under review: the replay large, each hand close up, and the figures to pick."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from pygame import Rect

from referee.language import _, shown_name
from referee.rules.figures import Figure
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.cards import number_of
from referee.screen.replay_scene import draw_footage, draw_timeline, timing_of
from referee.screen.wording import call_words, figure_name
from referee.video.arrays import Image
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import MatchView, Phase

_ROUND_A_HAND = 0.6  # palms: room for the last of its stroke, and its rebound


@dataclass(frozen=True)
class Selection:
    """What the host has chosen so far, and what their clicks do."""

    frame: int | None  # in the footage, if there is any
    player: str | None
    picks: Mapping[str, Figure]
    select: Callable[[str], None]
    pick: Callable[[Figure], None]
    seek: Callable[[float], None]


def players_in(view: MatchView) -> list[str]:
    reviewed = view.round if view.phase is Phase.REVIEW else None
    return list(reviewed.played.throws if reviewed else view.standing.in_play)


def draw_review(
    canvas: Canvas, view: MatchView, live: Frame | None, bottom: int, selection: Selection
) -> None:
    canvas.backdrop()
    head = Rect(0, 0, canvas.rect.width, canvas.px(13))
    foot = Rect(0, 0, head.width, canvas.px(22 if canvas.portrait else 12))
    foot.bottom = bottom
    left = Rect(0, head.bottom, head.width, foot.top - head.bottom)
    right, count = left.copy(), len(players_in(view))
    if canvas.portrait:
        left.height = min(left.height // 2, round(left.width * 0.75))
        right.height, right.top = right.height - left.height, left.bottom
    else:
        right.width = round(right.width * (0.34 if count <= 3 else 0.42))
        right.right, left.width = head.right, left.width - right.width
    _heading(canvas, view, head)
    image = _replay(canvas, view, live, left.inflate(-canvas.px(1), 0), selection)
    cards = canvas.cells(right, count, 1 if count <= 3 else 2) if count else ()
    for n, (player, card) in enumerate(zip(players_in(view), cards, strict=True)):
        _card(canvas, view, n, player, image, card, selection)
    _figures(canvas, view, foot, selection)


def _heading(canvas: Canvas, view: MatchView, rect: Rect) -> None:
    shown, standing = view.round, view.standing
    title = _("Type in round {number}", number=view.number + 1)
    line = ""
    if shown:
        line = (
            _("Round {number}", number=shown.number) + ": " + " ".join(call_words(view.game, shown))
        )
    if shown and view.phase is Phase.REVIEW:
        title, standing = (
            _("{news} (corrected)", news=line) if shown.played.corrected else line,
            shown.played.standing,
        )
        scores = ", ".join(
            f"{shown_name(player)} {score}" for player, score in standing.scores.items()
        )
        line = _("Then: {scores}", scores=scores) * (view.game.name != "sudden-death")
    canvas.text(
        title, (rect.centerx, canvas.px(4.5 if view.notice or line else 6.5)), 5.6, theme.GOLD
    )
    colour = theme.BAD if view.notice else theme.GREY
    canvas.text(view.notice or line, (rect.centerx, canvas.px(10.2)), 3.4, colour)


def _replay(
    canvas: Canvas, view: MatchView, live: Frame | None, rect: Rect, selection: Selection
) -> Image | None:
    """Gives the picture of the round, if there is one."""
    shown = view.round
    if not (shown and shown.evidence and selection.frame is not None):
        if live and view.phase is Phase.TYPING:
            canvas.picture(live.image, rect)
        else:
            canvas.text(
                _("No pictures are kept of this round"), rect.center, 4, theme.GREY, rect.width
            )
        return None
    evidence, lanes = shown.evidence, rect.inflate(-canvas.px(8), 0)
    lanes.height = canvas.px(5 + min(2.6 * len(shown.played.throws), 11))
    lanes.bottom, rect.height = (
        rect.bottom - canvas.px(1),
        rect.height - lanes.height - canvas.px(1),
    )
    frame = evidence.footage[selection.frame]
    draw_footage(canvas, evidence, frame.image, rect)
    for player, hand in evidence.hands.items():
        place = canvas.place_box(_close_up(hand.box, hand.palm)).clip(canvas.area)
        canvas.outline(place, theme.player_colour(number_of(view, player)), 0.3, 1)
        canvas.target(place, partial(selection.select, player))
    when = f"{(frame.time - evidence.beat) * 1000:+.0f} ms"
    words = (
        _("Frame {number} of {count}", number=selection.frame + 1, count=len(evidence.footage))
        + f": {when}"
    )
    at = canvas.area.centerx, canvas.area.bottom - canvas.px(2.5)
    canvas.tag(words, at, 2.8, rect.width, colour=theme.GOLD)
    moment_at = draw_timeline(canvas, view, shown.played, evidence, frame.time, lanes)
    canvas.target(lanes, lambda: selection.seek(moment_at(canvas.pointer[0])))
    return frame.image


def _close_up(box: Box, palm: float) -> Box:
    return Box(*box.centre, 0, 0).grown(max(box.width, box.height) / 2 + _ROUND_A_HAND * palm)


def _card(
    canvas: Canvas,
    view: MatchView,
    n: int,
    player: str,
    image: Image | None,
    card: Rect,
    selection: Selection,
) -> None:
    shown = view.round if view.phase is Phase.REVIEW else None
    figure = shown.played.throws[player] if shown else selection.picks.get(player)
    number, faulty = (
        number_of(view, player),
        shown and any(f.player == player for f in shown.played.faults),
    )
    canvas.panel(card, theme.CHOSEN if player == selection.player else theme.PANEL, 1.5)
    if canvas.target(card, partial(selection.select, player)) or player == selection.player:
        canvas.outline(card, theme.GOLD, 0.5)
    zoom = words = card.inflate(-canvas.px(1.6), -canvas.px(1.6))
    if zoom.width > 1.2 * zoom.height:
        zoom = Rect(zoom.topleft, (min(zoom.height, zoom.width * 0.55),) * 2)
        zoom.centery = card.centery
        words = Rect(
            zoom.right + canvas.px(1),
            words.top,
            words.right - zoom.right - canvas.px(1),
            words.height,
        )
    else:
        zoom = Rect(0, 0, *(min(zoom.width, zoom.height * 0.6),) * 2)
        zoom.midtop = words.midtop
        words = Rect(words.left, zoom.bottom, words.width, words.bottom - zoom.bottom)
    hand = shown.evidence.hands.get(player) if shown and shown.evidence else None
    if image is not None and hand:
        canvas.close_up(image, _close_up(hand.box, hand.palm), zoom)
    elif figure:
        canvas.icon(figure, zoom.center, zoom.height / canvas.unit * 0.9)
    else:
        canvas.text("?", zoom.center, zoom.height / canvas.unit * 0.5, theme.GREY)
    name, call, timing = canvas.cells(words, 3, 1, 0.1)
    size = min(5, name.height / canvas.unit * 0.8, words.width / canvas.unit / 5)
    label = f"{n + 1} " * bool(shown and not selection.player) + shown_name(player)
    canvas.tag(label, name.center, size * 0.8, name.width, number)
    canvas.text(figure_name(figure) if figure else "", call.center, size, room=call.width)
    colour = theme.BAD if faulty else theme.GREY
    canvas.text(
        timing_of(shown.played, player) if shown else "",
        timing.center,
        size * 0.75,
        colour,
        timing.width,
    )


def _figures(canvas: Canvas, view: MatchView, rect: Rect, selection: Selection) -> None:
    if not selection.player:
        words = _("Misread, or wrongly accused? Click the player, or press their number")
        canvas.text(words * bool(players_in(view)), rect.center, 4)
        return
    figures, count = view.game.figures, len(view.game.figures) + 1
    question, *cells = canvas.cells(rect, count, 3 if canvas.portrait else count, 1.4)
    canvas.paragraph(
        _("What did {name} throw?", name=shown_name(selection.player)), question, 4, theme.GOLD
    )
    for n, (figure, cell) in enumerate(zip(figures, cells, strict=True), 1):
        side = min(cell.height * 0.8, cell.width * 0.35)
        canvas.button("", cell, partial(selection.pick, figure))
        canvas.icon(figure, (cell.left + side * 0.65, cell.centery), side / canvas.unit)
        at = cell.left + side * 1.3, cell.centery
        canvas.text(f"{n} {_(figure.label)}", at, 4, room=cell.width - side * 1.4, anchor="midleft")
