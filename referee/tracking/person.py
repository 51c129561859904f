"""What is known of someone in view: their place, their size and the colour of their top."""

import math
from dataclasses import dataclass

from referee.video.geometry import Box, Point

Clothes = tuple[float, ...]  # a few log levels of the colour under a face

_SAME_CLOTHES, _OTHER_CLOTHES = 0.15, 0.48  # distances
ALIKE = 0.5  # unlikeness, at which one pair of tops in ten is mistaken
IN_THE_WAY = 2.0  # face widths within which another hides their chest
UNWATCHED = 1.0  # seconds between looks in which anyone may have gone anywhere
SWAY = 1.5  # face widths a second: whoever is faster is walking
_STEP = 3.0  # face widths that a brisk walker covers between two looks


@dataclass(frozen=True)
class Sighting:
    place: Point  # the face's centre
    size: float  # its width in pixels
    clothes: Clothes | None  # None where the picture ends under the chin
    view: float  # the picture's width

    @property
    def edge(self) -> int:
        return edge_at(self.place[0], self.size, self.view)

    @property
    def head(self) -> Box:
        return Box(*self.place, 0, 0).grown(self.size / 2)


@dataclass(frozen=True)
class Trail:
    """Where a player's top has gone since their face was last seen."""

    x: float
    heading: int = 0  # -1 or 1, if it last moved left or right
    in_view: bool = False  # at the latest look, and under nobody's face
    lost: bool = False  # whether the last search for it failed
    out: bool = False  # whether the latest look lost it on its way out of the picture
    mixed: bool = False  # whether it may have been exchanged for a like one
    told: bool = False  # whether it has voided a round; if mixed, so does their face, when it shows


@dataclass(frozen=True)
class Person:
    """A player or an onlooker. Without a face, they are the place that their arm comes from."""

    number: int
    place: Point
    size: float  # their face's width in pixels, seen or reckoned from their hand
    has_face: bool = True
    since: float = 0.0  # when they were first seen
    seen: float = 0.0  # and last
    hidden: bool = False  # whether the latest look missed them
    clothes: Clothes | None = None
    odd_looks: int = 0  # in a row, that showed plainly other clothes
    speed: float = 0.0  # pixels a second, to the right
    heading: int = 0  # -1 or 1, if they may have been walking left or right when last seen
    entered: bool = False  # whether they were first seen at the picture's edge
    edge: int = 0  # as at their last sighting
    missed: float = -math.inf  # when a look last missed them
    met: frozenset[int] = frozenset()  # the players whose path they have crossed
    doubles: frozenset[int] = frozenset()  # who might as well be the one at their place
    trail: Trail | None = None
    left: bool = False  # whether their top was followed out of the picture
    unsure: bool = False  # whether someone in a like top may have taken their place unseen

    @property
    def head(self) -> Box:
        return Box(*self.place, 0, 0).grown(self.size / 2)

    @property
    def shows_face(self) -> bool:
        return self.has_face and not self.hidden

    @property
    def is_real(self) -> bool:
        """Whether their face was seen for longer than a false one lasts."""
        return self.has_face and self.seen - self.since > UNWATCHED

    @property
    def in_doubt(self) -> bool:
        """Whether a hand at their place may be another's, as when neither face nor top is there."""
        trail, gone = self.trail, self.is_real and self.missed - self.seen > UNWATCHED
        return self.unsure or (gone and trail is not None and trail.lost and not trail.told)

    @property
    def walks(self) -> bool:
        return abs(self.speed) > SWAY * self.size

    @property
    def leaving(self) -> bool:
        """Whether they were last seen on their way out of the picture."""
        return self.left or self.heads_for(self.edge)

    def heads_for(self, edge: int) -> bool:
        return edge * self.heading > 0

    def apart(self, place: Point) -> float:
        """In face widths."""
        return math.dist(self.place, place) / self.size


def unlikeness(one: Clothes | None, other: Clothes | None) -> float | None:
    """From 0 for the same clothes to 1 for plainly different ones; None if one is unknown."""
    if one is None or other is None:
        return None
    share = (math.dist(one, other) - _SAME_CLOTHES) / (_OTHER_CLOTHES - _SAME_CLOTHES)
    return min(max(share, 0.0), 1.0)


def edge_at(x: float, size: float, view: float) -> int:
    """-1 or 1, if one step to the left or to the right leads out of a picture so wide."""
    return (1 if view - x < x else -1) * (min(x, view - x) < _STEP * size)
