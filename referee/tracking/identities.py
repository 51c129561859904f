"""Numbers for hands that last through a stroke, which ends one track and begins another."""

import itertools
import math
from collections.abc import Mapping

from referee.tracking.hands import same_size
from referee.tracking.matching import best_pairs
from referee.vision.hand import Hand

GONE = 0.7  # seconds unseen: a pumping fist is missed for up to half a slow stroke
_REACH = 5.5  # palms from where it was last seen: a forearm's swing through a right angle


class Identities:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._last: dict[int, tuple[int, float, Hand]] = {}  # its track, when it was seen, and how
        self._now, self._tracks = 0.0, set[int]()

    @property
    def lacking(self) -> bool:
        """Whether no hand was in view, or one of them has only just been lost."""
        return not self._last or any(seen < self._now for _, seen, _ in self._last.values())

    def of(self, tracks: Mapping[int, Hand], now: float) -> dict[int, Hand]:
        """The same hands, by their lasting numbers."""
        known = {
            n: last for n, last in self._last.items() if last[0] in tracks or now - last[1] <= GONE
        }
        numbers = {track: n for n, (track, _, _) in known.items() if track in tracks}
        new = [track for track in tracks if track not in numbers]
        lost = [n for n in known if n not in numbers.values()]
        pairs = best_pairs([[_nearness(known[n][2], tracks[t]) for n in lost] for t in new])
        numbers |= {new[row]: lost[column] for row, column in pairs.items()}
        # A false find is unclear, and gone in the next frame.
        sure = (track for track, hand in tracks.items() if hand.is_clear or track in self._tracks)
        numbers |= {track: next(self._numbers) for track in sure if track not in numbers}
        self._now, self._tracks = now, set(tracks)
        self._last = known | {n: (track, now, tracks[track]) for track, n in numbers.items()}
        return {n: tracks[track] for track, n in numbers.items()}


def _nearness(old: Hand, new: Hand) -> float:
    """Above 0 where a stroke may have taken the one to the other."""
    return same_size(new, old) * (_REACH - math.dist(old.centre, new.centre) / old.palm)
