"""How `referee classify` does on strangers' photos, beside two baselines, as Markdown tables.

python -m benchmarks.accuracy UNSEEN/photos TRAINING_PHOTOS
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.baselines import NearestAngles, count_fingers
from benchmarks.report import table
from models.photos import LABELS
from referee.judging.naming import name
from referee.rules.figures import FIVE, Figure
from referee.video.arrays import Image
from referee.video.pictures import load_picture, pictures_in
from referee.vision.adaptation import Adaptation
from referee.vision.hand import Hand
from referee.vision.reader import Reader

Namer = Callable[[Hand], Figure | None]
COLUMNS = ("right", "wrong", "unread", "non-figures called")


@dataclass(frozen=True)
class Photo:
    path: Path
    truth: Figure | None
    hand: Hand | None  # the largest


def darkened(picture: Image) -> Image:
    noise = np.random.default_rng(0).normal(0, 2, picture.shape)
    return np.clip(picture * 0.2 + noise, 0, 255).astype(np.uint8)


def blurred(picture: Image) -> Image:
    return cv2.GaussianBlur(picture, (0, 0), min(picture.shape[:2]) / 100)


def shrunk(picture: Image) -> Image:
    scale = 96 / min(picture.shape[:2])
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def read(
    reader: Reader, paths: Sequence[Path], spoil: Callable[[Image], Image] = lambda picture: picture
) -> list[Photo]:
    def one(path: Path) -> Photo:
        hands = reader.photo(spoil(load_picture(path)[0]))
        return Photo(path, LABELS[path.parent.name], hands[0] if hands else None)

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
    paths = list(pictures_in(args.unseen))
    with Reader() as reader:
        photos, known = read(reader, paths), read(reader, list(pictures_in(args.training)))
        nearest = NearestAngles([(photo.hand, photo.truth) for photo in known if photo.hand])
        methods = {"referee": ours, "finger counting": count_fingers, "nearest angles": nearest}
        conditions = {"as published": photos}
        conditions |= {f.__name__: read(reader, paths, f) for f in (darkened, blurred, shrunk)}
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
    confusion(photos)
    calibration(photos)
    profiles(photos)


if __name__ == "__main__":
    main()
