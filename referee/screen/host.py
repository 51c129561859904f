"""The host's side of the window: keys and clicks become commands."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame

from referee import commands
from referee.channel import ViewChannel
from referee.language import _
from referee.screen.bracket import BracketScreen
from referee.screen.canvas import Canvas
from referee.screen.dialogs import Dialog, typed
from referee.screen.easing import part
from referee.screen.keys import Control, Key, bar_rect, draw_bar
from referee.screen.lobby import Lobby
from referee.screen.match_controls import is_under_way, match_controls
from referee.screen.review import ReviewScreen
from referee.screen.scenes import draw
from referee.video.frames import Frame
from referee.views import BracketView, GuideView, LobbyView, MatchView, Phase, View

_REVIEWED = Phase.REVIEW, Phase.TYPING
_KEYS_SHOWN, _KEYS_FADE = 4.0, 0.6  # seconds, while a match is being played


class Host:
    """Whatever is pressed is meant for the view that was last drawn, however stale by now."""

    def __init__(self, channel: ViewChannel, own: Callable[[], Sequence[Control]] = tuple) -> None:
        """`own` gives the window's own controls."""
        self._channel, self._own = channel, own
        self._view: View | None = None
        self.dialog: Dialog | None = None
        self._spent = ""  # the letter of the last key that was a command
        self._paused_for_it = False
        self._touched: float | None = None  # when a key or the mouse last was; None for just now
        self._lobby, self._bracket, self._review = (
            Lobby(self),
            BracketScreen(self),
            ReviewScreen(self),
        )

    def send(self, command: commands.Command) -> None:
        self._channel.send(command)

    def ask(self, dialog: Dialog) -> None:
        view, self.dialog = self._view, dialog
        self._paused_for_it = not (isinstance(view, MatchView) and view.phase is Phase.PAUSED)
        self.send(commands.Pause())

    def handle(self, event: pygame.event.Event, canvas: Canvas) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN):
            self._touched = None
        canvas.follow_mouse(event)
        spent, self._spent = self._spent, self._spent * (event.type != pygame.KEYDOWN)
        if event.type == pygame.TEXTINPUT and event.text == spent:
            self._spent = ""
        elif not self._types(event) and event.type == pygame.KEYDOWN:
            for control in self.controls():
                if event.key in control.key.codes and control.action:
                    self._spent = event.unicode
                    control.action()
                    return

    def draw(self, canvas: Canvas, view: View | None, frame: Frame | None, now: float) -> None:
        if isinstance(view, BracketView) and not isinstance(self._view, BracketView):
            self._bracket.select_next()
        self._view = view
        canvas.targets.clear()
        controls = self._screen_controls()
        bottom = bar_rect(canvas, controls).top
        if isinstance(view, LobbyView):
            self._lobby.draw(canvas, view, bottom)
        elif isinstance(view, BracketView):
            self._bracket.draw(canvas, view, frame, bottom)
        elif isinstance(view, MatchView) and view.phase in _REVIEWED:
            self._review.draw(canvas, view, frame, now, bottom)
        else:
            draw(canvas, view, frame, now, bottom)
        playing = isinstance(view, MatchView) and view.phase not in (*_REVIEWED, Phase.PAUSED)
        self._touched = self._touched if playing and self._touched is not None else now
        draw_bar(canvas, controls, 1 - part(now - self._touched, _KEYS_SHOWN, _KEYS_FADE))
        if self.dialog:
            self.dialog.draw(canvas, self._accept, self._cancel)

    def controls(self) -> list[Control]:
        if self.dialog:
            return [Control(Key.GO_ON, "", self._accept), Control(Key.BACK, "", self._cancel)]
        return self._screen_controls()

    def _screen_controls(self) -> list[Control]:
        view, back = self._view, [Control(Key.BACK, _("quit"), self._quit)]
        match view:
            case LobbyView():
                controls = self._lobby.controls(view) + back
            case BracketView():
                controls = self._bracket.controls(view)
            case MatchView() if view.phase in _REVIEWED:
                controls = self._review.controls(view)
            case MatchView() if view.back or not view.title:
                controls = match_controls(view, self, self._review)
            case GuideView():
                offers = (
                    (Key.GO_ON, view.go_on, commands.GoOn),
                    (Key.OTHER, view.other, commands.Other),
                )
                controls = [
                    Control(k, w, partial(self.send, c())) for k, w, c in offers if w
                ] + back
            case _:
                controls = back
        listed = any(control.label == _("quit") for control in controls)
        return [*controls, *self._own(), Control(Key.QUIT, "" if listed else _("quit"), self._quit)]

    def _types(self, event: pygame.event.Event) -> bool:
        """Whether the event was a letter of a name, or the number of a choice."""
        view, dialog = self._view, self.dialog
        if dialog:
            text = None if dialog.text is None else typed(dialog.text, event)
            dialog.text = dialog.text if text is None else text
            return text is not None
        if isinstance(view, MatchView) and view.phase in _REVIEWED:
            return self._review.types(view, event)
        return isinstance(view, LobbyView) and self._lobby.types(event)

    def _accept(self) -> None:
        dialog, self.dialog = self.dialog, None
        if dialog and dialog.text is not None and not dialog.text.strip():
            self.send(commands.Resume())
        elif dialog:
            dialog.action(dialog.text or "")

    def _cancel(self) -> None:
        self.dialog = None
        if self._paused_for_it:
            self.send(commands.Resume())

    def _quit(self) -> None:
        view, close = self._view, self._channel.closing.set
        if isinstance(view, MatchView) and view.back and is_under_way(view):
            line = _("Its rounds are kept, and it can be resumed.")
            self.ask(
                Dialog(_("Quit in the middle of the match?"), line, _("quit"), lambda _: close())
            )
        elif isinstance(view, LobbyView) and self._lobby.has_unplayed_names:
            self.ask(
                Dialog(
                    _("Quit?"),
                    _("The names that you typed are lost."),
                    _("quit"),
                    lambda _: close(),
                )
            )
        else:
            close()
