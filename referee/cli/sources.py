"""What --source names: a camera, a stream or a file."""

import re
from collections.abc import Generator, Iterable
from pathlib import Path

from referee.cli.output import note, warn
from referee.store.settings import Settings
from referee.video.camera import Camera
from referee.video.devices import Source, Stream, Webcam, ask_permission
from referee.video.files import Video, paced
from referee.video.frames import Frame

_HEADLESS_PATIENCE = 30.0  # seconds without a picture: nobody could see a notice, or press a key
_LIKE_A_FILE = re.compile(r"[/\\]|\.[A-Za-z]\w{1,3}$")


def is_stream(source: str) -> bool:
    return bool(re.match(r"\w\w+://", source))


def webcam_of(source: str) -> int | str | None:
    """A camera's number, or some of its name."""
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", source):
        return int(number[1])
    return None if _LIKE_A_FILE.search(source) or Path(source).exists() else source


def is_live(source: str) -> bool:
    return is_stream(source) or webcam_of(source) is not None


def allow(source: str) -> None:
    """Before any window is opened."""
    if webcam_of(source) is not None:
        ask_permission(note)


def sound_of(source: str) -> Path | None:
    """For a recording to keep."""
    return None if is_live(source) else Path(source)


def open_source(
    settings: Settings, headless: bool, patient: bool = False
) -> Generator[Frame, None, None]:
    """The source's frames in real time. It is opened at once, so that a failure comes first."""
    if not is_live(settings.source):
        return paced(Video(settings.source).frames())
    wanted, size = webcam_of(settings.source), (settings.width, settings.height)
    source: Source = Stream(settings.source) if wanted is None else Webcam(wanted)
    opened = Camera(source, size, settings.mirror, patient=patient and not headless)
    if isinstance(wanted, str) and not source.is_there():
        warn(f"{source.failure()} It is waited for.")
    if patient or not headless:
        return opened.frames()
    return _with_a_last_word(opened.frames(_HEADLESS_PATIENCE))


def try_camera(settings: Settings) -> None:
    """Raises the cause if it gives no picture."""
    allow(settings.source)
    if (wanted := webcam_of(settings.source)) is not None:
        Camera(Webcam(wanted)).release()


def _with_a_last_word(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    yield from frames
    note("The stream has ended.")
