"""The gesture demo: every hand in view, and what the classifier makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.match.crowd import Crowd
from referee.match.stage import Stage
from referee.rules.figures import Figure
from referee.vision.reader import Hand, Reader
from referee.vision.reel import Reel

_SEARCH_EVERY = 0.15  # seconds; between searches, hands are only followed, at half the cost


@dataclass(frozen=True)
class MirrorView:
    hands: Sequence[Hand]
    figures: Sequence[Figure]
    rate: float | None = None  # frames read a second; None for a photo


def run_mirror(stage: Stage, reader: Reader, reel: Reel, figures: Sequence[Figure]) -> None:
    crowd, searched, times = Crowd(reader, reel), -1.0, [0.0]
    stage.view = MirrorView((), figures, 0.0)
    while frame := reel.at(max(times[-1] + 0.03, reel.latest.time if reel.latest else 0)):
        stage.command()
        search = frame.time - searched >= _SEARCH_EVERY
        hands = crowd.look(frame, searches=int(search))
        searched, times = frame.time if search else searched, [*times[-20:], frame.time]
        rate = (len(times) - 1) / max(times[-1] - times[0], 0.03)
        stage.view = MirrorView(list(hands.values()), figures, rate)
