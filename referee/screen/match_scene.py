"""A match: the banner above, the people in the middle, and their cards beside or below them."""

import math
import re
from collections.abc import Sequence

from pygame import Rect

from referee.judging.countdown import Countdown
from referee.language import _, capital, together
from referee.rules.figures import Figure
from referee.rules.story import match_points, ranking
from referee.screen import clashes, theme
from referee.screen.canvas import Canvas
from referee.screen.cards import draw_cards, number_of, result_of
from referee.screen.easing import part, pop
from referee.screen.people_scene import People, draw_people
from referee.screen.podium import draw_confetti, draw_podium
from referee.screen.replay_scene import draw_replay
from referee.screen.wording import call_words, goal_words, won_words
from referee.video.frames import Frame
from referee.views import Marker, MatchView, Phase, ShownRound

_CARDS, _PILLAR, _FOOTER = 24, 31, 5  # units: a row of cards, a card at the side, the last line
_STILL = 0.7  # seconds for which the picture of the throw stands; then come the players' faces
_FRESH = 3.0  # seconds after its beat for which the people still stand as in that picture
_OVER = Phase.WON, Phase.ASKING


def draw_match(
    canvas: Canvas, view: MatchView, frame: Frame | None, now: float, bottom: int
) -> None:
    """Below `bottom` is the room for the host's keys, and for the footer while they are gone."""
    bottom, seconds = min(bottom, canvas.rect.height - canvas.px(_FOOTER)), max(now - view.since, 0)
    evidence = view.round.evidence if view.round else None
    canvas.backdrop()
    _footer(canvas, view, bottom)
    if view.phase is Phase.REPLAY and view.round and evidence:
        draw_replay(canvas, view, view.round.played, evidence, now, bottom)
        return
    picture, board, cells = _layout(canvas, view, frame, bottom)
    hands, image = view.hands, frame.image if frame else None
    if (
        view.phase is Phase.RESULT
        and evidence
        and seconds < _STILL
        and now < evidence.beat + _FRESH
    ):
        hands, image = evidence.hands, evidence.still.image
    elif view.phase is Phase.RESULT:
        hands = {}
    people = _people(view, [Marker(h, view.agreed.get(p, 0), p) for p, h in hands.items()])
    if view.phase in _OVER:
        cheering = view.phase is Phase.WON and not view.notice
        cheered = seconds if cheering else now + _FRESH
        top = 0 if cheering else picture.top  # a line of small words cannot be read through it
        if not canvas.keyed:  # behind the picture, since cheering hands are too quick to avoid
            draw_confetti(canvas, Rect(0, top, canvas.rect.width, bottom - top), cheered)
        draw_people(canvas, picture, image, people, now)
        draw_podium(canvas, view, board, cheered)
    else:
        draw_people(canvas, picture, image, people, now)
        draw_cards(canvas, view, cells, now)
    _banner(canvas, view, now, seconds)


def _layout(
    canvas: Canvas, view: MatchView, frame: Frame | None, bottom: int
) -> tuple[Rect, Rect, Sequence[Rect]]:
    """The picture, the room for all the cards, and each card."""
    count, top = len(view.standing.scores), canvas.top_band().bottom
    room = Rect(0, top, canvas.rect.width, bottom - top).inflate(-canvas.px(2), 0)
    if count == 2 and room.width > canvas.px(150) and view.phase not in _OVER:
        cells = [Rect(room.topleft, (canvas.px(_PILLAR), room.height)) for _side in range(2)]
        cells[1].right = room.right
        cells = [cell.inflate(-canvas.px(1.4), -canvas.px(1.4)) for cell in cells]
        return room.inflate(-2 * canvas.px(_PILLAR + 0.5), -canvas.px(1.4)), room, cells
    columns, height = count, canvas.px(_CARDS + 4 * (view.game.name == "trinity"))
    if canvas.portrait:
        shape = frame.image.shape[0] / frame.image.shape[1] if frame else 1
        columns = 1 if count == 3 else 2 if count <= 4 else math.ceil(count / 2)
        least = canvas.px(_CARDS) * math.ceil(count / columns)
        height = round(min(max(room.height - room.width * shape * 1.15, least), room.height * 0.6))
    board = Rect(room.left, room.bottom - height, room.width, height)
    picture = Rect(room.topleft, (room.width, room.height - height)).inflate(0, -canvas.px(1))
    row = board.inflate(min(columns * canvas.px(62 if columns > 1 else 99) - board.width, 0), 0)
    return picture, board, canvas.cells(row, count, columns, 1.6)


def _people(view: MatchView, markers: Sequence[Marker]) -> People:
    standing, places, result = view.standing, view.places, result_of(view)
    named = [*(standing.scores if view.phase in _OVER else standing.in_play)]
    named = [*result.played.throws] if result and result.played.throws else named
    leaders = [player for place, player in ranking(standing) if place == 1]
    leads = len(leaders) == 1 and standing.scores[leaders[0]] > 0
    seated = [player for player in standing.in_play if player in places.seats]
    return People(
        places,
        {} if view.phase is Phase.STALLED else {p: number_of(view, p) for p in named},
        markers,
        standing.winners or leaders * leads,
        whole=not places.heads.keys() >= set(seated) or bool(view.advice),
        doubted=[fault.player for fault in result.played.faults] if result else (),
    )


def _footer(canvas: Canvas, view: MatchView, top: int) -> None:
    game, number = view.game, view.number + (view.phase not in (Phase.RESULT, Phase.REPLAY, *_OVER))
    about = view.title or _(game.title) or game.name, _("Round {number}", number=number)
    words = "  ·  ".join(
        filter(None, (canvas.brand.title, *about, goal_words(game, view.standing)))
    )
    if canvas.keyed:
        canvas.panel(Rect(0, top, canvas.rect.width, canvas.rect.bottom - top), theme.NIGHT)
    at = canvas.rect.centerx, (top + canvas.rect.bottom) / 2
    canvas.text(words, at, 3, theme.GOLD if view.title else theme.GREY)


def _banner(canvas: Canvas, view: MatchView, now: float, seconds: float) -> None:
    if view.phase is Phase.COUNTDOWN and view.countdown:
        _chant(canvas, view.countdown, now)
    elif result := result_of(view):
        _call(canvas, view, result, seconds)
    elif view.phase is Phase.ASKING:
        line = view.notice or _("Everyone, hold up scissors to save this throw")
        rect = canvas.heading(_("Want a picture?"), line, theme.GOLD, lead=1)
        canvas.icon(Figure.SCISSORS, rect.center, rect.height / canvas.unit)
    elif view.phase is Phase.WON:
        grown = 1 if view.notice else 0.6 + 0.4 * pop(part(seconds, 0, 0.35))
        canvas.heading(won_words(view.standing), view.notice, theme.GOLD, grown=grown)
    elif view.phase is Phase.PAUSED:
        canvas.heading(_("Paused"), view.notice, theme.GOLD)
    elif view.notice:
        canvas.heading(view.notice, colour=theme.GOLD)
    elif view.phase is Phase.LISTENING:
        canvas.heading(_("Throw when you like"), _("Pump together, throw, and hold it"))
    else:
        canvas.heading(*_getting_ready(view))


def _getting_ready(view: MatchView) -> tuple[str, str]:
    if view.advice:
        first, *rest = re.split(r"(?<=[.?]) ", capital(view.advice), maxsplit=1)
        return first.rstrip("."), "".join(rest)
    waiting = [p for p in view.standing.in_play if p in view.places.seats and p not in view.hands]
    line = _("Throw on “{word}”", word=_(view.game.chant[-1]))
    if waiting:
        some = len(waiting) < len(view.places.seats) and len(waiting) <= 3
        return _("Fists up!"), _("Waiting for {names}", names=together(waiting)) if some else line
    return view.title or (_("Match point") if match_points(view.standing) else _("Get ready")), line


def _call(canvas: Canvas, view: MatchView, shown: ShownRound, seconds: float) -> None:
    (title, line), played = call_words(view.game, shown), shown.played
    line = _("{news} (corrected)", news=line) if played.corrected else line
    colour, clash = theme.GOLD if played.status == "scored" else theme.BAD, shown.story.clash
    grown = 0.75 + 0.25 * pop(part(seconds, 0, 0.2))
    rect = canvas.heading(title, line, colour, clashes.WIDTH * bool(clash), grown)
    if clash:
        with canvas.within(canvas.top_band()):
            clashes.draw_clash(canvas, *clash, rect, seconds)


def _chant(canvas: Canvas, countdown: Countdown, now: float) -> None:
    """The words in a row, and a ball that bounces from each to the next and lands on the beat."""
    band, chant = canvas.top_band(), [_(word).upper() for word in countdown.chant]
    canvas.back_top_band()
    progress, count = max(countdown.progress(now), 0), len(chant)
    if progress >= count:
        canvas.panel(band.inflate(-canvas.px(2), -canvas.px(2)), theme.GOLD, 2.5)
        size = 10 + 4 * pop(part(now, countdown.throw, 0.15))
        canvas.text(_("{call}!", call=chant[-1]), band.center, size, theme.NIGHT)
        return
    step, floor = band.width / (count + 0.3), band.bottom - canvas.px(12)
    for n, word in enumerate(chant, 1):
        current = n == int(progress)
        colour = theme.WHITE if current else theme.GOLD if n == count else theme.GREY
        size = 6 + 2.6 * pop(part(progress, n, 0.3)) * current
        canvas.text(
            word, ((n - 0.35) * step, band.bottom - canvas.px(5.5)), size, colour, step * 0.94
        )
    height = (floor - canvas.px(2.4)) * math.sin(math.pi * (progress % 1))
    canvas.disc(((progress - 0.35) * step, floor - height), 2.2, theme.GOLD)
