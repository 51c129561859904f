"""All that differs between play, the demo, the kiosk, practice, heats and recordings."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from referee.judging.countdown import USUAL_TEMPO
from referee.judging.strictness import STRICTNESS, Strictness
from referee.judging.verdict import Terms
from referee.rules.figures import Figure
from referee.rules.game import Game
from referee.session.log import MatchLog

# Seconds after the deadline in which a change is looked for. Live, each one delays the verdict.
WATCH_LIVE, WATCH_RECORDING = 0.05, 0.25


@dataclass(frozen=True)
class Policy:
    tempo: float = USUAL_TEMPO
    strictness: Strictness = STRICTNESS["party"]
    players_lead: bool = False
    delay: float = 0.0  # a first guess at the seconds from a beat to its picture
    watch: float = WATCH_LIVE
    watched: bool = False  # whether anyone sees skeletons and replays
    linger: float = 0.0  # seconds for which the winner is shown; with 0, not even the last call
    patience: float = math.inf  # seconds after which a player who shows no hand has left
    enough: Callable[[MatchLog], bool] | None = None  # for throws that do not count: when to stop
    habits: Mapping[str, Sequence[Figure]] = field(default_factory=dict)  # for the computer
    seed: int | None = None
    title: str = ""
    colours: Mapping[str, int] = field(default_factory=dict)
    back: str = ""  # where the host's leaving leads
    # Saves a souvenir that these players have agreed to, and says whether it could.
    keep: Callable[[MatchLog, Sequence[str]], bool] | None = None

    @property
    def unattended(self) -> bool:
        """Whether the session must itself deal with players who cannot go on."""
        return self.patience < math.inf

    def terms(self, game: Game, beat: float, counted: bool = False) -> Terms:
        return Terms(beat, game.figures, self.strictness.limit, self.watch, self.tempo, counted)
