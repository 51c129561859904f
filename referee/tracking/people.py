"""Follows everyone in view from look to look, by their place, their size and their clothes."""

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from referee.tracking.matching import best_pairs
from referee.video.geometry import Box, Point

Clothes = tuple[float, ...]  # a few log levels of the colour under a face

_FORGOTTEN = 2.0  # seconds out of sight: longer than it takes to pass behind someone
_MOMENTUM = 1.0  # seconds for which someone out of sight is taken to walk on
_JITTER, _PACE = 0.45, 1.6  # face widths of error in a predicted place: always, and a second
_UNWATCHED = 1.0  # seconds between looks in which anyone may have gone anywhere
_GROWTH = 0.25  # the usual change in a face's log size between looks
_SAME_CLOTHES, _OTHER_CLOTHES = 0.15, 0.48  # distances; midway, one pair in ten is mistaken
_FADE = 0.3  # the weight of one look in what is known of someone's clothes
_IN_THE_WAY, _CROSSING = 2.0, 0.7  # face widths within which another hides their chest, and face
_STOPPED = 1.2  # face widths of error that it counts for
_ARM = 1.6, 4.5  # face widths, sideways and down, from a face to where a bare arm was seen
# Costs. Either the place or the clothes may be wrong for a match to be made, but not both.
_MATCH, _ELSEWHERE, _UNLIKE, _UNKNOWN, _HIDDEN = 6.0, 4.0, 4.5, 2.1, 2.0


@dataclass(frozen=True)
class Sighting:
    place: Point  # the face's centre
    size: float  # its width in pixels
    clothes: Clothes | None = None  # None where the picture ends under the chin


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
    speed: float = 0.0  # pixels a second, to the right

    @property
    def head(self) -> Box:
        return Box(*self.place, 0, 0).grown(self.size / 2)

    def apart(self, place: Point) -> float:
        """In face widths."""
        return math.dist(self.place, place) / self.size


def unlikeness(one: Clothes | None, other: Clothes | None) -> float | None:
    """From 0 for the same clothes to 1 for plainly different ones; None if one is unknown."""
    if one is None or other is None:
        return None
    share = (math.dist(one, other) - _SAME_CLOTHES) / (_OTHER_CLOTHES - _SAME_CLOTHES)
    return min(max(share, 0.0), 1.0)


class PeopleTracker:
    def __init__(self) -> None:
        self._people: dict[int, Person] = {}
        self._numbers = itertools.count(1)
        self.kept: Collection[int] = ()  # the players, who are never forgotten
        self.replaced = False  # whether the latest look found most people changed for others

    @property
    def people(self) -> list[Person]:
        return list(self._people.values())

    def clear(self) -> None:
        self._people, self.kept, self.replaced = {}, (), False

    def see_faces(self, sightings: Sequence[Sighting], now: float) -> None:
        known = self.people
        pairs = best_pairs([[_gain(person, s, now) for s in sightings] for person in known])
        visible = [n for n, person in enumerate(known) if person.has_face and not person.hidden]
        same = sum(
            n in pairs and unlikeness(known[n].clothes, sightings[pairs[n]].clothes) != 1
            for n in visible
        )
        self.replaced = len(sightings) >= len(visible) > max(2 * same, 1)
        for n, person in enumerate(known):
            if n in pairs:
                sighting = sightings[pairs[n]]
                others = (_expected(p, now) for p in known if p.has_face and p is not person)
                nearest = min((math.dist(at, sighting.place) for at in others), default=math.inf)
                self._people[person.number] = _moved(person, sighting, now, nearest / person.size)
            elif person.has_face:
                self._miss(person, now)
        for n, new in enumerate(sightings):
            if n not in pairs.values():
                person = Person(next(self._numbers), new.place, new.size, since=now, seen=now)
                self._people[person.number] = replace(person, clothes=new.clothes)

    def see_arms(self, arms: Sequence[Person], now: float) -> None:
        """Take in everyone without a face whose hand is in view now."""
        for person in self.people:
            if not person.has_face and all(arm.number != person.number for arm in arms):
                self._miss(person, now)
        self._people |= {arm.number: replace(arm, seen=now, hidden=False) for arm in arms}

    def _miss(self, person: Person, now: float) -> None:
        self._people[person.number] = replace(person, hidden=True)
        if person.hidden and now - person.seen > _FORGOTTEN and person.number not in self.kept:
            del self._people[person.number]


def _gain(person: Person, sighting: Sighting, now: float) -> float:
    grown = math.log(sighting.size / person.size) / _GROWTH
    if not person.has_face:  # a face that was turned away, or missed, comes to its arm
        across, down = (
            (a - b) / sighting.size for a, b in zip(person.place, sighting.place, strict=True)
        )
        fits = 0 < down < _ARM[1] and abs(grown) < 2
        return (1 - abs(across) / _ARM[0]) * fits
    away = now - person.seen
    # They may also have stopped, which is a little less likely than walking on.
    walked = math.dist(_expected(person, now), sighting.place) / person.size
    error = min(walked, person.apart(sighting.place) + _STOPPED)
    place = (error / (_JITTER + _PACE * min(away, _UNWATCHED))) ** 2 + grown**2 / 2
    place = min(place, _ELSEWHERE) if away > _UNWATCHED else place
    unlike = unlikeness(person.clothes, sighting.clothes)
    clothes = _UNKNOWN if unlike is None else _UNLIKE * unlike
    return _MATCH - place - clothes - _HIDDEN * person.hidden


def _expected(person: Person, now: float) -> Point:
    away = now - person.seen
    ahead = min(away, _MOMENTUM) * (person.hidden or away < _UNWATCHED)
    return person.place[0] + person.speed * ahead, person.place[1]


def _moved(person: Person, sighting: Sighting, now: float, nearest: float) -> Person:
    """`nearest` is the face widths to anyone else. While two cross, little can be learned."""
    away, old, new = now - person.seen, person.clothes, sighting.clothes
    speed = 0.0
    if person.has_face and 0 < away <= _UNWATCHED:
        speed = (
            (sighting.place[0] - person.place[0]) / away if nearest > _CROSSING else person.speed
        )
    if old and new:
        weight = _FADE * (nearest > _IN_THE_WAY)
        new = tuple(a + weight * (b - a) for a, b in zip(old, new, strict=True))
    place, size = sighting.place, sighting.size
    return Person(person.number, place, size, True, person.since, now, False, new or old, speed)
