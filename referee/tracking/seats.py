"""Seats: people, hands and who is in play go in, and each player's hand, or doubt, comes out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from referee.tracking.evidence import RAISED, THROWN, Candidate, reach_from_cell, worth
from referee.tracking.layouts import Layout
from referee.tracking.ownership import Claimant, Doubt, Ownership
from referee.tracking.people import PeopleTracker
from referee.tracking.person import Person
from referee.tracking.search import Region
from referee.video.geometry import Box, Point

NOT_IN_PLAY = 0.5  # log odds by which an onlooker, or a player who is out, throws less


@dataclass(frozen=True)
class Situation:
    """What is known at one moment."""

    people: Sequence[Person]
    hands: Sequence[Candidate]
    in_play: Sequence[str]
    picture: Box
    now: float = 0.0
    throwing: bool = True  # False between rounds, when a hand only has to be up


@dataclass(frozen=True)
class Seating:
    """The answer for one situation. Players who have no hand are left out of `hands`."""

    hands: Mapping[str, Candidate] = field(default_factory=dict)
    doubts: Mapping[str, Doubt] = field(default_factory=dict)
    regions: Sequence[Region] = ()  # where a hand, or a better one, is wanted
    people: Mapping[str, Person] = field(default_factory=dict)
    decided: bool = True  # whether it is clear who the players are
    arms: Sequence[Person] = ()  # everyone without a face whose hand is in view
    others: Sequence[Candidate] = ()  # the hands of people who are not in play
    raised: frozenset[int] = frozenset()  # everyone who holds a hand up
    questions: Sequence[tuple[Person, Candidate]] = ()  # for the pose network: is it theirs?

    @property
    def disputed(self) -> dict[str, Doubt]:
        """The doubts that matter before a throw, when either of a player's own hands will do."""
        return {name: doubt for name, doubt in self.doubts.items() if doubt is not Doubt.WHICH}


class Seats(ABC):
    """`choose` changes nothing. Only `settle` does, when an answer has been acted on."""

    sees_faces = False
    bound = False  # whether names belong to people yet

    def __init__(self, layout: Layout, players: Sequence[str]) -> None:
        self.layout, self.players = layout, tuple(players)
        self._landed: dict[str, Point] = {}  # each last throw, from its player's place

    @abstractmethod
    def choose(self, situation: Situation) -> Seating: ...

    def settle(self, seating: Seating, situation: Situation) -> None:
        for name, hand in seating.hands.items():
            # A fist that stops in the same place again was no pause.
            theirs = seating.doubts.get(name) in (None, Doubt.PAUSED)
            if situation.throwing and hand.figure and theirs:
                x, y = self._origin(seating.people.get(name))
                self._landed[name] = hand.centre[0] - x, hand.centre[1] - y

    def bind(self, seating: Seating) -> None:  # noqa: B027
        """A round begins: whoever has a name now keeps it."""

    def forget(self) -> None:
        """A new match begins, or the picture shows another place."""
        self._landed = {}

    def named(self, people: Sequence[Person]) -> dict[str, Person]:
        """The players among these people."""
        return {}

    def boxes(self, people: Sequence[Person], picture: Box) -> dict[str, Box]:
        """Where each player is, for their name on the screen."""
        boxes = self.layout.boxes(len(self.players), picture)
        return dict(zip(self.players, boxes, strict=True))

    def usual(self, name: str, person: Person | None) -> Point | None:
        """Where this player's last throw would be now."""
        landed, (x, y) = self._landed.get(name), self._origin(person)
        return landed and (x + landed[0], y + landed[1])

    @staticmethod
    def _origin(person: Person | None) -> Point:
        return person.place if person and person.has_face else (0.0, 0.0)


def settle(seats: Seats, seating: Seating, people: PeopleTracker, situation: Situation) -> None:
    """Act on an answer, in the seats and in the people tracker alike."""
    seats.settle(seating, situation)
    people.kept = {person.number for person in seats.named(()).values()}
    people.see_arms(seating.arms, situation.now)
    if not seats.bound or Doubt.WHO in seating.doubts.values():
        people.decide()
    if not seats.bound:
        people.assure(people.kept)
    elif situation.throwing:
        seated = seating.people.keys() & {*seating.hands, *seating.doubts}
        people.assure({seating.people[name].number for name in seated})


def throws_of(
    ownership: Ownership, players: Mapping[int, str], throwing: bool
) -> tuple[dict[str, Candidate], dict[str, Doubt], dict[str, bool]]:
    """The hands and the doubts of the claimants who are these players.

    Last, who needs a search, and whether that is to include a sweep for a still hand.
    """
    hands, doubts, searches = {}, {}, {}
    for claimant, name in players.items():
        hand, value = ownership.throw(claimant)
        search, sweep = _wanted(hand, value, throwing)
        if hand:
            hands[name] = hand
        if doubt := ownership.doubt(claimant, players):
            doubts[name] = doubt
        if search:
            searches[name] = sweep
    return hands, doubts, searches


def _wanted(hand: Candidate | None, value: float, throwing: bool) -> tuple[bool, bool]:
    if hand is None or hand.lost or value < RAISED:
        return True, hand is None or not hand.lost
    unclear = throwing and hand.figure is None  # perhaps a bad fit, or a part of the hand
    return unclear or (throwing and value < THROWN), unclear


class GridSeats(Seats):
    """The cell owns the name, whoever is in it."""

    def choose(self, situation: Situation) -> Seating:
        cells, hands = self.boxes((), situation.picture), situation.hands
        usual = {name: self.usual(name, None) for name in cells if situation.throwing}
        claimants = [
            Claimant(
                [reach_from_cell(cell, hand) for hand in hands],
                [worth(hand, cell, usual.get(name)) for hand in hands],
                NOT_IN_PLAY * (name not in situation.in_play),
            )
            for name, cell in cells.items()
        ]
        ownership = Ownership(claimants, hands)
        playing = {self.players.index(name): name for name in situation.in_play}
        chosen, doubts, searches = throws_of(ownership, playing, situation.throwing)
        regions = [Region(name, cells[name], sweep=sweep) for name, sweep in searches.items()]
        return Seating(chosen, doubts, regions)
