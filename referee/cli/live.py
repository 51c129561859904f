"""What every command with a window shares: the source, the window and the reader."""

import logging
import re
from argparse import Namespace
from collections.abc import Callable, Generator
from contextlib import ExitStack
from functools import cached_property

from referee.cli import options
from referee.cli.output import note
from referee.errors import InputError
from referee.match.stage import Stage
from referee.screen.window import Display, Window
from referee.store.settings import Settings
from referee.video.buffer import FrameBuffer
from referee.video.camera import Camera
from referee.video.files import Video, paced
from referee.video.frames import Frame
from referee.vision.reader import Reader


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
    return opened.frames(reconnect=not headless or patient)


class Show(ExitStack):
    """A window and a reader, closed together."""

    def __init__(self, args: Namespace, settings: Settings) -> None:
        super().__init__()
        self._screenshot = args.screenshot
        options.check_output(args.screenshot, settings.source)
        if args.screenshot and args.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"The screenshot {args.screenshot} must end in .png or .jpg.")
        size, muted = options.size_of(args.size), not settings.sound
        display = Display(size, settings.fullscreen, settings.display, args.headless, muted)
        self.window = Window(display)
        self.callback(self.window.close)
        self._unasked = self.window.headless and not args.headless
        self.stage = Stage(watched=not self.window.headless)

    @cached_property
    def reader(self) -> Reader:
        return self.enter_context(Reader())

    def run(
        self, buffer: FrameBuffer, job: Callable[[], None], kiosk_log: logging.Logger | None = None
    ) -> None:
        if self._unasked:
            note("There is no display, so this runs off screen.")
            self._unasked = False
        try:
            self.window.run(self.stage, buffer, job, kiosk_log)
        finally:
            buffer.close()
        if self._screenshot:
            self.window.screenshot(self._screenshot)
