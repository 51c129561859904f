"""How much a hand looks like a throw, and like one person's. Everything is weighed in log odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from referee.rules.figures import Figure
from referee.tracking.person import Person
from referee.video.geometry import Box, Point
from referee.vision.bodies import PALM_IN_FACES

# What a hand is worth as a throw. Raised and still it has about 3, and thrown about 7.
_IN_VIEW, _FIGURE, _CHANGED, _STROKE, _HELD = 1.5, 1.5, 1.5, 3.0, 3.0
_UNSURE, _LOST, _UNDERNEATH, _LOW, _POINTS_DOWN, _HANGS, _LEFT_LYING = 3, 3, 2.5, 4.5, 1.5, 2.5, 3.5
_PHANTOM, _NO_THROW = 1.2, -10.0
RAISED, THROWN = 2.0, 5.5  # the worths from which a hand is surely up, and needs no rival sought
# Each pair is where a sign starts to count, and where it counts in full.
_STROKES = 0.15, 0.4  # motion share
_PRESENCES = 0.65, 0.95
_LOW_FACES, _HANGING_FACES = (2.6, 3.6), (3.5, 4.2)  # under the face; arms hang at 4.2 to 5.7
_NECK, _ELBOW_FACES = 3.0, (1.3, 2.0)  # a still find that points down, above the elbows, is a chin
_DOWNWARD = math.radians(100), math.radians(145)  # from straight up
_FROM_USUAL = 1.5, 3.0  # palms from where the seat's last throw landed
_FURTHER_BACK = 0.18, 0.42  # the share by which a face is smaller; a child's is 0.15
_PEERING = 0.1, 0.22  # the same, for a face over someone's shoulder
_SHOULDER = 2.3, 0.5  # face widths aside and down; neighbours who touch are 3 apart
_SIDE_BY_SIDE = 3.5  # face widths: two who have a third between them in the row are 5 or more apart
_FIST = 1.3, 0.7  # palms: the widest face that the network sees in a fist, and the furthest off
_FIST_FACE = 1.4  # times that a real face is wider
_HIGHER = 0.3  # for each face width: of two hands that are otherwise alike, the higher plays
_UPPER_ARM = 5.5  # palms back from a hand: if that is out of the picture, it reaches in

# What it costs to be someone's hand.
ARMS_LENGTH = 5.0  # from a face
_HAND_OUT, _ELBOW_OUT = 0.6, 0.9  # face widths from the face, on their own side
_SIDEWAYS = 1.2  # face widths by which both spread round that
_SAME_SIDE = 0.8  # two hands that are each nine in ten of one side
_MISTAKEN = 0.04  # the least chance that a left hand is taken for a right one
_FOREARM = 1.5  # face widths
_ABOVE, _BELOW = -1.2, 5.8  # face widths beyond which an arm must stretch
_SMALLER, _LARGER = 0.22, 0.55  # the spread of a palm's log size: held out, it only grows
_OWNED, _DISOWNED, _ANOTHERS = 0.5, 2.5, 1.5  # the pose network's word: a factor, and two costs
_WRIST_AND_BEYOND = 1.5  # palms back from a hand, to where a bare arm is said to be
_NEXT_PLACE = 12.0  # for a bare arm that has moved as far as its neighbour is
_PLACES_APART = 5.0, 12.0  # palms: the least and the most that this is taken to be
_OVER_THE_BORDER, _A_CELL_AWAY = 0.7, 9.0


@dataclass(frozen=True)
class Candidate:
    """What is known of one hand that may be a throw."""

    number: int  # its track's
    centre: Point
    palm: float  # pixels
    angle: float = 0.0  # of the fingers: radians, clockwise from up
    figure: Figure | None = None
    odds: float = 1.0  # that it shows any figure
    presence: float = 1.0
    stroke: float = 0.0  # the greatest motion share at its place during this throw
    changed: bool = False  # whether it has lately come to this place or taken this shape
    right: float = 0.5  # the odds that it is a right hand, as the picture shows it
    certain: bool = True  # whether both networks took it for a hand
    idle: bool = False  # whether it never moved, where a throw would have had to
    lost: bool = False
    held: float = 0.0  # how firmly it has been taken for the throw already, from 0 to 1
    underneath: bool = False  # whether another hand has landed on it
    owners: frozenset[int] = frozenset()  # people in whose pose it is a hand
    strangers: frozenset[int] = frozenset()  # and those in whose pose it is not

    def back(self, pixels: float) -> Point:
        """A point up the arm."""
        x, y = self.centre
        return x - pixels * math.sin(self.angle), y + pixels * math.cos(self.angle)

    def is_from_the_side_of(self, other: "Candidate") -> bool:
        """Whether both are left hands or both right, and so not one person's."""
        return abs(self.right + other.right - 1) > _SAME_SIDE

    @property
    def arm(self) -> Point:
        return self.back(_WRIST_AND_BEYOND * self.palm)


def ramp(value: float, ends: tuple[float, float]) -> float:
    """0 up to the first end, and 1 from the second."""
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)


def worth(hand: Candidate, body: Person | Box | None, usual: Point | None = None) -> float:
    """For a throw, against a hand at rest or a false find.

    `body` is the person with a face whose it would be, or else the box that an upright body
    would stand in, or None for a view from above. `usual` is where their last throw landed.
    """
    if hand.idle:
        return _NO_THROW
    stroke, sure = ramp(hand.stroke, _STROKES), ramp(hand.presence, _PRESENCES)
    total = _IN_VIEW + _FIGURE * hand.odds + _STROKE * stroke
    total += _CHANGED * hand.changed * sure - _UNSURE * (1 - sure) - _UNDERNEATH * hand.underneath
    total += _HELD * hand.held - _LOST * (hand.lost and hand.held < 1)
    total -= _PHANTOM * (not hand.certain) * (1 - stroke) * (2 - sure)
    elsewhere = (
        1.0 if usual is None else ramp(math.dist(usual, hand.centre) / hand.palm, _FROM_USUAL)
    )
    if usual and not hand.changed:
        total -= _LEFT_LYING * elsewhere
    down = ramp(abs(hand.angle), _DOWNWARD)
    if isinstance(body, Person):
        below = (hand.centre[1] - body.place[1]) / body.size
        total -= _LOW * ramp(below, _LOW_FACES) + _HIGHER * min(max(below - 1, 0), 1.5)
        total -= _NECK * down * (1 - stroke) * (1 - ramp(below, _ELBOW_FACES))
        return total - down * (_POINTS_DOWN + _HANGS * ramp(below, _HANGING_FACES))
    hangs = body is not None and body.holds(*hand.back(_UPPER_ARM * hand.palm))
    return total - hangs * down * elsewhere * (_LOW + _POINTS_DOWN * (1 - stroke))


def behind(person: Person, row: float, people: Sequence[Person]) -> float:
    """From 0 for someone whose face is about as wide as the `row`'s, to 1 for one well behind."""
    shoulders = [other for other in people if other is not person and _looks_over(person, other)]
    if any(_have_no_room_for(person, *pair) for pair in combinations(shoulders, 2)):
        return 1.0
    return ramp(1 - person.size / row, _PEERING if peers(person, people) else _FURTHER_BACK)


def peers(person: Person, people: Sequence[Person]) -> bool:
    """Whether they look over the shoulder of one of these, whose face is larger."""
    return any(other.size > person.size and _looks_over(person, other) for other in people)


def _have_no_room_for(person: Person, one: Person, other: Person) -> bool:
    """Whether these two stand side by side, and this face is between theirs."""
    left, right = sorted((one.place[0], other.place[0]))
    touch = right - left < _SIDE_BY_SIDE * min(one.size, other.size)
    return touch and left < person.place[0] < right


def _looks_over(person: Person, other: Person) -> bool:
    """Whether their face is over the other's shoulder: too near for a neighbour, and no child's."""
    high = person.place[1] - other.place[1] < _SHOULDER[1] * other.size
    return person.has_face and _overlaps(person, other) and high


def is_half_hidden(person: Person, people: Sequence[Person]) -> bool:
    return any(_overlaps(person, other) for other in people if other is not person)


def _overlaps(person: Person, other: Person) -> bool:
    """Whether the other's face is so near to theirs that the two bodies overlap."""
    return other.shows_face and abs(person.place[0] - other.place[0]) < _SHOULDER[0] * other.size


def is_a_hand(person: Person, hands: Sequence[Candidate], people: Sequence[Person]) -> bool:
    """Whether this face is only the fist of someone with a larger one.

    A real face so small would be hidden by a hand in that place.
    """
    owners = [other for other in people if other.has_face and other.size > _FIST_FACE * person.size]
    return person.has_face and any(
        person.size < _FIST[0] * hand.palm
        and math.dist(person.place, hand.centre) < _FIST[1] * hand.palm
        and any(reach_from_face(other, hand) < ARMS_LENGTH for other in owners)
        for hand in hands
    )


def lies_at(hand: Candidate, place: Point | None) -> bool:
    return place is not None and math.dist(place, hand.centre) <= _FROM_USUAL[0] * hand.palm


def reach_from_face(person: Person, hand: Candidate) -> float:
    """By the geometry alone.

    Someone who faces the camera has their right hand on the picture's left, in a mirror too. That
    settles a hand in the gap between two people. One that points sideways may be from any stance.
    """
    (x, y), unit = person.place, person.size
    across, elbow = ((p[0] - x) / unit for p in (hand.centre, hand.back(_FOREARM * unit)))
    right, upright = min(max(hand.right, _MISTAKEN), 1 - _MISTAKEN), math.cos(hand.angle) ** 2
    sideways = min(
        ((across - side * _HAND_OUT) ** 2 + (elbow - side * _ELBOW_OUT) ** 2) / _SIDEWAYS**2 / 2
        - math.log(odds / max(right, 1 - right))
        for side, odds in ((-upright, right), (upright, 1 - right))
    )
    below = (hand.centre[1] - y) / unit
    size = math.log(hand.palm / unit / PALM_IN_FACES)
    stretch = max(_ABOVE - below, below - _BELOW, 0)
    return sideways + (size / (_LARGER if size > 0 else _SMALLER)) ** 2 / 2 + stretch**2


def reach(person: Person, hand: Candidate, spacing: float = 0.0, onlooker: bool = False) -> float:
    """The cost of this being that person's hand. `spacing` is the pixels to their neighbour."""
    if person.has_face:
        cost = reach_from_face(person, hand) * (_OWNED if hand.owners == {person.number} else 1)
        anothers = bool(hand.owners) and person.number not in hand.owners
        # Onlookers are often half hidden, so their pose alone never makes a hand a player's.
        disowned = person.number in hand.strangers and (anothers or not onlooker)
        # Nor does a player's pose alone, which can borrow the arm of someone behind them.
        return cost + (_DISOWNED if disowned else _ANOTHERS * (anothers and not onlooker))
    palm = person.size * PALM_IN_FACES
    room = min(max(spacing, _PLACES_APART[0] * palm), _PLACES_APART[1] * palm)
    across, down = (a - b for a, b in zip(hand.arm, person.place, strict=True))
    size = math.log(hand.palm / palm) / _LARGER
    return _NEXT_PLACE * (across**2 + down**2 / 2) / room**2 + size**2 / 2


def reach_from_cell(cell: Box, hand: Candidate) -> float:
    """A hand may land over the border, most easily if its wrist stays behind."""
    x, y = cell.centre
    outside = [
        max(abs(at[0] - x) / cell.width, abs(at[1] - y) / cell.height) - 0.5
        for at in (hand.centre, hand.back(hand.palm / 2))
    ]
    return sum(_OVER_THE_BORDER + _A_CELL_AWAY * away for away in outside if away > 0) / 2
