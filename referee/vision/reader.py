"""Runs the networks on a few threads: finds hands and faces, and weighs the hands' figures."""

import os
import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from referee.video.arrays import Image
from referee.video.frames import denoised
from referee.video.geometry import Crop
from referee.vision import bodies, finder
from referee.vision.bodies import Face
from referee.vision.classifier import features, load_classifier
from referee.vision.finder import Palm
from referee.vision.fits import LandmarkFit, fit_once
from referee.vision.hand import LIKELY, Hand, best_of_each
from referee.vision.networks import Networks, prepare

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS = 4  # each holds its own networks, about 50 MB
# Scale, turn and mirroring of the further fits to a photo. Wide ones catch a missed thumb.
_VARIATIONS = ((1.1, 0.2, True), (1.3, -0.2, False), (0.92, -0.25, True), (1.45, 0.3, True))
_TIGHTER = 0.85, -0.1, True  # leaves out some of a confusing background
_MURKY = 60  # mean level of a crop, below which a doubtful fit is tried with its levels stretched
_BEYOND_DOUBT = 0.97  # odds on which three fits must agree for the rest to be spared
_PLAINLY_PRESENT = 0.95  # presence that needs no second opinion
_STEADY = 0.7  # mean presence over all fits; folds of cloth pass one fit but not the next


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

    def palms(self, picture: Image, crop: Crop) -> list[Palm]:
        with self._networks() as networks:
            return finder.palms(networks, picture, crop)

    def confirm(self, picture: Image, crop: Crop, insist: bool = False) -> Hand | None:
        """The hand that may be in this crop, unless a second fit does not bear it out.

        With `insist`, the palm network is sure of it, so other crops are tried and one will do.
        """
        with self._networks() as networks:
            seen = finder.fit(networks, picture, crop, hurried=True)
            for variation in (finder.WIDER, _TIGHTER) if insist else ():
                seen = seen or finder.fit(networks, picture, crop.varied(*variation), hurried=True)
            if seen and seen.presence < _PLAINLY_PRESENT:
                wider = fit_once(networks, picture, Crop.framing(seen.points).varied(*finder.WIDER))
                if seen.presence + wider.presence < 2 * _STEADY and not insist:
                    return None
                seen = max(seen, wider, key=lambda fit: fit.presence)
        return self._hand([seen]) if seen else None

    def follow(self, picture: Image, crop: Crop, tries: int = 2) -> Hand | None:
        """The hand that was about where this crop is, without a search."""
        with self._networks() as networks:
            seen = finder.fit(networks, picture, crop, tries, hurried=tries <= 2)
            doubtful = seen is None or seen.presence < _PLAINLY_PRESENT
            if doubtful and crop.cut(picture, 16).mean() < _MURKY:
                again = fit_once(
                    networks, picture, Crop.framing(seen.points) if seen else crop, True
                )
                seen = again if again.presence > (seen.presence if seen else _STEADY) else seen
        return self._hand([seen]) if seen else None

    def faces(self, picture: Image, crop: Crop) -> list[Face]:
        with self._networks() as networks:
            return bodies.faces(networks, picture, crop)

    def hand_places(
        self, picture: Image, face: Face, neighbours: Sequence[Face], again: bool
    ) -> list[Palm]:
        with self._networks() as networks:
            return bodies.hand_places(networks, picture, face, neighbours, again)

    def photo(self, picture: Image) -> list[Hand]:
        """Every hand in a still picture, largest first, with as many fits as each needs."""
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
                studied = (self._studied(networks, picture, seen) for seen in found)
                hands = best_of_each([*hands, *filter(None, studied)])
                if any(max(hand.odds) >= LIKELY for hand in hands) or (hands and stage >= 3):
                    break
        return sorted(hands, key=lambda hand: -hand.box.width * hand.box.height)

    @contextmanager
    def _networks(self) -> Iterator[Networks]:
        networks = self._idle.get()
        try:
            yield networks
        finally:
            self._idle.put(networks)

    def _hand(self, fits: Sequence[LandmarkFit]) -> Hand:
        rows = features([seen.shape() for seen in fits], [seen.appearance for seen in fits])
        scores = self._classifier.scores(self._classifier.hidden(rows)).mean(axis=0)
        return Hand(tuple(fits), rows, scores)

    def _studied(self, networks: Networks, picture: Image, first: LandmarkFit) -> Hand | None:
        crop, fits = Crop.framing(first.points), [first]
        for variation in _VARIATIONS:
            fits.append(fit_once(networks, picture, crop.varied(*variation)))
            present = min(seen.presence for seen in fits) > _PLAINLY_PRESENT
            if len(fits) == 3 and present and max(self._hand(fits).odds) > _BEYOND_DOUBT:
                break
        if np.mean(sorted(seen.presence for seen in fits)[1:]) < _STEADY:
            return None
        fits.sort(key=lambda seen: -seen.presence)  # the surest places it
        return self._hand([seen for seen in fits if seen.presence >= finder.PRESENT])


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 2
