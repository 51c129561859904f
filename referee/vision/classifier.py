"""Names the figure from landmark fits, with small networks run by numpy."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from referee.errors import RefereeError
from referee.resources import resource_path
from referee.rules.figures import Figure
from referee.video.arrays import Floats

CLASSES: tuple[Figure | None, ...] = (*Figure, None)
# One more score is for a hand at rest, or in use. That is no figure either, but it can look like
# one, and so how often it occurs matters. The scores are those for a hand that is being shown.
RESTING = len(CLASSES)
USUALLY_RESTING = 2.5  # log odds by which it is more common among all the hands in view
MODEL_FORMAT = 2


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))


def odds_of(scores: Floats) -> list[float]:
    """Of CLASSES."""
    odds = softmax(scores).tolist()
    return [*odds[: RESTING - 1], sum(odds[RESTING - 1 :])]


class Classifier:
    """An ensemble of one-hidden-layer networks over a fit's shape and appearance."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = {name: np.asarray(value, np.float32) for name, value in weights.items()}

    def hidden(self, features: Floats) -> Floats:
        w = self._weights
        standard = np.clip((features - w["mean"]) / w["spread"], -5, 5).astype(np.float32)
        return np.asarray(np.maximum(standard @ w["w1"] + w["b1"], 0))

    def scores(self, hidden: Floats) -> Floats:
        """Calibrated log odds of CLASSES, then of RESTING."""
        return np.asarray(hidden @ self._weights["w2"] + self._weights["b2"])


def features(shapes: Sequence[Floats], appearances: Sequence[Floats]) -> Floats:
    # The appearance is mostly near zero with a few large values, which the root evens out.
    seen = np.sqrt(np.maximum(np.array(appearances, np.float32), 0))
    return np.hstack([np.array(shapes, np.float32), seen])


@cache
def load_classifier() -> Classifier:
    path = resource_path("models", "figures.npz")
    try:
        with np.load(path) as weights:
            if weights["format"] == MODEL_FORMAT:
                return Classifier(weights)
    except (OSError, ValueError, KeyError, EOFError):
        pass
    raise RefereeError(f"The figure model {path} is missing or damaged. Install referee again.")
