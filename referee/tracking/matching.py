"""The best one-to-one pairing of two lists, by the Hungarian method."""

import itertools
import math
from collections.abc import Iterator, Sequence


def best_pairs(gains: Sequence[Sequence[float]]) -> dict[int, int]:
    """A column for each row, for the greatest total. No pair is made that gains nothing."""
    wishes = {n: row.index(max(row)) for n, row in enumerate(gains) if row and max(row) > 0}
    if len(set(wishes.values())) == len(wishes):  # nearly always: no two want the same
        return wishes
    real = len(gains[0])
    # Each row has a further column of its own, which stands for staying single.
    costs = [[-max(gain, 0.0) for gain in row] + [0.0] * len(gains) for row in gains]
    columns = range(real + len(gains))
    row_price, column_price = [0.0] * len(gains), [0.0] * len(columns)
    holder: dict[int, int] = {}
    for start in range(len(gains)):
        slack, before = dict.fromkeys(columns, math.inf), dict[int, int]()
        column, reached = -1, []
        holder[-1] = start
        while column in holder:
            row = holder[column]
            reached.append(column)
            for other, old in slack.items():
                new = costs[row][other] - row_price[row] - column_price[other]
                if new < old:
                    slack[other], before[other] = new, column
            column = min(slack, key=slack.__getitem__)
            step = slack.pop(column)
            slack = {other: value - step for other, value in slack.items()}
            for other in reached:
                row_price[holder[other]] += step
            for other in reached[1:]:
                column_price[other] -= step
        while column != -1:
            holder[column], column = holder[before[column]], before[column]
    return {row: c for c, row in holder.items() if 0 <= c < real and gains[row][c] > 0}


def good_pairings(
    gains: Sequence[Sequence[float]], within: float
) -> Iterator[tuple[dict[int, int], float]]:
    """The best pairing with its total, then close ones that exchange two of its rows' columns."""
    best = best_pairs(gains)
    total = sum(gains[row][column] for row, column in best.items())
    yield best, total
    for one, other in itertools.combinations(range(len(gains)), 2):
        pairs = {row: column for row, column in best.items() if row not in (one, other)}
        exchanged = {
            a: best[b]
            for a, b in ((one, other), (other, one))
            if b in best and gains[a][best[b]] > 0
        }
        gain = sum(gains[row][column] for row, column in (pairs | exchanged).items())
        if exchanged and gain > total - within:
            yield pairs | exchanged, gain
