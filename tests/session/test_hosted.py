"""The lobby, matches and championships together, with a fake round reader and a real history."""

from contextlib import closing, suppress
from functools import partial
from itertools import pairwise

import pytest

from referee import Figure, Match, commands
from referee.channel import Closed
from referee.rules.championship import Championship
from referee.rules.record import from_record
from referee.session.hosted import HostedPlay
from referee.store.history import History
from referee.video.frames import Trouble
from referee.views import BracketView, LobbyView, MatchView, Phase
from tests.session.fakes import Room

NAMES = tuple("ABCDEFG")


class Killed(BaseException):
    pass


@pytest.fixture
def history(folder):
    with closing(History(folder, pytest.fail)) as history:
        history.database._connected().execute("PRAGMA synchronous = OFF")
        yield history


def hosted(room, history):
    return HostedPlay(room.sessions, room.rounds_for, history, True, lambda saved: "page")


def hold(room, history, players=NAMES[:6]):
    with suppress(Closed):
        hosted(room, history).hold(Championship(players))
    return history.championships()[-1].championship


def test_the_bracket_waits_for_the_next_players_and_never_for_a_timer(history):
    room = Room(seconds=300)
    room.script, room.absent = iter(["rock rock scissors"]), {"C"}
    # The last heat's hands stay up, and must come down before they can start the next.
    plan = {100: room.absent.clear, 200: partial(room.absent.add, "D"), 202: room.absent.clear}
    room.at_times(plan)
    hold(room, history)
    starts = [event.time for event in room.events if event.kind == "start"]
    assert starts == pytest.approx([102, 204], abs=0.5)


def test_headless_it_needs_no_key(history):
    assert hold(Room(seconds=900, watched=False), history).bracket.champion


@pytest.mark.parametrize("when", [7, 9, 30], ids=["at the call", "at the cheer", "at the bracket"])
def test_a_won_heat_that_is_played_afresh_is_stored_as_it_is_shown(history, when):
    room = Room(seconds=60)
    room.script = iter(["rock rock scissors", "scissors rock rock"])
    room.at_times({when: partial(room.channel.send, commands.Restart(NAMES[:3]))})
    stored = hold(room, history)
    assert stored.bracket == room.channel.view.bracket
    assert stored.bracket.heats[0].winners == ("B", "C")
    assert len(history.matches()) == 1


def test_the_last_heat_is_reviewed_from_the_bracket_with_its_pictures(history):
    room = Room(seconds=40)
    room.script = iter(["rock rock scissors"])

    def review():
        room.channel.send(commands.Review(*room.channel.view.last_rounds.values()))

    def correct():
        shown = room.channel.view.round
        assert shown.evidence.footage
        assert "Bea" in shown.played.throws
        room.channel.send(commands.Correct(shown.key, "A", Figure.SCISSORS))
        room.channel.send(commands.Correct(shown.key, "C", Figure.ROCK))
        room.channel.send(commands.GoOn())

    rename = partial(room.channel.send, commands.Rename("B", "Bea"))
    room.at_times({17: rename, 20: review, 30: correct})
    assert hold(room, history).bracket.heats[0].winners == ("Bea", "C")


def test_the_lobby_opens_a_finished_championship_so_that_its_final_can_be_reopened(history):
    final = hold(Room(seconds=900, watched=False), history).bracket.heats[-1]
    room = Room(seconds=1)
    room.channel.send(commands.ResumeChampionship())
    room.channel.send(commands.Reopen(final.players))
    with suppress(Closed):
        hosted(room, history).lobby()
    assert (
        history.unfinished_championship().championship.bracket.waiting[0].meeting == final.meeting
    )


def test_a_change_to_the_bracket_is_not_lost_to_a_heat_that_has_just_begun(history):
    room = Room(seconds=10)
    room.at_times({2.5: partial(room.channel.send, commands.Withdraw("A"))})
    assert hold(room, history).bracket.heats[0].absent == ("A",)


def test_a_match_leads_back_to_the_lobby_which_offers_it_again(history):
    room = Room(seconds=30)
    room.at_times({5: partial(room.channel.send, commands.Back())})
    play = hosted(room, history)
    play.play(Match("classic", ["Sam", "Julie"], target=9))
    room.channel.send(commands.StartMatch("classic", ("Sam", "sam"), 2))
    room.channel.on_idle = lambda: room.channel.view.problem and room.channel.closing.set()
    with pytest.raises(Closed):
        play.lobby()
    assert room.channel.view.unfinished_match == ["Sam", "Julie"]
    assert "Duplicate" in room.channel.view.problem


def any_command(rng, view):
    """What a host who saw this view, perhaps some time ago, might send."""
    if isinstance(view, LobbyView):
        game = rng.choice(["rpsls", "trinity", "ahyoheek"])
        players = ("Sam", "Julie", "Computer")[: 2 + (game != "rpsls")]
        new = [commands.StartMatch(game, players, 3), commands.StartChampionship(NAMES)]
        return rng.choice([*new, *[commands.ResumeMatch(), commands.ResumeChampionship()] * 2])
    options = [commands.Pause(), commands.Resume(), commands.GoOn(), commands.GoOn()]
    options += [commands.Back()] * (rng.random() < 0.3)
    if isinstance(view, BracketView):
        heat, name = rng.choice(view.bracket.heats).players, rng.choice(view.bracket.players)
        for kind in (commands.PlayHeat, commands.PutOff, commands.Reopen, commands.Restart):
            options.append(kind(heat))
        options += [
            commands.Withdraw(name),
            commands.Reinstate(name),
            commands.PlayHeat(heat, True),
        ]
        options += [commands.AddPlayer(rng.choice("XYZ")), commands.Rename(name, name + "x")]
        options += [commands.Review(key) for key in view.last_rounds.values()][:1]
        return rng.choice(options)
    typed = {player: rng.choice(view.game.figures) for player in view.standing.in_play}
    options += [commands.TypeIn(), *[commands.TypedRound(typed)] * 3]
    options += [commands.Restart(tuple(view.standing.scores))] * (rng.random() < 0.3)
    if view.round:
        key, player = view.round.earlier or view.round.key, rng.choice(list(view.standing.scores))
        options += [commands.Undo(view.round.key), commands.Review(key)]
        options += [commands.Correct(key, player, rng.choice(view.game.figures))] * 2
    return rng.choice(options)


@pytest.mark.parametrize("seed", range(25))
def test_what_was_last_shown_is_always_what_is_stored(history, seed):
    checked = set()

    def check(room, view):
        if isinstance(view, BracketView) and (view.bracket.withdrawn or view.last_rounds):
            stored = history.championships()[-1].championship
            assert stored.bracket.stages == view.bracket.stages
            assert stored.bracket.waiting == view.bracket.waiting
            checked.add("bracket")
        elif isinstance(view, MatchView) and view.back == "bracket":
            heat = history.championships()[-1].championship.find_match(set(view.standing.scores))
            assert len(heat.rounds if heat else ()) == view.number
            assert not heat or heat.standing == view.standing
        elif isinstance(view, MatchView) and view.number:
            alone = [saved for saved in history.matches() if not saved.championship]
            match = from_record(alone[-1].record)
            assert (len(match.rounds), match.standing) == (view.number, view.standing)
            assert match.rounds[view.round.number - 1].words == view.round.played.words
        checked.update([view.phase] if isinstance(view, MatchView) else [])

    for life in range(3):
        room = Room(seconds=70, seed=seed * 3 + life, players_lead=seed % 4 == 0)
        room.fault_rate = 0.2
        meddle_with(room, partial(check, room))
        with suppress(Closed, Killed):
            hosted(room, history).lobby()
        if not isinstance(room.channel.view, LobbyView):
            check(room, room.channel.view)
        stops = room.kinds("paused", "resumed", "end")
        assert all(a != b or a == "end" for a, b in pairwise(stops))
    assert checked & {"bracket", Phase.RESULT, Phase.TYPING}


def meddle_with(room, check):
    rng, seen = room.rng, []

    def gist(view):
        return view.bracket if isinstance(view, BracketView) else getattr(view, "round", None)

    def on_view(view):
        if not seen or gist(view) != gist(seen[-1]) or rng.random() < 0.05:
            check(view)
        seen.append(view)

    def each_frame(_):
        if rng.random() < 0.04:
            room.channel.send(any_command(rng, rng.choice(seen[-8:])))
        if rng.random() < (0.05 if room.trouble else 0.005):
            room.trouble = None if room.trouble else rng.choice(list(Trouble))
        if rng.random() < 0.0005:
            raise Killed

    room.channel.on_view, room.each_frame = on_view, each_frame
    room.channel.on_idle = lambda: room.channel.send(any_command(rng, seen[-1]))
