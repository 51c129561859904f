"""The judge on made-up readings, one letter for each tenth of a second after the beat."""

from dataclasses import replace

import pytest

from referee.judging.countdown import Countdown, Delay
from referee.judging.holds import Reading, Trace
from referee.judging.naming import name
from referee.judging.verdict import Terms, judge
from referee.rules.figures import FIVE, THREE

REACH = {"r": [0.8] * 4, "p": [1.8] * 4, "s": [1.8, 1.8, 0.8, 0.8], "v": [1.8] * 4, "?": [1.3] * 4}
REACH["l"] = [1.0] * 4


def trace(letters):
    """A dot is a frame with no hand; after an arrow, the hand has been lowered."""
    readings, gaps, y = [], [], 0
    for n, letter in enumerate(letters.replace(">", ""), 1):
        y = 500 if ">" in letters[:n] else y
        if letter == ".":
            gaps.append(n / 10)
            continue
        odds = [0.95 if letter == own else 0.01 for own in "rpsvl?"]
        landing = gaps[-1] + 0.05 if gaps else 0
        motion = [(landing - 0.03, 0.8), (landing + 0.03, 0.1)]
        readings.append(Reading(n / 10, odds, (0, y), 100, REACH[letter], motion))
    return Trace(readings, gaps)


def verdict(*rows):
    traces = {str(n): trace(row) for n, row in enumerate(rows)}
    return judge(traces, Terms(0, FIVE, 0.3, 0.25), len(rows[-1].replace(">", "")) / 10)


@pytest.mark.parametrize(
    ("letters", "figure", "fault"),
    [
        ("pppppp", "paper", None),
        ("llllll", "lizard", None),
        ("rrllll", "lizard", None),
        ("rrpppp", "paper", None),
        ("ppssss", "scissors", None),
        ("pp.ppp", "paper", None),
        ("pppp>rrr", "paper", None),
        ("pppp..", "paper", None),
        ("rrrrppp", "rock", "changed"),
        ("pppprrrr", "paper", "changed"),
        ("....ppp", "paper", "late"),
        ("????ppp", "paper", "late"),
        ("pvpvpv", None, "unreadable"),
        ("??????", None, "unreadable"),
        ("p.....", None, "missing"),
        ("......", None, "missing"),
    ],
)
def test_one_throw_against_an_honest_one(letters, figure, fault):
    honest, other = verdict("ssssssss", letters).throws.values()
    assert (honest.figure, honest.fault) == ("scissors", None)
    assert (other.figure, other.fault) == (figure, fault)


def test_a_fist_that_passes_for_a_lizard_at_the_top_of_its_stroke_is_no_throw():
    counting = trace("llll..pppp")
    readings = [
        replace(r, place=(0, -200 * (r.time < 0.5)), from_below=True) for r in counting.readings
    ]
    traces = {"honest": trace("s" * 10), "late": replace(counting, readings=readings)}
    late = judge(traces, Terms(0, FIVE, 0.3, 0.25), 1.0).throws["late"]
    assert (late.figure, late.fault) == ("paper", "late")


@pytest.mark.parametrize(
    ("first", "rise", "fault"),
    [([1.8, 1.3, 0.8, 0.8], 70, None), (REACH["r"], 30, None), (REACH["r"], 70, "late")],
)
def test_a_rebound_after_a_poor_first_fit_is_no_landing_but_a_fists_stroke_is(first, rise, fault):
    motion = [(-0.07, 0.4), (0, 0.7), (0.07, 0.5), (0.2, 0), (0.27, 0.45), (0.33, 0.6), (0.4, 0)]
    poor, clear = [0, 0, 0.6, 0, 0, 0.4], [0, 0, 1, 0, 0, 0]
    readings = [Reading(0.13, poor, (0, 0), 100, first, motion)]
    for time, y in ((0.27, -rise), (0.4, 0), (0.6, 0), (0.8, 0)):
        readings.append(Reading(time, clear, (0, y), 100, REACH["s"], motion))
    traces = {"honest": trace("p" * 8), "other": Trace(readings)}
    throw = judge(traces, Terms(0, FIVE, 0.3, 0.25), 0.8).throws["other"]
    assert (throw.figure, throw.fault) == ("scissors", fault)


@pytest.mark.parametrize("letters", ["rrpppppp", "ppssssss"])
def test_fingers_that_are_still_moving_at_the_deadline_are_no_rebound(letters):
    motion = [(0, 0.7), (0.07, 0.2), (0.2, 0), (0.3, 0.5), (0.37, 0.6), (0.43, 0.1)]
    readings = [replace(reading, motion=motion) for reading in trace(letters).readings]
    traces = {"honest": trace("v" * 8), "other": Trace(readings)}
    throw = judge(traces, Terms(0, FIVE, 0.3, 0.25), 0.8).throws["other"]
    assert throw.fault in ("late", "changed")


def test_nobody_is_late_when_everybody_is():
    assert {throw.fault for throw in verdict("....pppp", "....ssss").throws.values()} == {None}


def test_the_verdict_waits_for_a_missing_hand_but_not_for_ever():
    assert verdict("pppp", "ssss").due == pytest.approx(0.55)
    assert 1 < verdict("pppp", "....").due < 1.5


def test_doubt_between_paper_and_spock_matters_only_where_both_are_played():
    odds = [0, 0.5, 0, 0.5, 0, 0]
    assert (name(odds, FIVE)[0], name(odds, THREE)[0]) == (None, "paper")


def test_one_slow_player_cannot_drag_the_learned_delay():
    delay = Delay(0.1)
    for beat in range(5):
        delay = delay.after(beat, [beat + 0.2, beat + 0.44, beat - 1])
    assert delay.seconds == pytest.approx(0.2)


def test_the_throw_is_on_the_chants_last_word():
    assert Countdown(10, 0.5, ("two", "one", "go")).beats == (10.5, 11, 11.5)
