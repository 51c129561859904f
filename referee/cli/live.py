"""What every command with a window shares: the source, the window and the reader."""

import logging
import re
from argparse import Namespace
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from referee.channel import ViewChannel
from referee.cli import options
from referee.cli.output import note
from referee.cli.seating import policy_for
from referee.cli.venue import Venue
from referee.errors import InputError
from referee.language import use_language
from referee.screen.window import Display, Window
from referee.session.clock import FrameClock
from referee.session.sessions import Sessions
from referee.store.folders import SETTINGS_FILE, data_folder
from referee.store.settings import Settings
from referee.video.buffer import FrameBuffer, LiveBuffer
from referee.video.camera import Camera
from referee.video.files import Video, paced
from referee.video.frames import Frame
from referee.vision.reader import Reader

_HEADLESS_PATIENCE = 30.0  # seconds without a picture: nobody could see a notice, or press a key


def camera_of(source: str) -> int | str | None:
    """A camera's number or a stream's address; None for a file."""
    number = re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", source)
    return int(number[1]) if number else source if re.match(r"\w\w+://", source) else None


def open_source(
    settings: Settings, headless: bool, patient: bool = False
) -> Generator[Frame, None, None]:
    """The source's frames in real time. It is opened at once, so that a failure comes first."""
    camera = camera_of(settings.source)
    if camera is None:
        return paced(Video(settings.source).frames())
    size = settings.width, settings.height
    opened = Camera(camera, size, settings.mirror, patient=patient and not headless)
    if patient or not headless:
        return opened.frames()
    return _with_a_last_word(opened.frames(_HEADLESS_PATIENCE))


def _with_a_last_word(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    yield from frames
    note("The stream has ended.")


class LiveSession(ExitStack):
    """A window and a reader, closed together."""

    def __init__(self, args: Namespace, settings: Settings) -> None:
        super().__init__()
        self._screenshot = args.screenshot
        if args.screenshot and args.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"The screenshot {args.screenshot} must end in .png or .jpg.")
        size, muted = options.size_of(args.size), not settings.sound
        display = Display(size, settings.fullscreen, settings.display, args.headless, muted)
        self.window = Window(display)
        self.callback(self.window.close)
        self.callback(use_language, None)
        folder = data_folder(args.data_dir)
        self.venue = Venue(settings, self.window, folder, args.settings or folder / SETTINGS_FILE)
        self._unasked = self.window.headless and not args.headless
        self.channel = ViewChannel(watched=not self.window.headless)

    @cached_property
    def reader(self) -> Reader:
        return self.enter_context(Reader())

    def buffer(self, settings: Settings, patient: bool = False) -> FrameBuffer:
        return LiveBuffer(open_source(settings, self.window.headless, patient))

    def sessions(self, buffer: FrameBuffer, settings: Settings, camera: bool = True) -> Sessions:
        policy = policy_for(settings, camera and camera_of(settings.source) is not None)
        policy = replace(policy, watched=self.channel.watched)
        return Sessions(FrameClock(buffer), self.channel, policy)

    def run(
        self, buffer: FrameBuffer, job: Callable[[], None], kiosk_log: logging.Logger | None = None
    ) -> None:
        if self._unasked:
            note("There is no display, so this runs off screen.")
            self._unasked = False
        try:
            self.window.run(self.channel, buffer, job, kiosk_log)
        finally:
            buffer.close()
        if self._screenshot:
            self.window.screenshot(self._screenshot)
