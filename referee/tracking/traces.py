"""Turns a hand's track into the readings that are judged."""

from collections import UserList
from collections.abc import Mapping, Sequence
from functools import cached_property

from referee.judging.holds import Reading, Trace
from referee.tracking.hands import Track
from referee.video import motion
from referee.video.buffer import BufferedFrame, FrameBuffer
from referee.video.frames import Frame
from referee.vision.adaptation import Adaptation
from referee.vision.classifier import odds_of
from referee.vision.hand import Hand

_MOTION_SPAN = 0.5, 0.3  # seconds before and after a reading in which its landing may lie
_ARRIVAL = 0.35  # seconds before a first reading that show where the hand came from
_TRUSTED = 0.55, 0.85  # the presence at which a hand's odds count for nothing, and in full


class _Motion(UserList[tuple[float, float]]):
    """The motion shares at a hand, measured when first asked for: most readings' never are."""

    def __init__(self, frames: Sequence[BufferedFrame], hand: Hand, width: int) -> None:
        greys = [buffered.without_colour for buffered in frames]  # this outlives the colour
        self._measured = greys, hand.points, hand.palm, width

    @cached_property
    def data(self) -> list[tuple[float, float]]:  # type: ignore[override]
        return motion.shares(*self._measured)


class Traces:
    """For one round. A reading is kept once later frames can add nothing to it."""

    def __init__(self, buffer: FrameBuffer, adaptations: Mapping[str, Adaptation]) -> None:
        self._buffer, self._adaptations = buffer, adaptations
        self._complete: dict[tuple[str, Hand, bool], Reading] = {}

    def of(self, player: str, track: Track | None, latest: Frame) -> Trace:
        if track is None:
            return Trace()
        readings: list[Reading] = []
        for time, hand in track.sightings:
            key = player, hand, not readings
            readings.append(self._complete.get(key) or self._reading(*key, time, latest))
            if latest.time >= time + _MOTION_SPAN[1]:
                self._complete[key] = readings[-1]
        return Trace(readings, track.misses)

    def _reading(self, player: str, hand: Hand, first: bool, time: float, latest: Frame) -> Reading:
        width, (before, after) = latest.size[0], _MOTION_SPAN
        frames = self._buffer.between(time - before, min(time + after, latest.time))
        arrival = [buffered for buffered in frames if time - _ARRIVAL < buffered.time <= time]
        return Reading(
            time,
            _trusted(hand, self._adaptations.get(player)),
            hand.centre,
            hand.palm,
            hand.fits[0].openness.tolist(),
            _Motion(frames, hand, width),
            first and motion.came_from_below(arrival, hand.box, width),
        )


def _trusted(hand: Hand, adaptation: Adaptation | None) -> list[float]:
    """The hand's odds, less the doubt that it is a hand at all."""
    *figures, none = odds_of(adaptation.scores(hand) if adaptation else hand.scores)
    trust = min((hand.presence - _TRUSTED[0]) / (_TRUSTED[1] - _TRUSTED[0]), 1)
    return [*(odds * trust for odds in figures), 1 - trust * (1 - none)]
