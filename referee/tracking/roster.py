"""Which person has which name: at the start of a match, and when a player has been lost."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from referee.tracking.evidence import RAISED, behind, peers, ramp
from referee.tracking.layouts import Layout
from referee.tracking.matching import best_pairs
from referee.tracking.ownership import CLOSE, Doubt
from referee.tracking.person import ALIKE, Person, unlikeness
from referee.video.geometry import Box

# Log odds of being a player. A face's hand is up or not; a bare arm is only as good as its hand.
_HAND_UP, _HAND_DOWN, _BARE_ARM, _ARM_WORTH = 4.0, 1.5, 2.0, 0.3
_BEHIND = 3.0
# Seconds. A hand must be held up, unless it is nearby and in the lost player's clothes. Where
# clothes cannot be compared the player must have been gone a while, and others take a long hold.
_HELD_UP, _GONE, DELIBERATE = 1.5, 5.0, 5.0
_MUDDLED = 0.7  # seconds before a player is lost, in which another may have been taken for them
_NEARBY = 4.0  # face widths


@dataclass(frozen=True)
class Draft:
    people: dict[str, Person]
    decided: bool
    doubts: Mapping[str, Doubt] = field(default_factory=dict)  # where a name may be another's


def draft(
    people: Sequence[Person],
    worths: Mapping[int, float],
    names: tuple[Sequence[str], Sequence[str]],
    layout: Layout,
    picture: Box,
) -> Draft:
    """Give out names in seat order, first to those whose hand is up.

    `worths` are of the hands of those who have one. `names` are everyone's, and those in play.
    """
    people = [p for p in people if p.number in worths or p.shows_face]
    everyone, in_play = names
    # Whoever is out may be standing there still, or may have gone.
    seated = everyone if len(everyone) in (len(people), len(worths)) else in_play
    sizes = sorted((person.size for person in people), reverse=True)[: max(len(seated), 2)]
    row = statistics.median_low(sizes or [1.0])
    odds = {p: _odds(p, worths.get(p.number)) - _BEHIND * behind(p, row, people) for p in people}
    ranked = sorted(people, key=odds.__getitem__, reverse=True)
    chosen, rest = ranked[: len(seated)], ranked[len(seated) :]
    rivals = [person for person in rest if odds[person] > odds[chosen[-1]] - CLOSE]
    # With too few people, each takes the nearest seat, so that the right name is missed.
    positions = [layout.position(person.place, len(seated), picture) for person in chosen]
    seats = range(len(seated))
    pairs = best_pairs([[1e6 - (at - seat) ** 2 for seat in seats] for at in positions])
    named = {seated[seat]: chosen[n] for n, seat in pairs.items()}
    up = {name: person for name, person in named.items() if person.number in worths}
    doubts = {name: Doubt.BEHIND for name, person in up.items() if peers(person, rest)}
    if rivals and len(up) == len(named):
        doubts = dict.fromkeys(named, Doubt.CROWDED)
    return Draft(named, len(chosen) == len(seated) and not rivals, doubts)


def _odds(person: Person, worth: float | None) -> float:
    if person.has_face:
        return _HAND_DOWN + (_HAND_UP - _HAND_DOWN) * ramp(worth or 0, (0, RAISED))
    return _BARE_ARM + _ARM_WORTH * (worth or 0)


def by_their_names(
    shown: Mapping[str, Person], people: Sequence[Person], named: Mapping[str, Person]
) -> dict[str, Person]:
    """Of those who may have been exchanged, whoever now stands nearest to where each name was."""
    numbers = {number for person in shown.values() for number in (person.number, *person.doubles)}
    numbers -= {person.number for name, person in named.items() if name not in shown}
    asked, names = [person for person in people if person.number in numbers], list(shown)
    pairs = best_pairs([[1e6 - shown[name].apart(p.place) ** 2 for p in asked] for name in names])
    return {names[n]: asked[m] for n, m in pairs.items()} if len(pairs) == len(names) else {}


def returns(
    lost: Mapping[str, Person], held_up: Mapping[Person, float], now: float
) -> dict[str, Person]:
    """The lost players who are back. `held_up` is for how long each unnamed hand has been up."""

    def gain(player: Person, person: Person) -> float:
        unlike = unlikeness(player.clothes, person.clothes)
        if person.since <= player.seen:  # both were in view at once
            # Unless the player was taken for them: they had just come, were lost too, or met.
            mistakable = (
                person.since > player.seen - _MUDDLED
                or person.missed > player.seen
                or player.number in person.met
            )
            back = mistakable and (unlike or 0) < ALIKE and held_up[person] >= DELIBERATE
        elif unlike is None:
            back = held_up[person] >= _HELD_UP and now - player.seen >= _GONE
        else:
            elsewhere = player.leaving or player.unsure or (player.trail and player.trail.in_view)
            near = player.apart(person.place) < _NEARBY and not (elsewhere or person.entered)
            back = held_up[person] >= (DELIBERATE if unlike >= ALIKE else 0 if near else _HELD_UP)
        return back * (2 - (unlike or 0) + 1 / (1 + player.apart(person.place)))

    names, people = list(lost), list(held_up)
    pairs = best_pairs([[gain(lost[name], person) for person in people] for name in names])
    return {names[n]: people[m] for n, m in pairs.items()}
