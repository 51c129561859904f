from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.tracking.matching import best_pairs, good_pairings

tables = st.integers(0, 4).flatmap(
    lambda columns: st.lists(
        st.lists(st.floats(-5, 10), min_size=columns, max_size=columns), max_size=4
    )
)


@given(tables)
def test_no_other_pairing_gains_more(gains):
    padded = [[max(gain, 0) for gain in row] + [0] * len(gains) for row in gains]
    orders = permutations(range(len(padded[0]) if gains else 0), len(gains))
    best = max(sum(row[n] for row, n in zip(padded, order, strict=True)) for order in orders)
    pairs = best_pairs(gains)
    assert len(set(pairs.values())) == len(pairs)
    assert all(gains[row][column] > 0 for row, column in pairs.items())
    assert sum(gains[row][column] for row, column in pairs.items()) == pytest.approx(best)


def test_close_pairings_follow_the_best():
    gains = [[6, 5, 0], [5.5, 6, 0], [0, 1, 6]]
    assert list(good_pairings(gains, 2)) == [({0: 0, 1: 1, 2: 2}, 18), ({0: 1, 1: 0, 2: 2}, 16.5)]
    assert [pairs for pairs, _ in good_pairings([[6], [5], [1]], 2)] == [{0: 0}, {1: 0}]
