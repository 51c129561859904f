"""The public functions that look at pictures. They import the vision libraries when called."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from referee import limits
from referee.errors import InputError
from referee.judging.naming import name
from referee.judging.strictness import STRICTNESS
from referee.rules.catalogue import checked_names
from referee.rules.events import Event
from referee.rules.figures import Figure, figures_of
from referee.rules.record import Match

if TYPE_CHECKING:
    from referee.video.arrays import Image
    from referee.video.frames import Frame
    from referee.vision.hand import Hand
    from referee.vision.reader import Reader


@dataclass(frozen=True)
class SeenHand:
    """One hand in a picture."""

    figure: Figure | None  # None for no figure, or none sure enough to call in a match
    confidence: float  # the chance that `figure` is right
    box: tuple[int, int, int, int]  # x, y, width and height in pixels
    landmarks: tuple[tuple[float, float], ...]  # MediaPipe's 21 points, in pixels


@dataclass(frozen=True)
class TrackedHand(SeenHand):
    """One hand in a frame of a video."""

    id: int  # lasts while the hand stays in view


def described(hand: Hand, figures: Sequence[Figure], frame: Frame) -> SeenHand:
    figure, chance = name(hand.odds, figures)
    points = tuple(frame.in_source(x, y) for x, y in hand.points.tolist())
    return SeenHand(figure, chance if figure else 1 - chance, frame.source_box(hand.box), points)


def _figures(count: object) -> Sequence[Figure]:
    if not (isinstance(count, Real) and count in (3, 5)):
        raise InputError(f"figures must be 3 or 5, not {count!r}.")
    return figures_of(float(count))


@cache
def _photo_reader() -> Reader:
    from referee.vision.reader import Reader

    return Reader(threads=1)


def classify(picture: str | os.PathLike[str] | Image, *, figures: int = 5) -> list[SeenHand]:
    """The hands in a picture, largest first.

    `picture` is a file's path, or an array in OpenCV's order (blue, green, red). With
    `figures=3` it is read as in a three-figure game.
    """
    from referee.video.pictures import as_colour, load_picture, whole

    allowed = _figures(figures)
    if isinstance(picture, str | os.PathLike):
        image, scale = load_picture(Path(picture))
    else:
        image, scale = as_colour(picture), 1.0
    return [described(hand, allowed, whole(image, scale)) for hand in _photo_reader().photo(image)]


def hands(
    frames: str | os.PathLike[str] | Iterable[Image] | Iterable[tuple[float, Image]],
    *,
    figures: int = 5,
    fps: float = 30.0,
) -> Iterator[tuple[float, list[TrackedHand]]]:
    """Yield the seconds of each frame that is read, and the hands in it, from the left.

    `frames` and `fps` are as for `watch`. Repeated frames are not read, nor more than about 30 a
    second.
    """
    from referee.channel import Closed
    from referee.session.clock import FrameClock
    from referee.session.mirror import hands_in_view
    from referee.tracking.hands import HandTracker
    from referee.video.buffer import FrameBuffer
    from referee.video.given import frames_from
    from referee.vision.reader import Reader

    allowed, buffer = _figures(figures), FrameBuffer(frames_from(frames, fps))

    def each_frame() -> Iterator[tuple[float, list[TrackedHand]]]:
        with Reader() as reader, closing(buffer), suppress(Closed):
            clock = FrameClock(buffer, start=-math.inf)
            for frame, found in hands_in_view(clock, HandTracker(reader, buffer)):
                seen = (
                    TrackedHand(**vars(described(hand, allowed, frame)), id=number)
                    for number, hand in found.items()
                )
                yield frame.time, sorted(seen, key=lambda hand: hand.box)

    return each_frame()


def watch(
    frames: str | os.PathLike[str] | Iterable[Image] | Iterable[tuple[float, Image]],
    match: Match,
    *,
    beats: Iterable[float] | None = None,
    seats: str = "auto",
    strictness: str = "party",
    fps: float = 30.0,
) -> Iterator[Event]:
    """Referee `match` from frames, and yield its events as they happen.

    `frames` is a video's path, or any iterable of arrays (blue, green, red) that are `fps` to a
    second, or of (seconds, array) pairs. Without `beats`, the players' own beat is followed.
    Beats less than half a second apart are one round, with a warning.
    """
    from referee.channel import ViewChannel
    from referee.session.clock import FrameClock
    from referee.session.driver import Driver
    from referee.session.log import MatchLog
    from referee.session.match import MatchSession
    from referee.session.policy import WATCH_RECORDING, Policy
    from referee.session.reading import CameraRounds
    from referee.session.recordings import checked_beats, play_through
    from referee.tracking.layouts import Layout
    from referee.tracking.rounds import RoundReader
    from referee.tracking.row import seats_for
    from referee.tracking.tracker import Tracker
    from referee.video.buffer import FrameBuffer
    from referee.video.given import frames_from
    from referee.vision.reader import Reader

    if not isinstance(match, Match):
        raise InputError(f"match must be a referee.Match, not {type(match).__name__}.")
    layout = Layout.parse(str(seats))
    layout.check(len(checked_names(match.players, limits.CAMERA_PLAYERS)))
    if str(strictness) not in STRICTNESS:
        raise InputError(f"strictness must be {' or '.join(STRICTNESS)}, not {strictness!r}.")
    known = None if beats is None else checked_beats(beats, partial(warnings.warn, stacklevel=3))
    buffer = FrameBuffer(frames_from(frames, fps))
    policy = Policy(
        strictness=STRICTNESS[strictness], players_lead=known is None, watch=WATCH_RECORDING
    )

    def events() -> Iterator[Event]:
        with Reader() as reader:
            round_reader = RoundReader(Tracker(reader, buffer), seats_for(layout, match.players))
            clock = FrameClock(buffer)
            session = MatchSession(MatchLog(match), CameraRounds(round_reader), clock, policy)
            driver = Driver(session, clock, ViewChannel())
            yield from play_through(driver, known)
        yield from driver.close()

    return events()
