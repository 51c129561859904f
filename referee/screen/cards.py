"""A card for each player, in the order in which they stand: their name, throw and score."""

import math
from collections.abc import Sequence

from pygame import Rect

from referee.language import _, capital, shown_name
from referee.rules.story import match_points
from referee.screen import icons, theme
from referee.screen.canvas import Canvas
from referee.screen.easing import part, pop
from referee.screen.scoreboard import draw_score
from referee.screen.wording import FAULTS, figure_name
from referee.views import MatchView, Phase, ShownRound

_POP, _POINT_AFTER = 0.22, 0.25  # seconds that a thing takes to appear, and before a point does
_THROW_SHOWN = 1.3  # seconds, on a card that has room for either the throw or the score
# To have room for both: a card's width to its height, or its body's height to its width.
_WIDE, _TALL = 1.65, 0.72
_LONG_HEAD = 7.5  # heights


def number_of(view: MatchView, player: str) -> int:
    """What picks the player's colour and shape."""
    return view.colours.get(player, list(view.standing.scores).index(player))


def result_of(view: MatchView) -> ShownRound | None:
    return view.round if view.phase is Phase.RESULT else None


def draw_cards(canvas: Canvas, view: MatchView, cells: Sequence[Rect], now: float) -> None:
    players, seats = list(view.standing.scores), view.places.seats
    if view.places.layout == "auto":
        players.sort(key=lambda player: seats[player].centre[0] if player in seats else math.inf)
    for player, cell in zip(players, cells, strict=True):
        x, y = canvas.glides.to(("card", player, cell.size), now, *cell.topleft)
        _card(canvas, view, player, Rect((x, y), cell.size), now - view.since)


def _card(canvas: Canvas, view: MatchView, player: str, card: Rect, seconds: float) -> None:
    standing, result, number = view.standing, result_of(view), number_of(view, player)
    gained = result and player in (
        *result.story.scorers,
        *result.story.advancers,
        *standing.winners,
    )
    active = gained or player in (*standing.in_play, *standing.advanced)
    colour = theme.player_colour(number) if active else theme.GREY
    if gained:
        canvas.panel(card.inflate(canvas.px(1.2), canvas.px(1.2)), theme.GOLD, 2.6)
    canvas.panel(card, theme.CHOSEN if gained else theme.PANEL, 2)
    head = Rect(card.topleft, (card.width, min(canvas.px(7), card.width / 3.6, card.height / 3.4)))
    body = Rect(head.bottomleft, (card.width, card.height - head.height))
    thrown = result if result and player in result.played.throws else None
    fresh = bool(thrown and (seconds < _THROW_SHOWN or thrown.played.faults))
    wide = card.width > _WIDE * card.height
    tall = body.height > max(_TALL * body.width, canvas.px(34))
    _name_and_ribbon(
        canvas, view, player, colour, head, body if wide or tall or not fresh else None
    )
    body.inflate_ip(-canvas.px(1.4), -canvas.px(1.2))
    throw, score = body.copy(), body.copy()
    if wide:
        throw.width = round(min(body.height * 1.15, body.width * 0.42))
        score = Rect(throw.topright, (body.width - throw.width - canvas.px(0.6), body.height))
    elif tall:
        throw.height = round(min(body.width * 1.1, body.height * 0.55))
        score = Rect(throw.bottomleft, (body.width, body.height - throw.height))
    if thrown and (throw != score or fresh):
        _throw(canvas, thrown, player, throw, seconds)
        if throw == score:
            return
    elif throw != score:
        _readiness(canvas, view, player, throw)
    draw_score(canvas, view.game, standing, player, colour, score)


def _name_and_ribbon(
    canvas: Canvas,
    view: MatchView,
    player: str,
    colour: theme.Colour,
    head: Rect,
    body: Rect | None,
) -> None:
    """A match point or a streak goes beside the name, or else takes the foot of the `body`."""
    at_stake, streak = player in match_points(view.standing), view.streaks.get(player)
    canvas.panel(head, colour, 2)
    long = head.width > _LONG_HEAD * head.height
    if (at_stake or streak) and (long or body):
        if long or not body:
            ribbon = Rect(0, 0, head.width * 0.4, head.height * 0.76)
            ribbon.midright = head.right - canvas.px(1), head.centery
            head = Rect(head.topleft, (ribbon.left - head.left, head.height))
        else:
            ribbon = body.inflate(-canvas.px(2), 0)
            ribbon.height = min(canvas.px(5.5), body.height // 4, body.width // 5)
            ribbon.bottom = body.bottom - canvas.px(0.6)
            body.height = ribbon.top - body.top
        size = ribbon.height / canvas.unit
        canvas.panel(ribbon, theme.NIGHT, size / 2)
        words = _("Match point") if at_stake else _("{count} in a row", count=streak)
        ink = theme.GOLD if at_stake else theme.WHITE
        canvas.text(words, ribbon.center, 0.72 * size, ink, ribbon.width - ribbon.height / 2)
    canvas.plate(shown_name(player), head, number_of(view, player), colour)


def _readiness(canvas: Canvas, view: MatchView, player: str, rect: Rect) -> None:
    """The computer's figure is locked in from before the countdown until the call."""
    side = round(min(rect.size) * 0.8)
    canvas.disc(rect.center, side / canvas.unit / 2, theme.NIGHT)
    if player not in view.standing.in_play:
        return
    if player not in view.places.seats:
        canvas.sprite(icons.lock(round(side * 0.6)), rect.center)
    elif player in view.hands or view.phase is Phase.COUNTDOWN:
        canvas.tick(rect.center, side / canvas.unit * 0.5)
    else:
        canvas.text("?", rect.center, side / canvas.unit * 0.5, theme.DIM)


def _throw(canvas: Canvas, shown: ShownRound, player: str, rect: Rect, seconds: float) -> None:
    played, story = shown.played, shown.story
    figure, fault = (
        played.throws[player],
        next((f for f in played.faults if f.player == player), None),
    )
    label = min(canvas.px(4.6), rect.height / 4.5)
    side = round(min(rect.width, rect.height - label))
    centre = rect.centerx, rect.centery - label / 2
    grown = 0.5 + 0.5 * pop(part(seconds, 0, _POP))
    gained = player in (*story.scorers, *story.advancers)
    beaten = story.clash and not gained and figure is not story.clash[0]
    if figure:
        faded = 0.35 * part(seconds, _POINT_AFTER, _POP) * bool(beaten or fault)
        canvas.sprite(icons.icon(figure, side), centre, grown * (1 - faded / 3), opacity=1 - faded)
    else:
        canvas.disc(centre, grown * side / canvas.unit / 2, theme.BAD)
        canvas.text("?", centre, side / canvas.unit * 0.7, theme.NIGHT)
    words = capital(_(FAULTS[fault.kind])) if fault else figure_name(figure) if figure else ""
    ink = theme.BAD if fault else theme.GREY if beaten else theme.WHITE
    below = rect.centerx, centre[1] + (side + label) / 2
    canvas.text(words, below, 0.85 * label / canvas.unit, ink, rect.width)
    change = (player in story.scorers) - (player in story.losers)
    if change and (size := 0.26 * side / canvas.unit * pop(part(seconds, _POINT_AFTER, _POP))) > 1:
        at = min(centre[0] + 0.45 * side, rect.right - 0.24 * side), centre[1] - 0.27 * side
        canvas.disc(at, size, theme.GOLD if change > 0 else theme.BAD)
        canvas.text("+1" if change > 0 else "−1", at, size * 1.25, theme.NIGHT)
