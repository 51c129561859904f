"""Who has joined: guests come by holding up a hand, and go by lowering it."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee import limits
from referee.kiosk.holding import Holding
from referee.kiosk.names import playful_name
from referee.kiosk.view import Marker
from referee.rules.figures import Figure

_ONE_PERSON = 2.8  # palms between two hands that are taken for one guest's
_GONE = 3.0  # seconds without a hand after which a guest has not joined after all


@dataclass
class Guest:
    name: str
    colour: int
    given_name: str
    place: tuple[float, float]
    seen: float

    @property
    def is_new(self) -> bool:
        return self.name == self.given_name


class Joining:
    def __init__(self, known: Sequence[str], hold: float, rng: random.Random) -> None:
        """`known` are earlier guests' names, the most recent first."""
        self._known, self._hold, self._rng = list(known), hold, rng
        self._guests: list[Guest] = []
        self.changed = -math.inf  # when someone last came, went or was choosing a name
        self.all_set = 0.0  # how far everyone's fists have come, from 0 to 1

    @property
    def guests(self) -> list[Guest]:
        return sorted(self._guests, key=lambda guest: guest.place[0])

    def update(self, holdings: Mapping[int, Holding], now: float) -> list[Marker]:
        markers, fists, free = [], [], list(holdings.values())
        for guest in self._guests:
            holding = min(free, key=lambda h: abs(h.hand.centre[0] - guest.place[0]), default=None)
            if holding and _is_near(holding, guest):
                free.remove(holding)
                guest.place, guest.seen = holding.hand.centre, now
                progress = self._rename(guest, holding, now)
                fists.append(progress if holding.figure is Figure.ROCK else 0)
                markers.append(Marker(holding.hand, progress, guest.name, guest.colour))
        for holding in free:
            crowded = len(self._guests) >= limits.CAMERA_PLAYERS
            if not crowded and not any(_is_near(holding, guest) for guest in self._guests):
                progress = (now - holding.steady_since) / self._hold
                markers.append(Marker(holding.hand, progress))
                self.changed = now if progress > 0.3 else self.changed
                if progress >= 1:
                    self._admit(holding, now)
        staying = [guest for guest in self._guests if now - guest.seen < _GONE]
        if len(staying) < len(self._guests):
            self._guests, self.changed = staying, now
        everyone = fists and len(fists) == len(self._guests)
        self.all_set = min(*fists, (now - self.changed) / self._hold) if everyone else 0.0
        return markers

    def _admit(self, holding: Holding, now: float) -> None:
        taken = {*self._known, *(guest.given_name for guest in self._guests)}
        used = {guest.colour for guest in self._guests}
        colour = next(n for n in range(limits.CAMERA_PLAYERS) if n not in used)
        name = playful_name(taken, self._rng)
        self._guests.append(Guest(name, colour, name, holding.hand.centre, now))
        holding.since = now + self._hold  # the figure that they joined with chooses nothing yet

    def _rename(self, guest: Guest, holding: Holding, now: float) -> float:
        """Scissors step through the earlier names. Gives the progress of the guest's hold."""
        progress = min(holding.held(now) / self._hold, 1.0)
        if holding.figure is not Figure.SCISSORS or not self._known:
            return progress if holding.figure is Figure.ROCK else 0.0
        self.changed = now
        if progress >= 1:
            others = {other.name for other in self._guests if other is not guest}
            names = [guest.given_name, *(name for name in self._known if name not in others)]
            guest.name, holding.since = names[(names.index(guest.name) + 1) % len(names)], now
        return progress


def _is_near(holding: Holding, guest: Guest) -> bool:
    return abs(holding.hand.centre[0] - guest.place[0]) < _ONE_PERSON * holding.hand.palm
