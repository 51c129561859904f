"""A question or a name, asked over whichever screen is up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import pygame
from pygame import Rect

from referee import limits
from referee.commands import Command
from referee.language import _
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.keys import Key


@dataclass
class Dialog:
    title: str
    line: str
    yes: str
    action: Callable[[str], object]  # is given the text
    text: str | None = None  # if a name is to be typed

    def draw(self, canvas: Canvas, accept: Callable[[], None], cancel: Callable[[], None]) -> None:
        canvas.targets.clear()
        canvas.veil(200)
        box = Rect(0, 0, min(canvas.px(120), canvas.rect.width - canvas.px(4)), canvas.px(48))
        box.center = canvas.rect.center
        canvas.panel(box, theme.NIGHT, 2)
        canvas.outline(box, theme.GOLD, 0.5, 2)
        title, middle, foot = canvas.cells(box.inflate(-canvas.px(4), -canvas.px(3)), 3, 1, 2)
        canvas.paragraph(self.title, title, 7, theme.GOLD)
        if self.text is None:
            canvas.paragraph(self.line, middle, 4.4)
        else:
            canvas.panel(middle, theme.PANEL, 1.5)
            words, colour = (f"{self.text}_", theme.WHITE) if self.text else (self.line, theme.GREY)
            canvas.text(words, middle.center, 6, colour, middle.width - canvas.px(3))
        left, right = canvas.cells(foot, 2, 2, 2)
        canvas.button(f"{_(Key.BACK.label)}: {_('cancel')}", left, cancel)
        canvas.button(f"{_(Key.GO_ON.label)}: {self.yes}", right, accept, theme.GOLD)


class Composition:
    """What an input method has made of the keys so far, before it becomes text."""

    def __init__(self) -> None:
        self._text = ""

    def takes(self, event: pygame.event.Event) -> bool:
        """Meanwhile the keys are the input method's: its Enter starts no match."""
        if event.type in (pygame.TEXTEDITING, pygame.TEXTINPUT, pygame.WINDOWFOCUSLOST):
            self._text = event.text if event.type == pygame.TEXTEDITING else ""
        return bool(self._text) and event.type in (pygame.TEXTEDITING, pygame.KEYDOWN)

    def draw(self, canvas: Canvas) -> None:
        if self._text:
            at, room = canvas.top_band().center, canvas.rect.width
            rect = canvas.tag(f"{self._text}_", at, 8, room, colour=theme.GOLD)
            canvas.outline(rect, theme.GOLD, 0.4, 4)
            pygame.key.set_text_input_rect(rect)  # the candidates are listed under it


class Desk(Protocol):
    """What a screen can do for the host."""

    def send(self, command: Command) -> None: ...

    def ask(self, dialog: Dialog) -> None:
        """Play stands still until it has been answered."""


def typed(text: str, event: pygame.event.Event, most: int = limits.NAME_CHARACTERS) -> str | None:
    """A name after this event, or None if the event is no typing."""
    if event.type == pygame.TEXTINPUT:
        return str(text + event.text)[:most]
    if event.type != pygame.KEYDOWN:
        return None
    if event.key == pygame.K_BACKSPACE:
        return "" if event.mod & pygame.KMOD_CTRL else text[:-1]
    # A letter's key is no command here: its text follows in an event of its own.
    return text if event.unicode and event.unicode.isprintable() else None
