"""The host's keys. Each has one meaning, on every screen that offers it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

import pygame
from pygame import Rect

from referee.language import N_, _
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.lettering import width_of

_LETTERS, _ROW, _GAP = 2.6, 4.4, 2.6  # units
_REPEATING = pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN, pygame.K_BACKSPACE
_REPEAT_AFTER, _REPEAT_EVERY = 400, 70  # milliseconds


class Key(Enum):
    """Its name on the screen, and its codes."""

    GO_ON = N_("Enter"), pygame.K_RETURN, pygame.K_KP_ENTER
    BACK = N_("Esc"), pygame.K_ESCAPE
    OTHER = "Tab", pygame.K_TAB
    PAUSE = N_("Space"), pygame.K_SPACE, pygame.K_p
    UNDO = "U", pygame.K_u
    CORRECT = "C", pygame.K_c
    REPLAY = "R", pygame.K_r
    TYPE_IN = "T", pygame.K_t
    NEW = "N", pygame.K_n
    LATER = "L", pygame.K_l
    REOPEN = "O", pygame.K_o
    WALKOVER = "W", pygame.K_w
    ADD = "A", pygame.K_a
    EDIT = "E", pygame.K_e
    RESULTS = "H", pygame.K_h
    MUTE = "M", pygame.K_m
    FULLSCREEN = "F", pygame.K_f, pygame.K_F11
    QUIT = "Q", pygame.K_q
    RESUME_MATCH = "F2", pygame.K_F2
    RESUME_CHAMPIONSHIP = "F3", pygame.K_F3
    LEFT = N_("Left"), pygame.K_LEFT
    RIGHT = N_("Right"), pygame.K_RIGHT
    UP = N_("Up"), pygame.K_UP
    DOWN = N_("Down"), pygame.K_DOWN

    def __init__(self, label: str, *codes: int) -> None:
        self.label, self.codes = label, codes


@dataclass(frozen=True)
class Control:
    """A key on offer. With a label it is also a button, which is dim while it has no action."""

    key: Key
    label: str
    action: Callable[[], object] | None


class KeyRepeats:
    """Only keys that move repeat: pygame's own repeating would also undo round after round."""

    def __init__(self) -> None:
        self._held: pygame.event.Event | None = None
        self._due = 0

    def add(self, events: list[pygame.event.Event]) -> list[pygame.event.Event]:
        now = pygame.time.get_ticks()
        for event in events:
            if event.type == pygame.KEYDOWN:
                self._held = event if event.key in _REPEATING else None
                self._due = now + _REPEAT_AFTER
        if not self._held or now < self._due or not pygame.key.get_pressed()[self._held.key]:
            return events
        self._due = now + _REPEAT_EVERY
        return [*events, self._held]


def is_chord(event: pygame.event.Event, key: int) -> bool:
    """With Ctrl and Shift, which no guest presses by chance."""
    if event.type != pygame.KEYDOWN:
        return False
    return bool(event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_SHIFT and event.key == key)


def digit_of(event: pygame.event.Event) -> int | None:
    """Counted from 0, for the keys 1 to 9."""
    if event.type == pygame.KEYDOWN and event.unicode in list("123456789"):
        return int(event.unicode) - 1
    return None


def bar_rect(canvas: Canvas, controls: Sequence[Control]) -> Rect:
    height = canvas.px(_ROW) * len(_rows(canvas, controls))
    return Rect(0, canvas.rect.height - height, canvas.rect.width, height)


def draw_bar(canvas: Canvas, controls: Sequence[Control], opacity: float = 1) -> None:
    """The buttons along the bottom."""
    if opacity <= 0:
        return
    bar = bar_rect(canvas, controls).clip(canvas.rect)
    beneath = canvas.surface.subsurface(bar).copy() if opacity < 1 else None
    canvas.panel(bar, theme.NIGHT)
    for n, row in enumerate(_rows(canvas, controls)):
        x = bar.centerx - sum(width for _, width in row) / 2
        for control, width in row:
            rect = Rect(x, bar.top + n * canvas.px(_ROW), width, canvas.px(_ROW))
            if control.action and canvas.target(rect, control.action):
                canvas.panel(rect, theme.PANEL, 1)
            at = rect.left + canvas.px(_GAP / 2), rect.centery
            colours = (theme.GOLD, theme.WHITE) if control.action else (theme.DIM, theme.DIM)
            name = canvas.text(
                f"{_(control.key.label)} ", at, _LETTERS, colours[0], anchor="midleft"
            )
            canvas.text(control.label, name.midright, _LETTERS, colours[1], anchor="midleft")
            x += width
    if beneath:  # by way of a blank bar, since two lines of text in one place cannot be read
        blank = beneath.copy()
        blank.fill(theme.NIGHT)
        canvas.sprite(blank, bar.center, opacity=2 * (1 - opacity))
        canvas.sprite(beneath, bar.center, opacity=max(1 - 2 * opacity, 0))


def _rows(canvas: Canvas, controls: Sequence[Control]) -> list[list[tuple[Control, float]]]:
    rows: list[list[tuple[Control, float]]] = []
    for control in controls:
        if control.label:
            words = f"{_(control.key.label)} {control.label}"
            width = width_of(words, canvas.px(_LETTERS)) + canvas.px(_GAP)
            if not rows or sum(each for _, each in rows[-1]) + width > canvas.rect.width:
                rows.append([])
            rows[-1].append((control, width))
    return rows
