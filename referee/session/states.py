"""The states of a match session, each with all that it has to remember."""

from dataclasses import dataclass
from enum import Enum, auto

from referee.commands import RoundKey
from referee.judging.countdown import Countdown
from referee.session.consent import Consent
from referee.video.frames import Trouble


class Ending(Enum):
    DONE = auto()  # someone has won, or enough has been thrown
    LEFT = auto()  # by the host, or because the program is closing
    RESTART = auto()
    ABANDONED = auto()  # by the players


@dataclass(frozen=True)
class Waiting:
    """For every player's hand."""

    until: float  # the earliest that the countdown starts


@dataclass(frozen=True)
class Counting:
    countdown: Countdown
    spoken: int = 0  # words so far; after the last, the round is read


@dataclass(frozen=True)
class Listening:
    """For the players' own beat."""


@dataclass(frozen=True)
class Showing:
    """The last round's call."""

    until: float


@dataclass(frozen=True)
class Replaying:
    """A foul, after its call."""

    until: float


@dataclass(frozen=True)
class Helping:
    until: float


@dataclass(frozen=True)
class Won:
    until: float
    consent: Consent | None = None  # if the players are still to be asked about a souvenir


@dataclass(frozen=True)
class Asking:
    """Whether the players want a souvenir."""

    until: float
    consent: Consent


@dataclass(frozen=True)
class Stalled:
    trouble: Trouble


@dataclass(frozen=True)
class Paused:
    pass


@dataclass(frozen=True)
class Reviewing:
    round: RoundKey


@dataclass(frozen=True)
class Typing:
    pass


@dataclass(frozen=True)
class Over:
    ending: Ending


Held = Paused | Reviewing | Typing  # by the host
Playing = Waiting | Counting | Listening | Showing | Replaying | Helping | Stalled
State = Playing | Held | Won | Asking | Over
