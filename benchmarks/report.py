"""Prints results in the form in which the docs hold them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from referee import Match
from referee.rules.figures import Figure

OUTCOMES = ("right", "void", "miscalled")
_OFF = 0.5  # seconds from its beat, beyond which a round was never thrown


def second_round(
    match: Match, beats: Sequence[float], truths: Sequence[Sequence[Figure | None]]
) -> str:
    """The outcome of the round on the second beat, unless another was miscalled or invented.

    A round with an idle player, whose truth is None, is right if it is void for them alone.
    """
    result = "void"
    for played in match.rounds:
        second = played.time > sum(beats) / 2
        truth = list(truths[second])
        right = list(played.throws.values()) == truth and abs(played.time - beats[second]) < _OFF
        if played.status == "scored" and not right:
            return "miscalled"
        result = "right" if right and second and len(played.faults) == truth.count(None) else "void"
    return result


def tally(results: Iterable[tuple[Iterable[str], str]], columns: Sequence[str]) -> list[tuple]:
    """A row for each kind, of the outcomes of the trials that are of that kind."""
    counts = defaultdict[str, Counter[str]](Counter)
    for kinds, outcome in results:
        for kind in kinds:
            counts[kind][outcome] += 1
    return [(kind, *(each[column] for column in columns)) for kind, each in counts.items()]


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print("| " + " | ".join(map(str, header)) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
