"""The gesture demo: every hand in view, and what the classifier makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.match.stage import Stage
from referee.rules.figures import Figure
from referee.tracking.hands import HandTracker
from referee.video.buffer import FrameBuffer
from referee.vision.hand import Hand
from referee.vision.reader import Reader

_SEARCH_EVERY = 0.15  # seconds; between searches, hands are only followed, at half the cost


@dataclass(frozen=True)
class MirrorView:
    hands: Sequence[Hand]
    figures: Sequence[Figure]
    rate: float | None = None  # frames read a second; None for a photo


def run_mirror(
    stage: Stage, reader: Reader, buffer: FrameBuffer, figures: Sequence[Figure]
) -> None:
    tracker, searched, times = HandTracker(reader, buffer), -1.0, [0.0]
    stage.view = MirrorView((), figures, 0.0)
    while frame := buffer.at(max(times[-1] + 0.03, buffer.latest.time if buffer.latest else 0)):
        stage.command()
        search = frame.time - searched >= _SEARCH_EVERY
        hands = tracker.look(frame, search)
        searched, times = frame.time if search else searched, [*times[-20:], frame.time]
        rate = (len(times) - 1) / max(times[-1] - times[0], 0.03)
        stage.view = MirrorView(list(hands.values()), figures, rate)
