"""Hands at other moments than the frame in hand, read from the buffer."""

import math
from collections.abc import Iterator

from referee.judging.holds import FOLDED
from referee.judging.naming import name
from referee.rules.figures import FIVE, Figure
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.hand import Hand
from referee.vision.reader import Reader

FRAME_GAP = 0.15  # seconds: the longest between frames
_PALMS_FITTED = 3


class Lookup:
    def __init__(self, reader: Reader, buffer: FrameBuffer) -> None:
        self._reader, self.buffer = reader, buffer

    def seen(self, hand: Hand, *times: float) -> list[Hand | None]:
        """The hand at these moments, if it was about there."""
        frames = [self._frame(time) for time in times]
        return list(
            self._reader.each(
                lambda f: self._reader.follow(f.image, hand.crop, 3) if f else None, frames
            )
        )

    def hands_in(self, box: Box, time: float) -> Iterator[Hand]:
        frame = self._frame(time)
        if frame is None:
            return
        for palm in self._reader.palms(frame.image, box.crop(1.2))[:_PALMS_FITTED]:
            if hand := self._reader.confirm(frame.image, palm.crop):
                yield hand

    def fists_in(self, box: Box, time: float) -> Iterator[Hand]:
        return (hand for hand in self.hands_in(box, time) if not is_open(hand))

    def lay_open(self, hand: Hand, time: float) -> bool:
        (then,) = self.seen(hand, time)
        return then is not None and is_open(then)

    def _frame(self, time: float) -> Frame | None:
        """None if it is no longer kept."""
        frame = self.buffer.at(time)
        return frame if frame and frame.time < time + 2 * FRAME_GAP else None


def travel(one: Hand, other: Hand) -> float:
    """Of the wrist, in palms."""
    return math.dist(one.points[0], other.points[0]) / other.palm


def is_open(hand: Hand) -> bool:
    return hand.reach > FOLDED and name(hand.odds, FIVE)[0] is not Figure.ROCK


def is_figure(hand: Hand) -> bool:
    """One other than rock. A blurred fist may be fitted open, but seldom as any figure."""
    return is_open(hand) and name(hand.odds, FIVE)[0] is not None
