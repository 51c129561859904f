"""Trains the figure classifier again: `uv run python -m models.train PHOTOS`.

PHOTOS holds SET/LABEL/*.jpg, as README.md in this folder describes.
"""

import argparse
import os
import time
from collections import Counter
from collections.abc import Sequence
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from models import fitting
from models.samples import RENDERED, Sample, from_photo, from_rendering
from referee.rules.figures import Figure
from referee.video.arrays import Floats
from referee.vision.classifier import CLASSES, MODEL_FORMAT, Classifier, features

# Each member's chance of hiding a shape input and an appearance input. Members that see only
# one of the two fail on different hands, and their disagreement becomes doubt.
_MEMBERS = ((0.1, 1.0), (1.0, 0.5), (0.3, 0.5), (0.6, 0.3))
_PHOTO_WEIGHT = 0.6  # of a class's photos together, against 1 for its rendered hands
# The Spocks come from three people, and the lizard-like signs are rounder than a true lizard.
_PHOTO_WEIGHTS = {Figure.SPOCK: 0.3, Figure.LIZARD: 0.25}
# Sets that are held out in turn to calibrate on. Every figure keeps some photos in each fold.
_FOLDS = (
    ("rps-cv", "salute-a", "asl-letters", "finger-counts"),
    ("hands-dataset", "sign-digits", "salute-b", "salute-c"),
)


def _looks_at(photo: Path) -> int:
    """Scarce kinds of photo are spoiled and looked at more often."""
    if photo.parts[-3].startswith(("salute", "asl")):
        return 24
    return 8 if photo.parent.name == "rock" else 5


def gather(photos: Path, poses: int, seed: int) -> list[Sample]:
    files = sorted(photos.glob("*/*/*.jpg"))
    if not files:
        raise SystemExit(f"{photos} holds no SET/LABEL/*.jpg.")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, which fill the cores themselves
    with get_context("spawn").Pool() as pool:
        real = pool.map(from_photo, [(f, n, _looks_at(f), seed) for n, f in enumerate(files)], 8)
        rendered = pool.map(from_rendering, [(n, seed) for n in range(poses)], 50)
    return [sample for samples in real + rendered for sample in samples]


def _features(samples: Sequence[Sample]) -> Floats:
    return features([s.shape for s in samples], [s.appearance for s in samples])


def _fit(samples: Sequence[Sample], seed: int) -> dict[str, Floats]:
    counts = Counter((s.source == RENDERED, s.label) for s in samples)

    def weight(sample: Sample) -> float:
        rendered, figure = sample.source == RENDERED, CLASSES[sample.label]
        share = 1 if rendered else _PHOTO_WEIGHTS.get(figure, _PHOTO_WEIGHT)
        return share / counts[rendered, sample.label]

    sizes = len(samples[0].shape), len(samples[0].appearance)
    labels, weights = np.array([s.label for s in samples]), np.array([weight(s) for s in samples])
    dropouts = [np.repeat(member, sizes) for member in _MEMBERS]
    return fitting.fit(_features(samples), labels, weights, dropouts, seed)


def _temperature(samples: Sequence[Sample], seed: int) -> float:
    """Measured on whole sets that were left out, with looks averaged as the referee does."""
    scores, labels = [], []
    for fold in _FOLDS:
        classifier = Classifier(_fit([s for s in samples if s.source not in fold], seed))
        held = [s for s in samples if s.source in fold]
        each, items = (
            classifier.scores(classifier.hidden(_features(held))),
            np.array([s.item for s in held]),
        )
        for item in np.unique(items):
            rows = np.flatnonzero(items == item)[:4]
            scores.append(each[rows].mean(axis=0))
            labels.append(held[rows[0]].label)
    print(f"Right on held-out sets: {np.mean(np.argmax(scores, axis=1) == labels):.1%}")
    return fitting.temperature(np.array(scores), np.array(labels))


def train(samples: Sequence[Sample], seed: int, out: Path) -> None:
    temperature, weights = _temperature(samples, seed), _fit(samples, seed)
    weights["w2"], weights["b2"] = weights["w2"] / temperature, weights["b2"] / temperature
    halved = {name: value.astype(np.float16) for name, value in weights.items()}
    np.savez_compressed(out, format=MODEL_FORMAT, **halved)
    print(f"Wrote {out} from {len(samples)} looks, at temperature {temperature:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--poses", type=int, default=19_800, help="hands to render")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("figures.npz"))
    args, start = parser.parse_args(), time.monotonic()
    train(gather(args.photos, args.poses, args.seed), args.seed, args.out)
    print(f"It took {(time.monotonic() - start) / 60:.1f} minutes")


if __name__ == "__main__":
    main()
