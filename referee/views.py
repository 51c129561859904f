"""What the screen is told: plain values, which never change once they are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from referee.commands import RoundKey
from referee.diagnostics import Finding
from referee.judging.countdown import Countdown
from referee.language import N_
from referee.rules.bracket import Bracket, Meeting
from referee.rules.figures import Figure, Sign
from referee.rules.game import Game, Standing
from referee.rules.record import Round
from referee.rules.story import Story
from referee.video.frames import Frame, PackedFrame, Trouble
from referee.video.geometry import Box, Point

TROUBLE_NOTICES = {
    Trouble.UNPLUGGED: N_("No picture: check the camera's cable"),
    Trouble.FROZEN: N_("The picture is frozen: waking the camera"),
    Trouble.COVERED: N_("The camera is covered, or it is too dark"),
    Trouble.IN_USE: N_("The camera is in use: close the other program"),
}


@dataclass(frozen=True)
class HandView:
    points: Sequence[Point]  # the 21 landmarks, in the picture's pixels
    box: Box
    palm: float  # pixels
    figure: Figure | None = None
    odds: Mapping[Figure, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Places:
    """Where the players are in the picture."""

    seats: Mapping[str, Box] = field(default_factory=dict)
    heads: Mapping[str, Box] = field(default_factory=dict)  # of those whose faces show
    layout: str = "auto"  # or "grid" or "circle"
    faces: Sequence[Box] = ()  # everyone's, onlookers' too
    hands: Sequence[Box] = ()  # every one that has just been seen, whoever's it is


@dataclass(frozen=True)
class Evidence:
    """What the camera saw of one round. Times are the camera's."""

    beat: float
    deadline: float  # the earliest player's
    still: Frame  # the picture of the throw
    hands: Mapping[str, HandView]  # as they are in it
    footage: Sequence[Frame | PackedFrame] = ()  # empty where nobody would watch it
    places: Places = field(default_factory=Places)


class Phase(Enum):
    READY = auto()
    COUNTDOWN = auto()
    LISTENING = auto()  # for the players' own beat
    RESULT = auto()
    REPLAY = auto()
    WON = auto()
    ASKING = auto()  # whether the players want a souvenir
    PAUSED = auto()
    STALLED = auto()  # by the camera
    REVIEW = auto()
    TYPING = auto()


@dataclass(frozen=True)
class ShownRound:
    """The round that a view is about: the last, or the one under review."""

    key: RoundKey
    number: int
    played: Round
    story: Story
    evidence: Evidence | None = None
    earlier: RoundKey | None = None
    later: RoundKey | None = None


@dataclass(frozen=True)
class MatchView:
    game: Game
    standing: Standing
    phase: Phase
    since: float  # when this phase began
    number: int  # of rounds so far
    places: Places
    round: ShownRound | None = None
    hands: Mapping[str, HandView] = field(default_factory=dict)
    countdown: Countdown | None = None
    notice: str = ""
    advice: str = ""  # what keeps the round from starting, if it is not a missing hand
    title: str = ""
    colours: Mapping[str, int] = field(default_factory=dict)  # by default, the seat's number
    back: str = ""  # where leaving leads: "lobby" or "bracket", or else out of the program
    streaks: Mapping[str, int] = field(default_factory=dict)
    agreed: Mapping[str, float] = field(default_factory=dict)  # each one's hold, for a souvenir


@dataclass(frozen=True)
class LobbyView:
    unfinished_match: Sequence[str] = ()  # its players
    championship: Bracket | None = None  # the latest, finished or not
    tie_points: bool = True
    problem: str = ""
    first_game: Game | None = None  # to offer in place of the usual one


@dataclass(frozen=True)
class BracketView:
    bracket: Bracket
    last_rounds: Mapping[Meeting, RoundKey] = field(default_factory=dict)  # of heats that have one
    last_heat: Meeting | None = None  # the one that has just been left
    hands: Mapping[str, HandView] = field(default_factory=dict)  # of the next heat's players
    ready: float = 0.0  # how far their hold has come, from 0 to 1
    advice: str = ""  # to them
    notice: str = ""  # to the host
    refused: bool = False  # whether the notice says why something was not done


@dataclass(frozen=True)
class MirrorView:
    hands: Sequence[HandView]
    figures: Sequence[Figure]
    rate: float | None = None  # frames read a second; None for a photo
    counts: Mapping[Figure, int] = field(default_factory=dict)
    trouble: str = ""
    faces: Sequence[Box] = ()


@dataclass(frozen=True)
class GuideView:
    """One step of a calibration."""

    title: str
    lines: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    hands: Sequence[HandView] = ()
    seats: Sequence[Box] = ()
    figure: Figure | None = None
    progress: float = 0.0
    go_on: str = ""  # what going on does here, if anything
    other: str = ""  # and asking for another choice


class KioskState(Enum):
    ATTRACT = auto()
    RESUME = auto()
    JOIN = auto()
    GAME = auto()
    LENGTH = auto()
    RULES = auto()
    LESSON = auto()
    MATCH = auto()
    HEAT = auto()
    HELP = auto()
    AGAIN = auto()
    GOODBYE = auto()
    TROUBLE = auto()


@dataclass(frozen=True)
class Choice:
    sign: Sign
    label: str
    note: str = ""
    progress: float = 0.0  # of its hold


@dataclass(frozen=True)
class Marker:
    """A hand, with whose it is and how far its hold has come."""

    hand: HandView
    progress: float = 0.0
    name: str = ""
    done: bool = False


@dataclass(frozen=True)
class Pointer:
    """A guest who points at the earlier names."""

    across: float  # from 0 at the left of the first to 1 at the right of the last
    progress: float
    colour: int | None


@dataclass(frozen=True)
class KioskView:
    state: KioskState
    title: str
    lines: Sequence[str] = ()
    markers: Sequence[Marker] = ()
    choices: Sequence[Choice] = ()
    timer: float = 0.0  # the share of this screen's time that has gone
    game: Game | None = None
    leaders: Sequence[tuple[str, int]] = ()  # names and wins
    places: Places = field(default_factory=Places)
    colours: Mapping[str, int] = field(default_factory=dict)  # of the guests, as they came
    names: Sequence[str] = ()  # earlier ones, to point at
    pointers: Sequence[Pointer] = ()
    figure: Figure | None = None  # that is being taught
    skip: Sign | None = None  # what ends an explanation


View = MatchView | LobbyView | BracketView | MirrorView | GuideView | KioskView
