"""Follows every hand in view when there are no seats yet: the mirror, and the kiosk's menus."""

import itertools
import math
from collections.abc import Mapping

from referee import limits
from referee.vision import motion
from referee.vision.frames import Frame
from referee.vision.geometry import Box, Window
from referee.vision.reader import Hand, Reader
from referee.vision.reel import Reel

_LOST = 0.5  # seconds for which a hand's place is tried again
_JUST_NOW = 0.4  # seconds of change that point to a new hand
_MOST_HANDS = 2 * limits.CAMERA_PLAYERS


class Crowd:
    def __init__(self, reader: Reader, reel: Reel) -> None:
        self._reader, self._reel = reader, reel
        self._hands: dict[int, tuple[float, Hand]] = {}
        self._numbers, self._sweep = itertools.count(), itertools.count()

    def look(self, frame: Frame, searches: int = 2) -> Mapping[int, Hand]:
        """The hands in this frame. A hand keeps its number for as long as it stays in view."""
        reader, seen = self._reader, dict[int, Hand]()
        recent = {n: hand for n, (time, hand) in self._hands.items() if frame.time - time <= _LOST}

        def follow(hand: Hand) -> Hand | None:
            window = hand.window.varied(mirrored=not hand.looks[0].window.mirrored)
            return reader.follow(frame.image, window)

        def is_new(hand: Hand) -> bool:
            return not any(other.overlaps(hand.points) for other in seen.values())

        for number, hand in zip(recent, reader.each(follow, recent.values()), strict=True):
            if hand and is_new(hand):
                seen[number] = hand
        known = list(seen.values())
        windows = self._windows(frame, known, searches) if len(seen) < _MOST_HANDS else []
        for hands in reader.each(lambda w: reader.search(frame.image, w, known), windows):
            for hand in filter(is_new, hands):
                lost = (n for n in recent if n not in seen)
                near = (n for n in lost if math.dist(recent[n].centre, hand.centre) < 2 * hand.palm)
                seen[next(near, next(self._numbers))] = hand
        self._hands = {n: self._hands[n] for n in recent} | {
            n: (frame.time, h) for n, h in seen.items()
        }
        return seen

    def _windows(self, frame: Frame, known: list[Hand], count: int) -> list[Window]:
        """Where something has moved, and the next part of a slow sweep for hands that have not."""
        if not count:
            return []
        height, width = frame.image.shape[:2]
        whole = Box(0, 0, width, height)
        sweep = [
            whole.window(),
            *whole.tiles(min(width, height) * 0.8),
            *whole.tiles(max(width, height) / 4.2),
        ]
        turn = next(self._sweep)
        moved = motion.spots(self._reel.between(frame.time - _JUST_NOW, frame.time), whole, width)
        moved = [
            w for w in moved if not any(h.box.grown(h.palm / 2).holds(w.x, w.y) for h in known)
        ]
        lively = [moved[(turn * count + n) % len(moved)] for n in range(min(count, len(moved)))]
        return [*lively, sweep[turn % len(sweep)]]
