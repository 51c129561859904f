"""The beat detector: motion proposes the players' own beat, and their hands must bear it out."""

import math
import statistics
from collections.abc import Mapping, Sequence
from functools import partial

from referee.judging.arrivals import Arrivals
from referee.judging.strokes import MEMORY, TO_THE_TOP, Pump, group_beat, pumps
from referee.judging.verdict import Terms
from referee.tracking.judged import Judged
from referee.tracking.ownership import Doubt
from referee.tracking.person import Person
from referee.tracking.pumping import Pumping, is_open
from referee.tracking.rounds import RoundReader, Vetted
from referee.tracking.walks import Walk, Walks, swung
from referee.video.cuts import has_cut
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.video.swings import Swing, Swings
from referee.vision.hand import Hand

_PARTS, _LIVELY = 16, 0.03  # the parts that are looked at, and their least change in log level
_FRESH = 1.4  # seconds after a landing for which it can still be judged
_LANE = 3.0  # palms each way from a hand, in which its strokes are looked for
_SPOT = 1.1  # palms: the same, where other motion in the lane has drowned them
_PUMPERS = 1 / 3  # of the players must pump; the others may just show their figure
_IN_STEP = 0.3  # seconds from the group's beat
_LOOK_ON = 0.3  # seconds after a landing, before which no pump is due
_RESTS = 0.55  # seconds for which even the slowest count does not leave a fist where it landed
_SAME_BEAT = 0.15  # seconds within which two landings are one
_ON_THE_BEAT, _OFF_THE_BEAT = 0.2, 0.45  # seconds between a landing and the beat that motion gave
_NEXT_STROKE = 0.7  # seconds after a throw: the shortest hold, and the briskest stroke


class BeatDetector:
    def __init__(self, round_reader: RoundReader) -> None:
        self._round_reader, self._swings = round_reader, Swings(MEMORY)
        self._check = Pumping(round_reader.tracker.reader, round_reader.buffer)
        self._seen = self._proposed = self._thrown = -math.inf
        self._parts: list[tuple[Box, Pump]] = []  # where the latest look found a pump
        self._walks = Walks()
        self._ended = False  # whether the source has
        self.pumping = False  # whether a throw may be coming, for which to keep the machine free
        self.arrivals = Arrivals()
        self.unconfirmed = 0  # rhythms after which no hand was found

    def skip(self, until: float) -> None:
        """No stroke up to this moment belongs to the next count."""
        self._thrown, self._parts, self.pumping = max(until, self._thrown), [], False

    def detect(self, frame: Frame) -> float | None:
        """Take in the movement up to this frame. Gives a beat when a pump has stayed down."""
        self._take_in(frame.time)
        people = self._round_reader.tracker.people.people
        self._walks.add(frame.time, people)
        width = self._round_reader.tracker.picture.width
        faces = [person.size for person in people if person.has_face]
        self._parts = self._pumps_in(self._swings.liveliest(_PARTS, _LIVELY, width), frame.time)
        if faces and len(self._parts) < _PARTS / 2:  # other motion may have drowned the count
            close = self._swings.steadiest(_PARTS // 2, _LIVELY, width, statistics.median(faces))
            pumped = dict(self._parts)
            new = [(box, swing) for box, swing in close if box not in pumped]
            self._parts += self._pumps_in(new, frame.time)
        beat = group_beat([pump for _, pump in self._parts], frame.time)
        self.pumping = len(self._parts) > 1
        if beat is not None:
            self._proposed = beat + _SAME_BEAT
        return beat

    def pending(self) -> float | None:
        """When a source has ended: the last landing, if it may have been a throw."""
        self._ended = True
        landings = sorted(pump.landing for _, pump in self._parts if not pump.rose)
        return landings[len(landings) // 2] if len(landings) > 1 else None

    def read(self, terms: Terms, in_play: Sequence[str]) -> tuple[Judged | None, float]:
        """The round on a beat that was proposed, if it was one, and when it was really thrown."""
        beat = terms.beat
        if self._is_a_cut(beat):
            return None, beat
        judged = self._round_reader.judge(terms, in_play, partial(self._vet, beat, in_play))
        if judged is None:
            return None, beat
        moments = judged.moments.values()
        self.skip(max([beat, *moments]) + _NEXT_STROKE)
        if (first := min(moments, default=beat)) > beat + _OFF_THE_BEAT:
            return judged, first  # all the hands tell of a later stroke
        # Strokes end a little before the landing, and motion a little after.
        landings = [moment for moment in moments if abs(moment - beat) < _ON_THE_BEAT]
        return judged, (beat + statistics.median_low(landings or [beat])) / 2

    def _is_a_cut(self, beat: float) -> bool:
        """To a swing, the jump to another scene is a stroke that stays."""
        frames = self._round_reader.buffer.between(beat - _IN_STEP, beat + _SAME_BEAT)
        return has_cut([frame.grey for frame in frames])

    def _pumps_in(self, parts: Sequence[tuple[Box, Swing]], now: float) -> list[tuple[Box, Pump]]:
        """Those that show a fresh pump, each with the one that stayed, or else with its last."""
        after = self._thrown, max(self._proposed, now - _FRESH)
        found = ((box, list(pumps(swing, after))) for box, swing in parts)
        return [(box, next((p for p in ps if p.stayed), ps[-1])) for box, ps in found if ps]

    def _vet(
        self,
        beat: float,
        in_play: Sequence[str],
        hands: Mapping[str, Hand],
        people: Mapping[str, Person],
    ) -> Vetted | None:
        """None unless enough hands themselves pumped and stayed: a sleeve or a wave can seem to."""
        check, walks = self._check, self._walks.around(beat)
        heads = {p: person.head for p, person in people.items() if person.has_face}
        walking = {player for player, person in people.items() if person.number in walks}
        crossed = {
            player
            for player in hands.keys() & people.keys() - walking
            if any(walk.hides(people[player], hands[player]) for walk in walks.values())
        }
        disturbed = walking | crossed
        needed = max(math.ceil(len({*in_play} - disturbed) * _PUMPERS), 1)
        alone, named = needed == 1, self._round_reader.heads
        lanes = {p: self._lane(p, hands, _LANE) for p in hands if p not in disturbed}
        own = self._own_pumps(lanes, hands, beat, needed)

        def failed() -> Vetted | None:
            hidden = crossed and self._was_hidden(beat, hands, heads, list(walks.values()))
            doubts = dict.fromkeys(disturbed & {*in_play}, Doubt.HIDDEN)
            return Vetted(doubts=doubts) if hidden else None

        if self._is_counting(own, lanes, hands):
            return failed()
        for player, pump in own.items():
            if needed and pump.stayed:
                seat = hands[player], pump, lanes[player], heads.get(player)
                needed -= check.threw(*seat, upright=player in named, alone=alone)
            elif needed:
                needed -= check.opened(hands[player], pump)
        by_absence = needed > 0
        if needed and len(hands) < len(in_play) and not (self._ended or disturbed):
            landed = [
                (box, p)
                for box, p in self._parts
                if p.stayed
                and abs(p.landing - beat) < _IN_STEP
                and not any(walk.passes(box.centre[0]) for walk in walks.values())
            ]
            needed -= check.vanished(landed, list(hands.values()))
        if needed:
            self.unconfirmed += not hands
            return failed()
        pauses = {player: pump.landing for player, pump in own.items() if pump.stayed}
        pauses |= {
            player: beat + min(TO_THE_TOP * pump.period, _RESTS)
            for player, pump in own.items()
            if pump.rose
        }
        return Vetted(pauses, by_absence=by_absence)

    def _was_hidden(
        self, beat: float, hands: Mapping[str, Hand], heads: Mapping[str, Box], walks: list[Walk]
    ) -> bool:
        """Whether a count ended on this beat behind someone who walked by.

        A walker alone gives a still hand a kind of pump, so one must have moved in plain view too.
        """
        spots = {player: self._lane(player, hands, _SPOT) for player in hands}
        own = {p: pump for p, spot in spots.items() if (pump := self._pump_in(spot, beat))}
        if self._is_counting(own, spots, hands) or not any(pump.stayed for pump in own.values()):
            return False
        buffer = self._round_reader.buffer
        return any(swung(buffer, hands[p], heads[p], beat, walks) for p in hands if p in heads)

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
            if pump and (is_open(hand) or self._check.was_raised(hand, pump, lane)):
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
        return any(self._pump_in(lanes[p], pump.landing + pump.period) for p, pump in risen.items())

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

    def _pump_in(self, lane: Box, beat: float) -> Pump | None:
        """The pump that landed on the beat, followed until it stayed or rose."""
        round_reader, until = self._round_reader, beat + _LOOK_ON
        while True:
            frame = round_reader.buffer.at(until)
            self._take_in(frame.time if frame else math.inf)
            self._ended |= frame is None
            samples = self._swings.within(
                lane, round_reader.tracker.picture.width, beat + _SAME_BEAT
            )
            near = [
                p
                for p in pumps(samples, (self._thrown, beat - _IN_STEP))
                if p.landing < beat + _IN_STEP
            ]
            pump = min(near, key=lambda p: (not p.stayed, abs(p.landing - beat)), default=None)
            if (
                not (frame and pump)
                or pump.stayed
                or pump.rose
                or self._seen > pump.due + _SAME_BEAT
            ):
                return pump
            until = max(pump.due, self._seen + _SAME_BEAT / 2)

    def _take_in(self, until: float) -> None:
        for buffered in self._round_reader.buffer.between(self._seen + 1e-6, until):
            self._swings.add(buffered, self._round_reader.buffer.repeats.interval)
            self.arrivals.add(buffered.time, float(buffered.changed[::2, ::2].mean()))
            self._seen = buffered.time
