"""The kiosk's menus, names and offers, from plain values."""

import itertools
import random
from contextlib import closing, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pytest

from referee import Figure, Match, commands
from referee.channel import Closed
from referee.language import use_language
from referee.rules.championship import Championship
from referee.rules.figures import FIVE, POINT
from referee.session.kiosk.holding import Holdings
from referee.session.kiosk.joining import Joining
from referee.session.kiosk.menus import Menus
from referee.session.kiosk.names import are_alike, playful_name
from referee.session.kiosk.offers import offers_for
from referee.store.history import History
from referee.store.settings import Settings
from referee.store.standings import tonight
from referee.store.translations import LANGUAGES, load_language
from referee.store.writers import ChampionshipWriter, MatchWriter
from referee.tracking.person import Person
from referee.tracking.seats import Seating
from referee.views import KioskState, KioskView
from tests.session.fakes import HAND, Room

ROCK, PAPER, SCISSORS = FIVE[:3]


def hand(sign, x=100.0):
    odds = [float(sign == each) for each in (*FIVE, POINT)]
    crop, points = SimpleNamespace(angle=0), np.full((21, 2), x)
    known = {"centre": (x, 0), "palm": 50, "box": HAND.box, "is_pointing": sign == POINT}
    return SimpleNamespace(odds=odds, crop=crop, points=points, **known)


def menus_with(script):
    """`script` gives the one guest's sign from each time on."""
    room = Room(seconds=15)

    def in_view(_seating, frame):
        sign = script[max(time for time in script if time <= frame.time)]
        return {"Sam": hand(sign, 100 + 90 * int(frame.time / 3))} if sign else {}

    people = SimpleNamespace(people=[])
    tracker = SimpleNamespace(glance=lambda *_: Seating(), in_view=in_view, people=people)
    menus = Menus(room.channel, room.sessions.clock, tracker, Settings)
    menus.seat(menus.floor, {"Sam": 0})
    return menus


@pytest.mark.parametrize(
    ("script", "usual", "choice"),
    [
        ({0: ROCK}, True, None),
        ({0: SCISSORS, 1: ROCK}, False, None),
        ({0: None, 1: ROCK}, True, None),
        ({0: SCISSORS}, True, None),
        ({0: PAPER}, False, None),
        ({0: PAPER}, True, 0),
        ({0: PAPER, 1: None, 2: PAPER}, False, 0),
        ({0: ROCK, 1: SCISSORS}, False, 1),
        ({0: PAPER, 1.5: POINT}, True, 2),
    ],
)
def test_only_a_sign_made_for_the_screen_chooses_and_a_fist_never(script, usual, choice):
    chosen = None
    with suppress(Closed):
        chosen = menus_with(script).choose(KioskState.GAME, "", [("", "")] * 3, usual)
    assert chosen == choice


def test_nothing_is_chosen_while_the_hosts_settings_are_open():
    menus = menus_with({0: ROCK, 1: SCISSORS})
    menus._channel.send(commands.Pause())
    with pytest.raises(Closed):
        menus.choose(KioskState.GAME, "", [("", "")] * 3)


@pytest.mark.parametrize(("script", "seconds"), [({0: SCISSORS}, 5), ({0: ROCK, 1: SCISSORS}, 1.4)])
def test_scissors_skip_an_explanation(script, seconds):
    menus = menus_with(script)
    menus.tell(KioskView(KioskState.RULES, ""), 5)
    assert menus.elapsed == pytest.approx(seconds, abs=0.2)


@pytest.mark.parametrize(
    ("sign", "learned"), [(Figure.SPOCK, True), (PAPER, False), (SCISSORS, None)]
)
def test_a_lesson_says_who_needs_practice(sign, learned):
    view = KioskView(KioskState.LESSON, "", figure=Figure.SPOCK)
    assert menus_with({0: ROCK, 1: sign}).teach(view, ["Sam"]) is learned


@pytest.mark.parametrize("code", LANGUAGES)
def test_guests_names_differ_at_a_glance_and_none_is_given_twice(code):
    rng, known = random.Random(0), []
    use_language(load_language(code).translations)
    try:
        for _match in range(12):
            names = []
            for _guest in range(8):
                names.append(playful_name(known, names, rng))
            assert not any(are_alike(*pair) for pair in itertools.combinations(names, 2)), names
            known = names + known
    finally:
        use_language(None)
    assert len(set(known)) == len(known)
    assert are_alike("Cosmic Yak", "Plucky Yak")


def test_a_guest_points_through_the_pages_to_their_name():
    known, person = [f"Name {n}" for n in range(7)], Person(1, (500, 100), 100)
    joining, holdings, now = Joining(known, 1.0, random.Random(0)), Holdings(), 0.0
    for x, seconds in ((670, 1.0), (470, 1.0)):  # at "More", and then at the third of five places
        for _ in range(round(seconds / 0.1)):
            now += 0.1
            joining.update(holdings.update({"1": hand(POINT, x)}, now), {"1": person}, now)
    assert [guest.name for guest in joining.guests] == ["Name 5"]


@pytest.mark.parametrize(
    ("guests", "settings", "offers"),
    [
        (1, {}, "classic 3, rpsls 5, ahyoheek 5"),
        (2, {"figures": 3}, "classic 3, trinity 3, sudden-death 3"),
        (4, {}, "ahyoheek 3, ahyoheek 5, championship"),
        (8, {"figures": 3}, "ahyoheek 3, championship"),
        (3, {"games": ("classic", "trinity")}, "trinity 3"),
        (4, {"games": ("classic", "trinity")}, ""),
    ],
)
def test_what_is_offered(guests, settings, offers):
    games = offers_for(guests, replace(Settings(), **settings))
    assert ", ".join(f"{g.name} {len(g.figures)}" if g else "championship" for g in games) == offers


def test_the_guests_championship_leaves_the_hosts_to_be_resumed(folder):
    with closing(History(folder, pytest.fail)) as history:
        ChampionshipWriter(history, Championship(["Sam", "Julie", "Abe"])).save()
        ChampionshipWriter(history, Championship(["A", "B", "C"]), at_kiosk=True).save()
        assert len(history.championships()) == 2
        assert history.resume_championship().championship.players[0] == "Sam"


def test_the_leaderboard_is_tonights(folder, monkeypatch):
    now = datetime.fromisoformat("2027-01-01T02:00+01:00")
    with closing(History(folder, pytest.fail)) as history:
        for hours, name in ((20, "Noon"), (8, "Early"), (4, "Eve"), (1, "Late")):
            monkeypatch.setattr("referee.store.rows.now", (now - timedelta(hours=hours)).isoformat)
            match = Match("classic", [name, "Other"], target=1)
            match.play(["paper", "rock"])
            MatchWriter(history, match).save()

        def winners(*moments):
            return {career.name for career in tonight(history, *moments) if career.wins}

        assert winners(now) == {"Early", "Eve", "Late"}
        assert winners(now, now - timedelta(hours=2)) == {"Late"}
        assert winners(now + timedelta(hours=9)) == set()


def test_a_pointing_finger_survives_one_look_as_a_fist_but_not_a_real_one():
    holdings = Holdings()
    signs = [POINT] * 3 + [Figure.ROCK, POINT] + [Figure.ROCK] * 4
    looks = [replace(holdings.update({"1": hand(s)}, n * 0.12)["1"]) for n, s in enumerate(signs)]
    assert (looks[4].sign, looks[4].since) == (POINT, 0)
    assert looks[-1].sign is Figure.ROCK
