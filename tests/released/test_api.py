"""A program written against release 1.0.0 that uses all of its API. Nothing is taken out."""

import json
from dataclasses import replace

import cv2
import pytest

import referee
from referee import (
    Event,
    Fault,
    Figure,
    Game,
    InputError,
    Match,
    Outcome,
    RefereeError,
    Round,
    SeenHand,
    Standing,
)
from tests.scenes import scripted

NAMES = (
    "Event Fault Figure Game InputError Match Outcome RefereeError Round SeenHand Standing "
    "classify register_game watch"
)


def test_the_names_and_the_errors():
    assert set(NAMES.split()) <= set(referee.__all__)
    with pytest.raises(InputError) as caught:
        Match("chess")
    assert isinstance(caught.value, RefereeError)
    assert isinstance(caught.value, ValueError)


def test_figures():
    assert list(Figure) == ["rock", "paper", "scissors", "spock", "lizard"]
    assert Figure.SPOCK.beats(Figure.ROCK)
    assert Figure("spock").label == "Spock"


def test_a_match_from_throws():
    match = Match(game="ahyoheek", players=["Sam", "Julie"], target=1, tie_points=False)
    assert match.play(["rock", Figure.ROCK]).call == "tie"
    played = match.play(throws={"Julie": "spock", "Sam": "rock"})
    assert isinstance(played, Round)
    assert (played.status, played.call, played.time, played.faults) == ("scored", "win", None, ())
    assert (played.corrected, dict(played.offsets), played.left) == (False, {}, None)
    assert (dict(played.throws), "Julie" in played.words) == (
        {"Sam": "rock", "Julie": "spock"},
        True,
    )
    standing = played.standing
    assert (standing, standing.target, standing.tie_points) == (match.standing, 1, False)
    assert (dict(standing.scores), standing.winners) == ({"Sam": 0, "Julie": 1}, ("Julie",))
    assert dict(standing.round_points) == {"Sam": -1, "Julie": 1}
    assert standing.victory_points["Julie"][Figure.SPOCK] == 1
    assert (dict(standing.declared), standing.advanced) == ({}, ())
    assert (match.game.name, match.players) == ("ahyoheek", ("Sam", "Julie"))
    assert (match.finished, match.winners, len(match.rounds)) == (True, ("Julie",), 2)
    assert match.record()["format"] == 1
    assert (match.undo(), match.finished) == (played, False)
    assert [Match(players=n).game.name for n in (2, 3, 4)] == ["rpsls", "trinity", "ahyoheek"]


class RockIsOut(Game):
    name, title, summary = "rock-is-out", "Rock is out", ("Do not throw rock",)
    figures, chant = (Figure.ROCK, Figure.PAPER), ("ready", "go")
    min_players, max_players, fixed_target = 3, None, False

    def default_target(self, players):
        return 1

    def play(self, standing, throws):
        after = standing.without(*(p for p, figure in throws.items() if figure == "rock"))
        after = after.add(1, *after.in_play) if len(after.in_play) == 1 else after
        return Outcome(call="out", words="Rock is out", standing=after.settled())

    def forfeit(self, standing, offenders, throws):
        return standing.without(*offenders)


def test_a_game_of_ones_own(monkeypatch):
    from referee.rules import catalogue

    monkeypatch.setattr(catalogue, "_GAMES", dict(catalogue._GAMES))
    game = RockIsOut()
    referee.register_game(game)
    match = Match("rock-is-out", 3)
    assert match.play(["rock", "paper", "rock"]).standing.winners == ("Player 2",)
    start = Standing(scores={"A": 0, "B": 0, "C": 0}, in_play=("A", "B", "C"), target=1)
    assert game.leave(start, "A") == replace(start, in_play=("B", "C"))
    assert (game.takes(2), game.takes(9)) == (False, True)


def test_classify():
    picture = scripted({2.0: "spock"}, (640, 480)).picture(2.5)
    cv2.imwrite("spock.png", picture)
    (hand,), (in_three,) = referee.classify("spock.png"), referee.classify(picture, figures=3)
    assert (hand.figure, in_three.figure) == (Figure.SPOCK, Figure.PAPER)
    assert (len(hand.box), len(hand.landmarks), hand.confidence > 0.75) == (4, 21, True)
    assert hand == SeenHand(hand.figure, hand.confidence, hand.box, hand.landmarks)


@pytest.mark.parametrize("kind", ["path", "arrays", "pairs"])
def test_watch(duel_video, kind):
    scene = scripted({2.0: "paper rock"}, (640, 360))
    frames = {
        "path": duel_video,
        "arrays": (frame.image for frame in scene.frames(3, 20)),
        "pairs": ((frame.time, frame.image) for frame in scene.frames(3, 20)),
    }[kind]
    match = Match("classic", 2, target=1)
    options = {"beats": [2.0], "seats": "1x2", "strictness": "tournament", "fps": 20}
    events = list(referee.watch(frames=frames, match=match, **options))
    assert [event.kind for event in events] == ["start", "round", "end"]
    assert events[1] == Event(kind="round", time=events[1].time, data=events[1].data)
    assert json.loads(events[2].to_json())["record"] == match.record()
    assert match.winners == ("Player 1",)


def test_a_fault():
    scene, match = scripted({2.0: "paper rock"}, (640, 360)), Match()
    scene.actors[1].present = False
    list(referee.watch((frame.image for frame in scene.frames(4)), match, beats=[2]))
    (fault,) = match.rounds[0].faults
    assert fault == Fault(player="Player 2", kind=fault.kind, advice=fault.advice)
    assert (fault.kind, fault.kind.is_foul) == ("missing", False)
    assert fault.words.startswith("Player 2: ")
