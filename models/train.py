"""Trains the figure classifier again, as README.md in this folder describes."""

import argparse
import time
from pathlib import Path

import numpy as np

from models import fitting, photos
from models.gather import gather
from models.weighing import Lessons, lessons
from referee.video.arrays import Floats
from referee.vision.classifier import MODEL_FORMAT, RESTING, USUALLY_RESTING, Classifier

_SHAPE = 466  # inputs; the rest are the appearance
# Each member's chance of hiding a shape input and an appearance input. Members that see only
# one of the two fail on different hands, and their disagreement becomes doubt.
_MEMBERS = ((0.1, 1.0), (1.0, 0.4), (0.3, 0.4), (0.6, 0.3))
# Sets that a first model does without, so that the odds can be calibrated on them.
_HELD_OUT = ("hands-dataset", "janken", "grab-release", "drone-signs", "asl-letters", "salute-b")
_FITS_POOLED = 4


def _fit(taught: Lessons, weights: Floats, seed: int) -> dict[str, Floats]:
    sizes = _SHAPE, taught.features.shape[1] - _SHAPE
    dropouts = [np.repeat(member, sizes) for member in _MEMBERS]
    return fitting.fit(taught.features, taught.labels, weights, dropouts, seed)


def _temperature(taught: Lessons, seed: int) -> float:
    """With a hand's fits averaged, as the referee does."""
    classifier = Classifier(_fit(taught, taught.weights * ~np.isin(taught.parts, _HELD_OUT), seed))
    scores, labels = [], []
    for part in _HELD_OUT:
        own = taught.parts == part
        each, hands = classifier.scores(classifier.hidden(taught.features[own])), taught.hands[own]
        for hand in np.unique(hands):
            rows = np.flatnonzero(hands == hand)[:_FITS_POOLED]
            scores.append(each[rows].mean(axis=0))
            labels.append(taught.labels[own][rows[0]])
    print(f"Right on held-out sets: {np.mean(np.argmax(scores, axis=1) == labels):.1%}")
    return fitting.temperature(np.array(scores), np.array(labels))


def train(taught: Lessons, seed: int, out: Path) -> None:
    temperature, weights = _temperature(taught, seed), _fit(taught, taught.weights, seed)
    weights["w2"], weights["b2"] = weights["w2"] / temperature, weights["b2"] / temperature
    weights["b2"][RESTING] -= USUALLY_RESTING
    halved = {name: value.astype(np.float16) for name, value in weights.items()}
    np.savez_compressed(out, format=MODEL_FORMAT, **halved)
    print(f"Wrote {out} from {len(taught.labels)} fits, at temperature {temperature:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, help="a folder of SET/LABEL/*.jpg")
    parser.add_argument("listing", type=Path, help="a table of more photos, with their classes")
    parser.add_argument("listed", type=Path, help="the folder that holds those")
    parser.add_argument("cache", type=Path, help="a folder for the landmark fits")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("figures.npz"))
    args, start = parser.parse_args(), time.monotonic()
    pictures = photos.in_folder(args.photos)
    if not pictures:
        raise SystemExit(f"{args.photos} holds no SET/LABEL/*.jpg.")
    pictures += photos.in_list(args.listing, args.listed)
    train(lessons(gather(pictures, args.cache, args.seed)), args.seed, args.out)
    print(f"It took {(time.monotonic() - start) / 60:.1f} minutes")


if __name__ == "__main__":
    main()
