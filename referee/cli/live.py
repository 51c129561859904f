"""What every command with a window shares: the source, the window and the reader."""

import logging
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property

from referee.channel import ViewChannel
from referee.cli import options, sources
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
from referee.vision.reader import Reader


class LiveSession(ExitStack):
    """A window and a reader, closed together."""

    def __init__(self, args: Namespace, settings: Settings) -> None:
        super().__init__()
        self._screenshot = args.screenshot
        if args.screenshot and args.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"The screenshot {args.screenshot} must end in .png or .jpg.")
        display = Display(
            options.size_of(args.size) if args.size else None,
            settings.fullscreen,
            settings.display,
            args.headless,
            muted=not settings.sound,
            keyed=getattr(args, "overlay_only", False),
        )
        if "source" in args:
            sources.allow(settings.source)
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
        return LiveBuffer(sources.open_source(settings, self.window.headless, patient))

    def sessions(self, buffer: FrameBuffer, settings: Settings, camera: bool = True) -> Sessions:
        policy = policy_for(settings, camera and sources.is_live(settings.source))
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
