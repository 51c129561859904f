"""Whether a pause in a count is told from a round of rocks, in rendered counts of every style.

python -m benchmarks.pauses [ROUNDS] [--seed N]
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.pumps import COLUMNS, Count, stalled
from benchmarks.report import table
from referee.rules.figures import THREE, Figure
from referee.synthetic.scene import Plan

_RESTS, _HOLDS = (0.3, 1.0), (0.5, 1.3)  # seconds
_MOVING = 0.4  # seconds in which a hand is taken up or down
_MORE = 3.5  # seconds of video after the last throw

Trial = tuple[Count, list[tuple[float, list[Figure]]]]  # and its later rounds


@dataclass(frozen=True)
class Moved(Plan):
    """After the hold, the hand moves along its stroke and stays there."""

    hold: float = 0.0
    by: float = 0.0  # strokes, upwards

    def lift(self, time: float) -> float:
        share = min(max((time - self.beats[-1] - self.hold) / _MOVING, 0), 1)
        return super().lift(time) + self.by * share


@dataclass(frozen=True)
class Again(Plan):
    """A count that may begin while the last figure is held."""

    last: Plan | None = None

    def lift(self, time: float) -> float:
        return super().lift(time) + (self.last.lift(time) if self.last else 0)


@dataclass(frozen=True)
class HeldBack(Plan):
    """The count stands still from a moment on, and so ends on these beats."""

    when: float = 0.0
    seconds: float = 0.0

    def lift(self, time: float) -> float:
        return super().lift(self._shown(time))

    def formed(self, time: float) -> float:
        return super().formed(self._shown(time))

    def _shown(self, time: float) -> float:
        return stalled(time, self.when, self.seconds) + self.seconds


def paused(strokes_left: int, at_the_bottom: bool, seed: int) -> Trial:
    """In a count of four. One in four ends in rocks."""
    count, rng = Count.random(2 * seed + bool(seed % 4)), random.Random(-seed)
    for actor in count.scene.actors:
        (plan,) = actor.plans
        beats = [beat + count.tempo for beat in plan.beats]
        actor.plans = [replace(plan, beats=[beats[0] - count.tempo, *beats][-4:])]
    plan = next(actor.plans[0] for actor in count.scene.actors if actor.plans[0].pumps)
    share = plan.pause / 2 if at_the_bottom else rng.uniform(plan.pause, 0.8)
    stops = plan.beats[-1 - strokes_left] + share * count.tempo
    seconds = rng.uniform(*_RESTS) - at_the_bottom * plan.pause * count.tempo
    throw = count.throw + count.tempo + seconds
    return replace(count, start=0, throw=throw, stall=(stops, seconds), more=_MORE), []


def held_back(seed: int) -> Trial:
    """One player pauses within the last stroke, and so throws late. The others do not wait."""
    count, rng = Count.random(2 * seed + 1), random.Random(-seed)
    figures = [*count.figures]
    seat, other = rng.sample(range(len(figures)), 2)
    for n in (seat, other):
        actor, figures[n] = count.scene.actors[n], rng.choice((Figure.PAPER, Figure.SCISSORS))
        actor.plans = [replace(actor.plans[0], figure=figures[n], pumps=True)]
    actor, seconds = count.scene.actors[seat], rng.uniform(*_RESTS)
    (plan,) = actor.plans
    when = plan.beats[-2] + rng.uniform(0.3, 0.8) * count.tempo
    beats = [beat + seconds for beat in plan.beats]
    actor.plans = [HeldBack(**{**vars(plan), "beats": beats}, when=when, seconds=seconds)]
    return replace(count, figures=figures, start=0, more=_MORE), []


def counted_again(seed: int) -> Trial:
    count, rng = Count.random(2 * seed), random.Random(-seed)
    strokes, hold = rng.choice((3, 4)), rng.uniform(*_HOLDS)
    figures = [rng.choice(THREE) for _ in count.figures]
    for actor, figure in zip(count.scene.actors, figures, strict=True):
        (last,) = actor.plans
        beats = [last.beats[-1] + hold + count.tempo * (n + 1) for n in range(strokes)]
        actor.plans.append(Again(**{**vars(last), "beats": beats, "figure": figure}, last=last))
    later = hold + count.tempo * strokes
    return replace(count, more=later + _MORE), [(count.throw + later, figures)]


def moved(by: float, opens: bool, seed: int) -> Trial:
    count, rng = Count.random(2 * seed), random.Random(-seed)
    hold = rng.uniform(*_HOLDS)
    for actor in count.scene.actors:
        (plan,), own = actor.plans, hold + rng.uniform(0, 0.3)
        if opens:
            plan = replace(plan, figure=Figure.PAPER, opens=own + _MOVING)
        actor.plans = [Moved(**vars(plan), hold=own, by=by)]
    return replace(count, more=_MORE), []


TRIALS: dict[str, Callable[[int], Trial]] = {
    "a pause before the last stroke": partial(paused, 1, True),
    "a pause before the last two": partial(paused, 2, True),
    "a pause within the last stroke": partial(paused, 1, False),
    "a pause within the one before": partial(paused, 2, False),
    "a pause within the one before that": partial(paused, 3, False),
    "one player's pause within the last stroke": held_back,
    "rocks, then the next count": counted_again,
    "rocks, then fists back to the top": partial(moved, 1, False),
    "rocks, then hands open in place": partial(moved, 0, True),
    "rocks, then hands open as they drop": partial(moved, -1.5, True),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="?", default=30)
    parser.add_argument("--seed", type=int, default=0, help="the first one")
    args = parser.parse_args()
    rows = []
    for name, trial in TRIALS.items():
        trials = map(trial, range(args.seed, args.seed + args.rounds))
        counts = Counter(count.outcome(*later) for count, later in trials)
        rows.append((name, *(counts[column] for column in COLUMNS)))
    table(("count", *COLUMNS), rows)


if __name__ == "__main__":
    main()
