"""Ahyoheek-Spock-Lizard: everyone against everyone, building stacks of one figure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from referee.language import N_
from referee.rules.figures import FIVE, THREE
from referee.rules.game import Game, Outcome, Standing, Throws, do, listed


def _round_points(throws: Throws) -> dict[str, int]:
    counts = Counter(throws.values())
    worth = {
        figure: sum(n * (figure.beats(other) - other.beats(figure)) for other, n in counts.items())
        for figure in counts
    }
    return {player: worth[figure] for player, figure in throws.items()}


def _leaders(points: dict[str, int]) -> list[str]:
    most = max(points.values())
    return [player for player, value in points.items() if value == most]


def _awarded(standing: Standing, throws: Throws, gainers: Sequence[str]) -> Standing:
    stacks, scores = dict(standing.victory_points), dict(standing.scores)
    for player in gainers:
        own = dict(stacks.get(player, {}))
        own[throws[player]] = own.get(throws[player], 0) + 1
        stacks[player], scores[player] = MappingProxyType(own), max(own.values())
    tallest = _leaders({player: scores[player] for player in standing.in_play})
    won = len(tallest) == 1 and scores[tallest[0]] >= standing.target
    return replace(
        standing,
        scores=scores,
        victory_points=stacks,
        round_points=_round_points(throws),
        winners=tuple(tallest) if won else (),
    )


class Ahyoheek(Game):
    name = "ahyoheek"
    title = N_("Ahyoheek-Spock-Lizard")
    summary = (
        N_("Everyone plays everyone at once"),
        N_("The best throw stacks up its figure"),
        N_("The first full stack wins"),
    )
    figures = FIVE
    chant = (N_("two"), N_("one"), N_("go"))
    max_players = None

    def default_target(self, players: int) -> int:
        return max(2, players - 1)

    def play(self, standing: Standing, throws: Throws) -> Outcome:
        gainers = _leaders(_round_points(throws))
        if len(gainers) < len(throws):
            figures = listed([f.label for f in FIVE if any(throws[p] is f for p in gainers)])
            words = f"{figures[0].upper()}{figures[1:]} on top! {do(gainers, 'gain')} a point"
            return Outcome("win", words, _awarded(standing, throws, gainers))
        if standing.tie_points:
            words = "Tie! Everyone gains a point"
            return Outcome("tie", words, _awarded(standing, throws, gainers))
        return Outcome("tie", "Tie! No points", _awarded(standing, throws, []))

    def forfeit(self, standing: Standing, offenders: Sequence[str], throws: Throws) -> Standing:
        return _awarded(standing, throws, _leaders(_round_points(throws)))


class AhyoheekOfThree(Ahyoheek):
    title = "Ahyoheek"
    figures = THREE
