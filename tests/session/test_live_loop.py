"""Whole matches, from rendered pixels to the winner."""

import time
from dataclasses import replace

import pytest

from referee import Figure, Match
from referee.commands import Correct, Pause, Resume, Undo
from referee.judging.strictness import STRICTNESS
from referee.session.policy import Policy
from referee.video.buffer import LiveBuffer
from referee.video.frames import Trouble
from referee.vision.reader import Reader
from tests.scenes import Game, alter, driver_for, faults, figures, scripted


@pytest.mark.parametrize(
    ("game", "players", "target", "seed"),
    [
        ("classic", 2, 2, 1),
        ("rpsls", 2, 2, 2),
        ("trinity", 3, None, 3),
        ("sudden-death", 3, None, 5),
        ("ahyoheek", 5, 2, 4),
    ],
)
def test_every_game_is_played_to_its_end(reader, game, players, target, seed):
    played = Game(reader, Match(game, players, target=target), seed)
    match = played.run()
    assert match.finished
    assert [dict(each.throws) for each in match.rounds] == played.truth
    assert {each.status for each in match.rounds} == {"scored"}


def on(game, kind, number, action):
    def hear(event):
        if event.kind == kind and sum(e.kind == kind for e in game.events) == number:
            action()

    game.listeners.append(hear)


def test_a_missing_hand_voids_the_round_and_the_next_waits_for_it(reader):
    game = Game(reader, Match("classic", ["Sam", "Julie"], target=1), seed=1)
    julie, back = game.scene.actors[1], 9.0
    on(game, "countdown", 1, lambda: setattr(julie, "present", False))
    game.buffer.taps.append(lambda frame: frame.time > back and setattr(julie, "present", True))
    first, second, *_ = game.run().rounds
    assert (first.status, faults(first)) == ("void", {"Julie": "missing"})
    assert "Julie: " in first.words
    assert second.status == "scored"
    assert second.time > back + 2


def test_the_host_can_undo_and_correct(reader):
    game = Game(reader, Match("rpsls", ["Sam", "Julie"], target=9))
    send, notes = game.channel.send, game.log.notes
    on(game, "round", 1, lambda: send(Undo(notes[-1].key)))
    on(game, "round", 2, lambda: send(Correct(notes[-1].key, "Sam", Figure.LIZARD)))
    on(game, "round", 3, game.channel.closing.set)
    game.run()
    (entry,) = next(event for event in game.events if event.kind == "end").data["record"]["rounds"]
    assert (entry["throws"]["Sam"], entry["corrected"]) == ("lizard", True)


def test_a_pause_stops_the_countdown_until_it_is_lifted(reader):
    game = Game(reader, Match("classic", 2, target=1), seed=1)
    on(game, "beat", 1, lambda: game.channel.send(Pause()))
    game.buffer.taps.append(lambda frame: frame.time == 8 and game.channel.send(Resume()))
    assert game.run().rounds[0].time > 10


@pytest.mark.parametrize("trouble", list(Trouble))
def test_camera_trouble_pauses_the_match_and_voids_nothing(reader, trouble):
    def spoil(frames):
        return (replace(f, trouble=trouble) if 3.3 < f.time < 6 else f for f in frames)

    game = Game(reader, Match("classic", 2, target=1), seed=1, spoil=spoil)
    match = game.run()
    told = {"reason": "unplugged", "in_use": True} if trouble == "in use" else {"reason": trouble}
    assert [event.data for event in game.events if event.kind == "paused"] == [told]
    assert match.finished
    assert {played.status for played in match.rounds} == {"scored"}


def test_the_cameras_delay_makes_nobody_late(reader):
    game = Game(reader, Match("rpsls", 2, target=3), seed=2)
    game.listeners.append(
        lambda e: e.kind == "countdown" and [alter(a, 0.33) for a in game.scene.actors]
    )
    match = game.run()
    assert {played.status for played in match.rounds} == {"scored"}
    last = match.rounds[-1].time
    assert game.log.notes[-1].seen_beat - last == pytest.approx(0.33, abs=0.1)


def test_a_tournament_forfeits_the_second_foul(reader):
    game = Game(
        reader, Match("classic", ["Sam", "Julie"], target=1), strictness=STRICTNESS["tournament"]
    )
    game.listeners.append(lambda e: e.kind == "countdown" and alter(game.scene.actors[1], 0.5))
    match = game.run()
    assert [played.status for played in match.rounds] == ["void", "forfeit"]
    assert match.winners == ("Sam",)


def test_the_computers_throw_does_not_depend_on_the_players(reader):
    def first_round(figure):
        game = Game(reader, Match("classic", ["Sam", "Computer"], target=9), seed=7)
        game.cast.figures = [figure]
        on(game, "round", 1, game.channel.closing.set)
        return game.run().rounds[0].throws

    throws = [first_round(figure) for figure in (Figure.ROCK, Figure.PAPER, Figure.SCISSORS)]
    assert [each["Sam"] for each in throws] == ["rock", "paper", "scissors"]
    assert len({each["Computer"] for each in throws}) == 1


def test_a_slow_reader_looks_less_and_calls_nobody_late():
    class Slow(Reader):
        looked_at = set()  # noqa: RUF012

        def follow(self, picture, window, tries=2):
            self.looked_at.add(id(picture))
            time.sleep(0.15)
            return super().follow(picture, window, tries)

    def camera():  # it has run far ahead by the time that the throw has been read
        for frame in scripted({2.0: "paper rock scissors spock"}, (960, 540)).frames(12):
            time.sleep(0.004)
            yield frame

    match, buffer = Match("ahyoheek", 4), LiveBuffer(camera())
    with Slow(threads=2) as slow:
        driver_for(slow, buffer, match, Policy()).session.throw_at(2.0, 2.0)
    (played,) = match.rounds
    assert (played.status, figures(played)) == ("scored", "paper rock scissors spock")
    assert len(Slow.looked_at) <= 3
    buffer.close()
