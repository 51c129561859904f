"""The kiosk's states, and what it asks the screen to show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from referee.rules.figures import Figure
from referee.rules.game import Game
from referee.vision.hand import Hand


class State(Enum):
    ATTRACT = auto()
    RESUME = auto()
    JOIN = auto()
    GAME = auto()
    LENGTH = auto()
    RULES = auto()
    LESSON = auto()
    PRACTICE = auto()
    MATCH = auto()
    HELP = auto()
    AGAIN = auto()
    GOODBYE = auto()
    TROUBLE = auto()


@dataclass(frozen=True)
class Choice:
    figure: Figure
    label: str
    note: str = ""


@dataclass(frozen=True)
class Marker:
    """A hand, with whose it is and how far its hold has come."""

    hand: Hand
    progress: float = 0.0
    name: str = ""
    colour: int | None = None
    done: bool = False


@dataclass(frozen=True)
class KioskView:
    state: State
    title: str
    lines: Sequence[str] = ()
    markers: Sequence[Marker] = ()
    choices: Sequence[Choice] = ()
    progress: Mapping[Figure, float] = field(default_factory=dict)  # of each choice's hold
    timer: float = 0.0  # the share of this screen's time that has gone
    game: Game | None = None
    leaders: Sequence[tuple[str, int]] = ()  # names and wins
