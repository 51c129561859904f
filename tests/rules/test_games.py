from collections import Counter
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee import Figure, InputError, Match
from referee.rules.catalogue import games
from referee.rules.figures import FIVE, THREE, clash
from referee.rules.forecast import likely_rounds

NAMES = ["Sam", "Julie", "Abe"]
SHORT = dict(zip("rpsvl", FIVE, strict=True))
WINS = {"rs", "rl", "pr", "pv", "sp", "sl", "vs", "vr", "lv", "lp"}


def play(game, rounds, players=None, **options):
    """Rounds as words of letters, with v for Spock: "rrp srr"."""
    count = len(rounds.split()[0])
    match = Match(game, players or (NAMES[:count] if count <= 3 else count), **options)
    for letters in rounds.split():
        match.play([SHORT[letter] for letter in letters])
    return match


def scores(match):
    return list(match.standing.scores.values())


def test_the_authors_worked_example():
    match = play("trinity", "rrp srr ppp rps prp rss pps psr rpp sss")
    assert [(r.call, *r.standing.scores.values()) for r in match.rounds] == [
        ("hero", 0, 0, 1),
        ("killer", -1, 0, 1),
        ("trinity", -1, 0, 1),
        ("declaration", -1, 0, 1),
        ("killer", -1, -1, 1),
        ("hero", 0, -1, 1),
        ("hero", 0, -1, 2),
        ("natural", 0, -1, 2),
        ("killer", -1, -1, 2),
        ("trinity", -1, -1, 3),
    ]
    assert match.winners == ("Abe",)
    assert match.rounds[1].words == "Killer! Sam is the Victim"


@pytest.mark.parametrize(("game", "letters"), [("classic", "rps"), ("rpsls", "rpsvl")])
def test_every_duel(game, letters):
    for one, other in product(letters, repeat=2):
        match = play(game, one + other)
        assert scores(match) == [one + other in WINS, other + one in WINS]
        assert match.rounds[0].call == ("tie" if one == other else "win")


def test_a_clash_is_put_in_words():
    assert clash(Figure.ROCK, Figure.SPOCK) == "Spock vaporizes rock"
    assert len({clash(*pair) for pair in combinations(FIVE, 2)}) == 10


@pytest.mark.parametrize("letters", ["".join(three) for three in product("rps", repeat=3)])
def test_every_three_way_round(letters):
    beaten = [sum(mine + theirs in WINS for theirs in letters) for mine in letters]
    beating = [sum(theirs + mine in WINS for theirs in letters) for mine in letters]
    gains = [(won == 2) - (lost == 2) for won, lost in zip(beaten, beating, strict=True)]
    assert scores(play("trinity", letters)) == gains
    if len(set(letters)) != 2:
        declared = [int(mine == own) for mine, own in zip(letters, "rps", strict=True)]
        assert scores(play("trinity", f"rps {letters}")) == declared
    sudden = play("sudden-death", letters).standing
    through = [gain == 1 or (-1 in gains and gain == 0) for gain in gains]
    assert [name in sudden.advanced for name in NAMES] == through
    assert bool(sudden.winners) == (-1 in gains)
    assert set(sudden.scores.values()) == {0}


def test_after_an_elimination_only_the_winner_gains():
    match = play("trinity", "srr srr srr rs rr rs rs")
    assert (scores(match), match.winners) == ([-3, 3, 0], ("Julie",))
    assert [played.call for played in match.rounds[3:]] == ["win", "tie", "win", "win"]


@pytest.mark.parametrize(
    ("playoff", "calls", "winner"),
    [
        ("rrr rps rpr", ["trinity", "natural", "hero"], "Julie"),
        ("srr pp sr", ["killer", "tie", "win"], "Abe"),
    ],
)
def test_a_three_way_playoff_leaves_the_scores_alone(playoff, calls, winner):
    match = play("trinity", f"rps rps rps rps {playoff}")
    assert [played.call for played in match.rounds[4:]] == calls
    assert (scores(match), match.winners) == ([3, 3, 3], (winner,))


def test_a_two_way_playoff_leaves_the_third_out():
    match = play("trinity", "rps rrs rps rps rps")
    assert (scores(match), match.standing.in_play) == ([3, 3, 2], ("Sam", "Julie"))
    match.play(["rock", "paper"])
    assert (scores(match), match.winners) == ([3, 3, 2], ("Julie",))


def test_the_hero_steps_aside_in_sudden_death():
    match = play("sudden-death", "prr ss sr")
    assert set(match.rounds[1].throws) == {"Julie", "Abe"}
    assert set(match.winners) == {"Sam", "Abe"}


def test_the_ahyoheek_example():
    entry = play("ahyoheek", "rrsv").record()["rounds"][0]
    assert list(entry["round_points"].values()) == [0, 0, -3, 3]
    assert entry["victory_points"]["Player 4"] == {"spock": 1}


def test_every_ahyoheek_round_of_four():
    for letters in product("rpsvl", repeat=4):
        points = [sum((a + b in WINS) - (b + a in WINS) for b in letters) for a in letters]
        match = play("ahyoheek", "".join(letters))
        assert scores(match) == [int(own == max(points)) for own in points]
        assert match.rounds[0].call == ("tie" if len(set(points)) == 1 else "win")


def test_level_stacks_play_on_and_ties_can_give_nothing():
    assert not play("ahyoheek", "rr rr").finished
    assert play("ahyoheek", "rr rr rs").winners == ("Sam",)
    assert scores(play("ahyoheek", "rr rr", tie_points=False)) == [0, 0]


@given(st.sampled_from(games()[:5]), st.integers(2, 8), st.randoms(use_true_random=True))
def test_any_match_ends_and_undoes_to_its_start(game, count, rng):
    match = Match(game.name, count if game.takes(count) else game.min_players, target=3)
    standings = [match.standing]
    while not match.finished:
        played = match.play({player: rng.choice(game.figures) for player in match.standing.in_play})
        standings.append(played.standing)
        assert played.words
        assert game.name != "trinity" or all(abs(score) <= 3 for score in scores(match))
    assert len(match.winners) == (2 if game.name == "sudden-death" else 1)
    while match.undo():
        standings.pop()
        assert match.standing == standings[-1]


@given(st.lists(st.sampled_from(FIVE), min_size=2, max_size=8), st.randoms(use_true_random=True))
def test_seats_do_not_matter_and_round_points_cancel(thrown, rng):
    throws = {f"P{n}": figure for n, figure in enumerate(thrown)}
    one, other = (
        Match("ahyoheek", list(throws)),
        Match("ahyoheek", rng.sample(list(throws), len(throws))),
    )
    assert dict(one.play(throws).standing.scores) == dict(other.play(throws).standing.scores)
    assert Counter(one.standing.round_points).total() == 0


def test_a_standing_cannot_be_changed():
    with pytest.raises(TypeError):
        Match().standing.scores["Player 1"] = 5


def test_the_forecast_knows_how_long_eight_take():
    assert 42 <= likely_rounds(games()[4], 8, 7) <= 56
    assert likely_rounds(games()[4], 8, 2) in (5, 6, 7)


@pytest.mark.parametrize("throws", [["rock"], ["rock", "spock"], {"Sam": "rock", "Kim": "rock"}])
def test_an_incomplete_or_foreign_round_is_refused(throws):
    match = Match("classic", NAMES[:2])
    with pytest.raises(InputError):
        match.play(throws)
    assert not match.rounds
    assert match.game.figures == THREE
