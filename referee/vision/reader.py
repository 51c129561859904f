"""Runs the networks on a few threads: finds hands and faces, and weighs the hands' figures."""

import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from referee import limits
from referee.video.arrays import Image
from referee.video.geometry import Crop
from referee.vision import bodies, finder, photos
from referee.vision.bodies import Face
from referee.vision.classifier import load_classifier
from referee.vision.finder import Palm
from referee.vision.fits import LandmarkFit, fit_once
from referee.vision.hand import PLAINLY_PRESENT, STEADY, Hand, read_hand
from referee.vision.networks import Networks, prepare

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_TIGHTER = 0.85, -0.1, True  # leaves out some of a confusing background
_MURKY = 60  # mean level of a crop, below which a doubtful fit is tried with its levels stretched


class Reader:
    """Close it, or use it in a `with` block."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or limits.threads()
        load_classifier()  # a damaged one is reported at once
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
            seen = _in_the_murk(networks, picture, crop, seen) if insist else seen
            if seen and seen.presence < PLAINLY_PRESENT:
                wider = fit_once(networks, picture, Crop.framing(seen.points).varied(*finder.WIDER))
                if seen.presence + wider.presence < 2 * STEADY and not insist:
                    return None
                seen = max(seen, wider, key=lambda fit: fit.presence)
        return read_hand([seen]) if seen else None

    def follow(self, picture: Image, crop: Crop, tries: int = 2) -> Hand | None:
        """The hand that was about where this crop is, without a search."""
        with self._networks() as networks:
            seen = finder.fit(networks, picture, crop, tries, hurried=tries <= 2)
            seen = _in_the_murk(networks, picture, crop, seen)
        return read_hand([seen]) if seen else None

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
        with self._networks() as networks:
            return photos.hands_in(networks, picture)

    @contextmanager
    def _networks(self) -> Iterator[Networks]:
        networks = self._idle.get()
        try:
            yield networks
        finally:
            self._idle.put(networks)


def _in_the_murk(
    networks: Networks, picture: Image, crop: Crop, seen: LandmarkFit | None
) -> LandmarkFit | None:
    """A second opinion on a doubtful fit in a dark crop. Stretched levels are worse as a rule."""
    if (seen and seen.presence >= PLAINLY_PRESENT) or crop.cut(picture, 16).mean() >= _MURKY:
        return seen
    again = finder.fit(networks, picture, Crop.framing(seen.points) if seen else crop, level=True)
    return again if again and again.presence > (seen.presence if seen else STEADY) else seen
