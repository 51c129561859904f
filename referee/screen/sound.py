"""Beeps and jingles, made in code. With no sound device, or a lost one, it is silent."""

from contextlib import suppress

import numpy as np
import pygame

from referee.views import KioskView, MatchView, Phase

_RATE = 44100
_BUFFER = 512  # samples: a larger buffer makes the beats uneven
# Each tune is notes of (hertz, seconds).
_TUNES = {
    "beat": [(440, 0.09)],
    "throw": [(880, 0.22)],
    "scored": [(659, 0.09), (988, 0.2)],
    "void": [(233, 0.16), (175, 0.3)],
    "won": [(523, 0.13), (659, 0.13), (784, 0.13), (1047, 0.26), (784, 0.13), (1047, 0.5)],
    "next": [(587, 0.06), (784, 0.1)],
}


def open_mixer() -> bool:
    try:
        pygame.mixer.init(_RATE, -16, 1, _BUFFER, allowedchanges=0)
    except (pygame.error, NotImplementedError):
        return False
    return True


def _samples(tune: str) -> bytes:
    notes = []
    for hertz, seconds in _TUNES[tune]:
        t = np.arange(int(_RATE * seconds)) / _RATE
        wave = np.sin(2 * np.pi * hertz * t) + 0.3 * np.sin(4 * np.pi * hertz * t)
        notes.append(wave * np.minimum(t / 0.004, 1) * (1 - t / seconds) ** 1.5)
    return bytes((np.concatenate(notes) * 14000).astype(np.int16).tobytes())


def cue(view: object, now: float) -> tuple[str | None, object]:
    """The tune that belongs to this moment, and what tells this moment from the next."""
    if isinstance(view, KioskView):
        return "next", (view.state, view.title)
    if not isinstance(view, MatchView):
        return None, None
    if view.phase is Phase.COUNTDOWN and view.countdown:
        beat = min(int(view.countdown.progress(now)), len(view.countdown.chant))
        tune = "throw" if beat == len(view.countdown.chant) else "beat" if beat > 0 else None
        return tune, (view.countdown.start, beat)
    if view.phase is Phase.RESULT and view.round:
        return ("scored" if view.round.played.status == "scored" else "void"), view.number
    return ("won" if view.phase is Phase.WON else None), view.phase


class Sound:
    def __init__(self, device: bool, muted: bool) -> None:
        self.muted = muted
        working = device and open_mixer()
        self._tunes = {tune: pygame.mixer.Sound(_samples(tune)) for tune in _TUNES if working}
        self._last: object = None

    def follow(self, view: object, now: float) -> None:
        tune, moment = cue(view, now)
        if (
            moment != self._last
            and tune in self._tunes
            and not self.muted
            and pygame.mixer.get_init()
        ):
            with suppress(pygame.error):
                self._tunes[tune].play()
        self._last = moment
