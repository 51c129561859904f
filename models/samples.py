"""Landmark fits with their labels, and the folder that keeps them from one training to the next."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from referee.rules.figures import Figure
from referee.video.geometry import Crop
from referee.vision.fits import LandmarkFit
from referee.vision.networks import SIDE, Networks

_Job = TypeVar("_Job")
_ARRAYS = ("local", "world", "appearance")


@dataclass(frozen=True)
class Sample:
    item: int  # the same for all fits to one hand, within a part
    kind: str  # the publisher's class, or what else the hand is known as
    label: Figure | None
    fit: LandmarkFit


@cache
def networks() -> Networks:
    cv2.setNumThreads(1)
    return Networks()


def cached(file: Path, work: Callable[[_Job], list[Sample]], jobs: Sequence[_Job]) -> list[Sample]:
    """One part of the training data. Delete its file to have it fitted again."""
    if not file.exists():
        print(f"Fitting {file.stem}", flush=True)
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for the workers, which fill the cores themselves
        with get_context("spawn").Pool() as pool:
            _save(file, [sample for samples in pool.imap(work, jobs, 8) for sample in samples])
    return _load(file)


def _save(file: Path, samples: Sequence[Sample]) -> None:
    arrays = {a: np.array([getattr(s.fit, a) for s in samples], np.float16) for a in _ARRAYS}
    unfinished = file.with_name("unfinished.npz")
    np.savez(
        unfinished,
        item=[sample.item for sample in samples],
        kind=[sample.kind for sample in samples],
        label=[sample.label or "" for sample in samples],
        presence=[sample.fit.presence for sample in samples],
        **arrays,
    )
    unfinished.replace(file)


def _load(file: Path) -> list[Sample]:
    with np.load(file) as stored:
        notes = [stored[name].tolist() for name in ("item", "kind", "label", "presence")]
        arrays = [stored[name].astype(np.float32) for name in _ARRAYS]
    crop = Crop(0, 0, SIDE)
    return [
        Sample(
            item,
            kind,
            Figure(label) if label else None,
            LandmarkFit(crop, local, presence, world, appearance, 0.5),
        )
        for item, kind, label, presence, local, world, appearance in zip(
            *notes, *arrays, strict=True
        )
    ]
