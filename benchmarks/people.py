"""Whose throw is scored, in composites of real people who stand shoulder to shoulder.

python -m benchmarks.people LIST.csv DATA [--seed N] [--groups N] [SCENE ...]
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import referee
from benchmarks.lineups import SIZE, Part, Photo, beats, cast, film, listed_photos
from benchmarks.report import OUTCOMES, second_round, table

_SHOULDERS = 3.2  # face widths from one person to the next: their arms touch
_BEHIND = 0.68  # the size of someone two metres behind the row


@dataclass(frozen=True)
class Script:
    """Two rounds, of which the second is counted. The first `players` people play."""

    players: int
    faces: Sequence[float]
    rounds: Sequence[Sequence[Part]]
    own_beat: bool = False


def _row(count: int, face: float, room: int = 0) -> list[Part]:
    step = min(_SHOULDERS * face, SIZE[0] / (count + room))
    return [Part(SIZE[0] / 2 + (n - (count - 1) / 2) * step) for n in range(count)]


def _one(parts: Sequence[Part], style: str, among: int, rng: random.Random) -> list[Part]:
    chosen = rng.randrange(among)
    return [replace(part, style=style) if n == chosen else part for n, part in enumerate(parts)]


def line_up(rng: random.Random) -> Script:
    count, face = rng.choice(((2, 130), (3, 115), (4, 100), (6, 80), (8, 68)))
    row = _row(count, face)
    mixed = [replace(part, style=rng.choice(("pumps", "shows"))) for part in row]
    return Script(count, [face] * count, [row, mixed])


def empty_seat(rng: random.Random) -> Script:
    script = line_up(rng)
    row = script.rounds[0]
    return replace(script, rounds=[row, _one(row, "idles", len(row), rng)])


def onlooker_at_the_end(rng: random.Random) -> Script:
    count = rng.randint(2, 4)
    row = _row(count + 1, 105)
    extra = row.pop(rng.choice((0, -1)))
    second = _one(row, rng.choice(("shows", "idles")), count, rng)
    return Script(
        count, [105] * (count + 1), [[*row, replace(extra, style="away")], [*second, extra]]
    )


def onlooker_behind(rng: random.Random) -> Script:
    count = rng.randint(2, 4)
    row, gap = _row(count, 135), rng.randrange(count - 1)
    extra = Part((row[gap].x + row[gap + 1].x) / 2, y=300)
    second = _one(row, rng.choice(("shows", "idles")), count, rng)
    faces = [*[115] * count, 115 * _BEHIND]
    return Script(count, faces, [[*row, replace(extra, style="idles")], [*second, extra]])


def onlooker_at_a_shoulder(rng: random.Random) -> Script:
    """In the second round only one of the two throws, or both do."""
    count = rng.randint(2, 4)
    row, n = _row(count, 125), rng.randrange(count)
    extra = Part(row[n].x + rng.choice((-1, 1)) * rng.uniform(140, 200), y=300)
    second = [*row, extra]
    if (idle := rng.choice((n, count, None))) is not None:
        second[idle] = replace(second[idle], style="idles")
    faces = [*[115] * count, 115 * rng.uniform(0.65, 0.85)]
    return Script(count, faces, [[*row, replace(extra, style="idles")], second])


def onlooker_there_at_first(rng: random.Random) -> Script:
    """The same, with the first round and the second exchanged, so that nobody has a name yet."""
    script = onlooker_at_a_shoulder(rng)
    return replace(script, rounds=script.rounds[::-1])


def swap(rng: random.Random) -> Script:
    count = rng.randint(2, 4)
    row, n = _row(count, 105), rng.randrange(count - 1)
    swapped = [*row[:n], row[n + 1], row[n], *row[n + 2 :]]
    return Script(count, [105] * count, [row, swapped], own_beat=True)


def swap_turned_away(rng: random.Random) -> Script:
    script = swap(rng)
    row, swapped = script.rounds
    turned = [replace(new, turned=new != old) for old, new in zip(row, swapped, strict=True)]
    return replace(script, rounds=[row, turned])


SCENES: dict[str, Callable[[random.Random], Script]] = {
    make.__name__.replace("_", "-"): make
    for make in (
        line_up,
        empty_seat,
        onlooker_at_the_end,
        onlooker_behind,
        onlooker_at_a_shoulder,
        onlooker_there_at_first,
        swap,
        swap_turned_away,
    )
}


def outcome(script: Script, photos: Sequence[Photo], rng: random.Random) -> str:
    people = cast(photos, script.faces, script.rounds, rng)
    # A cut-out pumps with its figure already made, and an open hand that does so is only waving.
    while script.own_beat and 3 * sum(person.figure == "rock" for person in people) < len(people):
        people = cast(photos, script.faces, script.rounds, rng)
    match = referee.Match("ahyoheek", script.players, target=99)
    frames, times = film(people, script.rounds), beats(len(script.rounds))
    pairs = ((frame.time, frame.image) for frame in frames)
    list(referee.watch(pairs, match, beats=None if script.own_beat else times))
    truths = [
        [
            None if part.style == "idles" else person.figure
            for person, part in zip(people[: script.players], parts, strict=False)
        ]
        for parts in script.rounds
    ]
    return second_round(match, times, truths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("scenes", nargs="*", default=list(SCENES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--groups", type=int, default=20)
    args = parser.parse_intermixed_args()
    photos = listed_photos(args.listing, args.data)

    def row(scene: str) -> tuple[object, ...]:
        rngs = (random.Random(f"{scene} {args.seed} {n}") for n in range(args.groups))
        counts = Counter(outcome(SCENES[scene](rng), photos, rng) for rng in rngs)
        return scene, *(counts[each] for each in OUTCOMES)

    table(("scene", *OUTCOMES), map(row, args.scenes))


if __name__ == "__main__":
    main()
