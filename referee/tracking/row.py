"""Seats that belong to people: in a row, or in a circle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee.tracking import roster
from referee.tracking.evidence import RAISED, Candidate
from referee.tracking.gathering import Gathering, beside, everywhere, region_of
from referee.tracking.layouts import Layout
from referee.tracking.ownership import Doubt
from referee.tracking.person import Person
from referee.tracking.search import Region
from referee.tracking.seats import GridSeats, Seating, Seats, Situation, throws_of
from referee.video.geometry import Box

_SHOULDERS = 3.0  # face widths
_GLANCE = 0.4  # seconds of a hold that one look bears out; nobody looks while players pump


def seats_for(layout: Layout, players: Sequence[str]) -> Seats:
    return GridSeats(layout, players) if layout.kind == "grid" else PeopleSeats(layout, players)


class PeopleSeats(Seats):
    """Names are drafted afresh in each situation until a round begins, and then stay."""

    def __init__(
        self, layout: Layout, players: Sequence[str], known: Mapping[str, Person] | None = None
    ) -> None:
        """`known` binds the names at once."""
        super().__init__(layout, players)
        self.sees_faces = layout.kind != "circle"
        self._people, self.bound = dict(known or {}), bool(known)
        self._held: dict[int, float] = {}  # seconds for which each person's hand was seen up
        self._settled = 0.0  # when that was last added to
        self._proven = set(self._people)  # who has been seen to play
        self._out_may_stay = True  # whether someone idle may be a player who is out
        # After "who is who?": each of those names as it was shown, until the next round.
        self._asked: dict[str, Person] = {}

    def choose(self, situation: Situation) -> Seating:
        in_play = situation.in_play
        gathering = Gathering(situation, not self.sees_faces, len(in_play) * (not self.bound))
        draft = self._followed(gathering, situation) or roster.draft(
            gathering.people,
            gathering.worths,
            (self.players if self._counts_heads(gathering, situation) else in_play, in_play),
            self.layout,
            situation.picture,
        )
        playing = {p.number: name for name, p in draft.people.items() if name in in_play}
        usual = {
            n: at for n, name in playing.items() if (at := self.usual(name, draft.people[name]))
        }
        ownership = gathering.weigh(playing, usual if situation.throwing else None)
        rows = {n: playing[p.number] for n, p in enumerate(gathering.people) if p.number in playing}
        hands, doubts, searches = throws_of(ownership, rows, situation.throwing)
        regions = [region_of(draft.people[name], sweep) for name, sweep in searches.items()]
        if situation.throwing:
            overlapped = gathering.overlapped(ownership, playing, usual)
            doubts |= {playing[number]: Doubt.BEHIND for number in overlapped}
            seated = ((name, draft.people[name]) for name in rows.values() if self.bound)
            mixed = (n for n, p in seated if p.in_doubt or p.doubles & gathering.worths.keys())
            doubts |= {name: Doubt.WHO for name in mixed if name not in self._asked}
        # A long hold wins a name from behind someone's shoulder, but not from others who hold too.
        waived = Doubt.BEHIND if self._is_insisted_on(situation) else None
        unnamed = {n: why for n, why in draft.doubts.items() if n in in_play and why is not waived}
        doubts |= unnamed
        regions += self._regions_beyond(gathering, draft, hands, situation)
        return Seating(
            hands,
            doubts,
            list({region.key: region for region in regions}.values()),
            draft.people,
            draft.decided and not unnamed,
            gathering.arms(ownership),
            [situation.hands[n] for row, n in ownership.pairs.items() if row not in rows],
            frozenset(number for number, worth in gathering.worths.items() if worth >= RAISED),
            gathering.questions(ownership, playing, len(hands) < len(in_play) or bool(doubts)),
        )

    def settle(self, seating: Seating, situation: Situation) -> None:
        self._people = {} if Doubt.CROWDED in seating.doubts.values() else dict(seating.people)
        self._held = {n: self._held_up(n, situation) for n in seating.raised}
        self._settled = situation.now
        if situation.throwing:
            self._held = {}  # throwing along is no claim to a seat
            unproven = set(situation.in_play) - {*self._proven, *seating.hands}
            self._proven |= set(seating.hands)
            # Someone who has sat out both of the first two rounds was only standing there.
            mistaken = self.bound and bool(unproven)
            self.bound, self._out_may_stay = seating.decided and not mistaken, not mistaken
            asked = {n: seating.people[n] for n, d in seating.doubts.items() if d is Doubt.WHO}
            # Whoever has their back turned has not seen where their name is.
            self._asked = {name: person for name, person in asked.items() if not person.hidden}
        if self.bound:
            super().settle(seating, situation)

    def bind(self, seating: Seating) -> None:
        self.bound = seating.decided
        self._proven |= set(seating.hands)

    def forget(self) -> None:
        super().forget()
        self._people, self.bound, self._held = {}, False, {}
        self._proven, self._out_may_stay, self._asked = set(), True, {}

    def named(self, people: Sequence[Person]) -> dict[str, Person]:
        now = {person.number: person for person in people}
        return {n: now.get(p.number, replace(p, hidden=True)) for n, p in self._people.items()}

    def boxes(self, people: Sequence[Person], picture: Box) -> dict[str, Box]:
        boxes = super().boxes(people, picture)
        for name, person in self.named(people).items() if self.sees_faces else ():
            width = _SHOULDERS * person.size
            boxes[name] = Box(person.place[0] - width / 2, 0, width, picture.height)
        return boxes

    def _held_up(self, number: int, situation: Situation) -> float:
        """For how long this person has been seen to hold a hand up. A throw adds nothing."""
        if situation.throwing or number not in self._held:
            return self._held.get(number, 0.0)
        return self._held[number] + min(situation.now - self._settled, _GLANCE)

    def _is_insisted_on(self, situation: Situation) -> bool:
        """Whether just enough hands have long been up."""
        waited = [self._held_up(number, situation) for number in self._held]
        return len(waited) == len(situation.in_play) and min(waited) >= roster.DELIBERATE

    def _counts_heads(self, gathering: Gathering, situation: Situation) -> bool:
        """Whether players who are out get names."""
        may_stay = self._out_may_stay and not self._is_insisted_on(situation)
        return may_stay or len(gathering.worths) == len(self.players)

    def _followed(self, gathering: Gathering, situation: Situation) -> roster.Draft | None:
        """The names as they stand, with lost players found again. None if they must be drafted."""
        if not self.bound:
            return None
        people, now = self.named([*situation.people, *gathering.people]), situation.now
        people |= roster.by_their_names(self._asked, gathering.people, people)
        lost = self._lost(people, gathering, situation)
        named = {person.number for person in people.values()}
        held_up = {
            person: self._held_up(person.number, situation)
            for person in gathering.people
            if person.number not in named and gathering.worths.get(person.number, 0) >= RAISED
        }
        # Bare arms have only their places, so when most have new ones, they have moved up.
        arms = sum(not person.has_face for person in lost.values())
        new = sum(not person.has_face and person.since == now for person in held_up)
        if situation.throwing and new >= arms > max(len(situation.in_play) / 2, 1):
            return None
        return roster.Draft(people | roster.returns(lost, held_up, now), decided=True)

    @staticmethod
    def _lost(
        people: Mapping[str, Person], gathering: Gathering, situation: Situation
    ) -> dict[str, Person]:
        return {
            name: person
            for name, person in people.items()
            if name in situation.in_play
            and (person.hidden or not person.has_face)
            and person.number not in gathering.worths
        }

    def _regions_beyond(
        self,
        gathering: Gathering,
        draft: roster.Draft,
        hands: Mapping[str, Candidate],
        situation: Situation,
    ) -> list[Region]:
        """Where to look for players who have no person yet, or whose person has been lost."""
        lost, picture = self._lost(draft.people, gathering, situation), situation.picture
        idle = [
            person
            for person in gathering.people
            if person.shows_face and person.number not in gathering.worths
        ]
        if self.bound:
            new = [p for p in idle if any(p.since > player.seen for player in lost.values())]
            anywhere = [everywhere(picture, len(lost), not situation.throwing)] * bool(lost)
            return [*map(region_of, new), *anywhere]
        regions = [region_of(person) for person in idle]
        unsure = [n for n in situation.in_play if n not in hands or not draft.people[n].has_face]
        if unsure:
            regions.append(
                everywhere(picture, 1 + sum(n not in hands for n in unsure), sweep=False)
            )
        if len(gathering.worths) < len(situation.in_play):
            seats = self.layout.boxes(len(situation.in_play), picture)
            taken = [gathering.hands[n].centre for n in gathering.ownership.pairs.values()]
            taken += [person.place for person in idle] * (len(draft.people) >= len(seats))
            empty = [box for box in seats if not any(box.holds(*at) for at in taken)]
            regions += [Region(box, box) for box in empty]
            if hands and not draft.decided:
                regions.append(beside(list(hands.values()), picture, self.sees_faces))
        return regions
