"""Where a fist has stopped, and where a later hand lies in relation to its strokes."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from referee.tracking.hands import same_size
from referee.tracking.lookup import is_open, travel
from referee.tracking.pumping import WRIST_TRAVEL
from referee.video.geometry import Point
from referee.vision.hand import Hand

DRIFT = 0.5  # palms that a held hand's wrist may move between two looks, or as it opens
STROKE = 3.0  # palms from a fist within which its strokes end
_ON_THE_WAY = 0.75  # of a move, that may be left after passing a place of the last stroke


@dataclass(frozen=True)
class Stop:
    hand: Hand
    _: KW_ONLY
    usual: Point | None = None  # where its player threw last
    upright: bool = False  # whether a face shows that down in the picture is down
    earlier: Sequence[Hand] = ()  # itself elsewhere in its last stroke, the other end first
    returned: bool = False  # whether the stroke before ended here too

    def nears_a_throw(self, later: Hand) -> bool | None:
        """Whether it has gone towards where its player throws, or else down. None if unknown."""
        if self.usual:
            return math.dist(later.centre, self.usual) < math.dist(self.hand.centre, self.usual)
        across, down = (a - b for a, b in zip(later.centre, self.hand.centre, strict=True))
        return down > 0 if abs(down) > abs(across) and (self.upright or down < 0) else None

    def could_be(self, later: Hand) -> bool:
        """A thrown hand may grow, but a crop that it has half left fits its knuckles as a hand."""
        return later.palm > self.hand.palm or same_size(later, self.hand)

    def stayed(self, later: Hand) -> bool:
        """Opening moves the wrist as far as a shallow stroke does, but not to its other end."""
        only_opened = is_open(later) and not self.changed_ends(later)
        return travel(later, self.hand) < (DRIFT if only_opened else WRIST_TRAVEL)

    def retraced(self, later: Hand) -> bool:
        """Whether it has gone the way of its last stroke, and not on beyond its end."""
        move = travel(later, self.hand)
        return any(travel(later, place) < _ON_THE_WAY * move for place in self.earlier)

    def left_its_strokes(self, later: Hand) -> bool:
        """Whether it has gone on from their end, as a hand that is lowered does."""
        move = travel(later, self.hand)
        away = [travel(later, place) > move > DRIFT for place in self.earlier]
        return self.returned and bool(away) and all(away)

    def changed_ends(self, later: Hand) -> bool:
        """Whether it has stopped at the other end of its stroke."""
        return any(2 * travel(later, end) < travel(later, self.hand) for end in self.earlier[:1])

    def at_rest(self, hand: Hand, held: Hand) -> bool:
        """Whether a hand that may be this one is still in its place at the next look."""
        return self.could_be(held) and travel(held, hand) < DRIFT
