"""One hand in one picture: its landmarks, and the classifier's odds of each figure."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from referee.video.arrays import Floats
from referee.video.geometry import Box, Crop, Point
from referee.vision.classifier import RESTING, USUALLY_RESTING, features, load_classifier, odds_of
from referee.vision.fits import LandmarkFit, same_hand

LIKELY, PLAINLY = 0.6, 0.9  # odds from which one class stands out, and is plain
PLAINLY_PRESENT = 0.95  # presence that needs no second opinion
STEADY = 0.7  # mean presence over all fits; folds of cloth pass one fit but not the next
_WELL_SEEN = 0.93  # presence: whole hands score above it, and a wrist taken for a fist below
_POINTING = 1.45, 0.45  # palms from the wrist to the index's tip, and beyond any other finger's
_MARGIN = 0.12  # palms from the landmarks to the hand's outline
# Beside presence, what a sure class and twice the size count for between two fits to one hand.
_SURE_WORTH, _SIZE_WORTH = 0.2, 0.25
_CUFF = 0.6  # palms behind the wrist, and round that place


@dataclass(frozen=True, eq=False)
class Hand:
    fits: tuple[LandmarkFit, ...]  # the first places it; others only add to the odds
    features: Floats  # one row for each fit
    scores: Floats  # the classifier's log odds

    @property
    def points(self) -> Floats:
        return self.fits[0].points

    @property
    def palm(self) -> float:
        return self.fits[0].palm

    @property
    def centre(self) -> Point:
        return self.fits[0].centre

    @property
    def presence(self) -> float:
        return sum(fit.presence for fit in self.fits) / len(self.fits)

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points).grown(_MARGIN * self.palm)

    @cached_property
    def odds(self) -> list[float]:
        return odds_of(self.scores)

    @cached_property
    def odds_unasked(self) -> list[float]:
        """For any hand in view, which is more often at rest than one that is being shown."""
        return self.resting(USUALLY_RESTING).odds

    @property
    def is_clear(self) -> bool:
        """Whether it plainly shows a figure. If not, the landmarks may just fit it badly."""
        return max(self.odds[:-1]) >= LIKELY and self.fits[0].presence >= _WELL_SEEN

    @property
    def reach(self) -> float:
        """Palms from the wrist to the furthest fingertip."""
        return float(self.fits[0].openness.max())

    @property
    def is_pointing(self) -> bool:
        """With the index finger alone."""
        index, *others = self.fits[0].openness
        return bool(index > _POINTING[0] and index - max(others) > _POINTING[1])

    @cached_property
    def crop(self) -> Crop:
        return Crop.framing(self.points)

    @property
    def quality(self) -> float:
        """Which of two fits to one hand is right. A false one is mostly to a part, and smaller."""
        return self.presence + _SURE_WORTH * max(self.odds) + _SIZE_WORTH * math.log2(self.palm)

    def resting(self, more: float) -> "Hand":
        """As it reads where a hand is at rest more often, by these log odds, than in a throw."""
        scores = self.scores.copy()
        scores[RESTING] += more
        return replace(self, scores=scores)

    def is_the_cuff_of(self, other: "Hand") -> bool:
        """A wrist in a sleeve can pass for a small fist."""
        wrist, knuckle = other.points[0, :2], other.points[9, :2]
        cuff = wrist + _CUFF * (wrist - knuckle)
        return self.palm < other.palm and math.dist(self.centre, cuff) < _CUFF * other.palm

    def is_same(self, other: "Hand") -> bool:
        return same_hand(self.fits[0], other.fits[0])


def read_hand(fits: Sequence[LandmarkFit]) -> Hand:
    classifier = load_classifier()
    rows = features([seen.shape() for seen in fits], [seen.appearance for seen in fits])
    return Hand(tuple(fits), rows, classifier.scores(classifier.hidden(rows)).mean(axis=0))


def best_of_each(hands: Iterable[Hand]) -> list[Hand]:
    kept: list[Hand] = []
    for hand in sorted(hands, key=lambda hand: -hand.quality):
        if not any(hand.is_same(other) for other in kept):
            kept.append(hand)
    return kept
