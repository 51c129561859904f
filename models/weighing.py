"""Which fits are learned from, and how much say each has."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from models.gather import RENDERED, Parts
from models.photos import IDLE
from models.samples import Sample
from referee.rules.figures import Figure
from referee.video.arrays import Floats
from referee.vision.classifier import CLASSES, RESTING, features

# A class's photos together, against 1 for its rendered hands. The Spocks come from three people,
# and the lizard-like signs are rounder than a true lizard.
_PHOTOS = {Figure.SPOCK: 0.3, Figure.LIZARD: 0.35, None: 1.2}
_USUAL_PHOTOS, _IDLE_PHOTOS, _RENDERED_OTHERS = 1.0, 0.6, 1.3
_EVENNESS = 0.5  # a kind of hand counts by this power of its number, so that rare ones are heard
_AT_REST = (IDLE, "none", "relaxed", "round-a-cup")
_FOUR_FINGERS = "video_pause"  # no figure to its publisher, but paper by the rules
_COUNTING = ("finger-counts", "sign-digits", "hands-dataset")
_OUT, _FOLDED = 1.45, 1.25  # palms of a finger's reach


@dataclass(frozen=True)
class Lessons:
    """One row for each fit."""

    features: Floats
    labels: Floats
    weights: Floats
    parts: Floats
    hands: Floats  # the same number for all fits to one hand, within a part


def lessons(parts: Parts) -> Lessons:
    rows = [(part, s) for part, samples in parts.items() for s in _trusted(part, samples)]
    samples = [sample for _, sample in rows]
    return Lessons(
        features([s.fit.shape() for s in samples], [s.fit.appearance for s in samples]),
        np.array([RESTING if s.kind in _AT_REST else CLASSES.index(s.label) for s in samples]),
        _weights(rows),
        np.array([part for part, _ in rows]),
        np.array([s.item for s in samples]),
    )


def _trusted(part: str, samples: list[Sample]) -> list[Sample]:
    """Without the hands that the rules name otherwise than their publisher."""
    firsts = {sample.item: sample for sample in reversed(samples)}

    def is_mislabelled(sample: Sample) -> bool:
        index, middle, ring, little = sample.fit.openness
        if part in _COUNTING and sample.label is None:  # a three made with the thumb is scissors
            return bool(min(index, middle) > _OUT and max(ring, little) < _FOLDED)
        # Where the posed hand was not found, an idle one has been taken for it.
        unlike = min(index, middle) < max(ring, little) + 0.1
        return sample.kind == _FOUR_FINGERS or (
            part == "hagrid-384" and sample.label is Figure.SCISSORS and bool(unlike)
        )

    wrong = {item for item, first in firsts.items() if is_mislabelled(first)}
    return [sample for sample in samples if sample.item not in wrong]


def _weights(rows: list[tuple[str, Sample]]) -> Floats:
    kinds = [(part, s.kind, s.label) for part, s in rows]
    fits, hands = (
        Counter(kinds),
        Counter(kind for kind, _ in {(k, s.item) for k, (_, s) in zip(kinds, rows, strict=True)}),
    )
    groups = {kind: (kind[0].startswith(RENDERED), kind[1] == IDLE, kind[2]) for kind in fits}
    totals: dict[object, float] = {}
    for kind, group in groups.items():
        totals[group] = totals.get(group, 0) + hands[kind] ** _EVENNESS
    each = {
        kind: _share(*group) * hands[kind] ** _EVENNESS / totals[group] / fits[kind]
        for kind, group in groups.items()
    }
    return np.array([each[kind] for kind in kinds])


def _share(rendered: bool, idle: bool, label: Figure | None) -> float:
    if rendered:
        return 1 if label else _RENDERED_OTHERS
    return _IDLE_PHOTOS if idle else _PHOTOS.get(label, _USUAL_PHOTOS)
