"""The evidence: the throw in slow motion, over a timeline of who landed when."""

from pygame import Rect

from referee.match.stage import Evidence, MatchView
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.scoreboard import number_of

_PLAINLY_EARLY = -0.35  # seconds: where the timeline starts


def draw_replay(canvas: Canvas, view: MatchView, evidence: Evidence, now: float) -> None:
    judged, footage = evidence.judged, evidence.footage
    throws = judged.verdict.throws
    moment = min(footage[0].time + (now - view.since) / evidence.SLOWDOWN, footage[-1].time)
    frame = min(footage, key=lambda frame: abs(frame.time - moment))
    row, top = canvas.px(min(6, 30 / len(throws))), canvas.top_band().bottom
    panel = Rect(0, 0, canvas.rect.width, row * len(throws) + canvas.px(7))
    panel.bottom = canvas.rect.bottom
    canvas.picture(frame.image, Rect(0, top, panel.width, panel.top - top), whole=True)
    offsets = {player: time - judged.beat for player, time in judged.moments.items()}
    labels = {p: f"{p} {offsets[p] * 1000:+.0f} ms" if p in offsets else p for p in throws}
    fouls = [
        f"{labels[player]}: {throw.fault}"
        for player, throw in throws.items()
        if throw.fault and throw.fault.is_foul
    ]
    canvas.heading("Replay", "; ".join(fouls) or "Slow motion", theme.GOLD)
    canvas.panel(panel, alpha=255)
    left, right = panel.width * 0.4, panel.width * 0.95

    def x(seconds: float) -> float:
        share = (seconds - _PLAINLY_EARLY) / (judged.time - judged.beat - _PLAINLY_EARLY)
        return left + (right - left) * min(max(share, 0), 1)

    size, first = row / canvas.unit * 0.75, panel.top + canvas.px(5)
    deadline = min(judged.verdict.deadlines.values()) - judged.beat
    for seconds, words, colour in ((0, "beat", theme.WHITE), (deadline, "deadline", theme.BAD)):
        canvas.line((x(seconds), first), (x(seconds), panel.bottom), colour, 0.3)
        canvas.text(words, (x(seconds), first - canvas.px(2.2)), 2.8, colour)
    for n, (player, throw) in enumerate(throws.items()):
        y, colour = first + (n + 0.5) * row, theme.BAD if throw.fault else theme.WHITE
        words = labels[player] if player in offsets else f"{player}: {throw.fault or 'early'}"
        canvas.text(words, (left - canvas.px(4), y), size, colour, left - canvas.px(6), "midright")
        canvas.line((left, y), (right, y), theme.PANEL)
        if player in offsets or throw.figure:
            canvas.badge(number_of(view, player), (x(offsets.get(player, -1)), y), size * 1.2)
    playhead = x(moment - judged.beat)
    canvas.line((playhead, first), (playhead, panel.bottom), theme.GOLD, 0.5)
