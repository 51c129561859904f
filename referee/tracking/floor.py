"""The seats before anyone has a name: one for everyone who holds a hand up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee.tracking.evidence import RAISED, Candidate, reach_from_face
from referee.tracking.gathering import Gathering, everywhere, region_of
from referee.tracking.layouts import Layout
from referee.tracking.person import Person
from referee.tracking.seats import Seating, Seats, Situation

_SPAN = 7.5  # palms between one person's raised hands; neighbours' outer hands are further apart
_OWN = 2.0  # reach: two and a half face widths out, short of a neighbour's nearer hand


class OpenFloor(Seats):
    """A seat is named by its person's number."""

    sees_faces = True

    def __init__(self) -> None:
        super().__init__(Layout(), ())
        self.joined: Mapping[str, Person] = {}  # not to be forgotten when they turn away

    def named(self, people: Sequence[Person]) -> dict[str, Person]:
        return dict(self.joined)

    def settle(self, seating: Seating, situation: Situation) -> None:
        self.bound = bool(self.joined)

    def choose(self, situation: Situation) -> Seating:
        gathering = Gathering(situation, from_above=False)
        ownership, hands = gathering.ownership, {}
        regions = [everywhere(situation.picture, 2, sweep=True)]
        arms: list[Candidate] = []
        faces = [person for person in gathering.people if person.shows_face]
        known = {person.number for person in self.joined.values()}
        seniority = [(p.number not in known, p.since, n) for n, p in enumerate(gathering.people)]
        for new, _, n in sorted(seniority):
            person, (hand, value) = gathering.people[n], ownership.throw(n)
            if hand and value >= RAISED:
                second = any(_are_a_pair(hand, arm) for arm in arms) or _is_beside(hand, faces)
                if person.has_face or not (new and second):
                    hands[str(person.number)] = hand
                    arms += [hand] * (not person.has_face)
            elif person.shows_face:
                regions.append(region_of(person))
        people = {str(person.number): person for person in gathering.people}
        questions = gathering.questions(ownership, [p.number for p in gathering.people], True)
        return Seating(
            hands, {}, regions, people, True, gathering.arms(ownership), questions=questions
        )


def _are_a_pair(one: Candidate, other: Candidate) -> bool:
    """Someone who faces the camera has their right hand on the picture's left."""
    left, right = sorted((one, other), key=lambda hand: hand.centre[0])
    near = right.centre[0] - left.centre[0] < _SPAN * max(one.palm, other.palm)
    return near and left.right > 0.5 > right.right


def _is_beside(hand: Candidate, faces: Sequence[Person]) -> bool:
    """Whichever hand it seems to be: one in ten is taken for the other."""
    return any(reach_from_face(face, replace(hand, right=0.5)) < _OWN for face in faces)
