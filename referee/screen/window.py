"""The window, on the main thread. Refereeing runs on another, so drawing never waits for it."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pygame

from referee import commands
from referee.channel import Closed, ViewChannel
from referee.errors import InputError, RefereeError
from referee.language import _
from referee.rules.figures import Figure
from referee.screen.canvas import Canvas
from referee.screen.dialogs import Composition
from referee.screen.host import Host
from referee.screen.icons import icon
from referee.screen.keys import Control, Key, KeyRepeats, is_chord
from referee.screen.preferences import Preferences, PreferencesScreen
from referee.screen.scenes import draw
from referee.screen.sound.player import Sound
from referee.screen.theme import Brand
from referee.video.buffer import FrameBuffer
from referee.views import KioskState, KioskView, MatchView, Phase

# Frames a second: a little above a camera's; less when idle or unseen.
_LIVELY, _IDLE, _UNSEEN = 33, 15, 5
_GLANCE = 6  # milliseconds
_SMALLEST, _USUAL, _USUAL_DESKTOP = (320, 240), (1280, 720), (1920, 1080)
_HINTS = {
    "SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS": "0",  # or a pop-up would put the kiosk away
    "SDL_IME_SHOW_UI": "1",  # an input method's list of candidates
}


@dataclass(frozen=True)
class Display:
    size: tuple[int, int] | None = None  # by default, it suits the desktop
    fullscreen: bool = False
    number: int = 0
    headless: bool = False
    muted: bool = False
    keyed: bool = False  # whether green stands in for the camera's picture


def display_sizes() -> list[tuple[int, int]]:
    """Empty where no window can be opened. A driver that was asked for by name counts as one."""
    for hint, value in _HINTS.items():
        os.environ.setdefault(hint, value)
    try:
        pygame.display.init()
    except pygame.error:
        return []
    unseen = pygame.display.get_driver() in ("dummy", "offscreen")
    if unseen and not os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        return []
    return pygame.display.get_desktop_sizes()


def size_for(desktop: tuple[int, int]) -> tuple[int, int]:
    """A window is given in pixels, so on a dense screen it needs more of them."""
    scale = max(1, min(own / usual for own, usual in zip(desktop, _USUAL_DESKTOP, strict=True)))
    return round(_USUAL[0] * scale), round(_USUAL[1] * scale)


class Window:
    def __init__(self, display: Display) -> None:
        """Where there is no display it draws off screen, as `headless` does."""
        self.headless = display.headless or not display_sizes()
        self._display, self._fullscreen = display, display.fullscreen
        self.on_drawn: Callable[[object], None] = lambda view: None
        self.brand = Brand()
        self.preferences: Preferences | None = None  # what the host may change in a kiosk
        self._settings: PreferencesScreen | None = None
        if not self.headless and display.number >= (count := pygame.display.get_num_displays()):
            raise InputError(f"There is no display {display.number}. Choose from 0 to {count - 1}.")
        self._repeats, self._composition = KeyRepeats(), Composition()
        self.sound = Sound(device=not self.headless, muted=display.muted)
        self._open()
        for figure in Figure:  # drawn now, so that the first call is not held up
            icon(figure, 64)

    def close(self) -> None:
        pygame.quit()

    def run(
        self,
        channel: ViewChannel,
        buffer: FrameBuffer,
        job: Callable[[], None],
        kiosk_log: logging.Logger | None = None,
    ) -> None:
        """Show the views until `job` is over. A kiosk takes no keys and outlives drawing errors."""
        failures: list[Exception] = []

        def work() -> None:
            try:
                with suppress(Closed):
                    job()
            except Exception as failure:  # raised again below, on the main thread
                failures.append(failure)

        worker = threading.Thread(target=work, name="referee", daemon=True)
        host = None if kiosk_log else Host(channel, self._own_controls)
        worker.start()
        try:
            while worker.is_alive():
                view, began = channel.view, pygame.time.get_ticks()
                self._take_keys(channel, host)
                try:
                    self._draw(channel, buffer, host)
                except Exception:
                    if kiosk_log is None:
                        raise
                    kiosk_log.exception("A screen could not be drawn")
                    worker.join(1)
                self._rest(channel, buffer, view, began)
        except KeyboardInterrupt:
            pass  # as good as the quit key: the match so far is kept and printed
        finally:
            channel.closing.set()
            worker.join(10)
        if failures:
            raise failures[0]
        self._draw(channel, buffer, host)

    def _rest(self, channel: ViewChannel, buffer: FrameBuffer, drawn: object, began: int) -> None:
        """Until the next frame is due, or a call has come. The beat sounds on time meanwhile."""
        idle = isinstance(drawn, KioskView) and drawn.state is KioskState.ATTRACT
        idle = idle and not self._settings
        due = began + 1000 // (_UNSEEN if self.headless else _IDLE if idle else _LIVELY)
        while (left := due - pygame.time.get_ticks()) > 0:
            pygame.time.wait(left if idle else min(left, _GLANCE))
            view = channel.view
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
            self._drawing = Canvas(pygame.Surface(display.size or _USUAL, depth=32))
            return
        size = display.size or size_for(pygame.display.get_desktop_sizes()[display.number])
        size, flags = ((0, 0), pygame.FULLSCREEN) if self._fullscreen else (size, pygame.RESIZABLE)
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
        self._drawing.brand = self.brand
        return self._drawing

    def _own_controls(self) -> list[Control]:
        return [
            Control(Key.MUTE, _("unmute") if self.sound.muted else _("mute"), self._mute),
            Control(Key.FULLSCREEN, _("fullscreen"), self._toggle_fullscreen),
        ]

    def _mute(self) -> None:
        self.sound.muted = not self.sound.muted

    def _toggle_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        self._open()

    def _take_keys(self, channel: ViewChannel, host: Host | None) -> None:
        for event in () if self.headless else self._repeats.add(pygame.event.get()):
            if self._composition.takes(event):
                continue
            if is_chord(event, pygame.K_q) or (host and event.type == pygame.QUIT):
                channel.closing.set()
            elif host:
                if event.type == pygame.MOUSEMOTION:
                    pygame.mouse.set_visible(True)
                host.handle(event, self._drawing)
            elif self._settings:
                self._settings.handle(event, self._drawing)
            elif self.preferences and is_chord(event, pygame.K_s):
                self._show_settings(channel, self.preferences)
            elif event.type == pygame.KEYDOWN and event.key in Key.MUTE.codes:
                self._mute()

    def _show_settings(self, channel: ViewChannel, preferences: Preferences | None) -> None:
        """A match stands still meanwhile. With None, they are closed."""
        close = partial(self._show_settings, channel, None)
        self._settings = PreferencesScreen(preferences, close) if preferences else None
        channel.send(commands.Pause() if preferences else commands.Resume())
        pygame.mouse.set_visible(bool(preferences) or not self._fullscreen)

    def _draw(self, channel: ViewChannel, buffer: FrameBuffer, host: Host | None) -> None:
        view, now, canvas = channel.view, buffer.now(), self._canvas()
        # A streaming program has the live picture, but could not supply a replay.
        replayed = isinstance(view, MatchView) and view.phase in (Phase.REPLAY, Phase.REVIEW)
        canvas.keyed = self._display.keyed and not replayed
        self.sound.follow(view, now)
        if host:
            host.draw(canvas, view, buffer.latest, now)
        elif self._settings:
            self._settings.draw(canvas)
        else:
            draw(canvas, view, buffer.latest, now, canvas.rect.height)
        if not self.headless:
            self._composition.draw(canvas)
            pygame.display.flip()
        self.on_drawn(view)
