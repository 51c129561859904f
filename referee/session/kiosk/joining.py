"""Who has joined: guests come by holding up a figure, and go by walking away."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee import limits
from referee.rules.figures import Figure
from referee.session.kiosk.holding import Holding
from referee.session.kiosk.names import playful_name
from referee.session.reading import hand_view
from referee.tracking.people import Person
from referee.views import Marker

# Seconds and looks without their face or their hand: both, so that a slow machine drops nobody.
_GONE, _MISSED = 3.0, 10
_SAME_GUEST = 5.5  # palms: a neighbour who stands shoulder to shoulder is six away


@dataclass
class Guest:
    name: str
    colour: int
    given_name: str = ""

    @property
    def is_new(self) -> bool:
        return self.name == self.given_name


@dataclass
class _Joined:
    guest: Guest
    person: Person
    seen: float
    missed: int = 0


class Joining:
    def __init__(self, known: Sequence[str], hold: float, rng: random.Random) -> None:
        """`known` are earlier guests' names, the most recent first."""
        self._known, self._hold, self._rng = list(known), hold, rng
        self._joined: dict[str, _Joined] = {}
        self.changed = -math.inf  # when someone last came, went or was choosing a name
        self.all_set = 0.0  # how far everyone's fists have come, from 0 to 1

    @property
    def guests(self) -> list[Guest]:
        """From the left."""
        return [j.guest for j in sorted(self._joined.values(), key=lambda j: j.person.place[0])]

    @property
    def people(self) -> dict[str, Person]:
        return {joined.guest.name: joined.person for joined in self._joined.values()}

    def update(
        self, holdings: Mapping[str, Holding], people: Mapping[str, Person], now: float
    ) -> list[Marker]:
        """Both mappings have the same key for the same person."""
        markers, fists = [], []
        # Where the camera shows no faces, whoever lowers their hand is out of view, but not gone.
        faces = any(joined.person.has_face for joined in self._joined.values())
        self._follow_arms(holdings, people)
        for key, joined in list(self._joined.items()):
            guest, holding, person = joined.guest, holdings.get(key), people.get(key)
            joined.person, joined.missed = person or joined.person, joined.missed + 1
            if holding or (person and not person.hidden):
                joined.seen, joined.missed = now, 0
            if holding:
                progress = self._rename(guest, holding, now)
                fists.append(progress if holding.figure is Figure.ROCK else 0)
                markers.append(Marker(hand_view(holding.hand), progress, guest.name, guest.colour))
            elif faces and now - joined.seen >= _GONE and joined.missed >= _MISSED:
                del self._joined[key]
                self.changed = now
        for key, holding in holdings.items():
            room = len(self._joined) < limits.CAMERA_PLAYERS
            if room and holding.figure and key in people and key not in self._joined:
                progress = (now - holding.steady_since) / self._hold
                markers.append(Marker(hand_view(holding.hand), progress))
                self.changed = now if progress > 0.3 else self.changed
                if progress >= 1:
                    self._joined[key] = _Joined(self._new_guest(), people[key], now)
                    holding.since = now + self._hold  # the figure that they joined with waits
        everyone = fists and len(fists) == len(self._joined)
        self.all_set = min(*fists, (now - self.changed) / self._hold) if everyone else 0.0
        return markers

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

    def _new_guest(self) -> Guest:
        taken = {*self._known, *(guest.given_name for guest in self.guests)}
        used = {guest.colour for guest in self.guests}
        name = playful_name(taken, self._rng)
        return Guest(name, next(n for n in range(limits.CAMERA_PLAYERS) if n not in used), name)

    def _rename(self, guest: Guest, holding: Holding, now: float) -> float:
        """Scissors step through the earlier names. Gives the progress of the guest's hold."""
        progress = min(holding.held(now) / self._hold, 1.0)
        if holding.figure is not Figure.SCISSORS or not self._known:
            return progress if holding.figure is Figure.ROCK else 0.0
        self.changed = now
        if progress >= 1:
            others = {other.name for other in self.guests if other is not guest}
            names = [guest.given_name, *(name for name in self._known if name not in others)]
            guest.name, holding.since = names[(names.index(guest.name) + 1) % len(names)], now
        return progress
