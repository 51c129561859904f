"""The lobby: a game or a championship, the players and the target."""

from functools import partial

import pygame
from pygame import Rect

from referee import commands, limits
from referee.language import N_, _, ngettext, shown_name, together
from referee.rules.catalogue import find_game, games
from referee.rules.computer import COMPUTER
from referee.rules.forecast import likely_rounds
from referee.rules.game import Game
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.dialogs import Desk, Dialog, typed
from referee.screen.keys import Control, Key
from referee.views import LobbyView

_GAME, _COUNT, _TARGET, _FIRST_NAME = range(4)
_HIGHEST_TARGET = 20
_CHAMPIONSHIP = N_("Sudden Death heats of three, until two remain for a classic final")


class Lobby:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._game: Game | None = games()[1]  # None for a championship
        self._count = self._target = 2
        self._names = [""] * limits.CHAMPIONSHIP_PLAYERS
        self._row, self.has_unplayed_names = _GAME, False
        self._drawn = False

    def controls(self, view: LobbyView) -> list[Control]:
        typing_on = any(not name for name in self._names[self._seat + 1 : self._count])
        next_name = self._seat >= 0 and self._names[self._seat] and typing_on
        start = partial(self._start, view)
        controls = [
            Control(Key.UP, "", partial(self._move, -1)),
            Control(Key.DOWN, _("next line"), partial(self._move, 1)),
            Control(Key.OTHER, "", partial(self._move, 1)),
            Control(Key.LEFT, "", partial(self._change, self._row, -1)),
            Control(
                Key.RIGHT,
                _("seat the computer") if self._seat >= 0 else _("change"),
                partial(self._change, self._row, 1),
            ),
            Control(Key.GO_ON, _("next name"), partial(self._move, 1))
            if next_name
            else Control(Key.GO_ON, _("start"), start),
        ]
        return controls + [
            Control(key, "", action) for key, _words, action in self._resumable(view)
        ]

    def types(self, event: pygame.event.Event) -> bool:
        name = typed(self._names[self._seat], event) if self._seat >= 0 else None
        if name is not None:
            self._names[self._seat], self.has_unplayed_names = name, True
        return name is not None

    @property
    def _seat(self) -> int:
        return self._row - _FIRST_NAME

    def _resumable(self, view: LobbyView) -> list[tuple[Key, str, partial[None]]]:
        offers, send = [], self._desk.send
        if players := view.unfinished_match:
            words = _("resume {names}", names=together(players))
            offers.append((Key.RESUME_MATCH, words, partial(send, commands.ResumeMatch())))
        if bracket := view.championship:
            unfinished = _("resume the championship of {count}", count=len(bracket.players))
            words = unfinished if bracket.waiting else _("the last championship")
            resume = commands.ResumeChampionship()
            offers.append((Key.RESUME_CHAMPIONSHIP, words, partial(send, resume)))
        return offers

    def _start(self, view: LobbyView) -> None:
        names = self._names[: self._count]
        players = tuple(name.strip() or f"Player {n}" for n, name in enumerate(names, 1))
        send, self.has_unplayed_names = self._desk.send, False
        if self._game:
            send(
                commands.StartMatch(self._game.name, players, self._target, len(self._game.figures))
            )
        elif view.championship and view.championship.waiting:
            line, start = (
                _("The unfinished one cannot be resumed after this."),
                commands.StartChampionship(players),
            )
            self._desk.ask(
                Dialog(_("Start a new championship?"), line, _("start"), lambda _: send(start))
            )
        else:
            send(commands.StartChampionship(players))

    def _move(self, step: int) -> None:
        self._row = (self._row + step) % (_FIRST_NAME + self._count)
        if self._row == _TARGET and not self._game:
            self._move(step)

    def _select(self, row: int) -> None:
        self._row = row

    def _change(self, row: int, step: int) -> None:
        self._row, game = row, self._game
        if row == _GAME:
            choices = [*games(), find_game("ahyoheek", figures=3), None]
            game = choices[(choices.index(game) + step) % len(choices)]
            count = min(self._count, limits.CAMERA_PLAYERS) if game else max(self._count, 3)
            self._count = count if not game or game.takes(count) else game.min_players
        elif row == _COUNT and game:
            self._count = min(max(self._count + step, 2), limits.CAMERA_PLAYERS)
            game = next(each for each in (game, *games()) if each.takes(self._count))
        elif row == _COUNT:
            self._count = min(max(self._count + step, 3), limits.CHAMPIONSHIP_PLAYERS)
        elif row == _TARGET and game and not game.fixed_target:
            self._target = min(max(self._target + step, 1), _HIGHEST_TARGET)
        elif row >= _FIRST_NAME:
            name = self._names[self._seat]
            self._names[self._seat] = "" if name == COMPUTER else name or COMPUTER
        if row in (_GAME, _COUNT):
            self._game, self._target = game, game.default_target(self._count) if game else 0

    def draw(self, canvas: Canvas, view: LobbyView, bottom: int) -> None:
        if view.first_game and not self._drawn:
            self._game = view.first_game
        self._drawn = True
        canvas.backdrop()
        line = view.problem or (
            ". ".join(map(_, self._game.summary[:2])) if self._game else _(_CHAMPIONSHIP)
        )
        canvas.heading(_("Who is playing?"), line, theme.BAD if view.problem else theme.GOLD)
        top = canvas.top_band()
        width = min(canvas.rect.width - canvas.px(4), canvas.px(150))
        choices = Rect(canvas.rect.centerx - width / 2, top.bottom, width, canvas.px(23))
        self._draw_choices(canvas, view, choices)
        foot = Rect(choices.left, bottom - canvas.px(10.5), width, canvas.px(10))
        self._draw_names(canvas, Rect(choices.bottomleft, (width, foot.top - choices.bottom)))
        offers = self._resumable(view)
        *cells, last = canvas.cells(foot, len(offers) + 1, len(offers) + 1)
        for (key, words, action), cell in zip(offers, cells, strict=True):
            canvas.button(f"{key.label}: {words}", cell, action)
        canvas.button(_("Start"), last, partial(self._start, view), theme.GOLD)

    def _draw_choices(self, canvas: Canvas, view: LobbyView, area: Rect) -> None:
        game, count = self._game, self._count
        length = ngettext("{count} heat and a final", "{count} heats and a final", count - 2)
        if game:
            rounds = likely_rounds(game, count, self._target, view.tie_points)
            goal = _("set by the game") if game.fixed_target else self._target
            length = f"{goal}: " + ngettext("about {count} round", "about {count} rounds", rounds)
        rows = {
            _("Game"): (_(game.title) or game.name) if game else _("Championship"),
            _("Players"): str(count),
            _("Target") if game else _("Length"): length,
        }
        cells = canvas.cells(area, len(rows), 1)
        for row, ((label, value), cell) in enumerate(zip(rows.items(), cells, strict=True)):
            self._draw_field(canvas, cell, row)
            at = cell.left + canvas.px(2), cell.centery
            canvas.text(label, at, 4.4, theme.GREY, anchor="midleft")
            inner = Rect(
                cell.left + canvas.px(22), cell.top, cell.width - canvas.px(22), cell.height
            )
            canvas.text(value, inner.center, 4.8, room=inner.width - canvas.px(20))
            if row != _TARGET or (game and not game.fixed_target):
                for step, sign in ((-1, "‹"), (1, "›")):
                    arrow = Rect(0, 0, canvas.px(9), cell.height - canvas.px(1.6))
                    arrow.center = (
                        inner.centerx + step * (inner.width // 2 - canvas.px(5.5)),
                        cell.centery,
                    )
                    canvas.button(sign, arrow, partial(self._change, row, step), theme.NIGHT)

    def _draw_names(self, canvas: Canvas, area: Rect) -> None:
        bottom, most = area.bottom, max(area.height // canvas.px(5.6), 1)
        columns = max(2, -(-self._count // most), -(-self._count // 6) * (not canvas.portrait))
        columns = min(columns, 5)
        area.height = min(area.height, canvas.px(9) * -(-self._count // columns))
        for seat, cell in enumerate(canvas.cells(area, self._count, columns, 0.8)):
            self._draw_field(canvas, cell, _FIRST_NAME + seat)
            size = min(5, 0.7 * cell.height / canvas.unit)
            left = cell.left + canvas.px(1.5)
            if self._game:
                canvas.badge(seat, (left + canvas.px(size / 2), cell.centery), size)
                left += canvas.px(size + 1.5)
            name, typing = self._names[seat], self._seat == seat
            words = (
                shown_name(name) + "_" * typing
                if name
                else _("type a name")
                if typing
                else _("Player {number}", number=seat + 1)
            )
            colour, room = theme.WHITE if name else theme.GREY, cell.right - left - canvas.px(1)
            canvas.text(words, (left, cell.centery), size, colour, room, "midleft")
        spare = Rect(area.bottomleft, (area.width, bottom - area.bottom))
        figures = self._game.figures if self._game and spare.height > canvas.px(20) else ()
        for n, figure in enumerate(figures):
            x = spare.centerx + (n - (len(figures) - 1) / 2) * canvas.px(19)
            canvas.icon(figure, (x, spare.centery), 17)

    def _draw_field(self, canvas: Canvas, cell: Rect, row: int) -> None:
        canvas.panel(cell, theme.PANEL, 1.5)
        canvas.target(cell, partial(self._select, row))
        if row == self._row:
            canvas.outline(cell, theme.GOLD, 0.5)
