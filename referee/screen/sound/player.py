"""Plays the cues. With no sound device, or a lost one, it is silent."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pygame

from referee.judging.countdown import USUAL_TEMPO, Countdown
from referee.rules.catalogue import games
from referee.screen.sound import synth
from referee.screen.sound.cues import Cue, cue_for
from referee.screen.sound.synth import RATE
from referee.screen.sound.voice import Voice
from referee.video.arrays import Floats

_BUFFER = 512  # samples: a larger one makes the sound late
_SPEECH, _CHANT, _MUSIC = range(3)  # the mixer's channels that are kept for these
_FADE = 80  # milliseconds
_GIVE_WAY = 0.2  # seconds before a chant's first beat at which other speech ends


def open_mixer() -> bool:
    try:
        pygame.mixer.init(RATE, -16, 1, _BUFFER, allowedchanges=0)
        pygame.mixer.set_reserved(_MUSIC + 1)
    except (pygame.error, NotImplementedError):
        return False
    return True


def _sound(samples: Floats) -> pygame.mixer.Sound:
    return pygame.mixer.Sound((np.clip(samples, -1, 1) * 32_000).astype(np.int16).tobytes())


class Sound:
    def __init__(self, device: bool, muted: bool) -> None:
        self.muted, self.working = muted, device and open_mixer()
        self._effects = {n: _sound(make()) for n, make in synth.EFFECTS.items() if self.working}
        self._last: object = None
        self._chants: dict[tuple[tuple[str, ...], float], Floats] = {}
        self._voice = Voice([])

    def use_voice(self, recordings: Sequence[dict[str, Path]], tempo: float = USUAL_TEMPO) -> None:
        """With no recordings, it beeps. The chants are made now, so that none is late."""
        self._voice, self._chants = Voice(recordings), {}
        for game in games() if self.working else ():
            self._chant(Countdown(0, tempo, game.chant))

    def follow(self, view: object, now: float) -> None:
        if not (self.working and pygame.mixer.get_init()):
            return
        cue = cue_for(view, now)
        changed, self._last = cue.moment != self._last, cue.moment
        with suppress(pygame.error):
            if self.muted:
                pygame.mixer.stop()
                return
            self._keep_up(cue, now)
            if changed:
                self._begin(cue, now)

    def _keep_up(self, cue: Cue, now: float) -> None:
        music, speech = pygame.mixer.Channel(_MUSIC), pygame.mixer.Channel(_SPEECH)
        if cue.music and not music.get_busy():
            music.play(self._effects["music"], -1)
        elif not cue.music:
            music.fadeout(4 * _FADE)
        if cue.countdown and now > cue.countdown.beats[0] - _GIVE_WAY:
            speech.fadeout(_FADE)

    def _begin(self, cue: Cue, now: float) -> None:
        chant, speech = pygame.mixer.Channel(_CHANT), pygame.mixer.Channel(_SPEECH)
        if cue.countdown:
            # One sound holds all the beats, so they are even however busy the machine is.
            gone = round((now - cue.countdown.start) * RATE) + _BUFFER
            samples = np.pad(self._chant(cue.countdown), (max(-gone, 0), 0))[max(gone, 0) :]
            if len(samples):
                chant.play(_sound(samples))
            return
        chant.fadeout(_FADE)
        for effect in cue.effects:
            self._effects[effect].play()
        sentence = self._voice.sentence(cue.lines, cue.seconds)
        if sentence is not None:
            (speech.queue if cue.waits else speech.play)(_sound(sentence))
        elif cue.beep:
            self._effects[cue.beep].play()

    def _chant(self, countdown: Countdown) -> Floats:
        words, tempo = key = countdown.chant, countdown.tempo
        if key not in self._chants:
            beeps = [synth.EFFECTS["beat"]()] * (len(words) - 1) + [synth.EFFECTS["throw"]()]
            spoken = self._voice.chant(words, tempo)
            timed = [(n * tempo, beep) for n, beep in enumerate(beeps, 1)]
            self._chants[key] = synth.mixed(timed) if spoken is None else spoken
        return self._chants[key]
