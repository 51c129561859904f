"""The host's settings on screen, and souvenirs from the question to forgetting."""

import json
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
import pygame
import pytest

from referee import Figure, Match, commands
from referee.cli.venue import Venue
from referee.language import _, use_language
from referee.screen.keys import Key
from referee.screen.preferences import PreferencesScreen
from referee.screen.scenes import off_screen
from referee.screen.window import Display, Window
from referee.session.reading import Glance
from referee.store.settings import Settings, load_settings
from referee.store.souvenirs import keep_souvenir, souvenirs_in
from referee.video.frames import Frame
from referee.views import Phase
from tests.screen.test_screens import row_of
from tests.session.fakes import HAND, FakeRounds, Room


@pytest.fixture
def venue(folder):
    yield Venue(
        Settings(souvenirs=True), Window(Display(headless=True)), folder, folder / "settings.toml"
    )
    use_language(None)


def settings_screen(venue, *keys):
    closed, canvas = [], off_screen((1024, 768))
    screen = PreferencesScreen(venue, lambda: closed.append(True))
    for key in keys:
        typed = pygame.event.Event(pygame.TEXTINPUT, text=key) if isinstance(key, str) else None
        screen.handle(
            typed or pygame.event.Event(pygame.KEYDOWN, key=key.codes[0], unicode=""), canvas
        )
        screen.draw(canvas)
    return bool(closed)


def test_settings_made_on_screen_are_heeded_at_once_and_saved(venue, folder):
    down, right = Key.DOWN, Key.RIGHT
    keys = "Fête", down, down, right, down, down, right, down, down, right, *[Key.UP] * 7, right
    assert settings_screen(venue, *keys, Key.GO_ON)
    saved = load_settings(folder)
    assert (saved.title, saved.language, saved.figures, saved.games[0]) == (
        "Fête",
        "de",
        3,
        "rpsls",
    )
    assert saved.leaderboard_since
    assert (replace(saved, souvenirs=True), _("Rematch")) == (venue.settings, "Revanche")


def test_a_logo_that_is_no_picture_changes_nothing(venue, folder):
    assert not settings_screen(venue, "Fête", Key.DOWN, "nothing.png", Key.GO_ON)
    assert (venue.settings.title, folder.exists()) == ("", False)


@pytest.mark.parametrize("line", ["logo = 'a.png'", "voice = 'nowhere'", "language = 'a.po'"])
def test_a_missing_file_is_named_before_the_camera_opens(cli, line):
    Path("own.toml").write_text(line)
    assert cli("kiosk", "--headless", "--settings", "own.toml").refused(line.split("'")[1])


def won(venue, monkeypatch, scissors, lost=(0, 0), sent=()):
    """Sam wins at 3.4 s and the question comes at 8.

    `scissors` has when each one's go up. No hand is seen during the `lost` times.
    """
    room = Room(seconds=30, linger=5.0, keep=venue.keep)
    room.script = iter(["scissors paper"])
    noise = np.random.default_rng(0).integers(0, 256, (720, 1280, 3), np.uint8)
    places, hands = row_of(["Sam", "Julie"])
    read = FakeRounds.read

    def with_pictures(self, *terms):
        thrown = read(self, *terms)
        footage = [Frame(frame.time, noise) for frame in thrown.evidence.footage]
        pictures = {"footage": footage, "still": footage[-1], "hands": hands, "places": places}
        return replace(thrown, evidence=replace(thrown.evidence, **pictures))

    def glance(_self, frame, in_play, search=True):
        while sent and frame.time >= sent[0][0]:
            room.channel.send(sent.pop(0)[1])
        if lost[0] <= frame.time < lost[1]:
            return Glance()
        up = [player for player, since in scissors.items() if frame.time >= since]
        return Glance(
            {p: replace(HAND, figure=Figure.SCISSORS) if p in up else HAND for p in in_play}
        )

    monkeypatch.setattr(FakeRounds, "read", with_pictures)
    monkeypatch.setattr(FakeRounds, "glance", glance)
    room.play(Match("classic", ["Sam", "Julie"], target=1))
    assert Phase.ASKING in [view.phase for _time, view in room.views]
    return room.channel.view.notice


@pytest.mark.parametrize("scissors", [{}, {"Sam": 10}, {"Sam": 0, "Julie": 10}])
def test_nothing_is_saved_without_a_gesture_from_everyone_made_for_it(
    venue, folder, monkeypatch, scissors
):
    assert won(venue, monkeypatch, scissors) == "No picture was saved"
    assert not folder.exists()


def test_scissors_that_were_up_before_do_not_agree_when_they_are_lost_for_a_moment(
    venue, monkeypatch
):
    assert won(venue, monkeypatch, {"Sam": 0, "Julie": 0}, (10, 10.8)) == "No picture was saved"


def test_a_prompt_answer_counts(venue, monkeypatch):
    assert won(venue, monkeypatch, {"Sam": 8.4, "Julie": 8.4}) == "Your picture is saved"


def test_the_question_comes_again_after_a_pause(venue, monkeypatch):
    sent = [(9, commands.Pause()), (9, commands.Resume())]
    assert won(venue, monkeypatch, {"Sam": 14, "Julie": 14}, sent=sent) == "Your picture is saved"


def blurred_faces(souvenir):
    grain = np.abs(cv2.Laplacian(cv2.imread(str(souvenir.picture), 0), cv2.CV_32F))
    smooth = (cv2.blur(grain, (25, 25))[70:700, 70:1530] < 2).astype(np.uint8)
    return cv2.connectedComponents(smooth)[0] - 1


def test_a_player_who_was_not_asked_is_blurred(venue, folder, monkeypatch):
    keep = venue.keep
    monkeypatch.setattr(venue, "keep", lambda log, agreed: keep(log, agreed[:1]))
    won(venue, monkeypatch, {"Sam": 10, "Julie": 10})
    assert blurred_faces(*souvenirs_in(folder)) == 2


def test_a_name_that_is_mended_in_a_championship_is_mended_in_its_souvenirs(folder, cli):
    Path("a.txt").write_text("Sam,Jlie,Abe\nr,r,r")
    cli("championship", "--throws", "a.txt", "--save")
    keep_souvenir(folder, ["Sam", "Jlie"], ["Sam"], lambda s: s.picture.write_bytes(b"x"), 250)
    assert cli("championship", "--resume", "--rename", "Jlie=Julie").status == 0
    cli("history", "--forget", "Julie")
    assert souvenirs_in(folder) == []


def test_a_kiosk_with_no_game_to_offer_is_refused(cli):
    Path("own.toml").write_text("games = ['rpsls']\nfigures = 3")
    assert cli("kiosk", "--headless", "--settings", "own.toml").refused("Add another to games")


def test_a_souvenir_from_the_question_to_forgetting(venue, folder, monkeypatch, cli):
    assert won(venue, monkeypatch, {"Sam": 10, "Julie": 11}) == "Your picture is saved"
    (souvenir,) = souvenirs_in(folder)
    assert blurred_faces(souvenir) == 1
    with av.open(str(souvenir.clip)) as clip:
        assert clip.streams.video[0].codec.name == "h264"
        assert len(list(clip.decode())) > 25
    assert "data:video/mp4" in cli("history", "--html", "-").out
    assert "data:image" not in cli("history", "--html", "-", "--player", "Abe").out
    assert cli("history", "--forget", "julie").status == 0
    assert not list((folder / "souvenirs").iterdir())


def test_the_oldest_make_room_and_a_renamed_player_is_still_found(folder, cli, monkeypatch):
    for n in range(4):
        monkeypatch.setattr("referee.store.souvenirs.now", f"2027-01-01T0{n}:00:00+00:00".strip)
        keep_souvenir(
            folder, [f"P{n}", "Sam"], ["Sam"], lambda s: s.picture.write_bytes(bytes(100)), 250
        )
    assert [souvenir.players[0] for souvenir in souvenirs_in(folder)] == ["P2", "P3"]
    cli("history", "--rename", "P2=Abe")
    cli("history", "--forget", "Abe")
    (left,) = souvenirs_in(folder)
    assert json.loads(left.note.read_text())["players"] == ["P3", "Sam"]
    assert len(list(left.note.parent.iterdir())) == 2


def test_ahyoheek_with_three_figures(cli):
    Path("a.txt").write_text("r,p,s,s\nr,r,s,s")
    record = cli("score", "a.txt", "--figures", "3", "--json", "--save").json
    assert (record["game"], record["figures"]) == ("ahyoheek", 3)
    assert cli("history", "--json").json["matches"][0]["figures"] == 3
    Path("a.txt").write_text("r,p,sp,sc")
    assert "figures" not in cli("score", "a.txt", "--json").json
    assert cli("score", "a.txt", "--figures", "3").refused("Spock is not in this game")
    assert cli("score", "a.txt", "--figures", "3", "--game", "rpsls").refused("Only ahyoheek")
