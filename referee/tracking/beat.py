"""The beat detector: finds the players' own beat, and tells a throw from waving and nodding."""

import math
from collections.abc import Mapping, Sequence

from referee.judging.naming import name
from referee.judging.strokes import MEMORY, Pump, group_beat, last_pump
from referee.rules.figures import FIVE, Figure
from referee.tracking.rounds import RoundReader
from referee.video.flow import Flow
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.hand import Hand

_WRIST_TRAVEL = 0.6  # palms: a pump lifts the wrist by 1.3 or more, and a nod leaves it put
_FIST = 1.3  # palms: the reach of a folded finger stays below this
_PUMPERS = 1 / 3  # of the players must pump; the others may just show their figure
_IN_STEP = 0.2  # seconds from the group's beat


class BeatDetector:
    def __init__(self, round_reader: RoundReader) -> None:
        self._round_reader, self._flow = round_reader, Flow(MEMORY)
        self._seen = self._spent = -math.inf
        self.pumping = False  # whether a throw may be coming, for which to keep the machine free

    def skip(self, until: float) -> None:
        """Forget all movement up to this moment."""
        self._seen = self._spent = max(until, self._seen)
        self._flow, self.pumping = Flow(MEMORY), False

    def detect(self, frame: Frame) -> float | None:
        """Take in the movement up to this frame. Gives a beat when a pump has stayed down."""
        self._take_in(frame.time)
        round_reader = self._round_reader
        found = map(
            self._pump_in,
            round_reader.seats.layout.zones(
                len(round_reader.players), round_reader.tracker.picture
            ),
        )
        recent = max(self._spent, frame.time - 1.2)
        pumps = [pump for pump in found if pump and pump.landing > recent]
        beat, self.pumping = group_beat(pumps, frame.time), bool(pumps)
        if beat is not None:
            self._spent = beat + 0.1
        return beat

    def is_throw(self, beat: float, hands: Mapping[str, Hand], in_play: Sequence[str]) -> bool:
        """Whether enough hands themselves pumped and stayed down: a sleeve can seem to."""
        round_reader, needed = self._round_reader, math.ceil(len(in_play) * _PUMPERS)
        self._take_in(min(round_reader.buffer.now(), beat + 0.55))
        for player, hand in hands.items():
            (x, y), palm = hand.centre, hand.palm
            lane = Box(x - 2.2 * palm, y - 4 * palm, 4.4 * palm, 6.2 * palm)
            if round_reader.seats.layout.kind == "grid":
                lane = round_reader.boxes[player]
            pump = self._pump_in(lane)
            if pump and not pump.rose and abs(pump.landing - beat) < _IN_STEP:
                needed -= self._pumped(hand, pump)
            if needed == 0:
                return True
        return False

    def _take_in(self, until: float) -> None:
        for buffered in self._round_reader.buffer.between(self._seen + 1e-6, until):
            self._flow.add(buffered)
            self._seen = buffered.time

    def _pump_in(self, box: Box) -> Pump | None:
        velocities = self._flow.velocities(box, self._round_reader.tracker.picture.width)
        return last_pump(velocities, self._round_reader.seats.layout.kind == "circle")

    def _pumped(self, hand: Hand, pump: Pump) -> bool:
        reader, buffer = self._round_reader.tracker.reader, self._round_reader.buffer
        frames = [frame for frame in map(buffer.at, (pump.top, pump.previous)) if frame]
        top, before = reader.each(lambda frame: reader.follow(frame.image, hand.crop, 3), frames)
        if top and math.dist(top.points[0], hand.points[0]) < _WRIST_TRAVEL * hand.palm:
            return False
        seen = [earlier for earlier in (top, before) if earlier]
        if seen and all(_is_open(earlier) for earlier in seen):
            return False
        return hand.odds[-1] < 0.9 or bool(seen)


def _is_open(hand: Hand) -> bool:
    fingers_out = hand.fits[0].openness.max() > _FIST
    return bool(fingers_out) and name(hand.odds, FIVE)[0] is not Figure.ROCK
