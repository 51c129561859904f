"""Gives every hand to its likeliest owner, and says where another answer is nearly as good."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

from referee.language import N_
from referee.tracking.evidence import RAISED, Candidate
from referee.tracking.matching import best_pairs

NOBODYS = 4.0  # the reach at which a hand is as likely to be that of someone unseen
CLOSE = 1.0  # log odds: an answer that leads by less is in doubt
_TRESPASS = 2.0  # a wrong call costs more than a rethrow, so a nearer owner counts double
_DOUBTFUL, _TOO_FAR = 1.6, 3.5  # the lead of another in reach: for doubt, and for no claim at all


class Doubt(Enum):
    """The values say what to do."""

    WHOSE = N_("whose hand is that? Onlookers, hands down")
    BEHIND = N_("whose hand is that? Onlookers, hands down and step aside")
    NEIGHBOURS = N_("whose hand is whose? Stand further apart")
    CROWDED = N_("too many hands are up. Onlookers, hands down")
    WHO = N_("who is who? Stand where your name is")
    HIDDEN = N_("someone walked in front. Onlookers, go round the back")
    CUT = N_("the picture jumped during the throw")
    PAUSED = N_("was that rock? Once more, to be sure")
    BRIEF = N_("hold your figure for half a second")
    UNEVEN = N_("was that a throw? Count in a steady rhythm")
    RESTING = N_("hold your hand up, and out")
    WHICH = N_("throw with one hand only")

    @property
    def involves_others(self) -> bool:
        """Whether it may well be someone else's doing, and not this player's."""
        return self not in (Doubt.PAUSED, Doubt.BRIEF, Doubt.UNEVEN, Doubt.RESTING, Doubt.WHICH)


@dataclass(frozen=True)
class Claimant:
    """Someone who may own hands, with a value for each candidate."""

    reaches: Sequence[float]
    worths: Sequence[float]
    handicap: float = 0.0  # how much less they are expected to throw than a player in view
    supposed: bool = False  # whether nothing but one hand shows that there is such an onlooker


class Ownership:
    """Each claimant throws with one hand at most. The rest are second hands, or nobody's."""

    def __init__(self, claimants: Sequence[Claimant], hands: Sequence[Candidate]) -> None:
        self._claimants, self._hands = claimants, hands
        nearest = [min([NOBODYS, *(c.reaches[n] for c in claimants)]) for n in range(len(hands))]
        self._trespass = [
            [r - least for r, least in zip(c.reaches, nearest, strict=True)] for c in claimants
        ]
        self.gains = [
            [
                worth - max(_TRESPASS, worth / _TOO_FAR) * trespass - claimant.handicap
                for worth, trespass in zip(claimant.worths, row, strict=True)
            ]
            for claimant, row in zip(claimants, self._trespass, strict=True)
        ]
        self.pairs = best_pairs(self.gains)

    def throw(self, claimant: int) -> tuple[Candidate | None, float]:
        """This claimant's hand, and its worth."""
        n = self.pairs.get(claimant)
        return (None, 0.0) if n is None else (self._hands[n], self._claimants[claimant].worths[n])

    def doubt(self, claimant: int, players: Collection[int]) -> Doubt | None:
        """Whether the next best answer is close, and would change this claimant's throw."""
        chosen, holders = self.pairs.get(claimant), {n: c for c, n in self.pairs.items()}
        if chosen is None:
            gains = self.gains[claimant]
            lost_to = (c for n, c in holders.items() if gains[n] > max(self.gains[c][n] - CLOSE, 0))
            return next((Doubt.NEIGHBOURS if c in players else Doubt.WHOSE for c in lost_to), None)
        if self._has_twin(claimant, chosen):
            return Doubt.WHOSE
        without = [list(row) for row in self.gains]
        for n, hand in enumerate(self._hands):
            without[claimant][n] *= hand.figure is not self._hands[chosen].figure
        other = best_pairs(without)
        trespass = self._trespass[claimant]
        if trespass[chosen] < _DOUBTFUL and self._total(self.pairs) - self._total(other) >= CLOSE:
            return None
        taker = next((c for c, n in other.items() if n == chosen), None)
        instead = other.get(claimant)
        if taker is not None:
            return Doubt.NEIGHBOURS if taker in players else Doubt.WHOSE
        for held in (chosen, instead):
            if held is not None and trespass[held]:
                neighbours = any(not self._trespass[player][held] for player in players)
                return Doubt.NEIGHBOURS if neighbours else Doubt.WHOSE
        if instead is None:
            return Doubt.RESTING
        # A hand that has gone, and one that has come, are most likely one hand on its way.
        return None if self._hands[chosen].lost != self._hands[instead].lost else Doubt.WHICH

    def _has_twin(self, claimant: int, chosen: int) -> bool:
        """Whether a second left hand, or right, has gone up within reach: one is a stranger's."""
        hand, own = self._hands[chosen], self._claimants[claimant]
        explained = {n for c, n in self.pairs.items() if not self._claimants[c].supposed}
        return any(
            other.is_from_the_side_of(hand)
            and other.figure not in (None, hand.figure)
            and other.changed
            and not other.lost
            and n not in explained
            and own.reaches[n] < NOBODYS + CLOSE
            and own.worths[n] >= RAISED
            for n, other in enumerate(self._hands)
        )

    def _total(self, pairs: dict[int, int]) -> float:
        return sum(self.gains[claimant][hand] for claimant, hand in pairs.items())
