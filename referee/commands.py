"""What the host can ask for. A command names what it is meant for, so it may safely come late."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NewType

from referee.rules.figures import Figure

# One round, for as long as the program runs. Its number would pass to the next after an undo.
RoundKey = NewType("RoundKey", int)


@dataclass(frozen=True)
class Command:
    pass


class GoOn(Command):
    """To the next step, or on with the match."""


class Other(Command):
    """Offer the next choice."""


class Back(Command):
    """Leave the match for where it was started from, or the bracket for the lobby."""


class Pause(Command):
    pass


class Resume(Command):
    """Lift a pause, and nothing else."""


@dataclass(frozen=True)
class RoundCommand(Command):
    round: RoundKey


class Undo(RoundCommand):
    pass


class Review(RoundCommand):
    pass


@dataclass(frozen=True)
class Correct(RoundCommand):
    player: str
    figure: Figure


class TypeIn(Command):
    """Stop the match, and take rounds from the keyboard."""


@dataclass(frozen=True)
class TypedRound(Command):
    throws: Mapping[str, Figure]


@dataclass(frozen=True)
class Restart(Command):
    """A new match, or the same heat afresh."""

    players: tuple[str, ...]


@dataclass(frozen=True)
class StartMatch(Command):
    game: str
    players: tuple[str, ...]
    target: int
    figures: int | None = None


@dataclass(frozen=True)
class StartChampionship(Command):
    players: tuple[str, ...]


class ResumeMatch(Command):
    pass


class ResumeChampionship(Command):
    pass


class BracketCommand(Command):
    """One that only a championship can carry out."""


@dataclass(frozen=True)
class PlayHeat(BracketCommand):
    players: tuple[str, ...]
    typed: bool = False


@dataclass(frozen=True)
class PutOff(BracketCommand):
    players: tuple[str, ...]


@dataclass(frozen=True)
class Reopen(BracketCommand):
    players: tuple[str, ...]


@dataclass(frozen=True)
class Withdraw(BracketCommand):
    player: str


@dataclass(frozen=True)
class Reinstate(BracketCommand):
    player: str


@dataclass(frozen=True)
class AddPlayer(BracketCommand):
    player: str


@dataclass(frozen=True)
class Rename(BracketCommand):
    old: str
    new: str


class ShowResults(BracketCommand):
    pass
