import pytest

from referee import Match
from referee.rules.record import standing_before
from referee.rules.story import match_points, ranking, story_of, streaks


def played(game, *rounds, **options):
    match = Match(game, list("ABCD")[: len(rounds[0].split())], **options)
    for throws in rounds:
        match.play(throws.split())
    return match


@pytest.mark.parametrize(
    ("game", "throws", "clash", "scorers", "losers"),
    [
        ("rpsls", "rock spock", ("spock", "rock"), "B", ""),
        ("trinity", "rock scissors rock", ("rock", "scissors"), "", "B"),
        ("trinity", "rock scissors paper", None, "", ""),
        ("ahyoheek", "rock rock paper spock", ("paper", "rock"), "C", ""),
    ],
)
def test_who_beat_whom(game, throws, clash, scorers, losers):
    match = played(game, throws)
    story = story_of(standing_before(match, 0), match.rounds[0])
    assert (story.clash, story.scorers, story.losers) == (clash, (*scorers,), (*losers,))


def test_a_second_stack_is_a_point_too():
    match = played("ahyoheek", "paper rock", "rock scissors", target=3)
    assert story_of(standing_before(match, 1), match.rounds[1]).scorers == ("A",)


def test_match_point_needs_the_tallest_stack():
    both = "paper paper rock"
    assert match_points(played("ahyoheek", both, both, "rock paper paper").standing) == ()
    assert match_points(played("ahyoheek", both, both).standing) == ("A", "B")
    assert match_points(played("classic", "rock rock", target=1).standing) == ()


def test_a_tie_breaks_no_streak_and_a_loss_does():
    rounds = ["paper rock", "rock rock", "paper rock"]
    for more, streak in (([], {"A": 2}), (["rock paper"], {})):
        match = played("classic", *rounds, *more, target=9)
        assert streaks(standing_before(match, 0), match.rounds) == streak


def test_equals_share_a_place():
    match = played("ahyoheek", "rock paper rock", target=1)
    assert ranking(match.standing) == [(1, "B"), (2, "A"), (2, "C")]
