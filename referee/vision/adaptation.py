"""Adapts the classifier to one player's way of making the figures."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from referee.rules.figures import Figure
from referee.video.arrays import Floats
from referee.vision.classifier import CLASSES, load_classifier
from referee.vision.hand import Hand

_MARGIN = 4.0  # log odds by which an example's own figure should lead: 98% against one rival
_REACH = 0.5  # of the usual distance between two figures: how far a correction carries
_SMOOTHING = 0.15  # so that one bad example cannot bend much
_ALIKE = 0.2  # the share of examples nearer to another figure at which two figures look alike


class Adaptation:
    """Corrects the classifier's scores near the player's examples, and nowhere else."""

    def __init__(self, examples: Mapping[Figure, Sequence[Sequence[float]]]) -> None:
        self._classifier = load_classifier()
        self._labels = np.array([CLASSES.index(f) for f, rows in examples.items() for _ in rows])
        hidden = self._classifier.hidden(
            np.array([row for rows in examples.values() for row in rows])
        )
        self._examples = _unit(hidden)
        scores = self._classifier.scores(hidden)
        own = np.eye(scores.shape[1])[self._labels]
        lead = scores[own > 0] - np.where(own > 0, -np.inf, scores).max(axis=1)
        wanted = own * np.maximum(_MARGIN - lead, 0)[:, None]
        nearness = self._nearness(self._examples) + _SMOOTHING * np.eye(len(own))
        self._weights = np.linalg.solve(nearness, wanted)

    def scores(self, hand: Hand) -> Floats:
        nearness = self._nearness(_unit(self._classifier.hidden(hand.features)))
        return np.asarray(hand.scores + (nearness @ self._weights).mean(axis=0))

    def alike(self) -> list[tuple[Figure, Figure]]:
        """The pairs of figures that this player makes too much alike to be told apart."""
        pairs = []
        for one, other in combinations(np.unique(self._labels), 2):
            own, theirs = (self._examples[self._labels == label] for label in (one, other))
            line = own.mean(axis=0) - theirs.mean(axis=0)
            middle = (own.mean(axis=0) + theirs.mean(axis=0)) @ line / 2
            astray = np.mean([*(own @ line <= middle), *(theirs @ line >= middle)])
            if astray >= _ALIKE or np.linalg.norm(line) < 0.6 * _REACH:
                pairs.append((Figure(CLASSES[one] or ""), Figure(CLASSES[other] or "")))
        return pairs

    def _nearness(self, rows: Floats) -> Floats:
        return np.asarray(np.exp((rows @ self._examples.T - 1) / _REACH**2))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9))
