"""The beat, from made-up swings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.pumps import stalled
from referee import Figure
from referee.judging.arrivals import Arrivals
from referee.judging.strokes import MEMORY, Pump, group_beat, pumps, visits
from referee.synthetic.scene import Plan

tempos, rates = st.floats(0.35, 1.2), st.sampled_from([10, 15, 20])
pauses, scales = st.floats(0, 0.25), st.sampled_from([-40, -1, 0.02, 3])


def landings(plan, fps, scale, start=0.0):
    """Of every pump that ever seems to have stayed, as the frames come in."""
    samples, found = [], []
    for n in range(round((plan.beats[-1] + 1.2 - start) * fps)):
        time = start + n / fps
        place = scale * plan.lift(time)
        samples.append((time, place, abs(place - samples[-1][1]) * fps if samples else 0))
        samples = [sample for sample in samples if sample[0] > time - MEMORY]
        found += [pump.landing for pump in pumps(samples) if pump.stayed]
    return found


def count(strokes, tempo, pause=0.0):
    return Plan([1 + tempo * n for n in range(1, strokes + 1)], Figure.ROCK, pause=pause)


@given(st.integers(3, 6), tempos, pauses, rates, scales)
def test_only_the_last_stroke_stays_whichever_way_and_however_deep(
    strokes, tempo, pause, fps, scale
):
    plan = count(strokes, tempo, pause)
    found = landings(plan, fps, scale)
    assert found
    assert found == pytest.approx([plan.beats[-1]] * len(found), abs=0.2)


@given(tempos, rates)
def test_a_count_is_found_from_the_top_of_its_last_stroke_but_one(tempo, fps):
    plan = count(3, tempo)
    assert landings(plan, fps, 1, start=plan.beats[-2] - tempo / 2)


@pytest.mark.parametrize("beats", [[1.0, 1.0], [1.0, 3.0, 5.0]])
def test_stillness_and_lone_movements_are_no_count(beats):
    assert landings(Plan(beats, Figure.ROCK), 15, 1) == []


def test_an_early_thrower_sets_the_beat_only_if_the_rest_never_land():
    early, pumping = (
        Pump(2, 1.7, 1.4, 0.6, 2.4, stayed, not stayed, 1) for stayed in (True, False)
    )
    assert group_beat([early] * 3, 2.4) == 2
    assert group_beat([early] * 3 + [pumping] * 8, 2.4) is None
    assert group_beat([early] * 3 + [pumping] * 8, 3.1) == 2


def test_a_broad_rhythm_that_dies_out_is_a_beat_though_nothing_seemed_to_stay():
    rebound = Pump(2, 1.7, 1.4, 0.6, 2.4, stayed=False, rose=True, depth=1)
    assert group_beat([rebound] * 6, 2.8) is None
    assert group_beat([rebound] * 6, 3.1) == 2
    assert group_beat([rebound] * 4, 3.1) is None


def test_an_arrival_is_where_movement_ends_for_a_while():
    arrivals = Arrivals()
    for n in range(150):
        arrivals.add(n / 30, 1.0 if 20 < n <= 30 or (60 < n <= 120 and n % 12 < 8) else 0.01)
    assert list(arrivals.moments) == pytest.approx([1, 4])


def swing(lift, seconds):
    places = [(n / 20, lift(n / 20)) for n in range(round(20 * seconds))]
    return [(t, place, abs(place - lift(t - 0.05)) * 20) for t, place in places]


def test_a_known_rest_is_no_part_of_the_rhythm():
    plan = count(3, 0.7)
    samples = swing(lambda t: plan.lift(stalled(t, 2.4, 1.2)), 5.2)
    assert not [pump for pump in pumps(samples, (1, 4)) if pump.stayed]
    (pump,) = (pump for pump in pumps(samples, (1, 4), rests=[(2.4, 3.6)]) if pump.stayed)
    assert (pump.landing, pump.period) == pytest.approx((4.3, 0.7), abs=0.1)


def test_one_stroke_after_a_held_throw_is_no_pump():
    plan = count(3, 0.6)
    samples = swing(lambda t: plan.lift(stalled(t, 2.2, 0.9)) - t / 100, 4.6)
    assert any(pump.stayed for pump in pumps(samples, (1, 3)))
    assert not any(pump.stayed for pump in pumps(samples, (2.9, 3)))


@pytest.mark.parametrize(
    ("unlike", "times"),
    [
        ([0, 0.7, 0, 0, 0.6, 0, 1, 1], [1, 4]),
        ([0, 1.3, 0.6, 1.2, 0.5, 1.5, 1], [1, 3]),
        ([0.8, 0.2, 0.7, 0, 1.3, 1], [0, 2]),
        ([0, 0.1, 0, 0.1, 0, 1, 1], []),
        ([0, 0, 1.5, 0.9, 1.4, 1], []),
        ([], []),
    ],
    ids=["plain", "exposure adapts", "starts mid-count", "flicker", "rebounds", "unseen"],
)
def test_a_place_is_visited_by_what_comes_and_leaves_before_the_arrival(unlike, times):
    assert visits([(n / 8, far, 0) for n, far in enumerate(unlike)]) == [n / 8 for n in times]
