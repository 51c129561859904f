"""A camera referee for rock-paper-scissors and its party variants.

The names in `__all__` are the public API, and keep working from release to release. Every
submodule is private.
"""

from referee.api import SeenHand, TrackedHand, classify, hands, watch
from referee.errors import InputError, RefereeError
from referee.rules.catalogue import register_game
from referee.rules.events import Event
from referee.rules.faults import Fault
from referee.rules.figures import Figure
from referee.rules.game import Game, Outcome, Standing
from referee.rules.record import Match, Round

__all__ = [
    "Event",
    "Fault",
    "Figure",
    "Game",
    "InputError",
    "Match",
    "Outcome",
    "RefereeError",
    "Round",
    "SeenHand",
    "Standing",
    "TrackedHand",
    "classify",
    "hands",
    "register_game",
    "watch",
]
