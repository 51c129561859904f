"""Rendered guests at the kiosk, by hands alone."""

import itertools
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from benchmarks.party import Party
from referee import Event, Figure, Match
from referee.channel import Closed
from referee.cli.kiosk import error_log
from referee.rules.figures import POINT
from referee.session.kiosk.machine import Kiosk
from referee.store.history import History
from referee.store.writers import MatchWriter
from referee.video.buffer import FrameBuffer
from referee.video.frames import Trouble
from referee.views import KioskState, KioskView
from tests.scenes import alter


@pytest.fixture
def visit(reader, folder):
    def run(party, each_frame=lambda frame: None, game=Figure.SCISSORS):
        party.picks = {KioskState.GAME: game, KioskState.AGAIN: Figure.SCISSORS} | party.picks
        frames = (each_frame(frame) or frame for frame in party.frames())
        frames = itertools.takewhile(lambda frame: frame.time < 200, frames)
        with closing(History(folder, pytest.fail)) as history:
            with suppress(Closed):
                party.kiosk(reader, FrameBuffer(frames), folder, history).run()
            return [saved.record for saved in history.matches()]

    return run


def party_of(*groups, **options):
    return Party(groups, fps=15, **options)


def test_four_guests_go_through_the_whole_loop(visit, folder):
    party = party_of(4)
    (record,) = visit(party)
    steps = "ATTRACT JOIN GAME LENGTH RULES LESSON AGAIN GOODBYE ATTRACT"
    assert [state.name for state in party.states] == steps.split()
    assert (record["game"], record["target"], len(record["players"])) == ("ahyoheek", 2, 4)
    assert record["finished"]
    assert party.tally["wrong"] == party.tally["void"] == 0
    assert not (folder / "kiosk.log").read_text()


def test_newcomers_start_quickly_and_sooner_when_they_come_back(visit):
    party = party_of(2, 2)
    party.returning, party.settings = True, replace(party.settings, games=("rpsls",))
    first, second = visit(party)
    assert first["players"] == second["players"]
    assert (party.states.count(KioskState.LESSON), KioskState.GAME in party.states) == (1, False)
    assert party.starts[0] <= 20
    assert party.starts[1] <= 10


def test_four_guests_hold_a_championship(visit, folder):
    party = party_of(4)
    assert [record["game"] for record in visit(party, game=POINT)] == ["sudden-death"] * 2 + [
        "classic"
    ]
    assert party.tally["wrong"] == party.tally["miscounted"] == 0
    with closing(History(folder, pytest.fail)) as history:
        assert history.championships()[0].championship.bracket.champion


def save_match(folder, finish):
    match = Match("classic", ["Sam", "Julie"])
    with closing(History(folder, pytest.fail)) as history:
        for _ in range(1 + finish):
            match.play(["rock", "scissors"])
        MatchWriter(history, match)(Event("end" if finish else "round", None, {}))


def test_a_returning_guest_takes_their_name_and_plays_the_computer(visit, folder):
    save_match(folder, finish=True)
    party = party_of(1)
    party.named, party.returning = {"Sam": party.scene.actors[0]}, True
    record = visit(party, game=Figure.PAPER)[-1]
    assert (record["game"], record["players"], record["finished"]) == (
        "classic",
        ["Sam", "Computer"],
        True,
    )
    assert KioskState.LESSON not in party.states


def test_a_match_cut_short_is_offered_and_carried_on(visit, folder):
    save_match(folder, finish=False)
    party = party_of(2)
    party.picks[KioskState.RESUME] = Figure.PAPER
    (record,) = visit(party)
    assert (record["players"], record["finished"]) == (["Sam", "Julie"], True)


@pytest.mark.parametrize(("guests", "goes_on"), [(4, True), (2, False)])
def test_when_a_guest_walks_off(visit, guests, goes_on):
    party = party_of(guests)

    def leave(_):
        party.scene.actors[1].present &= not party.tally["scored"]

    (record,) = visit(party, leave)
    assert record["finished"] == goes_on
    assert [entry["left"] for entry in record["rounds"] if "left" in entry] == record["players"][
        1:2
    ] * goes_on


def test_void_rounds_bring_help_and_then_an_end(visit):
    party = party_of(2)
    hear = party.hear

    def always_late(event):
        hear(event)
        if event.kind == "countdown":
            alter(party.scene.actors[0], 0.6)

    party.hear = always_late
    (record,) = visit(party)
    assert KioskState.HELP in party.states
    assert [entry["status"] for entry in record["rounds"]] == ["void"] * 5


def test_an_error_is_logged_and_trouble_is_waited_out(visit, folder, monkeypatch):
    explain, calls = Kiosk._explain, []

    def fails_once(self, match):
        calls.append(1)
        return explain(self, match) if len(calls) > 1 else 1 / 0

    monkeypatch.setattr(Kiosk, "_explain", fails_once)
    party = party_of(2)
    (record,) = visit(party, lambda f: replace(f, trouble=Trouble.COVERED) if 2 < f.time < 4 else f)
    assert record["finished"]
    assert KioskState.TROUBLE in party.states
    assert party.states[party.states.index(KioskState.GAME) + 1] is KioskState.ATTRACT
    assert "ZeroDivisionError" in (folder / "kiosk.log").read_text()


def test_the_log_stays_small(folder):
    log = error_log(folder)
    for _ in range(300):
        log.error("x" * 10_000)
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 2**20


def test_a_guest_joins_once_with_both_hands_up_and_a_slow_machine_drops_nobody(visit):
    party = Party([3], fps=15)

    def slowly(frame):
        for actor in party.scene.actors:
            actor.second = Figure.PAPER if party.states[-1:] == [KioskState.JOIN] else None

    frames = party.frames
    party.frames = lambda: (
        frame
        for n, frame in enumerate(frames())
        if party.states[-1:] != [KioskState.JOIN] or n % 24 == 0  # a look every 1.6 s
    )
    (record,) = visit(party, slowly, game=Figure.SCISSORS)
    assert len(record["players"]) == 3


def test_a_bystander_gets_no_label_and_no_vote_and_a_rematch_has_who_is_left(visit):
    party, labels = party_of(2), set()
    party.picks = {KioskState.GAME: Figure.PAPER, KioskState.AGAIN: Figure.PAPER}
    bystanders = []

    def meddle(frame):
        view, scene = party.channel.view, party.scene
        if party.states[-1:] == [KioskState.GAME] and not bystanders:
            bystanders.extend(scene.add_onlooker(x, seed=x) for x in (70, 640, 1210))
        for actor in bystanders:
            actor.showing, actor.present = Figure.SCISSORS, party.states[-1] is KioskState.GAME
        if isinstance(view, KioskView) and view.state is KioskState.GAME:
            labels.add(len(view.markers))
        if party.tally["finished"]:
            scene.actors[0].present = False
        if party.tally["finished"] == 2:
            party.channel.closing.set()

    first, second = visit(party, meddle)
    assert (first["game"], max(labels)) == ("classic", 2)
    assert second["players"] == [first["players"][1], "Computer"]
