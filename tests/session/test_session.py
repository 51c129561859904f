"""The state machine, with a fake round reader. The first throw is at 3.4 s, the second at 8.6."""

import math
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise

import pytest

from referee import Figure, Match
from referee.commands import Correct, GoOn, Pause, Resume, Review, TypedRound, TypeIn, Undo
from referee.session.states import Ending
from referee.store.history import History
from referee.store.writers import MatchWriter
from referee.video.frames import Trouble
from referee.views import KioskView, Phase
from tests.session.fakes import Room


def duel(target=9):
    return Match("classic", ["Sam", "Julie"], target=target)


def room_of(*rounds, **options):
    room = Room(**options)
    room.script = iter(rounds)
    return room


def thrown(match):
    return [" ".join(figure or "?" for figure in r.throws.values()) for r in match.rounds]


def on_the_shown_round(room, command, *details):
    return lambda: room.channel.send(command(room.channel.view.round.key, *details))


def seconds_in(room, phase):
    shown = [(time, view.phase) for time, view in room.views if not isinstance(view, KioskView)]
    return sum(b - a for (a, was), (b, _) in pairwise(shown) if was is phase)


def test_a_correction_made_while_the_next_round_is_read_changes_its_own_round():
    room, match = room_of("rock paper", "paper paper", seconds=10), duel()
    room.at_times({8.45: on_the_shown_round(room, Correct, "Julie", Figure.SCISSORS)})
    room.play(match)
    assert thrown(match) == ["rock scissors", "paper paper"]
    assert dict(match.standing.scores) == {"Sam": 1, "Julie": 0}
    told = [(e.kind, e.data["number"]) for e in room.events if e.kind in ("round", "undo")]
    assert told == [("round", 1), ("round", 2), ("undo", 2), ("round", 1), ("round", 2)]


def test_so_does_an_undo_however_often_it_is_sent():
    room, match = room_of("rock paper", "paper paper", seconds=10), duel()
    undo = on_the_shown_round(room, Undo)
    room.at_times({8.45: undo, 8.5: undo})
    room.play(match)
    assert thrown(match) == ["paper paper"]


def test_rounds_that_a_correction_cuts_off_come_back_with_the_next():
    room, match = room_of("rock rock", "paper paper", seconds=13), duel(target=1)

    def correct(figure):
        room.channel.send(Correct(room.log.notes[0].key, "Sam", figure))

    def look():
        assert (thrown(match), match.winners) == (["paper rock"], ("Sam",))
        assert "left out: 1" in room.channel.view.notice
        correct(Figure.ROCK)

    def review():
        room.channel.send(Review(room.log.notes[0].key))

    room.at_times({10: review, 11: partial(correct, Figure.PAPER), 12: look})
    room.play(match)
    assert thrown(match) == ["rock rock", "paper paper"]


@pytest.mark.parametrize("players_lead", [False, True])
def test_commands_are_obeyed_during_camera_trouble(players_lead):
    room, match = room_of("rock paper", seconds=16, players_lead=players_lead), duel()
    room.at_times(
        {
            4.5: partial(setattr, room, "trouble", Trouble.UNPLUGGED),
            8: on_the_shown_round(room, Correct, "Sam", Figure.SCISSORS),
            12: partial(room.channel.send, Pause()),
            13: partial(setattr, room, "trouble", None),
        }
    )
    room.play(match)
    assert thrown(match) == ["scissors paper"]
    assert room.views[-2][1].phase is Phase.PAUSED
    assert room.kinds("paused", "resumed") == ["paused", "resumed", "paused"]


@pytest.mark.parametrize("players_lead", [False, True])
@pytest.mark.parametrize("target", [1, 9])
def test_a_verdict_that_comes_late_is_still_shown(players_lead, target):
    room = room_of("rock paper", seconds=10, players_lead=players_lead, linger=math.inf)
    room.reading_takes = 2.9 - players_lead * 0.5
    room.play(duel(target))
    assert seconds_in(room, Phase.RESULT) >= 1.3


def test_a_foul_is_replayed_after_its_call():
    room = Room(seconds=11)
    room.rng.choice, room.fault_rate = lambda options: options[-1], 1.0
    room.play(duel())
    phases = list(dict.fromkeys(view.phase for _, view in room.views))
    assert phases == [Phase.READY, Phase.COUNTDOWN, Phase.RESULT, Phase.REPLAY]


def test_a_review_and_typing_hold_the_match_until_the_host_goes_on():
    room, match = room_of("rock paper", "rock rock", seconds=45), duel()
    send, typed = room.channel.send, {"Sam": Figure.PAPER, "Julie": Figure.ROCK}
    plan = {
        5: on_the_shown_round(room, Review),
        10: partial(send, Resume()),
        20: partial(send, TypeIn()),
        25: partial(send, TypedRound(typed)),
        26: partial(send, TypedRound({"Sam": Figure.PAPER})),
        40: partial(send, GoOn()),
    }
    room.at_times(plan)
    room.play(match)
    assert thrown(match) == ["rock paper", "paper rock", "rock rock"]
    assert match.rounds[-1].time > 44


def test_patience_is_whole_after_the_help_screen():
    room = room_of("? rock", "? rock", patience=12)
    room.at_times({13: partial(room.absent.add, "Sam")})
    assert room.play(duel()) is Ending.ABANDONED
    helped = max(time for time, view in room.views if isinstance(view, KioskView))
    assert room.now() - helped == pytest.approx(12, abs=0.3)


def test_practice_ends_after_one_call():
    room = Room(linger=5, enough=lambda log: bool(log.notes))
    assert room.play(duel()) is Ending.DONE
    assert room.kinds("round") == ["round"]
    assert seconds_in(room, Phase.RESULT) > 2


def test_undoing_a_resumed_matchs_only_round_is_saved(folder):
    match = duel()
    match.play(["rock", "paper"])
    with closing(History(folder, pytest.fail)) as history:
        MatchWriter(history, match).save()
        (key, resumed), room = history.resume(), Room(seconds=1)
        room.at_times({0.5: on_the_shown_round(room, Undo)})
        room.play(resumed, MatchWriter(history, resumed, key))
        assert history.matches() == []


@pytest.mark.parametrize("watched", [True, False])
def test_cheering_hands_are_looked_for_on_a_screen_and_never_during_a_count(watched):
    room = room_of("rock rock", "paper rock", seconds=20, linger=4)
    room.sessions.policy = replace(room.sessions.policy, watched=watched)
    room.play(duel(target=1))
    phases = {view.phase for time, view in room.views if time in room.spotted}
    assert phases == ({Phase.RESULT, Phase.WON} if watched else set())
