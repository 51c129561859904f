"""A match: the picture, the seats, the countdown, the call and the winner."""

import math
import random
import re
from dataclasses import dataclass

from pygame import Rect, Vector2

from referee.judging.countdown import Countdown
from referee.rules.game import do, listed
from referee.rules.record import Round
from referee.screen import theme
from referee.screen.canvas import Canvas, Point
from referee.screen.replay_scene import draw_replay
from referee.screen.scoreboard import board_rect, draw_scoreboard, number_of
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import MatchView, Phase

_POP = 0.15  # seconds that a figure's icon takes to grow
_CONFETTI = 90


def draw_match(
    canvas: Canvas, view: MatchView, frame: Frame | None, now: float, bottom: int
) -> None:
    evidence = view.round.evidence if view.round else None
    if view.phase is Phase.REPLAY and view.round and evidence:
        draw_replay(canvas, view, view.round.played, evidence, now, bottom)
        return
    board, top = board_rect(canvas, len(view.standing.scores), bottom), canvas.top_band().bottom
    clear = Rect(0, top, canvas.rect.width, board.top - top)
    shown = evidence.still if view.phase is Phase.RESULT and evidence else frame
    canvas.picture(shown.image if shown else None, clear, whole=view.places.layout != "auto")
    if view.phase is Phase.WON:
        _confetti(canvas, now - view.since)
    else:
        _seats(canvas, view, clear, now)
    _heading(canvas, view, now)
    scores = view.game, view.standing, view.colours
    canvas.cached(scores, board, lambda: draw_scoreboard(canvas, view, board))
    if view.phase is not Phase.WON:
        game, corner = view.game, (canvas.rect.centerx, top + canvas.px(2.2))
        goal = "" if game.fixed_target else f" to {view.standing.target}"
        number = view.number + (view.phase is not Phase.RESULT)
        words = view.title or f"{game.title or game.name}{goal}, round {number}"
        canvas.tag(
            words,
            corner,
            2.8,
            canvas.rect.width * 0.9,
            colour=theme.GOLD if view.title else theme.GREY,
        )


def _result(view: MatchView) -> Round | None:
    return view.round.played if view.round and view.phase is Phase.RESULT else None


def _heading(canvas: Canvas, view: MatchView, now: float) -> None:
    standing = view.standing
    if view.phase is Phase.COUNTDOWN and view.countdown:
        _chant(canvas, view.countdown, now)
    elif result := _result(view):
        call, _, more = result.words.partition("! ")
        colour = theme.GOLD if result.status == "scored" else theme.BAD
        canvas.heading(f"{call}!", more + " (corrected)" * result.corrected, colour)
    elif view.phase is Phase.WON:
        verb = "advance" if len(standing.winners) > 1 else "win"
        canvas.heading(f"{do(standing.winners, verb)}!", colour=theme.GOLD)
    elif view.phase is Phase.PAUSED:
        canvas.heading("Paused", view.notice, theme.GOLD)
    elif view.notice:
        canvas.heading(view.notice, colour=theme.GOLD)
    elif view.phase is Phase.LISTENING:
        canvas.heading("Throw when you like", "Pump together, throw, and hold it")
    else:
        waiting = [p for p in standing.in_play if p in view.places.seats and p not in view.hands]
        some = waiting and len(waiting) <= 3
        line = f"Waiting for {listed(waiting)}" if some else f"Throw on “{view.game.chant[-1]}”"
        title = "Show your hands" if waiting else "Get ready"
        canvas.heading(*(_two_lines(view.advice) if view.advice else (title, line)))


def _two_lines(advice: str) -> tuple[str, str]:
    first, *rest = re.split(r"(?<=[.?]) ", advice[0].upper() + advice[1:], maxsplit=1)
    return first.rstrip("."), "".join(rest)


def _chant(canvas: Canvas, countdown: Countdown, now: float) -> None:
    """The words in a row, and a ball that bounces from each to the next and lands on the beat."""
    band, count = canvas.top_band(), len(countdown.chant)
    progress = min(max(countdown.progress(now), 0), count)
    thrown = progress >= count
    canvas.panel(band, theme.GOLD if thrown else theme.NIGHT, 255 if thrown else 215)
    if thrown:
        canvas.text(f"{countdown.chant[-1].upper()}!", band.center, 16, theme.NIGHT)
        return
    step, floor = band.width / (count + 0.3), band.bottom - canvas.px(11.5)
    for n, word in enumerate(countdown.chant, 1):
        current = n == int(progress)
        colour = theme.WHITE if current else theme.GOLD if n == count else theme.GREY
        at = (n - 0.35) * step, band.bottom - canvas.px(5.5)
        canvas.text(word.upper(), at, 9 if current else 6, colour, step * 0.88)
    height = (floor - canvas.px(2.2)) * math.sin(math.pi * (progress % 1))
    canvas.disc(((progress - 0.35) * step, floor - height), 2.2, theme.GOLD)


def _seats(canvas: Canvas, view: MatchView, clear: Rect, now: float) -> None:
    result, evidence = _result(view), view.round and view.round.evidence
    hands = evidence.hands if result and evidence else view.hands
    for player in result.throws if result else view.standing.in_play:
        number, hand = number_of(view, player), hands.get(player)
        if player not in view.places.seats:
            _computer(canvas, view, player, clear)
            continue
        seat = canvas.place_box(view.places.seats[player])
        if view.places.layout == "grid":
            canvas.outline(seat, theme.player_colour(number), 0.25, 0.1)
        if player in view.places.heads:
            _head(canvas, view.places.heads[player], number)
        place = canvas.skeleton(hand, theme.player_colour(number)) if hand else None
        spot = _spot(canvas, view, seat, place, clear)
        label = canvas.tag(player, spot.name, spot.lettering, spot.room, number)
        if view.phase in (Phase.READY, Phase.LISTENING) and hand:
            above = label.centerx, label.top - canvas.px(spot.lettering * 0.8)
            canvas.tick(above, spot.lettering * 1.3)
        if result:
            _throw(canvas, view, result, player, spot, now)


def _head(canvas: Canvas, face: Box, number: int) -> None:
    """A frame round the face and never over it, which tells a player from an onlooker."""
    frame = canvas.place_box(face.grown(0.3 * face.width))
    frame.y -= round(0.1 * frame.height)  # the detector's box leaves out the hair
    size = frame.width / canvas.unit
    canvas.outline(frame, theme.player_colour(number), 0.6, size / 3)
    canvas.badge(number, frame.midleft, min(max(size / 4, 3), 6))


@dataclass(frozen=True)
class _Spot:
    """Where one seat's name and figure go, and how large they may be."""

    name: Point
    figure: Point
    room: float  # pixels
    lettering: float  # units
    icon: float  # units


def _spot(canvas: Canvas, view: MatchView, seat: Rect, hand: Rect | None, clear: Rect) -> _Spot:
    share = canvas.area.width / len(view.places.seats)
    room = 0.88 * min(
        seat.width if view.places.layout == "grid" else max(share, canvas.px(18)), canvas.px(60)
    )
    size = max(min(4.2, room / canvas.unit / 6), 2.2)
    icon = min(20, 0.85 * room / canvas.unit, 0.4 * seat.height / canvas.unit)
    highest = max(seat.top, clear.top + canvas.px(4.5)) + canvas.px(icon / 2 + 0.5)
    lowest = min(seat.bottom, clear.bottom) - canvas.px(size)
    if view.places.layout == "grid":
        corner = seat.left + canvas.px(icon / 2 + size), highest
        return _Spot((seat.centerx, lowest), corner, room, size, icon)
    if view.places.layout == "circle":
        area, icon, size = canvas.area, min(icon, 11), min(size, 3)
        outward = (Vector2(seat.center) - area.center).normalize()
        x = area.centerx + outward.x * area.width * 0.42
        y = (
            area.centery
            + outward.y * (area.height / 2 - canvas.px(icon * 1.2))
            - canvas.px(size / 3)
        )
        return _Spot((x, y + canvas.px(icon / 2 + size * 2.1)), (x, y), room, size, icon)
    x, top = (hand.centerx, hand.top) if hand else seat.center
    y = max(top - canvas.px(icon / 2 + size * 1.6), highest)
    return _Spot((seat.centerx, lowest), (x, y), room, size, icon)


def _throw(
    canvas: Canvas, view: MatchView, result: Round, player: str, spot: _Spot, now: float
) -> None:
    figure = result.throws[player]
    fault = next((fault.kind for fault in result.faults if fault.player == player), None)
    if figure:
        grown = min(1, 0.6 + 0.2 * int(2 * max(now - view.since, 0) / _POP + 1))
        canvas.icon(figure, spot.figure, spot.icon * grown)
    else:
        canvas.disc(spot.figure, spot.icon / 2, theme.BAD)
        canvas.text("?", spot.figure, spot.icon * 0.7, theme.NIGHT)
    points = view.standing.round_points.get(player)
    words = fault or (figure.label if figure else "")
    words += "" if points is None else f" {points:+d}" if points else " 0"
    below = spot.figure[0], spot.figure[1] + canvas.px(spot.icon / 2 + spot.lettering * 0.6)
    colour = theme.BAD if fault else theme.WHITE
    canvas.tag(words.capitalize(), below, spot.lettering, spot.room, colour=colour)


def _computer(canvas: Canvas, view: MatchView, player: str, clear: Rect) -> None:
    """Its figure lies face down from before the countdown until the call."""
    card = Rect(0, 0, canvas.px(24), canvas.px(29))
    card.topright = clear.right - canvas.px(2), clear.top + canvas.px(5)
    canvas.panel(card, alpha=235, round_=2)
    canvas.outline(card, theme.player_colour(number_of(view, player)), 0.4, 2)
    canvas.text(player, (card.centerx, card.top + canvas.px(3.2)), 3.8, room=card.width)
    figure = result.throws.get(player) if (result := _result(view)) else None
    locked = view.phase in (Phase.COUNTDOWN, Phase.LISTENING)
    if figure:
        canvas.icon(figure, card.center, 16)
    else:
        colour, (x, y) = theme.GOLD if locked else theme.GREY, card.center
        canvas.disc((x + (0 if locked else canvas.px(3)), y - canvas.px(2.5)), 4, colour, 1)
        canvas.panel(
            Rect(x - canvas.px(5.5), y - canvas.px(2), canvas.px(11), canvas.px(9)), colour, 255, 1
        )
    words = figure.label.capitalize() if figure else "Locked in" if locked else "Thinking"
    canvas.text(words, (card.centerx, card.bottom - canvas.px(3.4)), 3.8, theme.GOLD, card.width)


def _confetti(canvas: Canvas, seconds: float) -> None:
    rng = random.Random(0)
    for n in range(_CONFETTI):
        x, y, speed = rng.random(), rng.random(), rng.uniform(0.15, 0.35)
        x += 0.015 * math.sin(3 * seconds + n)
        at = x * canvas.rect.width, (y + speed * seconds) % 1 * canvas.rect.height
        canvas.badge(n % len(theme.PLAYERS), at, 2 + n % 3)
