"""Keys and clicks, on screens that have really been drawn."""

from dataclasses import replace

import pygame
import pytest

from referee import Figure, Match, commands
from referee.channel import ViewChannel
from referee.rules.championship import Championship
from referee.screen import theme
from referee.screen.canvas import Canvas
from referee.screen.host import Host
from referee.screen.keys import Key
from referee.video.frames import Frame
from referee.views import BracketView, LobbyView, Phase
from tests.session.fakes import PICTURE, Room

SIZES = [(1280, 720), (1024, 768), (1080, 1920), (320, 320)]


class Desk:
    def __init__(self, view, size=SIZES[0]):
        self.channel, self.view, self.texts = ViewChannel(), view, {}
        self.host, self.canvas = Host(self.channel), Canvas(pygame.Surface(size, depth=32))
        text = self.canvas.text

        def noted(words, *details, **named):
            self.texts[words.strip()] = text(words, *details, **named)
            return self.texts[words.strip()]

        self.canvas.text = noted
        self.draw()

    def draw(self, now=0.0):
        self.texts.clear()
        self.host.draw(self.canvas, self.view, Frame(0, PICTURE), now)

    def press(self, *keys):
        """Keys, or text that is typed as a keyboard gives it."""
        for key in keys:
            for letter in key if isinstance(key, str) else [""]:
                code = ord(letter.lower()) if letter else key.codes[0]
                self._post(pygame.KEYDOWN, key=code, unicode=letter, mod=0)
                if letter:
                    self._post(pygame.TEXTINPUT, text=letter)
        return self

    def click(self, *labels):
        for words in labels:
            self._post(pygame.MOUSEBUTTONDOWN, pos=self.texts[words].center, button=1)
        return self

    def sent(self):
        return list(iter(self.channel.take, None))

    def _post(self, kind, **details):
        self.host.handle(pygame.event.Event(kind, **details), self.canvas)
        self.draw()


def after_a_round(phase=Phase.RESULT, game="rpsls", players=("Sam", "Julie")):
    room = Room(seconds=5)
    room.script = iter([" ".join(["rock"] + ["paper"] * (len(players) - 1))])
    room.play(Match(game, players, target=5))
    return replace(room.channel.view, phase=phase, back="lobby")


def bracket_of(count):
    return BracketView(Championship([f"P{n}" for n in range(count)]).bracket)


def test_no_two_keys_share_a_code():
    codes = [code for key in Key for code in key.codes]
    assert len(set(codes)) == len(codes)


def test_the_lobby_sets_up_a_match():
    desk = Desk(LobbyView()).press(Key.RIGHT, *[Key.DOWN] * 3, "Quim", Key.GO_ON, "Flo")
    desk.press(Key.DOWN, Key.RIGHT, Key.GO_ON)
    assert desk.sent() == [commands.StartMatch("trinity", ("Quim", "Flo", "Computer"), 3, 3)]


def test_the_lobby_starts_a_championship_by_mouse_but_asks_before_it_replaces_one():
    desk = Desk(LobbyView(championship=bracket_of(3).bracket)).press(Key.LEFT, Key.LEFT)
    desk.click("›", "Player 2").press("Kim").click("Start")
    assert desk.sent() == [commands.Pause()]
    players = "Player 1", "Kim", "Player 3", "Player 4"
    assert desk.click("Enter: start").sent() == [commands.StartChampionship(players)]
    assert desk.click("F3: resume the championship of 3").sent() == [commands.ResumeChampionship()]


@pytest.mark.parametrize(
    ("key", "command"), [("n", commands.Restart(("Sam", "Julie"))), (Key.BACK, commands.Back())]
)
def test_a_key_that_ends_a_match_asks_first(key, command):
    desk = Desk(after_a_round())
    assert desk.press(key, "u", Key.BACK).sent() == [commands.Pause(), commands.Resume()]
    assert desk.press(key, Key.GO_ON).sent() == [commands.Pause(), command]
    assert not desk.press("q").channel.closing.is_set()
    assert desk.press(Key.GO_ON).channel.closing.is_set()


def test_commands_name_the_round_that_is_on_the_screen():
    desk = Desk(after_a_round())
    key = desk.view.round.key
    assert desk.press("u").click("correct").sent() == [commands.Undo(key), commands.Review(key)]


def test_a_review_steps_through_the_frames_and_takes_a_correction():
    desk = Desk(after_a_round(Phase.REVIEW))
    middle = desk.canvas.surface.get_at((400, 300))[0]
    assert desk.press(Key.RIGHT, Key.RIGHT).canvas.surface.get_at((400, 300))[0] > middle
    assert desk.press(Key.LEFT, Key.LEFT).canvas.surface.get_at((400, 300))[0] < middle
    assert {"Rock", "Paper", "+0 ms"} <= set(desk.texts)
    correction = commands.Correct(desk.view.round.key, "Julie", Figure.SPOCK)
    assert desk.press("924").sent() == [correction]
    assert desk.click("Paper", "4 Spock").sent() == [correction]
    assert desk.press("1", Key.BACK, Key.BACK).sent() == [commands.GoOn()]


def test_a_typed_round_takes_a_number_for_each_player():
    throws = {"Sam": Figure.LIZARD, "Julie": Figure.PAPER}
    assert Desk(after_a_round(Phase.TYPING)).press("52").sent() == [commands.TypedRound(throws)]


def test_the_bracket_takes_the_hosts_changes():
    desk = Desk(bracket_of(9))

    def done(*keys):
        return [command for command in desk.press(*keys).sent() if command != commands.Pause()]

    assert done("a", "Anna", Key.GO_ON) == [commands.AddPlayer("Anna")]
    assert done(Key.DOWN, "e", "b", Key.GO_ON) == [commands.Rename("P1", "P1b")]
    assert done("l") == [commands.PutOff(("P0", "P1", "P2"))]
    desk.click("P4")
    assert done("t") == [commands.PlayHeat(("P3", "P4", "P5"), typed=True)]
    desk.click("P7")
    assert done("w", Key.GO_ON) == [commands.Withdraw("P7")]
    desk.view = BracketView(replace(desk.view.bracket, withdrawn=("P7",)))
    desk.click("P8")
    assert done("o", Key.GO_ON) == [commands.Reopen(("P6", "P7", "P8"))]


def test_bringing_a_player_back_asks_first_if_it_undoes_a_stage():
    desk = Desk(BracketView(replace(bracket_of(4).bracket, withdrawn=("P2",))))
    desk.click("P2")
    assert desk.press("w").sent() == [commands.Pause()]
    assert desk.press(Key.GO_ON).sent() == [commands.Reinstate("P2")]


@pytest.mark.parametrize("size", SIZES)
def test_every_name_is_on_the_screen_and_the_next_heat_is_marked(size):
    desk = Desk(bracket_of(32), size)
    assert all(desk.canvas.rect.contains(desk.texts[f"P{n}"]) for n in range(32))
    x, y = desk.texts["P1"].midleft
    assert theme.GOLD in [desk.canvas.surface.get_at((n, y))[:3] for n in range(x)]
    names = [f"Guest {n}" for n in range(8)]
    desk = Desk(after_a_round(Phase.REVIEW, "ahyoheek", names), size).press("8")
    assert desk.canvas.rect.contains(desk.texts["5 lizard"])


def test_the_keys_fade_in_a_match_until_the_mouse_is_touched():
    desk = Desk(after_a_round())
    assert "undo" in desk.texts
    desk.draw(now=6.0)
    assert "undo" not in desk.texts
    desk.host.handle(pygame.event.Event(pygame.MOUSEMOTION, pos=(1, 1)), desk.canvas)
    desk.draw(now=7.0)
    assert "undo" in desk.texts
