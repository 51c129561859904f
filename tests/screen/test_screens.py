from dataclasses import replace

import numpy as np
import pygame
import pytest

from referee import Figure, Match
from referee.judging.countdown import Countdown
from referee.screen import theme
from referee.screen.keys import is_quit_chord
from referee.screen.lettering import lettered
from referee.screen.scenes import rendered
from referee.screen.sound import Sound, cue
from referee.session.log import MatchLog
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import Choice, KioskState, KioskView, MatchView, Phase, Places

NAMES = ["Zoë", "李小龙", "محمد", "W" * 64, "=1+1", "Дмитрий", "🎉", "Abe"]
SIZES = [(1024, 768), (1920, 1080), (3840, 2160), (1080, 1920), (320, 320)]
FRAME = Frame(1.0, np.zeros((720, 1280, 3), np.uint8))


def view_of(match, phase=Phase.READY, **details):
    step = 1280 / len(match.players)
    seats = {name: Box(n * step, 0, step, 720) for n, name in enumerate(match.players)}
    shown, count = MatchLog(match).shown(), len(match.rounds)
    return MatchView(match.game, match.standing, phase, 0, count, Places(seats), shown, **details)


def shows(picture, colour):
    return bool((picture[::2, ::2] == colour[::-1]).all(axis=2).any())


def key(code, text="", mod=0):
    return pygame.event.Event(pygame.KEYDOWN, key=code, unicode=text, mod=mod)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("game", "count"), [("rpsls", 2), ("trinity", 3), ("ahyoheek", 8)])
def test_a_result_shows_every_player_and_figure_and_moves_the_scoreboard(game, count, size):
    match = Match(game, NAMES[:count])
    before = rendered(view_of(match), FRAME, size)
    match.play([Figure.PAPER] + [Figure.ROCK] * (count - 1))
    result, after = (rendered(view_of(match, p), FRAME, size) for p in (Phase.RESULT, Phase.READY))
    assert all(shows(result, theme.player_colour(n)) for n in range(count))
    assert not np.array_equal(before[size[1] // 2 :], after[size[1] // 2 :])
    assert not np.array_equal(result[: size[1] // 8], after[: size[1] // 8])


def test_the_cue_moves_between_beats_and_sounds_on_them():
    match = Match()
    view = view_of(match, Phase.COUNTDOWN, countdown=Countdown(0, 0.6, match.game.chant))
    early, late = (rendered(view, replace(FRAME, time=t), (640, 360)) for t in (0.7, 1.0))
    assert not np.array_equal(early, late)
    assert [cue(view, now)[0] for now in (0.5, 0.61, 1.81, 2.41)] == [None, "beat", "beat", "throw"]
    assert cue(view, 0.7) == cue(view, 1.1) != cue(view, 1.3)


@pytest.mark.parametrize("size", SIZES[::3])
def test_a_hold_is_marked(size):
    view = KioskView(KioskState.GAME, "", choices=[Choice(Figure.ROCK, "Trinity")])
    assert not shows(rendered(view, FRAME, size), theme.GOLD)
    assert shows(rendered(replace(view, progress={Figure.ROCK: 0.5}), FRAME, size), theme.GOLD)


@pytest.mark.parametrize("name", NAMES)
def test_any_name_fits_its_room(name):
    assert 0 < lettered(name, 40, theme.WHITE, 120).get_width() <= 122


def test_no_sound_device_and_a_lost_one_are_silent(monkeypatch):
    view = KioskView(KioskState.JOIN, "")
    sound = Sound(device=True, muted=False)
    sound.follow(view, 0)
    assert pygame.mixer.get_busy()
    pygame.mixer.quit()
    sound.follow(replace(view, state=KioskState.GAME), 0)
    monkeypatch.setenv("SDL_AUDIODRIVER", "none such")
    Sound(device=True, muted=False).follow(view, 0)
    assert pygame.mixer.get_init() is None


def test_only_the_whole_chord_quits_the_kiosk():
    assert is_quit_chord(key(pygame.K_q, mod=pygame.KMOD_LCTRL | pygame.KMOD_RSHIFT))
    assert not is_quit_chord(key(pygame.K_q, mod=pygame.KMOD_LCTRL))
    assert not is_quit_chord(key(pygame.K_ESCAPE))
