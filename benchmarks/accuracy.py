"""How `referee classify` does on strangers' photos, beside two baselines, as Markdown tables.

python -m benchmarks.accuracy UNSEEN/photos TRAINING_PHOTOS

A set named `rooms` is of whole people. There the highest hand is the posed one, and the rest idle.
"""

import argparse
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from benchmarks.baselines import NearestAngles, count_fingers
from benchmarks.report import table
from models.photos import LABELS
from referee.judging.naming import name
from referee.rules.figures import FIVE, Figure
from referee.video.arrays import Image
from referee.video.geometry import Crop
from referee.video.pictures import load_picture, pictures_in
from referee.vision.adaptation import Adaptation
from referee.vision.checks import HAND_IN_PALMS
from referee.vision.hand import Hand
from referee.vision.reader import Reader

Namer = Callable[[Hand], Figure | None]
_ROOMS = "rooms"
COLUMNS = ("right", "wrong", "unread", "non-figures called")


@dataclass(frozen=True)
class Photo:
    path: Path
    truth: Figure | None
    hand: Hand | None  # the largest, or in a room the highest
    idle: Sequence[Hand] = ()
    level: float = 0.0  # the mean grey of its palm


def darkened(picture: Image) -> Image:
    noise = np.random.default_rng(0).normal(0, 2, picture.shape)
    return np.clip(picture * 0.2 + noise, 0, 255).astype(np.uint8)


def blurred(picture: Image) -> Image:
    return cv2.GaussianBlur(picture, (0, 0), min(picture.shape[:2]) / 100)


def shrunk(picture: Image) -> Image:
    scale = 96 / min(picture.shape[:2])
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def reddened(picture: Image) -> Image:
    return (picture * np.array([0.2, 0.22, 1.0], np.float32)).astype(np.uint8)


def read(
    reader: Reader, paths: Sequence[Path], spoil: Callable[[Image], Image] = lambda picture: picture
) -> list[Photo]:
    def one(path: Path) -> Photo:
        picture, truth = spoil(load_picture(path)[0]), LABELS[path.parent.name]
        hands = reader.photo(picture)
        if not hands:
            return Photo(path, truth, None)
        hand, *idle = (
            sorted(hands, key=lambda h: h.box.y) if path.parts[-3] == _ROOMS else hands[:1]
        )
        palm = Crop(*hand.centre, hand.palm / 2).cut(picture, 16)
        return Photo(path, truth, hand, idle, float(cv2.cvtColor(palm, cv2.COLOR_BGR2GRAY).mean()))

    return list(reader.each(one, paths))


def ours(hand: Hand) -> Figure | None:
    return name(hand.odds, FIVE)[0]


def rates(photos: Sequence[Photo], namer: Namer = ours) -> list[str]:
    calls = [(photo.truth, namer(photo.hand) if photo.hand else None) for photo in photos]
    figures, others = [c for c in calls if c[0]], [call for truth, call in calls if not truth]
    counts = (
        (sum(call is truth for truth, call in figures), len(figures)),
        (sum(call not in (truth, None) for truth, call in figures), len(figures)),
        (sum(call is None for _, call in figures), len(figures)),
        (sum(call is not None for call in others), len(others)),
    )
    return [f"{count / total:.1%} ({count}/{total})" if total else "" for count, total in counts]


def banded(
    title: str, photos: Sequence[Photo], measure: Callable[[Photo], float], ends: Sequence[int]
) -> None:
    """Of the hands that were found."""
    rows = []
    for low, high in pairwise((0, *ends, math.inf)):
        band = f"{low} to {high}" if high < math.inf else f"{low} and more"
        rows.append((band, *rates([p for p in photos if p.hand and low <= measure(p) < high])))
    table((title, *COLUMNS), rows)


def confusion(photos: Sequence[Photo]) -> None:
    def call(photo: Photo) -> str:
        return (ours(photo.hand) or "none") if photo.hand else "no hand"

    counts = Counter((photo.truth, call(photo)) for photo in photos)
    calls = (*FIVE, "none", "no hand")
    table(
        ("truth", *calls), [(t or "other", *(counts[t, c] for c in calls)) for t in (*FIVE, None)]
    )


def calibration(photos: Sequence[Photo]) -> None:
    """Whether the likeliest class is right as often as its odds say."""
    seen = [(photo.hand.odds, (*FIVE, None).index(photo.truth)) for photo in photos if photo.hand]
    rows = []
    for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.95), (0.95, 1.01)):
        band = [(max(o), np.argmax(o) == truth) for o, truth in seen if low <= max(o) < high]
        claimed, right = np.mean(band or [(0, 0)], axis=0)
        rows.append((f"{low} to {min(high, 1)}", len(band), f"{claimed:.1%}", f"{right:.1%}"))
    table(("odds", "photos", "claimed", "right"), rows)


def profiles(photos: Sequence[Photo]) -> None:
    """Each set stands for one player: learn from five photos a figure, and test on the others."""
    plain, adapted = [], []
    for folder in sorted({photo.path.parent.parent for photo in photos}):
        own = [p for p in photos if p.path.parent.parent == folder and p.hand]
        by_figure = {f: [p for p in own if p.truth is f] for f in FIVE}
        lessons = {f: ps[:: len(ps) // 5][:5] for f, ps in by_figure.items() if len(ps) >= 8}
        if lessons:
            rows = {f: [r for p in ps for r in p.hand.features[:2]] for f, ps in lessons.items()}
            adaptation, used = Adaptation(rows), {p.path for ps in lessons.values() for p in ps}
            tested = [photo for photo in own if photo.path not in used]
            plain += tested
            adapted += [
                replace(p, hand=replace(p.hand, scores=adaptation.scores(p.hand))) for p in tested
            ]
    table(("profile", *COLUMNS), [("without", *rates(plain)), ("with", *rates(adapted))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unseen", type=Path)
    parser.add_argument("training", type=Path, help="what the nearest neighbours are taken from")
    args = parser.parse_args()
    everything = list(pictures_in(args.unseen))
    paths = [path for path in everything if path.parts[-3] != _ROOMS]
    with Reader() as reader:
        rooms = read(reader, [path for path in everything if path.parts[-3] == _ROOMS])
        photos, known = read(reader, paths), read(reader, list(pictures_in(args.training)))
        nearest = NearestAngles([(photo.hand, photo.truth) for photo in known if photo.hand])
        methods = {"referee": ours, "finger counting": count_fingers, "nearest angles": nearest}
        conditions = {"as published": photos}
        conditions |= {
            f.__name__: read(reader, paths, f) for f in (darkened, blurred, shrunk, reddened)
        }
    rows = [
        (c, m, *rates(ps, namer)) for c, ps in conditions.items() for m, namer in methods.items()
    ]
    table(("photos", "method", *COLUMNS), rows)
    table(
        ("figure", *COLUMNS[:3]),
        [(f, *rates([p for p in photos if p.truth is f])[:3]) for f in FIVE],
    )
    sets = sorted({path.parts[-3] for path in paths})
    table(
        ("set", *COLUMNS), [(s, *rates([p for p in photos if p.path.parts[-3] == s])) for s in sets]
    )
    idle = [ours(hand) is not None for photo in rooms for hand in photo.idle]
    if idle:
        called = f"{np.mean(idle):.1%} ({sum(idle)}/{len(idle)})"
        table(("photos", *COLUMNS, "idle hands called"), [("whole people", *rates(rooms), called)])
    banded(
        "hand length, px", photos + rooms, lambda p: p.hand.palm * HAND_IN_PALMS, (50, 70, 100, 200)
    )
    banded("palm's grey level", photos + rooms, lambda p: p.level, (70, 110, 150, 190))
    confusion(photos)
    calibration(photos)
    profiles(photos)


if __name__ == "__main__":
    main()
