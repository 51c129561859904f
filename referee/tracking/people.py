"""Follows everyone in view from look to look, by their place, their size and their clothes."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from referee.tracking.matching import good_pairings
from referee.tracking.person import IN_THE_WAY, SWAY, UNWATCHED, Person, Sighting, Trail, unlikeness
from referee.video.geometry import Point

_FORGOTTEN = 2.0  # seconds out of sight: longer than it takes to pass behind someone
_MOMENTUM = 1.0  # seconds for which someone out of sight is taken to walk on
_JITTER, _PACE = 0.45, 1.6  # face widths of error in a predicted place: always, and a second
_SWERVE = 0.3  # of a walker's speed, that is added to that error
_WALK = 8.0  # face widths a second, at which a newcomer may be going
_GROWTH = 0.25  # the usual change in a face's log size between looks
_FADE = 0.3  # the weight of one look in what is known of someone's clothes
_CHANGED = 3  # looks in a row in plainly other clothes, after which those are theirs
_CROSSING = 0.7  # face widths within which another hides their face
_OVERLAP = 1.5  # face widths that a body reaches to each side
_STOPPED = 1.2  # face widths of error that it counts for
_STRIDE = 2.4  # face widths that someone who stood can have gone since the last look or two
_ARM = 1.6, 4.5  # face widths, sideways and down, from a face to where a bare arm was seen
# Costs. Either the place or the clothes may be wrong for a match to be made, but not both.
_MATCH, _ELSEWHERE, _UNLIKE, _UNKNOWN, _HIDDEN = 6.0, 4.0, 4.5, 2.1, 2.0
_BORROWED = 1.0  # in place of _UNLIKE, where the clothes seen may be those of another
_ON_THE_WAY = 2.0  # for a newcomer who is walking, and not standing
_GONE = 0.5  # of the gain of someone long out of sight: a face that is being followed goes first
# By how much a hypothesis may trail the best: to cast doubt on it, and to be followed at all.
_TIED, _POSSIBLE = 1.5, 4.0
_HYPOTHESES = 8


@dataclass(frozen=True)
class _Hypothesis:
    """One account of who went where."""

    people: Mapping[int, Person]
    gain: float = 0.0


class PeopleTracker:
    """While people cross, it keeps several hypotheses, and lets later looks decide."""

    def __init__(self) -> None:
        self._hypotheses = [_Hypothesis({})]  # the best first
        self._numbers = itertools.count(1)
        self.kept: Collection[int] = ()  # the players, who are never forgotten
        self.replaced = False  # whether the latest look found most people changed for others

    @property
    def people(self) -> list[Person]:
        best, *others = self._hypotheses
        tied = [p for h in others if h.gain > best.gain - _TIED for p in h.people.values()]
        tied = [p for p in tied if p.number in best.people and not p.hidden]
        return [
            replace(
                person,
                doubles=frozenset(
                    p.number for p in tied if p.place == person.place and p.number != person.number
                ),
            )
            for person in best.people.values()
        ]

    def clear(self) -> None:
        self._hypotheses, self.kept, self.replaced = [_Hypothesis({})], (), False

    def decide(self) -> None:
        """Drop the doubts: the players have been told of them, or no name hangs on them."""
        del self._hypotheses[1:]

    def assure(self, numbers: Collection[int]) -> None:
        """Drop the doubt about who these people are: it has been told, or cannot matter yet."""

        def assured(person: Person, _: Sequence[Person]) -> Person:
            old = person.trail
            trail = old and replace(old, told=person.in_doubt or old.told)
            return replace(person, trail=trail, unsure=False)

        self._change(numbers, assured)

    def see_tops(self, follow: Callable[[Person, Sequence[Person]], Trail | None]) -> None:
        """Before the faces of the same look: the players' tops, in case those are missed."""

        def trailed(person: Person, people: Sequence[Person]) -> Person:
            wanted = person.has_face and not person.left
            return replace(person, trail=follow(person, people)) if wanted else person

        self._change(self.kept, trailed)

    def see_faces(self, sightings: Sequence[Sighting], now: float) -> None:
        before, numbers = self._hypotheses[0].people, [next(self._numbers) for _ in sightings]
        followed = (
            each for h in self._hypotheses for each in self._next(h, sightings, numbers, now)
        )
        ranked = sorted(followed, key=lambda hypothesis: -hypothesis.gain)
        distinct: dict[object, _Hypothesis] = {}
        for each in ranked:
            if each.gain > ranked[0].gain - _POSSIBLE:
                key = frozenset(
                    (n, p.place, round(p.speed / p.size)) for n, p in each.people.items()
                )
                distinct.setdefault(key, each)
        self._hypotheses = list(distinct.values())[:_HYPOTHESES]
        visible = [person for person in before.values() if person.shows_face]
        clothes, after = {s.place: s.clothes for s in sightings}, ranked[0].people
        found = (after[p.number] for p in visible if p.number in after)
        sighted = (p for p in found if p.shows_face)  # in the new best, they may be an arm
        same = sum(unlikeness(before[p.number].clothes, clothes[p.place]) != 1 for p in sighted)
        self.replaced = len(sightings) >= len(visible) > max(2 * same, 1)

    def see_arms(self, arms: Sequence[Person], now: float) -> None:
        """Take in everyone without a face whose hand is in view now."""
        seen = {arm.number: replace(arm, seen=now, hidden=False) for arm in arms}
        for n, hypothesis in enumerate(self._hypotheses):
            people = {
                k: p if p.has_face else self._missed(p, now) for k, p in hypothesis.people.items()
            }
            self._hypotheses[n] = replace(
                hypothesis, people={k: p for k, p in people.items() if p} | seen
            )

    def _change(
        self, numbers: Collection[int], change: Callable[[Person, Sequence[Person]], Person]
    ) -> None:
        """In every hypothesis, each with the people that it holds."""
        for n, hypothesis in enumerate(self._hypotheses):
            people = list(hypothesis.people.values())
            changed = {p.number: change(p, people) if p.number in numbers else p for p in people}
            self._hypotheses[n] = replace(hypothesis, people=changed)

    def _next(
        self, old: _Hypothesis, sightings: Sequence[Sighting], numbers: Sequence[int], now: float
    ) -> Iterator[_Hypothesis]:
        """What this one may become. `numbers` are for the sightings that are of someone new."""
        known = list(old.people.values())
        # Someone who has long been unseen is in nobody's way.
        about = {
            p.number: replace(p, place=_expected(p, now))
            for p in known
            if p.has_face and now - p.seen <= UNWATCHED
        }
        lenders = [{n for n, p in about.items() if _may_cover(p, s)} for s in sightings]
        gains = [
            [
                _gain(p, s, now, borrowed=bool(near - {p.number}))
                for s, near in zip(sightings, lenders, strict=True)
            ]
            for p in known
        ]
        for pairs, gain in good_pairings(gains, _POSSIBLE):
            people = {}
            for n, person in enumerate(known):
                if n in pairs:
                    others = [p for p in about.values() if p.number != person.number]
                    people[person.number] = self._found(person, sightings[pairs[n]], now, others)
                elif unseen := self._missed(person, now) if person.has_face else person:
                    people[person.number] = unseen
            for n, (number, new) in enumerate(zip(numbers, sightings, strict=True)):
                if n not in pairs.values():
                    people[number] = _newcomer(number, new, now)
            yield _Hypothesis(people, old.gain + gain)

    def _found(
        self, person: Person, sighting: Sighting, now: float, others: Sequence[Person]
    ) -> Person:
        apart = {p.number: math.dist(p.place, sighting.place) / person.size for p in others}
        met = (n for n in self.kept if n in person.met or apart.get(n, math.inf) < _OVERLAP)
        moved = _moved(person, sighting, now, nearest=min(apart.values(), default=math.inf))
        unsure = person.unsure or _may_be_another(person, sighting, now)
        return replace(moved, met=frozenset(met), trail=None, unsure=unsure)

    def _missed(self, person: Person, now: float) -> Person | None:
        """None once they are forgotten."""
        if person.hidden and now - person.seen > _FORGOTTEN and person.number not in self.kept:
            return None
        return _after_their_top(replace(person, hidden=True, missed=now), now)


def _after_their_top(person: Person, now: float) -> Person:
    """For a moment their speed says where they are, and from then on their trail."""
    trail = person.trail
    if trail is None:
        return person
    person = replace(person, left=person.left or trail.out)
    if now - person.seen <= UNWATCHED:
        return person
    if trail.x != person.place[0]:
        person = replace(person, place=(trail.x, person.place[1]), speed=0.0)
    return replace(person, unsure=person.unsure or (trail.mixed and not trail.told))


def _may_be_another(person: Person, sighting: Sighting, now: float) -> bool:
    """Whether this face is not over the top that was followed, or that may not be theirs."""
    trail = person.trail
    if trail is None or not person.hidden:
        return False
    apart = abs(trail.x - sighting.place[0]) > IN_THE_WAY * person.size
    if now - person.seen <= UNWATCHED:  # their speed tells, except where they may have gone out
        return trail.mixed and bool(sighting.edge)
    return trail.mixed or (trail.in_view and apart)


def _newcomer(number: int, sighting: Sighting, now: float) -> Person:
    person = Person(number, sighting.place, sighting.size, since=now, seen=now)
    return replace(person, clothes=sighting.clothes, entered=bool(sighting.edge))


def _may_cover(person: Person, sighting: Sighting) -> bool:
    """Whether the clothes under that face may be this person's, who stands in the way."""
    unlike = unlikeness(person.clothes, sighting.clothes)
    return unlike is not None and unlike < 1 and person.apart(sighting.place) < _OVERLAP


def _gain(person: Person, sighting: Sighting, now: float, borrowed: bool) -> float:
    """The clothes under a face may be `borrowed` from someone in the way."""
    grown = math.log(sighting.size / person.size) / _GROWTH
    if not person.has_face:  # a face that was turned away, or missed, comes to its arm
        across, down = (
            (a - b) / sighting.size for a, b in zip(person.place, sighting.place, strict=True)
        )
        fits = 0 < down < _ARM[1] and abs(grown) < 2
        return (1 - abs(across) / _ARM[0]) * fits
    away = now - person.seen
    missed = person.hidden and now - person.missed < UNWATCHED
    gone = missed and away > UNWATCHED
    if _has_left(person, sighting, now) or (missed and _may_be_anyone(person, sighting, gone)):
        return 0.0
    # They may also have stopped, which is a little less likely than walking on.
    walked = math.dist(_expected(person, now), sighting.place) / person.size
    error = min(walked, person.apart(sighting.place) + _STOPPED)
    pace, seconds = _PACE + _SWERVE * abs(person.speed) / person.size, min(away, UNWATCHED)
    place = (error / (_JITTER + pace * seconds)) ** 2
    if person.since == person.seen:  # one look tells no speed
        place = min(place, _ON_THE_WAY + (error / (_JITTER + _WALK * seconds)) ** 2)
    place += grown**2 / 2
    place = min(place, _ELSEWHERE) if away > UNWATCHED else place
    unlike = unlikeness(person.clothes, sighting.clothes)
    clothes = _UNKNOWN if unlike is None else (_BORROWED if borrowed else _UNLIKE) * unlike
    return (_MATCH - place - clothes - _HIDDEN * person.hidden) * (_GONE if gone else 1)


def _has_left(person: Person, sighting: Sighting, now: float) -> bool:
    """Whether their top, or their last speed, has taken them out of the picture."""
    on_the_way = person.leaving or (person.trail is not None and person.trail.mixed)
    return person.left or (on_the_way and not 0 < _expected(person, now)[0] < sighting.view)


def _may_be_anyone(person: Person, sighting: Sighting, gone: bool) -> bool:
    """Whether this face has walked in, for all that is known of someone who is out of sight."""
    apart = person.apart(sighting.place) * bool(sighting.edge)
    left = person.leaving or person.heads_for(sighting.edge)  # they may go between two looks
    return (left or apart > _STOPPED) if gone else (not person.walks and apart > _STRIDE)


def _expected(person: Person, now: float) -> Point:
    away = now - person.seen
    ahead = min(away, _MOMENTUM) * (person.hidden or away < UNWATCHED)
    return person.place[0] + person.speed * ahead, person.place[1]


def _moved(person: Person, sighting: Sighting, now: float, nearest: float) -> Person:
    """`nearest` is the face widths to anyone else. While two cross, little can be learned."""
    away, old, new = now - person.seen, person.clothes, sighting.clothes
    speed = 0.0
    if person.has_face and away > 0:
        seconds = min(away, UNWATCHED)  # after a longer gap, they may only just have set off
        speed = (sighting.place[0] - person.place[0]) / seconds
        # The face may be the other's, which bears out any speed near the one that it gives.
        slack = _CROSSING * person.size / seconds * (nearest <= _CROSSING)
        speed = min(max(person.speed, speed - slack), speed + slack)
    heading = (speed > SWAY * sighting.size) - (speed < -SWAY * sighting.size)
    odd = (person.odd_looks + 1) * (unlikeness(old, new) == 1)
    if old and new:
        weight = (odd >= _CHANGED if odd else _FADE) * (nearest > IN_THE_WAY)
        new = tuple(a + weight * (b - a) for a, b in zip(old, new, strict=True))
    moved = replace(person, place=sighting.place, size=sighting.size, edge=sighting.edge, seen=now)
    moved = replace(moved, speed=speed * (away <= UNWATCHED), heading=heading)
    return replace(moved, has_face=True, hidden=False, clothes=new or old, odd_looks=odd)
