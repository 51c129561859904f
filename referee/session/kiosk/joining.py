"""Who has joined: guests come by holding up a hand, and go by walking away."""

import math
import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from referee import limits
from referee.rules.figures import POINT
from referee.session.kiosk.holding import Holding
from referee.session.kiosk.names import are_alike, playful_name
from referee.session.kiosk.pointing import NameRow, across
from referee.session.reading import hand_view
from referee.tracking.person import Person
from referee.views import Marker, Pointer

# Seconds and looks without their face or their hand: both, so that a slow machine drops nobody.
_GONE, _MISSED = 3.0, 10
_SAME_GUEST = 5.5  # palms: a neighbour who stands shoulder to shoulder is six away
_TO_JOIN, _TO_POINT = 0.6, 0.7  # of a hold: both are easily put right
# Seconds for more to join: the last match's players are all back; everyone in view is in; else.
_ALL_BACK, _ALL_IN, _LAST_CALL = 0.3, 2.5, 5.0
_LEAST_LOOKS = 4  # in that time, or it goes on for longer


@dataclass
class Guest:
    name: str
    colour: int


@dataclass
class _Joined:
    guest: Guest
    person: Person
    seen: float
    missed: int = 0


class Joining:
    def __init__(
        self, known: Sequence[str], hold: float, rng: random.Random, last: Collection[str] = ()
    ) -> None:
        """`known` are earlier guests' names, the latest first. `last` played the last match."""
        self._known, self._hold, self._rng, self._last = list(known), hold, rng, set(last)
        self._joined: dict[str, _Joined] = {}
        self.row = NameRow(known, _TO_POINT * hold)
        self.markers: list[Marker] = []
        self.pointers: list[Pointer] = []
        self._changed, self._looks = math.inf, 0  # when someone last came, went or was choosing
        self.waited = 0.0  # the share of the time for more to join that has gone

    @property
    def guests(self) -> list[Guest]:
        """From the left."""
        return [j.guest for j in sorted(self._joined.values(), key=lambda j: j.person.place[0])]

    @property
    def people(self) -> dict[str, Person]:
        """As they came."""
        return {joined.guest.name: joined.person for joined in self._joined.values()}

    @property
    def colours(self) -> dict[str, int]:
        return {joined.guest.name: joined.guest.colour for joined in self._joined.values()}

    def update(
        self, holdings: Mapping[str, Holding], people: Mapping[str, Person], now: float
    ) -> None:
        """Both mappings have the same key for the same person."""
        self.markers, self.pointers = [], []
        self._changed, self._looks = min(self._changed, now), self._looks + 1
        self._follow_arms(holdings, people)
        self._drop_leavers(holdings, people, now)
        pointing = [key for key, held in holdings.items() if held.sign == POINT and self._known]
        self.row.keep(pointing)
        for key, holding in holdings.items():
            joined, progress = self._joined.get(key), 0.0
            if key not in people or not (joined or len(self._joined) < limits.CAMERA_PLAYERS):
                continue
            if key in pointing:
                self._point(key, across(holding.hand, people[key]), people[key], now)
            elif holding.sign and not joined:
                progress = (now - holding.steady_since) / (_TO_JOIN * self._hold)
                if progress > 0:
                    self._note_change(now)
                if progress >= 1:
                    self._name(key, people[key], "", now)
            name = self._joined[key].guest.name if key in self._joined else ""
            self.markers.append(Marker(hand_view(holding.hand), progress, name))
        share = (now - self._changed) / self._wait_for(people)
        self.waited = min(share, self._looks / _LEAST_LOOKS)

    def _wait_for(self, people: Mapping[str, Person]) -> float:
        others = (person for key, person in people.items() if key not in self._joined)
        if not self._joined or any(person.shows_face for person in others):
            return _LAST_CALL
        if self._last == set(self.people):
            return _ALL_BACK
        return _ALL_IN if len(self._joined) > 1 else _LAST_CALL

    def _note_change(self, now: float) -> None:
        self._changed, self._looks = now, 0

    def _drop_leavers(
        self, holdings: Mapping[str, Holding], people: Mapping[str, Person], now: float
    ) -> None:
        # Where the camera shows no faces, whoever lowers their hand is out of view, but not gone.
        faces = any(joined.person.has_face for joined in self._joined.values())
        for key, joined in list(self._joined.items()):
            person = people.get(key)
            joined.person, joined.missed = person or joined.person, joined.missed + 1
            if key in holdings or (person and not person.hidden):
                joined.seen, joined.missed = now, 0
            elif faces and now - joined.seen >= _GONE and joined.missed >= _MISSED:
                del self._joined[key]
                self._note_change(now)

    def _follow_arms(self, holdings: Mapping[str, Holding], people: Mapping[str, Person]) -> None:
        """A bare arm that goes up where a guest's has gone down is their other one, or the same."""
        for key in holdings.keys() & people.keys() - self._joined.keys():
            lowered = {
                old: math.dist(joined.person.place, people[key].place) / holdings[key].hand.palm
                for old, joined in self._joined.items()
                if old not in holdings and not joined.person.has_face and not people[key].has_face
            }
            if lowered and min(lowered.values()) < _SAME_GUEST:
                self._joined[key] = self._joined.pop(min(lowered, key=lowered.__getitem__))

    def _point(self, key: str, share: float, person: Person, now: float) -> None:
        name, progress = self.row.point(key, share, now)
        guest = self._joined[key].guest if key in self._joined else None
        theirs = guest and (name == guest.name or (name == "" and guest.name not in self._known))
        if name in self.people and not theirs:
            progress = 0.0
        elif not theirs:
            self._note_change(now)
            if name is not None and progress >= 1:
                self._name(key, person, name, now)
        self.pointers.append(Pointer(share, progress, guest.colour if guest else None))

    def _name(self, key: str, person: Person, name: str, now: float) -> None:
        """With no `name` they get a new one, and so does a newcomer whose own is like theirs."""
        if key not in self._joined:
            colour = min(set(range(limits.CAMERA_PLAYERS)) - set(self.colours.values()))
            self._joined[key] = _Joined(Guest("", colour), person, now)
        own = self._joined[key].guest
        own.name = name or self._new_name(own)
        for guest in self.guests:
            if (
                guest is not own
                and guest.name not in self._known
                and are_alike(guest.name, own.name)
            ):
                guest.name = self._new_name(guest)

    def _new_name(self, guest: Guest) -> str:
        beside = [other.name for other in self.guests if other is not guest]
        return playful_name(self._known, beside, self._rng)
