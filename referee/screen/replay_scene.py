"""The evidence: the throw in slow motion, over a timeline of who landed when."""

from collections.abc import Callable

from pygame import Rect

from referee.language import _, shown_name
from referee.rules.record import Round
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.cards import number_of
from referee.screen.framing import Framing, wanted_part
from referee.screen.wording import FAULTS
from referee.video.arrays import Image
from referee.video.geometry import Box
from referee.views import Evidence, MatchView

SLOWDOWN = 3


def timing_of(played: Round, player: str) -> str:
    """When a throw landed, and what was wrong with it."""
    fault = next((_(FAULTS[fault.kind]) for fault in played.faults if fault.player == player), "")
    offset = f"{played.offsets[player] * 1000:+.0f} ms" if player in played.offsets else ""
    return ", ".join(filter(None, (offset, fault)))


def frame_number(evidence: Evidence, moment: float) -> int:
    return min(range(len(evidence.footage)), key=lambda n: abs(evidence.footage[n].time - moment))


def draw_footage(canvas: Canvas, evidence: Evidence, image: Image, rect: Rect) -> None:
    """Framed on the players, alike for every frame of the round."""
    places, whole = evidence.places, Box.of(image)
    all_seen = places.layout == "auto" and places.heads.keys() >= places.seats.keys()
    hands = (hand.box for hand in evidence.hands.values())
    wanted = wanted_part(whole, list(places.heads.values()) * all_seen, hands)
    canvas.picture(image, rect, Framing().part(whole, wanted, rect.width / max(rect.height, 1)))


def draw_replay(
    canvas: Canvas, view: MatchView, played: Round, evidence: Evidence, now: float, bottom: int
) -> None:
    """As it follows a foul by itself."""
    moment = evidence.footage[0].time + (now - view.since) / SLOWDOWN
    frame, top = evidence.footage[frame_number(evidence, moment)], canvas.top_band().bottom
    row = canvas.px(min(6, 30 / len(played.throws)))
    panel = Rect(0, 0, canvas.rect.width, row * len(played.throws) + canvas.px(7))
    panel.bottom = bottom
    draw_footage(canvas, evidence, frame.image, Rect(0, top, panel.width, panel.top - top))
    fouls = [
        f"{shown_name(f.player)} {timing_of(played, f.player)}"
        for f in played.faults
        if f.kind.is_foul
    ]
    canvas.heading(_("Replay"), "; ".join(fouls), theme.GOLD)
    lanes = Rect(panel.width * 0.4, panel.top, panel.width * 0.55, panel.height - canvas.px(2))
    draw_timeline(canvas, view, played, evidence, frame.time, lanes)
    for n, player in enumerate(played.throws):
        at = lanes.left - canvas.px(4), lanes.top + canvas.px(5) + (n + 0.5) * row
        colour = theme.BAD if any(f.player == player for f in played.faults) else theme.WHITE
        words = f"{shown_name(player)} " + (timing_of(played, player) or _("early"))
        canvas.text(words, at, row / canvas.unit * 0.75, colour, at[0] - canvas.px(2), "midright")


def draw_timeline(
    canvas: Canvas,
    view: MatchView,
    played: Round,
    evidence: Evidence,
    moment: float,
    rect: Rect,
) -> Callable[[float], float]:
    """A lane for each player. Gives the way from a place across the screen to its moment."""
    start = evidence.footage[0].time
    span = max(evidence.footage[-1].time, evidence.deadline) - start

    def x(time: float) -> float:
        return rect.left + rect.width * min(max((time - start) / span, 0), 1)

    top = rect.top + canvas.px(5)
    row = (rect.bottom - top) / len(played.throws)
    for n in range(len(played.throws)):
        canvas.line(
            (rect.left, top + (n + 0.5) * row), (rect.right, top + (n + 0.5) * row), theme.PANEL
        )
    marks = (evidence.beat, _("beat"), theme.WHITE), (evidence.deadline, _("deadline"), theme.BAD)
    for time, words, colour in marks:
        canvas.line((x(time), top), (x(time), rect.bottom), colour, 0.3)
        canvas.text(
            words, (min(x(time), rect.right - canvas.px(3)), top - canvas.px(2.2)), 2.8, colour
        )
    canvas.line((x(moment), top - canvas.px(0.5)), (x(moment), rect.bottom), theme.GOLD, 0.6)
    for n, (player, figure) in enumerate(played.throws.items()):
        if player in played.offsets or (figure and player in evidence.hands):
            at = x(evidence.beat + played.offsets.get(player, -span)), top + (n + 0.5) * row
            canvas.badge(number_of(view, player), at, max(0.9 * row / canvas.unit, 2.4))
    return lambda across: start + span * (across - rect.left) / rect.width
