import itertools
import shutil
import wave
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygame
import pytest

from referee import Fault, Figure, InputError, Match
from referee.resources import resource_path
from referee.rules import record
from referee.rules.faults import FaultKind
from referee.rules.figures import FIVE
from referee.screen.sound import synth
from referee.screen.sound.cues import cue_for
from referee.screen.sound.lines import LINES
from referee.screen.sound.player import Sound, open_mixer
from referee.screen.sound.synth import RATE
from referee.screen.sound.voice import Voice, hurried, recordings_in, stress_of
from referee.views import KioskState, KioskView, Phase
from tests.screen.test_screens import after, view_of

SHIPPED = resource_path("models", "voice")


@pytest.fixture
def voice():
    assert open_mixer()
    return Voice([recordings_in(SHIPPED)])


def said(match, phase=Phase.RESULT, now=0.0, **changes):
    return list(cue_for(replace(view_of(match, phase), **changes), now).lines)


def test_every_line_is_shipped_in_under_three_megabytes():
    assert set(recordings_in(SHIPPED)) == set(LINES)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 3e6


def test_a_whole_match_is_called():
    match = after("rpsls", 2, "spock rock")
    assert said(match) == ["spock-rock", "blue-scores", "match-point"]
    late = [Fault("Player 2", FaultKind.LATE)]
    record.append(match, record.judged(match, dict.fromkeys(match.players, Figure.ROCK), late))
    assert said(match) == ["throw-again", "orange-late"]
    assert said(match, Phase.READY, 4.0, hands={"Player 1": None}) == ["orange-missing"]
    match.play(["paper", "rock"])
    assert said(match) + said(match, Phase.WON) == ["paper-rock", "blue-wins"]
    assert said(after("trinity", ["A", "Computer", "B"], "rock scissors rock")) == [
        "killer",
        "computer-loses",
    ]


@pytest.mark.parametrize(
    ("game", "count"), [("rpsls", 2), ("trinity", 3), ("sudden-death", 3), ("ahyoheek", 4)]
)
def test_every_call_has_words_and_ends_before_the_next_chant(voice, game, count):
    cues = {}
    for throws in itertools.product(Match(game, count).game.figures, repeat=count):
        match = after(
            game, count, " ".join(throws), target=9 if game in ("rpsls", "ahyoheek") else None
        )
        cue = cue_for(view_of(match, Phase.RESULT), 0)
        cues[tuple(cue.lines)] = cue
    for cue in cues.values():
        assert cue.lines
        assert set(cue.lines) <= set(LINES)
        assert len(voice.sentence(cue.lines, cue.seconds)) / RATE <= cue.seconds + 0.1, cue.lines


@pytest.mark.parametrize("tempo", [0.25, 0.4, 0.6, 1.0, 2.0])
@pytest.mark.parametrize("words", [("rock", "paper", "scissors", "shoot"), ("two", "one", "go")])
def test_each_words_stress_falls_on_its_beat(voice, words, tempo):
    chant = voice.chant(words, tempo)
    for beat in tempo * np.arange(1, len(words) + 1):
        around = chant[round((beat - 0.08) * RATE) : round((beat + 0.12) * RATE)]
        assert stress_of(around) == pytest.approx(0.08, abs=0.025)


def test_hurrying_keeps_the_pitch():
    short = hurried(np.sin(2 * np.pi * 220 * synth.times(1.0)), 0.5)
    assert len(short) == RATE // 2
    assert np.abs(np.fft.rfft(short)).argmax() * 2 == pytest.approx(220, abs=4)


def test_the_hosts_recordings_come_first_and_may_be_put_together(voice):
    Path("own").mkdir()
    for name in ("Blue", "wins", "Match point"):
        with wave.open(f"own/{name}.WAV", "wb") as file:
            file.setparams((2, 2, 8000, 0, "NONE", ""))
            file.writeframes(np.pad(np.full(1600, 900, np.int16), 8000).tobytes())
    Path("own/rock.mp3").write_text("not a sound")
    shutil.copy(SHIPPED / "go.ogg", "own/paper.ogg")
    own = Voice([recordings_in(Path("own")), recordings_in(SHIPPED)])
    assert len(own.line("match-point")) / RATE == pytest.approx(0.14, abs=0.02)
    assert len(own.line("blue-wins")) / RATE == pytest.approx(0.35, abs=0.04)
    assert np.array_equal(own.line("rock"), voice.line("rock"))
    assert Voice([recordings_in(Path("own"))]).chant([f.value for f in FIVE[:3]], 0.6) is None
    with pytest.raises(InputError, match="no recording"):
        recordings_in(Path())


def test_with_no_voice_it_beeps_and_with_no_device_it_is_silent(monkeypatch):
    view = KioskView(KioskState.GOODBYE, "")
    sound = Sound(device=True, muted=False)
    sound.follow(view, 0)
    assert pygame.mixer.get_busy()
    sound.muted = True
    sound.follow(view, 0)
    assert not pygame.mixer.get_busy()
    pygame.mixer.quit()
    sound.follow(replace(view, state=KioskState.GAME), 0)
    monkeypatch.setenv("SDL_AUDIODRIVER", "none such")
    Sound(device=True, muted=False).follow(view, 0)
    assert pygame.mixer.get_init() is None
