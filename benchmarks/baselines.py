"""Two simpler ways to name a figure from the same landmarks, to compare the classifier with."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from referee.rules.figures import Figure
from referee.vision.hand import Hand

_NEIGHBOURS = 5


def count_fingers(hand: Hand) -> Figure | None:
    """A finger is out when its tip is further from the wrist than its middle joint."""
    points = hand.points
    reach = np.linalg.norm(points - points[0], axis=1)
    out = tuple(bool(reach[tip] > reach[tip - 2]) for tip in (8, 12, 16, 20))
    if all(out):
        gaps = np.linalg.norm(points[[8, 12, 16]] - points[[12, 16, 20]], axis=1)
        return Figure.SPOCK if gaps[1] > 1.5 * max(gaps[0], gaps[2]) else Figure.PAPER
    return {(False,) * 4: Figure.ROCK, (True, True, False, False): Figure.SCISSORS}.get(out)


class NearestAngles:
    def __init__(self, examples: Sequence[tuple[Hand, Figure | None]]) -> None:
        self._angles = np.array([hand.fits[0].angles() for hand, _ in examples])
        self._labels = [label for _, label in examples]

    def __call__(self, hand: Hand) -> Figure | None:
        distances = np.linalg.norm(self._angles - hand.fits[0].angles(), axis=1)
        votes = Counter(self._labels[n] for n in np.argsort(distances)[:_NEIGHBOURS])
        return votes.most_common(1)[0][0]
