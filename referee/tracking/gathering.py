"""Everyone in view with their hands, before anyone has a name."""

import math
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from referee.tracking import evidence
from referee.tracking.evidence import ARMS_LENGTH, RAISED, THROWN, Candidate
from referee.tracking.ownership import NOBODYS, Claimant, Ownership
from referee.tracking.person import Person
from referee.tracking.search import Region
from referee.tracking.seats import NOT_IN_PLAY, Situation
from referee.video.geometry import Box, Point
from referee.vision.bodies import PALM_IN_FACES

_OUT_OF_SIGHT = 1.0  # log odds by which someone whose face is not seen owns a hand less
_DISPLACED = 1.0  # face widths: someone unseen is no longer where another face is
# Reaches from a bare arm beyond which a hand is not its second: for any, and for a thrown one.
_BEYOND_ARM, _BESIDE_ARM = 3.5, 1.2  # 2.7 and 1.6 palms
_BEHIND = 2.0  # reach: before names are given, a hand is more likely the front row's
_CONTESTED = 2.0  # reach by which the nearest must lead for the pose network not to be asked
_OVERLAPPED = 1.5  # log odds by which geometry alone must settle a throw between two who overlap
_WITHIN_REACH = 11.0  # reach: nearly five face widths
_ROUND_A_FACE = Box(-3.2, -2.1, 6.4, 6.4)  # face widths
_ROUND_AN_ARM, _BAND = 5.5, 3.8  # palms each way


class Gathering:
    """The known people, and one more for each hand that none of them can own."""

    def __init__(self, situation: Situation, from_above: bool, least: int = 0) -> None:
        """While fewer than `least` have a hand, two thrown hands side by side are two people."""
        self._situation, self.hands = situation, situation.hands
        self._upright = None if from_above else situation.picture
        faces = [person for person in situation.people if person.shows_face]
        self.people = [
            person
            for person in situation.people
            if not (person.left or evidence.is_a_hand(person, self.hands, situation.people))
            and not (person.hidden and any(f.apart(person.place) < _DISPLACED for f in faces))
        ]
        while True:
            self.ownership = self.weigh()
            arm = self._unexplained(len(self.ownership.pairs) < least)
            if arm is None:
                break
            self.people.append(arm)

    def weigh(
        self, players: Collection[int] | None = None, usual: Mapping[int, Point] | None = None
    ) -> Ownership:
        """`players` are the numbers of those who are expected to throw; by default, all."""
        claimants = []
        behind = self._behind() if players is None else {}  # a name counts for more than a size
        hands = [_without_poses_from(behind, hand) for hand in self.hands]
        for person in self.people:
            others = (math.dist(person.place, p.place) for p in self.people if p is not person)
            spacing, last = min(others, default=math.inf), (usual or {}).get(person.number)
            body = person if person.has_face else self._upright
            handicap = _OUT_OF_SIGHT * (person.hidden and person.has_face)
            onlooker = players is not None and person.number not in players
            handicap += NOT_IN_PLAY * onlooker
            back = _BEHIND * behind.get(person.number, 0.0)
            reaches = [evidence.reach(person, hand, spacing, onlooker) + back for hand in hands]
            worths = [evidence.worth(hand, body, last) for hand in self.hands]
            claimants.append(Claimant(reaches, worths, handicap, onlooker and not person.has_face))
        return Ownership(claimants, self.hands)

    @cached_property
    def worths(self) -> dict[int, float]:
        """The worth of the best hand of everyone who has one, by their number."""
        pairs = self.ownership.pairs
        return {self.people[n].number: self.ownership.throw(n)[1] for n in pairs}

    def arms(self, ownership: Ownership) -> list[Person]:
        """Those without a face, where their arms are now."""
        return [
            _arm(self.hands[hand], person.since, person.number)
            for n, hand in ownership.pairs.items()
            if not (person := self.people[n]).has_face
            and (self._situation.throwing or not self.hands[hand].lost)
        ]

    def questions(
        self, ownership: Ownership, players: Collection[int], short: bool
    ) -> list[tuple[Person, Candidate]]:
        """Where the geometry is too close to call for a hand that may be one of these players'.

        While they are `short` of a hand, it may be any that is within reach.
        """
        holders = {hand: self.people[n] for n, hand in ownership.pairs.items()}
        faces, questions = [p for p in self.people if p.shows_face], []
        for n, hand in enumerate(self.hands):
            if hand.lost or evidence.worth(hand, self._upright) < RAISED:
                continue
            reaches = {person: evidence.reach_from_face(person, hand) for person in faces}
            near, holder = [p for p in faces if reaches[p] < _WITHIN_REACH], holders.get(n)
            matters = holder.number in players if holder else short
            if holder in reaches:
                # Someone behind the row is nearest to the hands in the gap where they stand.
                watched = any(reaches[p] < ARMS_LENGTH and p.number not in players for p in near)
                limit = reaches[holder] + _CONTESTED
                near = [
                    p for p in near if reaches[p] < max(limit, ARMS_LENGTH * (short or watched))
                ]
                matters = (len(near) > 1 or limit > NOBODYS) and any(
                    p.number in players for p in near
                )
            questions += [(person, hand) for person in near if matters]
        return questions

    def overlapped(
        self, ownership: Ownership, players: Collection[int], usual: Mapping[int, Point]
    ) -> set[int]:
        """The players of whom it is unclear whether they threw, or a half-hidden onlooker did.

        Where bodies overlap, the pose network lends the arm of either to the other. So a throw is
        theirs by the geometry, or by its `usual` place.
        """
        throws = {p: ownership.throw(n) for n, p in enumerate(self.people) if p.shows_face}

        def disputed(player: Person, onlooker: Person) -> bool:
            def lead(hand: Candidate) -> float:
                return _suits(player, hand) - _suits(onlooker, hand)

            own, (other, worth) = throws[player][0], throws[onlooker]
            other = other if worth >= RAISED else None
            if own is None:
                return other is not None and -lead(other) < _OVERLAPPED
            if evidence.lies_at(own, usual.get(player.number)):
                return False
            # A lost find, or one on the same spot, may be this very hand and no second throw.
            if other and other.figure and not (other.lost or evidence.lies_at(own, other.centre)):
                return other.figure is not own.figure and lead(own) - lead(other) < _OVERLAPPED
            return lead(own) < _OVERLAPPED

        onlookers = [p for p in throws if p.number not in players]
        behind = [p for p in onlookers if evidence.is_half_hidden(p, self.people)]
        playing = (p for p in throws if p.number in players)
        return {p.number for p in playing if any(disputed(p, other) for other in behind)}

    def _behind(self) -> dict[int, float]:
        """How surely each person with a face stands behind the row, by their number."""
        faces = [person for person in self.people if person.has_face]
        row = statistics.median_high([person.size for person in faces] or [1.0])
        return {person.number: evidence.behind(person, row, self.people) for person in faces}

    def _unexplained(self, too_few: bool) -> Person | None:
        pairs, numbers = self.ownership.pairs, {person.number for person in self.people}
        free = [h for n, h in enumerate(self.hands) if n not in pairs.values()]
        free = [h for h in free if -h.number not in numbers and (too_few or not h.lost)]
        worths = {hand: evidence.worth(hand, self._upright) for hand in free}
        for hand in sorted(worths, key=worths.__getitem__, reverse=True):
            beside = _BESIDE_ARM if too_few and worths[hand] >= THROWN else _BEYOND_ARM
            beyond = (
                _is_beyond(p, self.ownership.throw(n)[0], hand, beside)
                for n, p in enumerate(self.people)
            )
            if worths[hand] >= RAISED and all(beyond):
                return _arm(hand, self._situation.now, -hand.number)
        return None


def _without_poses_from(behind: Mapping[int, float], hand: Candidate) -> Candidate:
    """The pose of someone behind the row can borrow a player's arm, so it wins them no name."""
    if hand.owners and all(behind.get(owner) for owner in hand.owners):
        return replace(hand, owners=frozenset(), strangers=frozenset())
    return hand


def _suits(person: Person, hand: Candidate) -> float:
    """As their throw, by the geometry alone."""
    return evidence.worth(hand, person) - evidence.reach_from_face(person, hand)


def _is_beyond(person: Person, own: Candidate | None, hand: Candidate, beside: float) -> bool:
    """Whether it is no second hand of someone who has their `own`, or has none."""
    if not person.has_face:
        return evidence.reach(person, hand) >= beside
    reach = evidence.reach_from_face(person, hand)
    if own and reach >= ARMS_LENGTH / 2 and own.is_from_the_side_of(hand):
        return True
    # The pose network's word alone never parts a person from the only hand near them.
    disowned = own is not None and person.number in hand.strangers
    return person.number not in hand.owners and (reach >= ARMS_LENGTH or disowned)


def _arm(hand: Candidate, since: float, number: int) -> Person:
    """A bare arm's number is its first hand's, negated, so that it is no face's."""
    return Person(number, hand.arm, hand.palm / PALM_IN_FACES, False, since, since)


def region_of(person: Person, sweep: bool = True) -> Region:
    """Where this person's hand can be, and how large."""
    palm = person.size * PALM_IN_FACES
    box = Box(*person.place, 0, 0).grown(_ROUND_AN_ARM * palm)
    if person.has_face:
        box = _ROUND_A_FACE.placed(person.place, person.size)
    return Region(person.number, box, palm, sweep)


def beside(hands: Sequence[Candidate], picture: Box, in_a_row: bool) -> Region:
    """Where more hands like these can be: they are about as large, and in a row about as high."""
    palm = statistics.median_low(hand.palm for hand in hands)
    y = statistics.median(hand.centre[1] for hand in hands)
    band = Box(0, y - _BAND * palm, picture.width, 2 * _BAND * palm)
    return Region("beside", band if in_a_row else picture, palm, hands=2)


def everywhere(picture: Box, hands: int, sweep: bool) -> Region:
    return Region("everywhere", picture, sweep=sweep, hands=hands)
