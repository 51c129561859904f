"""The search plan: which crops the palm network is given, and when a region is given up."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from referee.video import motion
from referee.video.buffer import BufferedFrame
from referee.video.geometry import Box, Crop

# Palms across a crop. The network finds nearly all hands in the first, and fists in the second.
_WIDE, _CLOSE = 11.5, 7.0
_SIZES = 0.45, 4.0  # of the expected palm: a hand held out to the camera grows much
_LIKELIEST = 3
_SEARCHES = 9  # of a sweep for one hand in one round, after which only movement is looked into


@dataclass(frozen=True)
class Region:
    """Where a hand is wanted."""

    key: Hashable  # the same from frame to frame, so that its sweep goes on where it stopped
    box: Box
    palm: float | None = None  # pixels, where a face or an earlier hand tells
    sweep: bool = True  # False if only a hand that has just moved would be news
    hands: int = 1  # how many are wanted

    def admits(self, palm: float) -> bool:
        return self.palm is None or _SIZES[0] < palm / self.palm < _SIZES[1]


class SearchPlan:
    def __init__(self) -> None:
        self._swept: Counter[Hashable] = Counter()
        self._spotted: Counter[Hashable] = Counter()
        self._limit = math.inf

    def restart(self) -> None:
        """For a round: each sweep begins afresh, and is given up after a while."""
        self._swept.clear()
        self._spotted.clear()
        self._limit = _SEARCHES

    def resume(self) -> None:
        """Between rounds, sweeps go round and round."""
        if self._limit < math.inf:
            self._swept.clear()
        self._limit = math.inf

    def has_failed(self, region: Region) -> bool:
        """Whether the likeliest crops of its sweep have all been tried."""
        return region.sweep and self._swept[region.key] >= _LIKELIEST

    def where_it_moved(
        self, region: Region, frames: Sequence[BufferedFrame], width: int, known: Sequence[Box]
    ) -> list[Crop]:
        """The liveliest spots that no `known` hand explains, with the lesser ones taking turns."""
        spots = motion.spots(frames, region.box, width)
        spots = [spot for spot in spots if not any(box.holds(spot.x, spot.y) for box in known)]
        spots, turn = spots[: 3 * region.hands], self._spotted[region.key]
        self._spotted[region.key] += bool(spots)
        count = min(region.hands, len(spots))
        chosen = [spots[(turn * count + n) % len(spots)] for n in range(count)]
        least = _CLOSE * (region.palm or 0)
        return [Crop(spot.x, spot.y, max(spot.side, least)) for spot in chosen]

    def sweep(self, region: Region, most: int) -> list[Crop]:
        """The next few crops. The first nearly always finds the hand, so it goes alone."""
        crops, start = _sweep(region), self._swept[region.key]
        count = int(min(most if start else 1, len(crops), self._limit * region.hands - start))
        self._swept[region.key] += count
        return [crops[n % len(crops)] for n in range(start, start + count)]


def _sweep(region: Region) -> list[Crop]:
    box = region.box
    if region.palm:
        return [*box.tiles(_WIDE * region.palm), *box.tiles(_CLOSE * region.palm), box.crop(1.5)]
    short, long = sorted((box.width, box.height))
    wide = box.tiles(max(short * 1.15, long / 4)) if long > 2 * short else [box.crop()]
    if region.hands > 1:
        return [*wide, *box.tiles(short * 0.8), *box.tiles(long / 4.2)]
    # A hand that fills the region needs a margin, and one that points down is often missed.
    odd = box.crop(1.6), Crop(*box.centre, short * 1.4, math.pi)
    closer = box.tiles(max(short * 0.65, long / 3.5))
    return [*wide, *closer[:6], *odd, *box.tiles(max(short / 2.4, long / 5))[:6]]
