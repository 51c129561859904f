"""People and hands as plain values, put through the people tracker and the seats."""

import itertools
import math
from dataclasses import replace
from functools import partial

from referee import Figure
from referee.tracking.evidence import Candidate
from referee.tracking.layouts import Layout
from referee.tracking.people import PeopleTracker
from referee.tracking.person import Sighting
from referee.tracking.row import seats_for
from referee.tracking.seats import Situation, settle
from referee.tracking.tops import Look, trail_of
from referee.video.geometry import Box

PICTURE, FACE, PALM, EYES = Box(0, 0, 2400, 1080), 100, 53, 300
RED, BLUE, GREEN, BLACK = (4.5, 1, 0), (4.5, -0.5, 1), (4.5, -1, -1), (3.4, 0, 0)
WHITE = 5.4, 0, 0
_numbers = itertools.count(1)


def face(x, clothes=BLACK, size=FACE):
    return Sighting((x, EYES), size, clothes, PICTURE.width)


def clothes_of(people, wall):
    """The colour under any place. Earlier people hide later ones."""

    def at(place, _):
        return next((p.clothes for p in people if abs(p.place[0] - place[0]) < 1.3 * p.size), wall)

    return at


def shown(x, figure, y=EYES + 150, **evidence):
    """A hand that is held up, and still."""
    return Candidate(next(_numbers), (x, y), PALM, figure=Figure(figure), **evidence)


def thrown(x, figure, **evidence):
    return shown(x, figure, **{"stroke": 0.6, "changed": True} | evidence)


def hanging(x, **evidence):
    return shown(x, "paper", y=EYES + 470, angle=math.pi, **evidence)


class Room:
    def __init__(self, names="ABC", seats="auto"):
        self.seats = seats_for(Layout.parse(seats), names)
        self.people, self.now, self.in_play = PeopleTracker(), 0.0, list(names)
        self.backs = None  # those whose top shows, and no face; None if tops are not looked at
        self.wall, self._clothes = WHITE, None

    def look(self, faces, seconds=0.3):
        for _ in range(round(seconds / 0.3)):
            self.now += 0.3
            if self.backs is not None:
                before, self._clothes = self._clothes, clothes_of([*faces, *self.backs], self.wall)
                look = Look(faces, self._clothes, before, PICTURE.width)
                self.people.see_tops(partial(trail_of, look=look))
            self.people.see_faces(faces, self.now)

    def seat(self, faces, hands, throwing=True):
        """Each player's figure, or the name of the doubt about it."""
        self.look(faces)
        situation = Situation(self.people.people, hands, self.in_play, PICTURE, self.now, throwing)
        self.seating = seating = self.seats.choose(situation)
        settle(self.seats, seating, self.people, replace(situation, people=()))
        figures = {name: hand.figure for name, hand in seating.hands.items()}
        return figures | {name: doubt.name for name, doubt in seating.doubts.items()}

    def wait(self, faces, hands, seconds):
        return [self.seat(faces, hands, throwing=False) for _ in range(round(seconds / 0.3))][-1]
