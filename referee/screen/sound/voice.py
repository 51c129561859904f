"""Finds the recordings, and fits them to the time that there is."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pygame

from referee.errors import InputError
from referee.screen.sound import synth
from referee.screen.sound.lines import LINES
from referee.screen.sound.synth import RATE
from referee.video.arrays import Floats

_SUFFIXES = (".wav", ".ogg", ".flac", ".mp3", ".opus")
_LONGEST, _MOST_BYTES = 6.0, 16 * 2**20  # of one recording; the first is in seconds
_QUIET, _PEAK = 0.03, 0.75  # of a recording's peak, that is silence; and what its peak is made
_VOWELS, _SMOOTHING = (300, 2500), 0.02  # hertz, and seconds
_BREATH = 0.07  # seconds between two lines
_FASTEST = 1.3  # times, for a call. A chant's word is hurried as much as its beat needs
_GRAIN, _SLIP = 1024, 256  # samples that are laid over each other, and by which one may be shifted


def recordings_in(folder: Path) -> dict[str, Path]:
    """By their keys: "Blue wins.WAV" is blue-wins."""
    try:
        files = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in _SUFFIXES]
    except OSError as error:
        raise InputError(f"The voice's folder {folder} cannot be read: {error.strerror}.") from None
    found = {"-".join(path.stem.lower().replace("_", " ").split()): path for path in files}
    if not found.keys() & LINES.keys():
        raise InputError(f"{folder} holds no recording such as rock.wav or blue-wins.ogg.")
    return found


def stress_of(samples: Floats) -> float:
    """Seconds to where a word is felt to fall: where its first strong vowel sets in."""
    width = round(_SMOOTHING * RATE)
    sums = np.cumsum(np.pad(synth.band(samples, *_VOWELS) ** 2, width // 2))
    power = sums[width:] - sums[:-width]
    return float(np.argmax(power >= power.max() / 4) / RATE) if len(power) else 0.0


def hurried(samples: Floats, seconds: float) -> Floats:
    """No longer than this, at the same pitch: grains are overlapped where their waves agree."""
    length, hop = round(seconds * RATE), _GRAIN // 2
    if len(samples) <= length:
        return samples
    speed, source = len(samples) / length, np.pad(samples, (hop + _SLIP, 4 * _GRAIN))
    out, window, last = np.zeros(length + 2 * _GRAIN), np.hanning(_GRAIN), _SLIP - hop
    for start in range(0, length + hop, hop):
        first = min(round(start * speed), len(samples) + _GRAIN)
        choices, natural = source[first : first + _GRAIN + 2 * _SLIP], source[last + hop :][:_GRAIN]
        last = first + int(np.argmax(np.correlate(choices[::4], natural[::4]))) * 4
        out[start : start + _GRAIN] += window * source[last : last + _GRAIN]
    return out[hop : hop + length]


class Voice:
    def __init__(self, recordings: Sequence[dict[str, Path]]) -> None:
        """The first that has a line says it. The mixer must be open."""
        self._recordings, self._lines = recordings, dict[str, Floats | None]()

    def line(self, key: str) -> Floats | None:
        if key not in self._lines:
            self._lines[key] = self._found(key)
        return self._lines[key]

    def sentence(self, keys: Sequence[str], seconds: float) -> Floats | None:
        """Those of the lines that it has, hurried a little to fit. None without the first."""
        lines = [self.line(key) for key in keys]
        if not lines or lines[0] is None:
            return None
        samples = _joined([line for line in lines if line is not None])
        return hurried(samples, max(seconds, len(samples) / RATE / _FASTEST))

    def chant(self, words: Sequence[str], tempo: float) -> Floats | None:
        """From a beat before the first word, with each word's stress on its beat."""
        lines = [line for word in words if (line := self.line(word)) is not None]
        if len(lines) < len(words):
            return None
        parts, following = [], 0.0
        for n, line in reversed(list(enumerate(lines, 1))):
            # It must end before the next begins, and hurrying it shortens its own lead too.
            rest = 1 - stress_of(line) * RATE / len(line)
            room = (tempo - following) / rest if n < len(lines) else _LONGEST
            line = hurried(line, max(min(room, 1.6 * tempo), tempo / 2))
            following = stress_of(line)
            parts += [(n * tempo - following, line), (n * tempo, synth.drum())]
        return synth.mixed(parts)

    def _found(self, key: str) -> Floats | None:
        """A host may record "blue" and "wins", and need no "blue-wins"."""
        for recordings in self._recordings:
            for keys in ([key], key.split("-", 1)):
                lines = [_loaded(recordings[k]) if k in recordings else None for k in keys]
                if all(line is not None for line in lines):
                    return _joined([line for line in lines if line is not None])
        return None


def _joined(lines: Sequence[Floats]) -> Floats:
    breath = np.zeros(round(_BREATH * RATE))
    return np.concatenate([part for line in lines for part in (breath, line)][1:])


def _loaded(path: Path) -> Floats | None:
    """Without the silence round it, and as loud as the others."""
    try:
        raw = pygame.mixer.Sound(path).get_raw() if path.stat().st_size <= _MOST_BYTES else b""
    except (pygame.error, OSError):
        return None
    samples = np.frombuffer(raw, np.int16).astype(float)
    if not samples.any():
        return None
    samples *= _PEAK / np.abs(samples).max()
    loud, margin = np.flatnonzero(np.abs(samples) > _QUIET * _PEAK), RATE // 50
    return samples[max(loud[0] - margin, 0) : loud[-1] + margin][: round(_LONGEST * RATE)]


def unplayable(recordings: dict[str, Path]) -> list[Path]:
    return [path for path in recordings.values() if _loaded(path) is None]
