"""What every game has in common: a standing, and a round that leads to the next one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType

from referee.language import N_
from referee.rules.figures import THREE, Figure

Throws = Mapping[str, Figure]


@dataclass(frozen=True)
class Standing:
    """Where a match stands between rounds. Make the next one with `dataclasses.replace`."""

    scores: Mapping[str, int]  # every player, in seat order
    in_play: tuple[str, ...]  # who throws next
    target: int
    winners: tuple[str, ...] = ()  # empty until the match has ended
    tie_points: bool = True
    declared: Mapping[str, Figure] = field(default_factory=dict)
    advanced: tuple[str, ...] = ()
    round_points: Mapping[str, int] = field(default_factory=dict)
    victory_points: Mapping[str, Mapping[Figure, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("scores", "declared", "round_points", "victory_points"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))

    def add(self, points: int, *players: str) -> "Standing":
        """This standing with `points` added to each of the players' scores."""
        gained = {player: self.scores[player] + points for player in players}
        return replace(self, scores={**self.scores, **gained})

    def without(self, *players: str) -> "Standing":
        """This standing with the players taken out of play."""
        return replace(self, in_play=tuple(p for p in self.in_play if p not in players))

    def settled(self) -> "Standing":
        """This standing, ended if exactly one player in play has reached the target."""
        there = tuple(p for p in self.in_play if self.scores[p] >= self.target)
        return replace(self, winners=there) if len(there) == 1 else self


@dataclass(frozen=True)
class Outcome:
    """What one round did."""

    call: str  # the rules' name for it, such as "hero"
    words: str  # the same for people: "Spock vaporizes rock"
    standing: Standing


class Game(ABC):
    """A set of rules. Subclass it, give it a `name` and a `play`, and `register_game` it."""

    name: str
    title: str = ""
    summary: tuple[str, ...] = ()  # the rules in a few short lines, for the screen
    figures: tuple[Figure, ...] = THREE
    chant: tuple[str, ...] = (N_("rock"), N_("paper"), N_("scissors"), N_("shoot"))
    min_players: int = 2
    max_players: int | None = 2
    fixed_target: bool = False

    def default_target(self, players: int) -> int:
        return 2

    def takes(self, players: int) -> bool:
        return self.min_players <= players <= (self.max_players or players)

    @abstractmethod
    def play(self, standing: Standing, throws: Throws) -> Outcome:
        """Score one complete round: `throws` has a figure for everyone in play."""

    def forfeit(self, standing: Standing, offenders: Sequence[str], throws: Throws) -> Standing:
        """The price of a repeated foul. `throws` has the other players' figures."""
        return standing.add(1, *throws).settled()

    def leave(self, standing: Standing, player: str) -> Standing | None:
        """The standing after a player has walked off, or None if the rest cannot go on."""
        after = standing.without(player)
        return after if len(after.in_play) >= 2 else None


def listed(names: Sequence[str]) -> str:
    """ "Sam", "Sam and Abe" or "Sam, Julie and Abe"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def do(names: Sequence[str], verb: str) -> str:
    """ "Sam gains" or "Sam and Abe gain"."""
    return f"{listed(names)} {verb}{'s' if len(names) == 1 else ''}"
