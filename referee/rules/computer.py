"""A player that learns its opponents' habits. It is only ever shown finished rounds."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from referee.rules.figures import Figure

COMPUTER = "Computer"
_AT_RANDOM = 0.15  # the share of its throws that ignore habits, so that it has none to exploit
_FOLLOW_UP_WEIGHT = 3  # what someone throws after a given figure says more than their totals


def choose(
    figures: Sequence[Figure], pasts: Iterable[Sequence[Figure]], rng: random.Random
) -> Figure:
    """The figure that does best against opponents who threw these, oldest first."""
    odds = [_expected(past) for past in pasts if past]
    if not odds or rng.random() < _AT_RANDOM:
        return rng.choice(figures)

    def gain(mine: Figure) -> float:
        return sum(p * (mine.beats(f) - f.beats(mine)) for each in odds for f, p in each.items())

    return max(rng.sample(figures, len(figures)), key=gain)


def _expected(past: Sequence[Figure]) -> Mapping[Figure, float]:
    weights = Counter(past)
    for before, after in pairwise(past):
        if before is past[-1]:
            weights[after] += _FOLLOW_UP_WEIGHT
    return {figure: weight / weights.total() for figure, weight in weights.items()}
