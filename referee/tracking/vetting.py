"""Whether the players' hands bear out a beat that motion has proposed."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from referee.judging.strokes import TO_THE_TOP, Pump
from referee.tracking.interruptions import Passers
from referee.tracking.lookup import Lookup, is_figure, is_open
from referee.tracking.movement import IN_STEP, Movement, Part
from referee.tracking.ownership import Doubt
from referee.tracking.pauses import Fist, Pauses, Sequel, Then
from referee.tracking.person import Person
from referee.tracking.pumping import Ending, Pumping
from referee.tracking.rhythm import Rhythm
from referee.tracking.rounds import RoundReader, Vetted
from referee.tracking.walks import Walk, Walks, swung, was_covered
from referee.video.geometry import Box
from referee.vision.hand import Hand

_LANE = 3.0  # palms each way from a hand, in which its strokes are looked for
_SPOT = 1.1  # palms: the same, where other motion in the lane has drowned them
_PUMPERS = 1 / 3  # of the players must pump; the others may just show their figure
_RESTS = 0.55  # seconds for which even the slowest count does not leave a fist where it landed
LAST_STROKE = 0.6  # seconds before a beat, at a usual pace


class Cause(Enum):
    """Why a beat is proposed. Only a landing can score."""

    LANDING = auto()
    PASSER = auto()
    ARRIVAL = auto()  # out of any rhythm: the hands are only looked for


@dataclass(frozen=True)
class Proposal:
    beat: float
    in_play: Sequence[str]
    cause: Cause


class Vetter:
    def __init__(self, round_reader: RoundReader, lookup: Lookup, movement: Movement) -> None:
        self._round_reader, self._movement, self._walks = round_reader, movement, Walks()
        self._lookup, self._pumping = lookup, Pumping(lookup)
        self._pauses = Pauses(lookup, self._pumping, movement)
        self.passers = Passers()
        self.handless = 0  # rhythms after which no hand was found
        self.paused = -math.inf  # the last beat after which the fists were seen to count on

    def see(self, now: float, people: Sequence[Person]) -> None:
        self._walks.add(now, people)
        self.passers.add(now, list(self._round_reader.seats.named(people).values()))

    def vet(
        self, proposal: Proposal, hands: Mapping[str, Hand], people: Mapping[str, Person]
    ) -> Vetted | None:
        """None unless a count ended here, in view or behind someone."""
        if proposal.cause is Cause.ARRIVAL:
            return None
        beat, walks = proposal.beat, self._walks.around(proposal.beat)
        heads = {p: person.head for p, person in people.items() if person.has_face}
        walking = {player for player, person in people.items() if person.number in walks}
        crossed = {
            player
            for player in hands.keys() & people.keys() - walking
            if any(walk.hides(people[player], hands[player]) for walk in walks.values())
        }
        walkers = list(walks.values())
        disturbed = walking | {p for p in crossed if not self._is_plain(hands[p], beat, walkers)}
        if proposal.cause is Cause.LANDING:
            vetted = self._seen(proposal, hands, people, disturbed)
            if vetted:
                return vetted
        if crossed or self.passers.disturb(beat):
            ended = self._has_opened(beat, hands) or self._has_landed(proposal, hands)
        else:
            ended = self._were_covered(beat, heads) and self._has_opened(beat, hands)
        # A walker alone gives a still hand a kind of pump, so one must have moved in plain view.
        buffer, headed = self._round_reader.buffer, hands.keys() & heads.keys()
        if not (ended and any(swung(buffer, hands[p], heads[p], beat, walkers) for p in headed)):
            return None
        hidden = disturbed & {*proposal.in_play} or proposal.in_play
        return Vetted(doubts=dict.fromkeys(hidden, Doubt.HIDDEN))

    def rhythm_on(self, beat: float) -> Rhythm:
        return Rhythm(self._lookup, self._parts_on(beat))

    def _is_plain(self, hand: Hand, beat: float, walks: Sequence[Walk]) -> bool:
        """Whether it opened with every walker well away, which none of them can have feigned."""
        times = beat - IN_STEP, beat, beat + IN_STEP
        clear = all(walk.is_clear_of(hand, time) for walk in walks for time in times)
        return clear and is_open(hand) and self._pumping.was_a_fist(hand, beat + IN_STEP)

    def _seen(
        self,
        proposal: Proposal,
        hands: Mapping[str, Hand],
        people: Mapping[str, Person],
        disturbed: Collection[str],
    ) -> Vetted | None:
        """None unless enough hands themselves pumped and stayed: a sleeve or a wave can seem to."""
        beat, in_play = proposal.beat, proposal.in_play
        needed = max(math.ceil(sum(p not in disturbed for p in in_play) * _PUMPERS), 1)
        lanes = {p: self._lane(p, hands, _LANE) for p in hands if p not in disturbed}
        own = self._own_pumps(lanes, hands, beat, needed)
        if self._is_counting(own, lanes, hands):
            return None
        own = {p: self._pumping.at_its_tempo(hands[p], pump, lanes[p]) for p, pump in own.items()}
        needed, doubts = self._borne_out(own, hands, people, lanes, needed)
        by_absence = needed > 0
        if needed and len(hands) < len(in_play) and not (self._movement.ended or disturbed):
            needed -= self.rhythm_on(beat).has_hidden_thrower(list(hands.values()))
        self.handless += bool(needed and not hands)
        if needed > len(doubts):
            stood = {p: pump for p, pump in own.items() if self._pumping.stood(hands[p], pump)}
            enough = len(stood) >= needed
            sequel = self._sequel(proposal, stood, hands, people, lanes) if enough else None
            return self._after_a_stop(proposal, stood.values(), sequel)
        match self._sequel(proposal, own, hands, people, lanes):
            case Sequel(Then.COUNTED_ON, start):
                self._movement.rest(beat, start)
                self.paused = beat
                return None
            case Sequel(then, time):
                self._movement.thrown = time
                if then in (Then.COUNTED, Then.UNCLEAR):
                    return Vetted(doubts=dict.fromkeys(in_play, Doubt.UNEVEN))
        if needed:
            return Vetted(doubts=doubts)
        pauses = {player: pump.landing for player, pump in own.items() if pump.stayed}
        pauses |= {
            player: beat + min(TO_THE_TOP * pump.period, _RESTS)
            for player, pump in own.items()
            if pump.rose
        }
        return Vetted(pauses, by_absence=by_absence)

    def _after_a_stop(
        self, proposal: Proposal, stood: Collection[Pump], sequel: Sequel | None
    ) -> Vetted | None:
        """Too brief or too high for a throw, so the count goes on, unless it has plainly ended."""
        if sequel and sequel.then in (Then.COUNTED_ANEW, Then.LEFT):
            self._movement.thrown = sequel.time
            return Vetted(doubts=dict.fromkeys(proposal.in_play, Doubt.PAUSED))
        if stood:
            self._movement.rest(proposal.beat, min(pump.due for pump in stood))
        return None

    def _sequel(
        self,
        proposal: Proposal,
        own: Mapping[str, Pump],
        hands: Mapping[str, Hand],
        people: Mapping[str, Person],
        lanes: Mapping[str, Box],
    ) -> Sequel | None:
        """What came next, unless one who pumped shows a figure, and not a blur that fits one."""
        if not own or any(is_figure(hands[player]) and hands[player].is_clear for player in own):
            return None
        usual, faces = self._round_reader.seats.usual, {p for p in people if people[p].has_face}
        fists = [
            Fist(hands[p], pump, lanes[p], usual=usual(p, people.get(p)), upright=p in faces)
            for p, pump in own.items()
        ]
        others = [hand for player, hand in hands.items() if player not in own]
        if len(hands) < len(proposal.in_play):
            others += self._resting_fists(hands.values())
        # A deep stroke can swing double in most parts, so the slowest tempo that two show is true.
        theirs = [pump.period for pump in own.values()]
        periods = sorted(theirs + [pump.period for _, pump in self._parts_on(proposal.beat)])
        period = max(min(periods[-2:]), *theirs)
        return self._pauses.sequel(fists, others, period, self._round_reader.tracker.picture.width)

    def _resting_fists(self, seated: Collection[Hand]) -> list[Hand]:
        """A fist that never moves has no seat, though it may yet open on the last stroke."""
        seen = (track.hand for track in self._round_reader.tracker.hands.tracks if not track.lost)
        return [hand for hand in seen if not (is_open(hand) or any(hand is s for s in seated))]

    def _borne_out(
        self,
        own: Mapping[str, Pump],
        hands: Mapping[str, Hand],
        people: Mapping[str, Person],
        lanes: Mapping[str, Box],
        needed: int,
    ) -> tuple[int, dict[str, Doubt]]:
        """How many throws are still needed, and the hands that may only be pausing, or dancing."""
        alone, named, doubts = needed == 1, self._round_reader.heads, {}
        for player, pump in own.items():
            hand, person = hands[player], people.get(player)
            if needed and not pump.stayed:
                needed -= self._pumping.opened(hand, pump)
            elif needed:
                head = person.head if person and person.has_face else None
                new = person is not None and self._walks.came_after(person, pump.top, pump.landing)
                ending = self._pumping.ending(
                    hand, pump, lanes[player], head, alone=alone, newcomer=new
                )
                if ending is None:
                    continue
                odd = self._is_odd(ending, player, hand, person)
                if odd and cheers(hand, head):
                    continue
                if odd and player in named:
                    doubts[player] = Doubt.PAUSED
                elif not ending.followed and self._are_dancing(people.values(), pump.landing):
                    doubts[player] = Doubt.UNEVEN
                else:
                    needed -= 1
        return needed, doubts

    def _are_dancing(self, people: Collection[Person], beat: float) -> bool:
        """A body that sways makes a rhythm of its own, with some fist always on its way."""
        return 2 * sum(self._walks.swayed(person, beat) for person in people) >= max(len(people), 1)

    def _is_odd(self, ending: Ending, player: str, hand: Hand, person: Person | None) -> bool:
        """Whether a fist has stopped at the top, and its owner is not known to throw there."""
        if ending.below is None:
            return False
        usual = self._round_reader.seats.usual(player, person)
        return usual is None or math.dist(usual, ending.below) < math.dist(usual, hand.centre)

    def _parts_on(self, beat: float) -> list[Part]:
        """Those whose pumps landed then, where nobody walked."""
        walks = self._walks.around(beat).values()
        return [
            (box, pump)
            for box, pump in self._movement.parts
            if abs(pump.landing - beat) < IN_STEP
            and not any(walk.passes(box.centre[0]) for walk in walks)
        ]

    def _were_covered(self, beat: float, heads: Mapping[str, Box]) -> bool:
        """A brisk passer can fall between the looks for faces. One face alone may have turned."""
        buffer, span = self._round_reader.buffer, (beat - LAST_STROKE, beat + IN_STEP)
        return sum(was_covered(buffer, head, *span) for head in heads.values()) > 1

    def _has_opened(self, beat: float, hands: Mapping[str, Hand]) -> bool:
        """Whether some fist had become another figure by this beat."""
        shown = (hand for hand in hands.values() if is_open(hand) and hand.is_clear)
        return any(self._pumping.was_a_fist(hand, beat) for hand in shown)

    def _has_landed(self, proposal: Proposal, hands: Mapping[str, Hand]) -> bool:
        """Whether, seen close up, some fist seems to have pumped and stayed."""
        beat, spots = proposal.beat, {p: self._lane(p, hands, _SPOT) for p in hands}
        own = {p: pump for p, spot in spots.items() if (pump := self._pump_in(spot, beat))}
        # Behind a passer, motion may yet propose a later beat.
        latest = beat if proposal.cause is Cause.PASSER else math.inf
        return not self._is_counting(own, spots, hands) and any(
            pump.stayed and pump.landing <= latest and not is_open(hands[player])
            for player, pump in own.items()
        )

    def _own_pumps(
        self, lanes: Mapping[str, Box], hands: Mapping[str, Hand], beat: float, needed: int
    ) -> dict[str, Pump]:
        """Each lane's. While too few have stayed, those that are not plain are looked at closer."""
        own = {p: pump for p, lane in lanes.items() if (pump := self._pump_in(lane, beat))}
        if sum(pump.stayed for pump in own.values()) >= needed:
            return own
        for player, lane in lanes.items():
            hand, pump = hands[player], own.get(player)
            if pump and (pump.stayed or (pump.rose and not is_open(hand))):
                continue
            pump = self._pump_in(self._lane(player, hands, _SPOT), beat)
            # So close up, a still fist that is hidden twice looks like one that has left twice.
            if pump and (is_open(hand) or self._pumping.was_raised(hand, pump, lane)):
                own[player] = pump
        return own

    def _is_counting(
        self, own: Mapping[str, Pump], lanes: Mapping[str, Box], hands: Mapping[str, Hand]
    ) -> bool:
        """Whether most have risen again. A rebound can look so, so half must also come down."""
        if any(is_open(hands[player]) for player in own):
            return False
        risen = {player: pump for player, pump in own.items() if pump.rose}
        stayed = sum(pump.stayed for pump in own.values())
        if len(risen) != stayed:
            return len(risen) > stayed
        return any(self._came_down_again(lanes[player], pump) for player, pump in risen.items())

    def _came_down_again(self, lane: Box, pump: Pump) -> bool:
        """At a brisk tempo, this pump is itself in step with the beat after it."""
        later = self._pump_in(lane, pump.landing + pump.period)
        return later is not None and later.landing > pump.landing + pump.period / 2

    def _pump_in(self, lane: Box, beat: float) -> Pump | None:
        return self._movement.pump_in(lane, self._round_reader.tracker.picture.width, beat)

    def _lane(self, player: str, hands: Mapping[str, Hand], palms: float) -> Box:
        """Where this hand's strokes are: round it, and no nearer to anyone else's."""
        round_reader, (x, y) = self._round_reader, hands[player].centre
        room = (
            round_reader.boxes[player]
            if round_reader.seats.layout.kind == "grid"
            else round_reader.tracker.picture
        )
        reach = [palms * hands[player].palm] * 4
        for other_x, other_y in (hand.centre for name, hand in hands.items() if name != player):
            across, down = other_x - x, other_y - y
            side = across > 0 if abs(across) > abs(down) else 2 + (down > 0)
            reach[side] = min(reach[side], max(abs(across), abs(down)) / 2)
        left, right, up, down = reach
        return Box(x - left, y - up, left + right, up + down).clipped(room)


def cheers(fist: Hand, head: Box | None) -> bool:
    return head is not None and fist.centre[1] < head.y + head.height
