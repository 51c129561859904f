"""Listens for the players' own beat, and tells a throw from waving, nodding and talking."""

import math
from collections import deque
from collections.abc import Mapping, Sequence

from referee.judging.naming import name
from referee.judging.strokes import MEMORY, Pump, Velocity, group_beat, last_pump
from referee.match.table import Table
from referee.rules.figures import FIVE, Figure
from referee.vision.frames import Frame
from referee.vision.geometry import Box
from referee.vision.motion import Flow
from referee.vision.reader import Hand

_WRIST_TRAVEL = 0.6  # palms: a pump lifts the wrist by 1.3 or more, and a nod leaves it put
_FIST = 1.3  # palms: the reach of a folded finger stays below this
_PUMPERS = 1 / 3  # of the players must pump; the others may just show their figure
_IN_STEP = 0.3  # seconds from the group's beat


class Listener:
    def __init__(self, table: Table) -> None:
        self._table, self._flow = table, Flow()
        self._zones: list[Box] = []
        self._velocities: list[deque[Velocity]] = []
        self._heard = self._spent = -math.inf
        self._pumps: list[tuple[Box, Pump]] = []

    @property
    def pumping(self) -> bool:
        """Whether a throw may be coming, so that the machine should be kept free for it."""
        return bool(self._pumps)

    def skip(self, until: float) -> None:
        """Forget all movement up to this moment."""
        self._heard = self._spent = max(until, self._heard)
        self._zones, self._pumps = [], []

    def hear(self, frame: Frame) -> float | None:
        """Take in the movement up to this frame. Gives a beat when a pump has stayed down."""
        table = self._table
        table.fit(frame)
        if self._zones != table.seating.zones():
            self._zones, self._flow = table.seating.zones(), Flow()
            self._velocities = [deque() for _ in self._zones]
        for exposure in table.reel.between(self._heard + 1e-6, frame.time):
            speeds = self._flow.velocities(exposure, self._zones, table.seating.width)
            for history, (x, y) in zip(self._velocities, speeds, strict=True):
                history.append((exposure.time, x, y))
                while history[0][0] < exposure.time - MEMORY:
                    history.popleft()
            self._heard = exposure.time
        from_above = table.seating.layout.kind == "circle"
        found = (last_pump(list(history), from_above) for history in self._velocities)
        self._pumps = [
            (zone, pump)
            for zone, pump in zip(self._zones, found, strict=True)
            if pump and pump.landing > max(self._spent, frame.time - 1.2)
        ]
        beat = group_beat([pump for _, pump in self._pumps], frame.time)
        if beat is not None:
            self._spent = beat + 0.15
        return beat

    def is_throw(self, beat: float, hands: Mapping[str, Hand], in_play: Sequence[str]) -> bool:
        """Whether enough of these hands made the pump that was last heard."""
        needed = math.ceil(len(in_play) * _PUMPERS)
        for hand in hands.values():
            reach = hand.box.grown(hand.palm / 2)
            near = [
                pump
                for zone, pump in self._pumps
                if abs(pump.landing - beat) < _IN_STEP and _touch(zone, reach)
            ]
            if near and self._pumped(hand, min(near, key=lambda pump: abs(pump.landing - beat))):
                needed -= 1
            if needed == 0:
                return True
        return False

    def _pumped(self, hand: Hand, pump: Pump) -> bool:
        reader, reel = self._table.reader, self._table.reel
        frames = [frame for frame in map(reel.at, (pump.top, pump.previous)) if frame]
        top, before = reader.each(lambda frame: reader.follow(frame.image, hand.window, 3), frames)
        if top and math.dist(top.points[0], hand.points[0]) < _WRIST_TRAVEL * hand.palm:
            return False
        seen = [earlier for earlier in (top, before) if earlier]
        if seen and all(_is_open(earlier) for earlier in seen):
            return False
        return hand.odds[-1] < 0.9 or bool(seen)


def _is_open(hand: Hand) -> bool:
    fingers_out = hand.looks[0].openness.max() > _FIST
    return bool(fingers_out) and name(hand.odds, FIVE)[0] is not Figure.ROCK


def _touch(one: Box, other: Box) -> bool:
    (x, y), (u, v) = one.centre, other.centre
    return 2 * abs(x - u) < one.width + other.width and 2 * abs(y - v) < one.height + other.height
