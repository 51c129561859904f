"""Beeps, tunes, a little music and a crowd, all made in code."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from referee.video.arrays import Floats

RATE = 44_100

Notes = Sequence[tuple[float, float]]  # semitones above concert A, and seconds to the next


def times(seconds: float) -> Floats:
    return np.arange(round(RATE * seconds)) / RATE


def mixed(parts: Sequence[tuple[float, Floats]], seconds: float = 0.0) -> Floats:
    """Each at its time."""
    starts = [max(round(time * RATE), 0) for time, _ in parts]
    ends = (start + len(samples) for start, (_, samples) in zip(starts, parts, strict=True))
    out = np.zeros(max(round(seconds * RATE), *ends, 1))
    for start, (_, samples) in zip(starts, parts, strict=True):
        out[start : start + len(samples)] += samples
    return out


def band(samples: Floats, low: float, high: float) -> Floats:
    """Only these hertz, with soft edges and no delay."""
    size = 1 << len(samples).bit_length()
    hertz = np.fft.rfftfreq(size, 1 / RATE) + 1e-3
    gain = 1 / (1 + (low / hertz) ** 6) / (1 + (hertz / high) ** 6)
    return np.fft.irfft(np.fft.rfft(samples, size) * gain)[: len(samples)]


def _mallet(semitones: float, seconds: float) -> Floats:
    t, hertz = times(seconds), 440 * 2 ** (semitones / 12)
    wave = np.sin(2 * np.pi * hertz * t) + 0.35 * np.sin(8 * np.pi * hertz * t) * np.exp(-30 * t)
    return np.asarray(wave * np.minimum(t / 0.003, 1) * (1 - t / seconds) ** 2)


def _tune(notes: Notes, loudness: float = 0.4, ring: float = 0.12) -> Floats:
    starts = np.cumsum([0, *(length for _, length in notes)])
    played = [
        (t, _mallet(pitch, length + ring))
        for t, (pitch, length) in zip(starts, notes, strict=False)
    ]
    return loudness * mixed(played)


def drum() -> Floats:
    """Low, so that it carries the beat and hides no word."""
    t = times(0.16)
    return np.asarray(
        0.35 * np.sin(2 * np.pi * (55 * t + 0.9 * (1 - np.exp(-40 * t)))) * (1 - t / 0.16) ** 2
    )


def _music() -> Floats:
    """Four bars that go round: a bass note and a broken chord on each."""
    eighth, parts = 0.25, []
    chords = ((3, 7, 10), (0, 3, 7), (-4, 0, 3), (-2, 2, 5))
    for bar, chord in enumerate(chords):
        for n, step in enumerate((0, 1, 2, 1, 0, 2, 1, 2)):
            time = (8 * bar + n + 0.12 * (n % 2)) * eighth
            parts.append((time, 0.045 * _mallet(chord[step], 0.2)))
            parts += [(time, 0.1 * _mallet(chord[0] - 24, 0.4))] * (n in (0, 3, 4))
    return mixed(parts, 8 * len(chords) * eighth)


def _voices(seconds: float, rise: float, vowel: tuple[float, float], seed: int) -> Floats:
    """Many people on one vowel, whose pitch changes by so many octaves."""
    rng, t = np.random.default_rng(seed), times(seconds)
    glide, voices = np.cumsum(2 ** (rise * np.sin(np.pi * t / seconds / 1.4))) / RATE, 0 * t
    for pitch in rng.uniform(130, 340, 14):
        waver = 0.002 * np.sin(2 * np.pi * rng.uniform(3, 7) * t) / 5
        voices += (pitch * (glide + waver) + rng.random()) % 1 - 0.5
    sound = band(voices + rng.normal(0, 1, len(t)), *vowel) * np.sin(np.pi * (t / seconds) ** 0.6)
    return np.asarray(sound / np.abs(sound).max())


def _applause() -> Floats:
    rng, seconds = np.random.default_rng(0), 3.2
    t = times(0.03)
    claps = [
        (start, rng.normal(0, 1, len(t)) * np.exp(-170 * t) * (1 - start / seconds))
        for start in seconds * rng.beta(1.5, 2.2, 420)
    ]
    clapping = band(mixed(claps), 900, 3800)
    cheer = _voices(2.0, 0.45, (550, 1500), 1)
    return mixed([(0, 0.2 * clapping / np.abs(clapping).max()), (0, 0.1 * cheer)])


EFFECTS: dict[str, Callable[[], Floats]] = {
    "beat": partial(_tune, [(0, 0.05)]),
    "throw": partial(_tune, [(12, 0.16)]),
    "scored": partial(_tune, [(7, 0.09), (14, 0.12)]),
    "void": partial(_tune, [(-11, 0.16), (-16, 0.25)]),
    "next": partial(_tune, [(5, 0.06), (10, 0.06)], 0.2),
    "won": partial(
        _tune, [(3, 0.11), (7, 0.11), (10, 0.11), (15, 0.22), (10, 0.11), (15, 0.4)], 0.16
    ),
    "applause": _applause,
    "gasp": lambda: 0.09 * _voices(1.0, 0.4, (250, 700), 2),
    "groan": lambda: 0.09 * _voices(0.9, -0.35, (400, 1000), 3),
    "music": _music,
}
