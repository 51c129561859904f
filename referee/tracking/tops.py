"""Follows a player by the colour of their top, while their face is turned away."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from referee.tracking.person import (
    ALIKE,
    IN_THE_WAY,
    Clothes,
    Person,
    Sighting,
    Trail,
    edge_at,
    unlikeness,
)
from referee.video.geometry import Point

ClothesAt = Callable[[Point, float], Clothes | None]  # under a face with this place and width

# All in face widths.
_STEP = 0.4  # between the places that are tried
_REACH, _SEARCH = 4.4, 8.8  # a brisk stride and half a body; and for a top that has been lost
_BODY = 1.0, 4.4  # the least and the most for one body's width, with its arms
_FLANK = 0.6  # from the middle of a body: bare by the time that two neighbours have met halfway


@dataclass(frozen=True)
class Look:
    """What the people detector found in one frame."""

    faces: Sequence[Sighting]
    clothes: ClothesAt
    clothes_before: ClothesAt | None  # at the look before, unless that was too long ago
    view: float  # the picture's width


def trail_of(person: Person, people: Sequence[Person], look: Look) -> Trail | None:
    """Where their top has gone since the look before. None if that cannot be told."""
    if look.clothes_before is None or person.clothes is None:
        return None
    old = person.trail or Trail(person.place[0], person.heading)
    old = replace(old, in_view=False, out=False)
    if _is_under(_faces_like(person, look), old.x):
        return old
    # Of two like tops with no face, either may be the one that comes back from a meeting.
    sides = [
        math.copysign(1, old.x - other.place[0]) for other in people if _is_twin(other, person)
    ]
    flanks = [old.x + side * share * person.size for side in sides for share in (0, _FLANK)]
    if not all(_shows(person, look.clothes, x) for x in flanks):
        old = replace(old, mixed=True)
    if _shows(person, look.clothes, old.x):
        return replace(old, in_view=True, lost=False)
    tops = _tops_near(old, person, look, look.clothes_before)
    if not tops:
        leaving = edge_at(old.x, person.size, look.view) * old.heading > 0
        return replace(old, lost=True, out=leaving and not _is_under(look.faces, old.x))
    top = min(tops, key=lambda top: abs(top[0] + top[-1] - 2 * old.x))
    x, wide = (top[0] + top[-1]) / 2, top[-1] - top[0] > _BODY[1] * person.size
    # At the edge, another may come in as they go out.
    mixed = old.mixed or len(tops) > 1 or wide or _is_at_the_edge(top, person, look)
    return Trail(x, 1 if x > old.x else -1, in_view=True, mixed=mixed)


def _tops_near(old: Trail, person: Person, look: Look, before: ClothesAt) -> list[list[float]]:
    """The stretches that may be their top, each as the places that show its colour."""
    steps, faces = round((_SEARCH if old.lost else _REACH) / _STEP), _faces_like(person, look)
    places = (old.x + n * _STEP * person.size for n in range(-steps, steps + 1))
    stretches = groupby(
        (x for x in places if 0 <= x <= look.view),
        lambda x: not _is_under(faces, x) and _shows(person, look.clothes, x),
    )

    def may_be_theirs(top: Sequence[float]) -> bool:
        """A wall of that colour was there before, and so was a neighbour who stands still."""
        body = _BODY[0] * person.size
        return (top[-1] - top[0] >= body or _is_at_the_edge(top, person, look)) and any(
            abs(x - old.x) < body or not _shows(person, before, x) for x in top
        )

    return list(filter(may_be_theirs, (list(top) for shown, top in stretches if shown)))


def _is_twin(other: Person, person: Person) -> bool:
    """Someone nearby in a like top, whose face has gone too."""
    unseen = other.is_real and other.hidden and not other.left and other is not person
    return unseen and person.apart(other.place) < _SEARCH and _wears(person, other.clothes)


def _wears(person: Person, clothes: Clothes | None) -> bool:
    unlike = unlikeness(person.clothes, clothes)
    return unlike is not None and unlike < ALIKE


def _shows(person: Person, clothes: ClothesAt, x: float) -> bool:
    return _wears(person, clothes((x, person.place[1]), person.size))


def _faces_like(person: Person, look: Look) -> list[Sighting]:
    return [face for face in look.faces if face.clothes is None or _wears(person, face.clothes)]


def _is_under(faces: Sequence[Sighting], x: float) -> bool:
    return any(abs(face.place[0] - x) < IN_THE_WAY * face.size for face in faces)


def _is_at_the_edge(top: Sequence[float], person: Person, look: Look) -> bool:
    return min(top[0], look.view - top[-1]) <= _STEP * person.size
