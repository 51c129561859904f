"""From the classifier's odds to a figure that the referee dares to call, or to none."""

import math
from collections.abc import Sequence

from referee.rules.figures import FIVE, Figure

Odds = Sequence[float]  # of the five figures in order, then of no figure
SURE = 0.75  # below this a rethrow is cheaper than the risk of a wrong call
_STRAY_LIZARD = 0.1  # how likely a lizard is where the game has none, against any other figure


def in_game(odds: Odds, figures: Sequence[Figure]) -> dict[Figure, float]:
    """The odds of this game's figures. Without Spock, a Spock counts as paper."""
    each = dict(zip(FIVE, odds, strict=False))
    if Figure.SPOCK not in figures:
        each[Figure.PAPER] += each.pop(Figure.SPOCK)
    if Figure.LIZARD not in figures:
        each[Figure.LIZARD] *= _STRAY_LIZARD
    total = sum(each.values()) + odds[-1]
    return {figure: each[figure] / total for figure in figures}


def name(odds: Odds, figures: Sequence[Figure]) -> tuple[Figure | None, float]:
    """The figure if it is sure, and the chance that the likeliest figure is right."""
    figure, chance = max(in_game(odds, figures).items(), key=lambda item: item[1])
    return (figure if chance >= SURE else None), chance


def pooled(several: Sequence[Odds]) -> Odds:
    """Looks at one hand share their errors, so their evidence is averaged and not added."""
    logs = ([math.log(p + 1e-6) for p in odds] for odds in several)
    means = [math.exp(sum(column) / len(several)) for column in zip(*logs, strict=True)]
    total = sum(means)
    return [mean / total for mean in means]
