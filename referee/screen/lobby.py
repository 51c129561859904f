"""The keyboard lobby: the game, the players and the target."""

from dataclasses import dataclass, field

import pygame
from pygame import Rect

from referee import limits
from referee.errors import InputError
from referee.match.record import Match
from referee.rules.catalogue import games
from referee.rules.computer import COMPUTER
from referee.rules.forecast import likely_rounds
from referee.rules.game import Game, listed
from referee.screen import theme
from referee.screen.canvas import Canvas

_GAME, _COUNT, _TARGET, _FIRST_NAME = range(4)
_HIGHEST_TARGET = 20


@dataclass
class Lobby:
    tie_points: bool = True
    unfinished: Match | None = None
    game: Game = field(default_factory=lambda: games()[1])
    count: int = 2
    target: int = 2
    names: list[str] = field(default_factory=lambda: [""] * limits.CAMERA_PLAYERS)
    row: int = _GAME
    problem: str = ""

    def handle(self, event: pygame.event.Event) -> Match | None:
        """Gives the match once it has been chosen."""
        seat = self.row - _FIRST_NAME
        if event.type == pygame.TEXTINPUT and seat >= 0:
            self.names[seat] = (self.names[seat] + event.text)[: limits.NAME_CHARACTERS]
        if event.type != pygame.KEYDOWN:
            return None
        self.problem = ""
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            return self._match()
        if event.key == pygame.K_F2:
            return self.unfinished
        if event.key in (pygame.K_UP, pygame.K_DOWN, pygame.K_TAB):
            self.row = (self.row + (-1 if event.key == pygame.K_UP else 1)) % (
                _FIRST_NAME + self.count
            )
        elif event.key == pygame.K_BACKSPACE and seat >= 0:
            self.names[seat] = self.names[seat][:-1]
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._change(-1 if event.key == pygame.K_LEFT else 1)
        return None

    def _change(self, step: int) -> None:
        if self.row == _GAME:
            self.game = games()[(games().index(self.game) + step) % len(games())]
            self.count = self.count if self.game.takes(self.count) else self.game.min_players
        elif self.row == _COUNT:
            self.count = min(max(self.count + step, 2), limits.CAMERA_PLAYERS)
            suitable = (game for game in (self.game, *games()) if game.takes(self.count))
            self.game = next(suitable)
        elif self.row == _TARGET and not self.game.fixed_target:
            self.target = min(max(self.target + step, 1), _HIGHEST_TARGET)
        elif self.row >= _FIRST_NAME:
            seat = self.row - _FIRST_NAME
            self.names[seat] = "" if self.names[seat] == COMPUTER else self.names[seat] or COMPUTER
        if self.row in (_GAME, _COUNT):
            self.target = self.game.default_target(self.count)

    def _match(self) -> Match | None:
        names = [
            name.strip() or f"Player {n}" for n, name in enumerate(self.names[: self.count], 1)
        ]
        try:
            return Match(self.game.name, names, target=self.target, tie_points=self.tie_points)
        except InputError as error:
            self.problem = str(error)
            return None

    def draw(self, canvas: Canvas) -> None:
        canvas.picture(None, canvas.rect)
        game, rect = self.game, canvas.rect
        line = self.problem or ". ".join(game.summary[:2])
        top = canvas.heading(
            "Who is playing?", line, theme.BAD if self.problem else theme.GOLD
        ).bottom
        keys = {
            "Up/Down": "move",
            "Left/Right": "change, or seat the computer",
            "Enter": "play",
            "Esc": "quit",
        }
        bottom = canvas.key_line(keys).top
        rounds = likely_rounds(game, self.count, self.target, self.tie_points)
        goal = "set by the game" if game.fixed_target else f"‹ {self.target} ›"
        rows = (
            ("Game", f"‹ {game.title or game.name} ›"),
            ("Players", f"‹ {self.count} ›"),
            ("Target", f"{goal}   about {rounds} round{'s' * (rounds != 1)}"),
        )
        width = min(rect.width - canvas.px(4), canvas.px(140))
        area = Rect(rect.centerx - width / 2, top + canvas.px(1), width, canvas.px(30))
        for n, ((label, value), cell) in enumerate(
            zip(rows, canvas.cells(area, 3, 1), strict=True)
        ):
            self._field(canvas, cell, n)
            canvas.text(
                label, (cell.left + canvas.px(2), cell.centery), 5, theme.GREY, anchor="midleft"
            )
            canvas.text(
                value, (cell.centerx + canvas.px(10), cell.centery), 5.5, room=width - canvas.px(28)
            )
        area = Rect(
            area.left, area.bottom + canvas.px(1), width, canvas.px(9) * -(-self.count // 2)
        )
        for seat, cell in enumerate(canvas.cells(area, self.count, 2)):
            self._field(canvas, cell, _FIRST_NAME + seat)
            canvas.badge(seat, (cell.left + canvas.px(4), cell.centery), 5)
            name, typing = self.names[seat], self.row == _FIRST_NAME + seat
            words = (
                name + "_" * typing if name else "type a name" if typing else f"Player {seat + 1}"
            )
            at, colour = (
                (cell.left + canvas.px(8), cell.centery),
                theme.WHITE if name else theme.GREY,
            )
            canvas.text(words, at, 5, colour, cell.width - canvas.px(10), "midleft")
        if self.unfinished:
            words = f"F2 resumes the unfinished match of {listed(self.unfinished.players)}"
            canvas.text(words, (rect.centerx, bottom - canvas.px(3.5)), 4, theme.GOLD)
        elif bottom - area.bottom > canvas.px(20):
            for n, figure in enumerate(game.figures):
                x = rect.centerx + (n - (len(game.figures) - 1) / 2) * canvas.px(19)
                canvas.icon(figure, (x, (area.bottom + bottom) / 2), 17)

    def _field(self, canvas: Canvas, cell: Rect, row: int) -> None:
        canvas.panel(cell, theme.PANEL, 255, 1.5)
        if row == self.row:
            canvas.outline(cell, theme.GOLD, 0.6)
