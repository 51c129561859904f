"""The window, on the main thread. Refereeing runs on another, so drawing never waits for it."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pygame

from referee.errors import InputError, RefereeError
from referee.kiosk.view import KioskView, State
from referee.match.record import Match
from referee.match.stage import Closed, MatchView, Phase, Stage
from referee.rules.figures import Figure
from referee.screen.canvas import Canvas
from referee.screen.icons import icon
from referee.screen.keys import Host, is_quit_chord
from referee.screen.lobby import Lobby
from referee.screen.scenes import draw
from referee.screen.sound import Sound
from referee.video.buffer import FrameBuffer

# Frames a second: a little above a camera's; less when idle or unseen.
_LIVELY, _IDLE, _UNSEEN = 33, 12, 5
_GLANCE = 6  # milliseconds
_SMALLEST = (320, 240)


@dataclass(frozen=True)
class Display:
    size: tuple[int, int] = (1280, 720)
    fullscreen: bool = False
    number: int = 0
    headless: bool = False
    muted: bool = False


def display_sizes() -> list[tuple[int, int]]:
    """Empty where no window can be opened. A driver that was asked for by name counts as one."""
    try:
        pygame.display.init()
    except pygame.error:
        return []
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    if unseen and not os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        return []
    return pygame.display.get_desktop_sizes()


class Window:
    def __init__(self, display: Display) -> None:
        """Where there is no display it draws off screen, as `headless` does."""
        self.headless = display.headless or not display_sizes()
        self._display, self._fullscreen = display, display.fullscreen
        self.on_drawn: Callable[[object], None] = lambda _: None
        if not self.headless and display.number >= (count := pygame.display.get_num_displays()):
            raise InputError(f"There is no display {display.number}. Choose from 0 to {count - 1}.")
        self.sound = Sound(device=not self.headless, muted=display.muted)
        self._open()
        for figure in Figure:  # drawn now, so that the first call is not held up
            icon(figure, 64)

    def close(self) -> None:
        pygame.quit()

    def choose(self, lobby: Lobby) -> Match | None:
        """The match that the host sets up, or None if they quit."""
        clock = pygame.time.Clock()
        pygame.key.start_text_input()
        while True:
            for event in pygame.event.get():
                if event.type == pygame.QUIT or getattr(event, "key", None) == pygame.K_ESCAPE:
                    return None
                if match := lobby.handle(event):
                    return match
            lobby.draw(self._canvas())
            pygame.display.flip()
            clock.tick(_LIVELY)

    def run(
        self,
        stage: Stage,
        buffer: FrameBuffer,
        job: Callable[[], None],
        kiosk_log: logging.Logger | None = None,
    ) -> None:
        """Show the stage until `job` is over. A kiosk takes no keys and outlives drawing errors."""
        failures: list[Exception] = []

        def work() -> None:
            try:
                with suppress(Closed):
                    job()
            except Exception as failure:  # raised again below, on the main thread
                failures.append(failure)

        worker = threading.Thread(target=work, name="referee", daemon=True)
        host = None if kiosk_log else Host(stage)
        worker.start()
        try:
            while worker.is_alive():
                view, began = stage.view, pygame.time.get_ticks()
                self._take_keys(stage, host)
                try:
                    self._draw(stage, buffer, host)
                except Exception:
                    if kiosk_log is None:
                        raise
                    kiosk_log.exception("A screen could not be drawn")
                    worker.join(1)
                self._rest(stage, buffer, view, began)
        except KeyboardInterrupt:
            pass  # as good as the quit key: the match so far is kept and printed
        finally:
            stage.closing.set()
            worker.join(10)
        if failures:
            raise failures[0]
        self._draw(stage, buffer, host)

    def _rest(self, stage: Stage, buffer: FrameBuffer, drawn: object, began: int) -> None:
        """Until the next frame is due, or a call has come. The beat sounds on time meanwhile."""
        idle = isinstance(drawn, KioskView) and drawn.state is State.ATTRACT
        due = began + 1000 // (_UNSEEN if self.headless else _IDLE if idle else _LIVELY)
        while (left := due - pygame.time.get_ticks()) > 0:
            pygame.time.wait(left if idle else min(left, _GLANCE))
            view = stage.view
            self.sound.follow(view, buffer.now())
            if view is not drawn and isinstance(view, MatchView) and view.phase is Phase.RESULT:
                return

    def screenshot(self, path: Path) -> None:
        try:
            pygame.image.save(self._drawing.surface, path)
        except (pygame.error, OSError) as error:
            raise RefereeError(f"{path} cannot be written: {error}.") from None

    def _open(self) -> None:
        display = self._display
        if self.headless:
            self._drawing = Canvas(pygame.Surface(display.size, depth=32))
            return
        size, flags = (
            ((0, 0), pygame.FULLSCREEN) if self._fullscreen else (display.size, pygame.RESIZABLE)
        )
        pygame.display.set_caption("referee")
        pygame.display.set_icon(icon(Figure.SPOCK, 64))
        self._drawing = Canvas(pygame.display.set_mode(size, flags, display=display.number))
        pygame.mouse.set_visible(not self._fullscreen)

    def _canvas(self) -> Canvas:
        """The canvas, made anew if the window has been resized."""
        surface = self._drawing.surface if self.headless else pygame.display.get_surface()
        if surface.get_width() < _SMALLEST[0] or surface.get_height() < _SMALLEST[1]:
            size = max(surface.get_width(), _SMALLEST[0]), max(surface.get_height(), _SMALLEST[1])
            surface = pygame.display.set_mode(size, pygame.RESIZABLE)
        if surface is not self._drawing.surface or surface.get_size() != self._drawing.rect.size:
            self._drawing = Canvas(surface)
        return self._drawing

    def _take_keys(self, stage: Stage, host: Host | None) -> None:
        for event in () if self.headless else pygame.event.get():
            pressed = event.type == pygame.KEYDOWN
            if (pressed and is_quit_chord(event)) or (host and event.type == pygame.QUIT):
                stage.closing.set()
            elif pressed and event.key == pygame.K_m:
                self.sound.muted = not self.sound.muted
            elif pressed and host and event.key in (pygame.K_f, pygame.K_F11):
                self._fullscreen = not self._fullscreen
                self._open()
            elif pressed and host:
                host.press(event)

    def _draw(self, stage: Stage, buffer: FrameBuffer, host: Host | None) -> None:
        view, now, canvas = stage.view, buffer.now(), self._canvas()
        self.sound.follow(view, now)
        draw(canvas, view, buffer.latest, now, host.offered(self.sound.muted) if host else {})
        if host:
            host.draw(canvas)
        if not self.headless:
            pygame.display.flip()
        self.on_drawn(view)
