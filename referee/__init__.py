"""A camera referee for rock-paper-scissors and its party variants.

The names in `__all__` are the public API, and keep working from release to release. Every
submodule is private.
"""

from referee.api import SeenHand, classify, watch
from referee.errors import InputError, RefereeError
from referee.judging.faults import Fault
from referee.match.events import Event
from referee.match.record import Match, Round
from referee.rules.catalogue import register_game
from referee.rules.figures import Figure
from referee.rules.game import Game, Outcome, Standing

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
    "classify",
    "register_game",
    "watch",
]
