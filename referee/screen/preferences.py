"""The kiosk's settings on screen."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import pygame
from pygame import Rect

from referee.errors import RefereeError
from referee.language import N_, _
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.dialogs import typed
from referee.screen.keys import Control, Key, bar_rect, draw_bar

_TYPED = {"title": N_("Title"), "logo": N_("Logo")}
_CHOSEN = {
    "language": N_("Language"),
    "voice": N_("Voice"),
    "figures": N_("Figures"),
    "souvenirs": N_("Souvenirs"),
}
_AFRESH, _LONGEST_PATH = "leaderboard_since", 400


class Preferences(Protocol):
    @property
    def values(self) -> Mapping[str, Any]: ...

    @property
    def choices(self) -> Mapping[str, Mapping[Any, str]]:
        """For each setting that is chosen from a few: its values, with their labels."""

    def change(self, values: Mapping[str, Any]) -> None:
        """Heeds and saves them all, or raises a `RefereeError` and changes nothing."""


class PreferencesScreen:
    def __init__(self, preferences: Preferences, close: Callable[[], None]) -> None:
        self._preferences, self._close = preferences, close
        self._values, self._choices = dict(preferences.values), preferences.choices
        self._games = self._choices["games"]
        self._rows = [*_TYPED, *_CHOSEN, *self._games, _AFRESH]
        self._row, self._problem = self._rows[0], ""

    def handle(self, event: pygame.event.Event, canvas: Canvas) -> None:
        canvas.follow_mouse(event)
        text = typed(self._values[self._row], event, _LONGEST_PATH) if self._row in _TYPED else None
        if event.type == pygame.DROPFILE:
            self._row, self._values["logo"] = "logo", event.file
        elif text is not None:
            self._values[self._row] = text
        elif event.type == pygame.KEYDOWN:
            for control in self._controls():
                if event.key in control.key.codes and control.action:
                    control.action()

    def draw(self, canvas: Canvas) -> None:
        canvas.targets.clear()
        canvas.backdrop()
        colour = theme.BAD if self._problem else theme.GOLD
        canvas.heading(_("The kiosk's settings"), self._problem, colour)
        top, bottom = canvas.top_band().bottom, bar_rect(canvas, self._controls()).top
        area = Rect(0, top, canvas.rect.width, bottom - top).inflate(-canvas.px(3), -canvas.px(2))
        columns, count = 1 if canvas.portrait else 2, len(_TYPED) + len(_CHOSEN)
        sides = canvas.cells(area, 2, columns, 2)
        for rows, side in zip((self._rows[:count], self._rows[count:]), sides, strict=True):
            for row, cell in zip(rows, canvas.cells(side, len(rows), 1), strict=True):
                self._draw_row(canvas, row, cell)
        draw_bar(canvas, self._controls())

    def _controls(self) -> Sequence[Control]:
        return [
            Control(Key.UP, "", partial(self._move, -1)),
            Control(Key.DOWN, _("next line"), partial(self._move, 1)),
            Control(Key.OTHER, "", partial(self._move, 1)),
            Control(Key.LEFT, "", partial(self._change, self._row, -1)),
            Control(Key.RIGHT, _("change"), partial(self._change, self._row, 1)),
            Control(Key.GO_ON, _("save"), self._save),
            Control(Key.BACK, _("cancel"), self._close),
        ]

    def _move(self, step: int) -> None:
        self._row = self._rows[(self._rows.index(self._row) + step) % len(self._rows)]

    def _change(self, row: str, step: int) -> None:
        self._row, values, old = row, self._values, self._preferences.values
        if row in _CHOSEN:
            choices = list(self._choices[row])
            values[row] = choices[(choices.index(values[row]) + step) % len(choices)]
        elif row in self._games:
            values["games"] = tuple(g for g in self._games if (g in values["games"]) != (g == row))
        elif row == _AFRESH:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            values[row] = now if values[row] == old[row] else old[row]

    def _save(self) -> None:
        old = self._preferences.values
        try:
            self._preferences.change({k: v for k, v in self._values.items() if v != old[k]})
        except RefereeError as error:
            self._problem = str(error)
        else:
            self._close()

    def _draw_row(self, canvas: Canvas, row: str, cell: Rect) -> None:
        canvas.panel(cell, theme.PANEL, 1.5)
        canvas.target(cell, partial(self._change, row, 1))
        if row == self._row:
            canvas.outline(cell, theme.GOLD, 0.5)
        left, room = (cell.left + canvas.px(2), cell.centery), cell.width - canvas.px(4)
        if row in _TYPED or row in _CHOSEN:
            canvas.text(_({**_TYPED, **_CHOSEN}[row]), left, 4.2, theme.GREY, room * 0.3, "midleft")
            words, colour = self._value_of(row)
            at = cell.right - canvas.px(2), cell.centery
            canvas.text(words, at, 4.6, colour, room * 0.68, "midright")
            return
        afresh = self._values[_AFRESH] != self._preferences.values[_AFRESH]
        label = self._games.get(row) or _("Start the leaderboard afresh")
        box = cell.left + canvas.px(4.5), cell.centery
        if afresh if row == _AFRESH else row in self._values["games"]:
            canvas.tick(box, 5)
        else:
            canvas.disc(box, 2.5, theme.NIGHT)
        canvas.text(
            label, (box[0] + canvas.px(4.5), box[1]), 4.2, room=room * 0.88, anchor="midleft"
        )

    def _value_of(self, row: str) -> tuple[str, theme.Colour]:
        value, chosen = self._values[row], row == self._row
        if row in _CHOSEN:
            return f"‹  {self._choices[row][value]}  ›", theme.WHITE
        if not value:
            hint = _("type a title") if row == "title" else _("type a path, or drop a picture here")
            return hint, theme.GREY
        if row == "logo":
            value = value[-36:] if chosen else Path(value).name
        return value + "_" * chosen, theme.WHITE
