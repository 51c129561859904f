"""What is drawn, and that none of it lies on a face or a hand."""

import itertools
from dataclasses import replace

import numpy as np
import pygame
import pytest

from referee import Fault, Figure, Match
from referee.judging.countdown import Countdown
from referee.language import use_language
from referee.rules import record
from referee.rules.faults import FaultKind
from referee.rules.figures import FIVE, POINT
from referee.screen import people_scene, theme
from referee.screen.clashes import draw_clash
from referee.screen.keys import is_chord
from referee.screen.lettering import lettered
from referee.screen.scenes import off_screen, rendered
from referee.screen.theme import Brand
from referee.session.log import MatchLog
from referee.store.translations import load_language
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import (
    Choice,
    Evidence,
    HandView,
    KioskState,
    KioskView,
    Marker,
    MatchView,
    MirrorView,
    Phase,
    Places,
)

NAMES = ["Zoë", "李小龙", "محمد", "W" * 64, "=1+1", "Дмитрий", "🎉", "Abe"]
SIZES = [(1024, 768), (1920, 1080), (3840, 2160), (1080, 1920), (320, 320)]
ROOM = (31, 77, 13)  # a colour that no drawing has
FRAME = Frame(0.6, np.full((720, 1280, 3), ROOM, np.uint8))
GAMES = [("rpsls", 2), ("trinity", 3), ("ahyoheek", 8)]


def row_of(names, height=220):
    """Their places, with an onlooker's face behind them, and each one's hand beside their head."""
    step = 1280 / len(names)
    side = min(step / 3, 110)
    heads = {p: Box((n + 0.3) * step, height, side, side) for n, p in enumerate(names)}
    seats = {p: Box(n * step, 0, step, 720) for n, p in enumerate(names)}
    behind = Box(0.3 * step + side / 4, max(height - 1.3 * side, 0), side / 2, side / 2)
    boxes = {p: Box(h.x + 1.1 * side, h.y, side * 0.8, side) for p, h in heads.items()}
    hands = {p: HandView([box.centre] * 21, box, side / 2) for p, box in boxes.items()}
    return Places(seats, heads, faces=[*heads.values(), behind]), hands


def view_of(match, phase=Phase.READY, height=220, **details):
    (places, hands), log = row_of(match.players, height), MatchLog(match)
    for notes in log.notes:
        notes.evidence = Evidence(0, 0.3, FRAME, hands)
    count = len(match.rounds)
    return MatchView(
        match.game, match.standing, phase, 0, count, places, log.shown(), hands, **details
    )


def after(game, names, *rounds, **options):
    match = Match(game, names, **options)
    for throws in rounds:
        match.play(throws.split())
    return match


class Drawn:
    def __init__(self, view, size=(1280, 720), time=FRAME.time, brand=None):
        self.canvas, self.texts = off_screen(size), []
        self.canvas.brand, text = brand or Brand(), self.canvas.text

        def noted(words, *details, **named):
            self.texts.append((words, text(words, *details, **named)))
            return self.texts[-1][1]

        self.canvas.text = noted
        self.pixels = rendered(view, replace(FRAME, time=time), self.canvas)
        self.words = " ".join(words for words, _ in self.texts)

    def shows(self, colour):
        return bool((self.pixels[::2, ::2] == colour[::-1]).all(axis=2).any())

    def is_bare(self, box):
        rect = self.canvas.place_box(box).inflate(-2, -2)
        part = self.pixels[rect.top : rect.bottom, rect.left : rect.right]
        return self.canvas.area.contains(rect) and (part == ROOM).all()

    def places_of(self, words):
        return [rect for each, rect in self.texts if each == words]


@pytest.mark.parametrize("phase", [Phase.READY, Phase.RESULT, Phase.WON])
def test_an_overlay_has_green_for_the_picture_and_fits_the_whole_of_it(phase):
    view, canvas = view_of(after("rpsls", 2, "rock paper"), phase), off_screen((1280, 720))
    canvas.keyed = True
    pixels = rendered(view, FRAME, canvas)
    assert not (pixels == ROOM).all(axis=2).any()
    for head in view.places.heads.values():
        assert canvas.place(*head.centre) == head.centre
        assert tuple(pixels[round(head.centre[1]), round(head.centre[0]) + 20]) == (0, 255, 0)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("game", "count"), GAMES)
def test_nothing_lies_on_a_face_or_a_hand(game, count, size):
    match = after(game, NAMES[:count], "paper" + " rock" * (count - 1))
    phases = Phase.READY, Phase.RESULT, Phase.WON, Phase.ASKING
    for phase, height in itertools.product(phases, (30, 330)[: 1 + (size[0] < 2000)]):
        view = view_of(match, phase, height)
        if phase in (Phase.WON, Phase.ASKING):
            view = replace(view, standing=replace(view.standing, winners=match.players[:1]))
        drawn = Drawn(view, size)
        assert all(map(drawn.is_bare, view.places.heads.values())), (phase, height)
        assert all(drawn.is_bare(hand.box) for hand in view.hands.values()), (phase, height)
        assert height < 100 or drawn.is_bare(view.places.faces[-1])
        assert all(drawn.canvas.rect.contains(rect) for _, rect in drawn.texts)


def mirror_of(hands, faces=()):
    odds = dict.fromkeys(FIVE, 0.2)
    read = [replace(hand, figure=Figure.SCISSORS, odds=odds) for hand in hands]
    return MirrorView(read, FIVE, 30, faces=faces)


@pytest.mark.parametrize("size", SIZES[:2] + SIZES[3:4])
def test_the_mirrors_words_keep_off_faces(size):
    box = Box(600, 100, 90, 110)
    faces = Box(580, 250, 130, 130), Box(20, 20, 110, 110)  # under the hand, and in a corner
    drawn = Drawn(mirror_of([HandView([box.centre] * 21, box, 55)], faces), size)
    assert all(map(drawn.is_bare, faces))
    assert len(drawn.places_of("Scissors")) == 2
    assert "30 frames a second" in drawn.words


@pytest.mark.parametrize("phase", [Phase.RESULT, Phase.WON])
def test_names_and_crowns_give_way_to_hands_that_cheer(phase):
    view = view_of(after("classic", 2, "paper rock", target=1), phase, height=330)
    cheers = [Box(head.x, head.y - 150, 110, 120) for head in view.places.heads.values()]
    assert not Drawn(view).is_bare(cheers[1])
    drawn = Drawn(replace(view, places=replace(view.places, hands=cheers)))
    assert all(map(drawn.is_bare, cheers))
    names = [rect for rect in drawn.places_of("Player 2") if drawn.canvas.area.contains(rect)]
    assert [
        rect.collidelist([drawn.canvas.place_box(box) for box in cheers]) for rect in names
    ] == [-1]


def test_names_in_a_tight_row_all_stay_above_the_heads():
    view = view_of(Match("ahyoheek", 3))
    heads = {p: Box(380 + 200 * n, 130, 85, 85) for n, p in enumerate(view.places.heads)}
    places = replace(view.places, heads=heads, faces=list(heads.values()))
    drawn = Drawn(replace(view, places=places, hands={}))
    for player, head in heads.items():
        assert (
            min(rect.bottom for rect in drawn.places_of(player)) < drawn.canvas.place_box(head).top
        )


def test_a_crown_with_no_room_on_the_head_sits_on_the_name(monkeypatch):
    crowned = []
    monkeypatch.setattr(people_scene, "_small_crown", lambda canvas, tag: crowned.append(tag))
    match = after("ahyoheek", NAMES, "paper" + " rock" * 7)
    drawn = Drawn(view_of(match, Phase.RESULT, height=5))
    assert [tag.collidelist(drawn.places_of("Zoë")) >= 0 for tag in crowned] == [True]


@pytest.mark.parametrize("size", SIZES[:2] + SIZES[3:4])
def test_the_mirrors_labels_keep_off_the_hands_and_each_other(size):
    hands = row_of(NAMES)[1].values()
    view = mirror_of(hands)
    drawn = Drawn(view, size)
    labels = [rect for rect in drawn.places_of("Scissors") if drawn.canvas.area.contains(rect)]
    places = [*labels, *(drawn.canvas.place_box(hand.box) for hand in hands)]
    assert len(labels) == len(hands)
    assert not any(one.colliderect(other) for one, other in itertools.combinations(places, 2))


def test_confetti_keeps_off_the_picture_where_hands_may_be_anywhere():
    view = view_of(after("classic", 2, "paper rock", target=1), Phase.WON)
    early, late = (Drawn(replace(view, hands={}, places=Places()), time=t) for t in (2, 2.5))
    assert not np.array_equal(early.pixels, late.pixels)
    area = late.canvas.area.inflate(-20, -20)
    assert (late.pixels[area.top : area.bottom, area.left : area.right] == ROOM).all()


@pytest.mark.parametrize("size", SIZES[:2] + SIZES[3:4])
@pytest.mark.parametrize(
    "state", [KioskState.ATTRACT, KioskState.JOIN, KioskState.LESSON, KioskState.GAME]
)
def test_nor_at_the_kiosk(state, size):
    places, hands = row_of(NAMES[:4])
    view = KioskView(
        state,
        "Title",
        ["A line"],
        [Marker(hand, 0.9, name, done=True) for name, hand in hands.items()],
        [Choice(POINT, "Trinity", "a note", 0.5)] * 3 * (state is KioskState.GAME),
        leaders=[("Sam", 3)],
        places=places,
        colours={name: n for n, name in enumerate(hands)},
        names=NAMES[:5] * (state is KioskState.JOIN),
        figure=Figure.SPOCK if state is KioskState.LESSON else None,
    )
    drawn = Drawn(view, size)
    assert all(map(drawn.is_bare, (*places.faces, *(hand.box for hand in hands.values()))))
    assert "Title" in drawn.words


@pytest.mark.parametrize("size", SIZES[:2] + SIZES[3:4])
@pytest.mark.parametrize(("game", "count"), GAMES)
def test_a_result_tells_who_threw_what_and_who_gained(game, count, size):
    drawn = Drawn(
        view_of(after(game, NAMES[:count], "paper" + " rock" * (count - 1)), Phase.RESULT), size
    )
    assert (len(drawn.places_of("Paper")), len(drawn.places_of("Rock"))) == (1, count - 1)
    assert ("Hero!" if game == "trinity" else "Paper covers rock!") in drawn.words
    assert "Zoë +1" in drawn.words
    (point,), (paper,) = drawn.places_of("+1"), drawn.places_of("Paper")
    assert (
        min(
            [paper, *drawn.places_of("Rock")], key=lambda r: abs(r.x - point.x) + abs(r.y - point.y)
        )
        is paper
    )
    assert all(drawn.shows(theme.player_colour(n)) for n in range(count))


def test_names_and_cards_follow_players_who_swap():
    view = view_of(Match("trinity", ["Sam", "Julie", "Abe"]))
    swapped = Drawn(replace(view, places=row_of(["Abe", "Julie", "Sam"])[0], hands={}))
    assert len(swapped.places_of("Sam")) == 2
    assert max(r.x for r in swapped.places_of("Abe")) < min(r.x for r in swapped.places_of("Sam"))


def test_match_point_a_streak_the_declaration_and_the_podium():
    match = after("classic", 2, "rock scissors", "rock scissors", target=4)
    assert "2 in a row" in Drawn(view_of(match, streaks={"Player 1": 2})).words
    match.play(["rock", "scissors"])
    assert len(Drawn(view_of(match)).places_of("Match point")) == 2
    match.play(["rock", "scissors"])
    won = Drawn(view_of(match, Phase.WON), time=2)
    assert "Player 1 wins!" in won.words
    (winner,), (loser,) = won.places_of("4"), won.places_of("0")
    assert winner.top < loser.top
    assert winner.left < loser.left
    declared = view_of(after("trinity", 3, "rock paper scissors"), Phase.RESULT)
    assert "This is now your bonus figure" in Drawn(declared).words


def test_a_fault_is_told_in_the_screens_language_and_stored_in_english():
    match = Match("classic", 2)
    throws = {"Player 1": Figure.ROCK, "Player 2": None}
    record.append(match, record.judged(match, throws, [Fault("Player 2", FaultKind.MISSING)]))
    use_language(load_language("de").translations)
    try:
        words, stored = Drawn(view_of(match, Phase.RESULT)).words, match.record()
    finally:
        use_language(None)
    assert "Noch einmal! Spieler 2: keine Hand zu sehen" in words
    assert stored["rounds"][0]["words"].startswith("Throw again! Player 2: no hand")


def test_every_verb_has_a_motion_of_its_own():
    ends = set()
    for winner, loser in itertools.permutations(FIVE, 2):
        stills = []
        for seconds in (0, 0.2, 0.5, 2) if winner.beats(loser) else ():
            canvas = off_screen((300, 120))
            draw_clash(canvas, winner, loser, pygame.Rect(30, 10, 230, 100), seconds)
            stills.append(pygame.image.tobytes(canvas.surface, "RGB"))
        assert len(set(stills)) == len(stills)
        ends.update(stills[-1:])
    assert len(ends) == 10


def test_the_ball_moves_between_beats():
    match = Match()
    view = view_of(match, Phase.COUNTDOWN, countdown=Countdown(0, 0.6, match.game.chant))
    assert not np.array_equal(Drawn(view, time=0.9).pixels, Drawn(view, time=1.0).pixels)
    assert "SHOOT!" in Drawn(view, time=2.45).words


def test_an_empty_room_gives_way_to_rendered_players_under_the_hosts_title():
    view = KioskView(KioskState.ATTRACT, "Hold up a hand")
    brand = Brand("Summer Party", np.full((40, 80, 4), (1, 200, 3, 255), np.uint8))
    early, late = (Drawn(view, time=time, brand=brand) for time in (1.2, 3.0))
    assert "Summer Party Rock Paper Scissors" in early.words
    assert early.shows((1, 200, 3))
    assert not early.shows(ROOM[::-1])
    stage = early.canvas.area
    assert not np.array_equal(*(each.pixels[stage.top : stage.bottom] for each in (early, late)))


@pytest.mark.parametrize("name", NAMES)
def test_any_name_fits_its_room(name):
    assert 0 < lettered(name, 40, theme.WHITE, 120).get_width() <= 122


def test_only_a_whole_chord_counts():
    def pressed(mod):
        return is_chord(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_q, mod=mod), pygame.K_q)

    assert pressed(pygame.KMOD_LCTRL | pygame.KMOD_RSHIFT)
    assert not pressed(pygame.KMOD_LCTRL)
