"""Fits the figure classifier with numpy: small networks, merged into one and calibrated."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.random import Generator

from referee.video.arrays import Floats
from referee.vision.classifier import softmax

_HIDDEN = 96
_BATCH = 256
_STEPS = 2500
_MASKS = 4096  # for dropout, drawn once: fresh ones would take longer than the learning
_DECAY = 0.05
_SMOOTHING = 0.02  # some views cannot be named, so no label is certain


def fit_member(
    x: Floats, labels: Floats, weights: Floats, dropout: Floats, rng: Generator
) -> list[Floats]:
    """One network by AdamW. `dropout` is each input's chance of being hidden in a step."""
    inputs, classes = x.shape[1], int(labels.max()) + 1
    used = np.flatnonzero(dropout < 1)
    keep = (1 - dropout[used]).astype(np.float32)
    shapes = [(len(used), _HIDDEN), (_HIDDEN,), (_HIDDEN, classes), (classes,)]
    params = [(rng.normal(0, s[0] ** -0.5, s) * (len(s) - 1)).astype(np.float32) for s in shapes]
    means, squares = ([np.zeros_like(p) for p in params] for _ in range(2))
    targets = np.eye(classes, dtype=np.float32) * (1 - _SMOOTHING) + _SMOOTHING / classes
    x = np.ascontiguousarray(x[:, used])
    masks = (rng.random((_MASKS, len(used)), np.float32) < keep) / keep
    batches = rng.choice(len(x), (_STEPS, _BATCH), p=weights / weights.sum())
    for step, rows in enumerate(batches, 1):
        w1, b1, w2, b2 = params
        batch = x[rows] * masks[rng.integers(_MASKS, size=_BATCH)]
        hidden = np.maximum(batch @ w1 + b1, 0)
        error = (softmax(hidden @ w2 + b2) - targets[labels[rows]]) / _BATCH
        back = error @ w2.T * (hidden > 0)
        gradients = [batch.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)]
        rate = float(1e-3 * min(step / 100, 1) * (1 + np.cos(np.pi * step / _STEPS)))
        for param, gradient, mean, square in zip(params, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            param -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + _DECAY * param)
    first = np.zeros((inputs, _HIDDEN), np.float32)
    first[used] = params[0]
    return [first, *params[1:]]


def fit(
    x: Floats, labels: Floats, weights: Floats, dropouts: list[Floats], seed: int
) -> dict[str, Floats]:
    """One member for each of `dropouts`, side by side in one hidden layer."""
    mean, spread = x.mean(axis=0), x.std(axis=0) + 0.02
    standard = np.clip((x - mean) / spread, -5, 5).astype(np.float32)
    rngs = [np.random.default_rng([seed, n]) for n in range(len(dropouts))]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        members = list(pool.map(partial(fit_member, standard, labels, weights), dropouts, rngs))
    w1, b1, w2, b2 = zip(*members, strict=True)
    return {
        "mean": mean,
        "spread": spread,
        "w1": np.hstack(w1),
        "b1": np.concatenate(b1),
        "w2": np.vstack(w2) / len(members),
        "b2": np.mean(b2, axis=0),
    }


def temperature(scores: Floats, labels: Floats) -> float:
    """What to divide scores by so that their odds come true on these held-out hands."""
    tried = np.geomspace(0.4, 3, 60)
    losses = [-np.log(softmax(scores / t)[np.arange(len(labels)), labels]).mean() for t in tried]
    return float(tried[np.argmin(losses)])
