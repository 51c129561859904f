"""Reads hands on a few threads: finds them, follows them and weighs their figures."""

import math
import os
import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from referee.vision import finder
from referee.vision.arrays import Floats, Image
from referee.vision.classifier import features, load_classifier, softmax
from referee.vision.frames import denoised
from referee.vision.geometry import Box, Window
from referee.vision.looks import Look, look
from referee.vision.networks import Networks, prepare

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS = 4  # each holds its own networks, about 50 MB
_PALM_JOINTS = [0, 5, 9, 13, 17]
# Scale, turn and mirroring of the further looks at a photo. Wide ones catch a missed thumb.
_VARIATIONS = ((1.1, 0.2, True), (1.3, -0.2, False), (0.92, -0.25, True), (1.45, 0.3, True))
_BEYOND_DOUBT = 0.97  # odds on which two looks must agree for the rest to be spared
_STEADY = 0.7  # mean presence over all looks; folds of cloth pass one look but not the next
_WELL_SEEN = 0.93  # presence: whole hands score above it, and a wrist taken for a fist below
_WORTH_KEEPING = 0.6  # odds below which a photo is searched again in a costlier way


@dataclass(frozen=True)
class Hand:
    """One hand in one picture, from one look or several."""

    looks: tuple[Look, ...]
    features: Floats  # one row for each look
    scores: Floats  # log odds of the classifier's classes

    @cached_property
    def points(self) -> Floats:
        return self.looks[0].points

    @cached_property
    def palm(self) -> float:
        return self.looks[0].palm

    @cached_property
    def centre(self) -> tuple[float, float]:
        x, y = self.points[_PALM_JOINTS].mean(axis=0)
        return float(x), float(y)

    @property
    def box(self) -> Box:
        return Box.around(self.points).grown(0.12 * self.palm)

    @property
    def odds(self) -> list[float]:
        return [float(p) for p in softmax(self.scores)]

    @property
    def is_clear(self) -> bool:
        """Whether it plainly shows a figure. If not, the landmarks may just fit it badly."""
        return max(self.odds[:-1]) >= _WORTH_KEEPING and self.looks[0].presence >= _WELL_SEEN

    @property
    def window(self) -> Window:
        return Window.framing(self.points)

    def is_part_of(self, other: "Hand") -> bool:
        """Whether this is a smaller, worse fit to the other's wrist or palm."""
        near = min(math.dist(self.centre, point) for point in other.points[[0, 9]])
        worse = self.looks[0].presence < other.looks[0].presence
        return worse and self.palm < 0.85 * other.palm and near < 0.9 * other.palm

    def overlaps(self, points: Floats) -> bool:
        return finder.same_hand(self.points, points, self.palm)


class Reader:
    """Close it, or use it in a `with` block."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or min(_cores(), _MOST_THREADS)
        self._classifier = load_classifier()
        self._idle: queue.SimpleQueue[Networks] = queue.SimpleQueue()
        self._pool = ThreadPoolExecutor(self.threads, "reader")
        prepare()
        for networks in self.each(lambda _: Networks(), range(self.threads)):
            self._idle.put(networks)

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get().close()

    def each(self, job: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        """Like `map`, on the reader's threads."""
        return self._pool.map(job, items)

    def search(
        self,
        picture: Image,
        window: Window,
        known: Sequence[Hand] = (),
        within: Box | None = None,
    ) -> list[Hand]:
        """The hands in a window, other than the `known` ones, seeing only what is `within`."""

        def is_known(points: Floats) -> bool:
            return any(hand.overlaps(points) for hand in known)

        with self._networks() as networks:
            found = finder.search(networks, picture, window, 2, is_known, within)
            return [hand for seen in found if (hand := self._vetted(networks, picture, seen))]

    def follow(self, picture: Image, window: Window, tries: int = 2) -> Hand | None:
        """The hand that is about where this window is, without a search."""
        with self._networks() as networks:
            seen = finder.fit(networks, picture, window, tries, hurried=tries <= 2)
        return self._hand([seen]) if seen else None

    def photo(self, picture: Image) -> list[Hand]:
        """Every hand in a still picture, largest first, with as many looks as each needs."""
        hands = self._hands_in(picture)
        if (
            not any(hand.is_clear for hand in hands)
            and (smooth := denoised(picture)) is not picture
        ):
            hands = self._hands_in(smooth) or hands
        return hands

    def _hands_in(self, picture: Image) -> list[Hand]:
        hands: list[Hand] = []
        with self._networks() as networks:
            for stage, found in enumerate(finder.attempts(networks, picture)):
                for seen in finder.distinct(found):
                    hand = self._studied(networks, picture, seen)
                    if hand:
                        hands = _with(hands, hand)
                sure = any(max(hand.odds) >= _WORTH_KEEPING for hand in hands)
                if sure or (hands and stage >= 3):
                    break
        hands = [hand for hand in hands if not any(hand.is_part_of(other) for other in hands)]
        return sorted(hands, key=lambda hand: -hand.box.width * hand.box.height)

    @contextmanager
    def _networks(self) -> Iterator[Networks]:
        networks = self._idle.get()
        try:
            yield networks
        finally:
            self._idle.put(networks)

    def _hand(self, looks: Sequence[Look]) -> Hand:
        rows = features([seen.shape() for seen in looks], [seen.appearance for seen in looks])
        scores = self._classifier.scores(self._classifier.hidden(rows)).mean(axis=0)
        return Hand(tuple(looks), rows, scores)

    def _vetted(self, networks: Networks, picture: Image, seen: Look) -> Hand | None:
        """A new find, unless it is doubtful and a second look does not bear it out."""
        if seen.presence < 0.95:
            window = Window.framing(seen.points).varied(*_VARIATIONS[0])
            if seen.presence + look(networks, picture, window).presence < 2 * _STEADY:
                return None
        return self._hand([seen])

    def _studied(self, networks: Networks, picture: Image, first: Look) -> Hand | None:
        window, looks = Window.framing(first.points), [first]
        for variation in _VARIATIONS:
            looks.append(look(networks, picture, window.varied(*variation)))
            present = min(seen.presence for seen in looks) > 0.95
            if len(looks) == 3 and present and max(self._hand(looks).odds) > _BEYOND_DOUBT:
                break
        if np.mean(sorted(seen.presence for seen in looks)[1:]) < _STEADY:
            return None
        return self._hand([seen for seen in looks if seen.presence >= finder.PRESENT])


def _with(hands: list[Hand], new: Hand) -> list[Hand]:
    """The hands and a new one. Of two fits to one hand, the better seen is kept."""

    def presence(hand: Hand) -> float:
        return sum(seen.presence for seen in hand.looks) / len(hand.looks) + max(hand.odds) / 4

    def clashes(hand: Hand) -> bool:
        near = math.dist(hand.centre, new.centre) < 0.4 * max(hand.palm, new.palm)
        return near or hand.overlaps(new.points) or new.overlaps(hand.points)

    if any(clashes(hand) and presence(hand) >= presence(new) for hand in hands):
        return hands
    return [*(hand for hand in hands if not clashes(hand)), new]


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 2
