"""Where a dispute is settled, or a round is typed in: the controls, and what they have selected."""

from functools import partial

import pygame

from referee import commands
from referee.commands import RoundKey
from referee.language import _
from referee.rules.figures import Figure
from referee.screen.canvas import Canvas
from referee.screen.dialogs import Desk
from referee.screen.keys import Control, Key, digit_of
from referee.screen.replay_scene import SLOWDOWN, frame_number
from referee.screen.review_scene import Selection, draw_review, players_in
from referee.video.frames import Frame
from referee.views import Evidence, MatchView, Phase

_AT_THE_END = 0.3  # seconds of footage for which a replay stands before it starts over


class ReviewScreen:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._since: float | None = None  # of the view that all below is about
        self._moment: float | None = None  # in the footage; None for the picture of the throw
        self._playing, self._drawn = False, 0.0
        self._player: str | None = None
        self._picks: dict[str, Figure] = {}  # of the round that is being typed in

    def open(self, key: RoundKey, playing: bool = False) -> None:
        self._playing = playing
        self._desk.send(commands.Review(key))

    def controls(self, view: MatchView) -> list[Control]:
        send, shown, evidence = self._desk.send, view.round, _footage(view)
        undo = Control(
            Key.UNDO, _("undo"), partial(send, commands.Undo(shown.key)) if shown else None
        )
        go_on = Control(Key.GO_ON, _("go on"), partial(send, commands.GoOn()))
        back = Control(
            Key.BACK, _("back"), self._clear if self._player or self._picks else go_on.action
        )
        if view.phase is Phase.TYPING or not shown:
            return [undo, go_on, back]
        return [
            Control(
                Key.PAUSE,
                _("pause") if self._playing else _("play"),
                self._toggle if evidence else None,
            ),
            Control(
                Key.REPLAY,
                "",
                partial(self._seek, evidence.footage[0].time, True) if evidence else None,
            ),
            Control(
                Key.LEFT, _("step back"), partial(self._step, evidence, -1) if evidence else None
            ),
            Control(Key.RIGHT, _("step"), partial(self._step, evidence, 1) if evidence else None),
            Control(
                Key.UP,
                _("earlier"),
                partial(self.open, shown.earlier) if shown.earlier else None,
            ),
            Control(Key.DOWN, _("later"), partial(self.open, shown.later) if shown.later else None),
            undo,
            go_on,
            back,
        ]

    def types(self, view: MatchView, event: pygame.event.Event) -> bool:
        """A number picks a player, and then a figure."""
        number = digit_of(event)
        if number is not None:
            player, players = self._selected(view), players_in(view)
            if player and number < len(view.game.figures):
                self._pick(view, view.game.figures[number])
            elif not player and number < len(players):
                self._player = players[number]
        return number is not None

    def draw(
        self, canvas: Canvas, view: MatchView, frame: Frame | None, now: float, bottom: int
    ) -> None:
        if view.since != self._since:
            self._since, self._moment, self._drawn = view.since, None, now
            self._clear()
        evidence = _footage(view)
        if evidence and self._playing:
            first, last = evidence.footage[0].time, evidence.footage[-1].time
            moment = (
                first if self._moment is None else self._moment + (now - self._drawn) / SLOWDOWN
            )
            self._moment = first if moment > last + _AT_THE_END else moment
        self._drawn = now
        selection = Selection(
            self._number(evidence) if evidence else None,
            self._selected(view),
            self._picks,
            self._select,
            partial(self._pick, view),
            self._seek,
        )
        draw_review(canvas, view, frame, bottom, selection)

    def _number(self, evidence: Evidence) -> int:
        return frame_number(evidence, evidence.still.time if self._moment is None else self._moment)

    def _selected(self, view: MatchView) -> str | None:
        if self._player in players_in(view) or view.phase is not Phase.TYPING:
            return self._player
        return next((player for player in players_in(view) if player not in self._picks), None)

    def _select(self, player: str) -> None:
        self._player = player

    def _clear(self) -> None:
        self._player, self._picks = None, {}

    def _pick(self, view: MatchView, figure: Figure) -> None:
        player, self._player = self._selected(view), None
        if player and view.phase is Phase.TYPING:
            self._picks[player] = figure
            if all(each in self._picks for each in players_in(view)):
                self._desk.send(commands.TypedRound({p: self._picks[p] for p in players_in(view)}))
                self._clear()
        elif player and view.round:
            self._desk.send(commands.Correct(view.round.key, player, figure))

    def _toggle(self) -> None:
        self._playing = not self._playing

    def _seek(self, moment: float, playing: bool = False) -> None:
        self._moment, self._playing = moment, playing

    def _step(self, evidence: Evidence, frames: int) -> None:
        number = min(max(self._number(evidence) + frames, 0), len(evidence.footage) - 1)
        self._seek(evidence.footage[number].time)


def _footage(view: MatchView) -> Evidence | None:
    evidence = view.round.evidence if view.round and view.phase is Phase.REVIEW else None
    return evidence if evidence and evidence.footage else None
