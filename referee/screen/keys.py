"""The host's keys: which are offered, and the commands that they send."""

import pygame
from pygame import Rect

from referee.match.stage import Action, Command, MatchView, Phase, Stage
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.scoreboard import number_of

_MATCH_KEYS = {
    pygame.K_SPACE: Action.PAUSE,
    pygame.K_p: Action.PAUSE,
    pygame.K_u: Action.UNDO,
    pygame.K_r: Action.REPLAY,
    pygame.K_n: Action.NEW_MATCH,
}
_OTHER_KEYS = {
    pygame.K_RETURN: Action.CONTINUE,
    pygame.K_KP_ENTER: Action.CONTINUE,
    pygame.K_SPACE: Action.CONTINUE,
    pygame.K_TAB: Action.NEXT,
}


def is_quit_chord(event: pygame.event.Event) -> bool:
    held = event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_SHIFT
    return bool(held and event.key == pygame.K_q)


class Host:
    """Correcting a throw takes two more keys: a player's number, then a figure's."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._correcting: MatchView | None = None
        self._player: str | None = None

    def offered(self, muted: bool) -> dict[str, str]:
        view = self._stage.view
        if not isinstance(view, MatchView):
            return {"F": "fullscreen", "Esc": "quit"}
        return {
            "Space": "go on" if view.phase is Phase.PAUSED else "pause",
            "U": "undo",
            "C": "correct",
            "R": "replay",
            "N": "new match",
            "M": "unmute" if muted else "mute",
            "F": "fullscreen",
            "Esc": "quit",
        }

    def press(self, event: pygame.event.Event) -> None:
        stage, view = self._stage, self._stage.view
        if self._correcting:
            self._correct(event, self._correcting)
        elif event.key in (pygame.K_ESCAPE, pygame.K_q):
            stage.closing.set()
        elif not isinstance(view, MatchView):
            if event.key in _OTHER_KEYS:
                stage.commands.put(Command(_OTHER_KEYS[event.key]))
        elif event.key in _MATCH_KEYS:
            stage.commands.put(Command(_MATCH_KEYS[event.key]))
        elif event.key == pygame.K_c and view.last and view.last.throws:
            self._correcting, self._player = view, None
            if view.phase is not Phase.PAUSED:
                stage.commands.put(Command(Action.PAUSE))

    def _correct(self, event: pygame.event.Event, view: MatchView) -> None:
        players, figures = list(view.last.throws if view.last else ()), view.game.figures
        number = int(event.unicode) - 1 if event.unicode in list("123456789") else -1
        if event.key == pygame.K_ESCAPE:
            self._correcting = None
            self._stage.commands.put(Command(Action.PAUSE))
        elif self._player is None:
            self._player = players[number] if 0 <= number < len(players) else None
        elif 0 <= number < len(figures):
            self._correcting = None
            self._stage.commands.put(Command(Action.CORRECT, self._player, figures[number]))

    def draw(self, canvas: Canvas) -> None:
        """The correction's menu, while it is open."""
        view = self._correcting
        if not view or not view.last:
            return
        canvas.panel(canvas.rect, alpha=255)
        title = f"What did {self._player} throw?" if self._player else "Whose throw was misread?"
        top = canvas.heading(title, "Press the number", theme.GOLD).bottom
        bottom = canvas.key_line({"Esc": "leave it as it is"}).top
        options = list(view.last.throws.items())
        if self._player:
            options = [(figure.label.capitalize(), figure) for figure in view.game.figures]
        columns = 2 if canvas.portrait else len(options) if len(options) <= 5 else 4
        cells = canvas.cells(Rect(0, top, canvas.rect.width, bottom - top), len(options), columns)
        for n, ((label, figure), cell) in enumerate(zip(options, cells, strict=True), 1):
            size = min(cell.width * 0.7, cell.height * 0.6, canvas.px(30)) / canvas.unit
            centre = cell.centerx, cell.centery - canvas.px(4)
            if figure:
                canvas.icon(figure, centre, size)
            else:
                canvas.text("?", centre, size, theme.BAD)
            number = None if self._player else number_of(view, label)
            at = cell.centerx, centre[1] + canvas.px(size / 2 + 5)
            canvas.tag(f"{n}: {label}", at, 5, cell.width, number)
