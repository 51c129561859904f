"""Where the refereeing thread and the screen meet: a view goes one way, commands the other."""

import queue
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from referee.judging.countdown import Countdown
from referee.match.record import Round
from referee.rules.figures import Figure
from referee.rules.game import Game, Standing
from referee.tracking.judged import Judged
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.hand import Hand


class Action(Enum):
    PAUSE = auto()
    UNDO = auto()
    CORRECT = auto()
    REPLAY = auto()
    NEW_MATCH = auto()
    CONTINUE = auto()
    NEXT = auto()


@dataclass(frozen=True)
class Command:
    action: Action
    player: str = ""
    figure: Figure | None = None


class Closed(Exception):
    """The window was closed or the source has ended."""


class Stage:
    def __init__(self, watched: bool = False) -> None:
        self.watched = watched  # whether anyone would see skeletons that follow the hands
        self.view: object = None  # replaced whole, so the screen never sees half a change
        self.commands: queue.SimpleQueue[Command] = queue.SimpleQueue()
        self.closing = threading.Event()

    def command(self) -> Command | None:
        if self.closing.is_set():
            raise Closed
        return None if self.commands.empty() else self.commands.get()


class Phase(Enum):
    READY = auto()
    COUNTDOWN = auto()
    LISTENING = auto()  # for the players' own beat
    RESULT = auto()
    REPLAY = auto()
    WON = auto()
    PAUSED = auto()


@dataclass(frozen=True)
class Evidence:
    judged: Judged
    footage: tuple[Frame, ...]  # small copies of the frames round the throw

    SLOWDOWN = 3

    @property
    def seconds(self) -> float:
        """How long the replay takes."""
        return (self.footage[-1].time - self.footage[0].time) * self.SLOWDOWN


@dataclass(frozen=True)
class MatchView:
    game: Game
    standing: Standing
    phase: Phase
    since: float  # when this phase began
    number: int  # of rounds so far
    seats: Mapping[str, Box]
    hands: Mapping[str, Hand] = field(default_factory=dict)
    heads: Mapping[str, Box] = field(default_factory=dict)  # of the players whose faces show
    countdown: Countdown | None = None
    last: Round | None = None
    evidence: Evidence | None = None
    notice: str = ""
    advice: str = ""  # what keeps the round from starting, if it is not a missing hand
    title: str = ""
    layout: str = "auto"  # or "grid" or "circle"
    colours: Mapping[str, int] = field(default_factory=dict)  # by default, the seat's number
