"""A question or a name, asked over whichever screen is up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import pygame
from pygame import Rect

from referee import limits
from referee.commands import Command
from referee.screen import theme
from referee.screen.canvas import Canvas


@dataclass
class Dialog:
    title: str
    line: str
    yes: str
    action: Callable[[str], object]  # is given the text
    text: str | None = None  # if a name is to be typed

    def draw(self, canvas: Canvas, accept: Callable[[], None], cancel: Callable[[], None]) -> None:
        canvas.targets.clear()
        canvas.panel(canvas.rect, alpha=200)
        box = Rect(0, 0, min(canvas.px(120), canvas.rect.width - canvas.px(4)), canvas.px(48))
        box.center = canvas.rect.center
        canvas.panel(box, theme.NIGHT, 255, 2)
        canvas.outline(box, theme.GOLD, 0.5, 2)
        title, middle, foot = canvas.cells(box.inflate(-canvas.px(4), -canvas.px(3)), 3, 1, 2)
        canvas.paragraph(self.title, title, 7, theme.GOLD)
        if self.text is None:
            canvas.paragraph(self.line, middle, 4.4)
        else:
            canvas.panel(middle, theme.PANEL, 255, 1.5)
            words, colour = (f"{self.text}_", theme.WHITE) if self.text else (self.line, theme.GREY)
            canvas.text(words, middle.center, 6, colour, middle.width - canvas.px(3))
        left, right = canvas.cells(foot, 2, 2, 2)
        canvas.button("Esc: cancel", left, cancel)
        canvas.button(f"Enter: {self.yes}", right, accept, theme.GOLD)


class Desk(Protocol):
    """What a screen can do for the host."""

    def send(self, command: Command) -> None: ...

    def ask(self, dialog: Dialog) -> None:
        """Play stands still until it has been answered."""


def typed(text: str, event: pygame.event.Event) -> str | None:
    """A name after this event, or None if the event is no typing."""
    if event.type == pygame.TEXTINPUT:
        return str(text + event.text)[: limits.NAME_CHARACTERS]
    if event.type != pygame.KEYDOWN:
        return None
    if event.key == pygame.K_BACKSPACE:
        return "" if event.mod & pygame.KMOD_CTRL else text[:-1]
    # A letter's key is no command here: its text follows in an event of its own.
    return text if event.unicode and event.unicode.isprintable() else None
