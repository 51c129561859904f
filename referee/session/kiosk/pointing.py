"""The row of earlier names, along which a returning guest moves a pointing finger."""

from collections.abc import Collection, Sequence

from referee.language import _
from referee.tracking.person import Person
from referee.vision.hand import Hand

_PAGE = 4  # names: with more, each is too narrow a target for an arm's length
SPAN = 3.6  # face widths that the finger travels along the row, short of a neighbour's place
_INDEX_TIP = 8


def across(hand: Hand, person: Person) -> float:
    """From 0 to 1. It goes by their own face, so nobody has to walk to their name."""
    share = 0.5 + (hand.points[_INDEX_TIP][0] - person.place[0]) / (SPAN * person.size)
    return min(max(float(share), 0.01), 0.99)


class NameRow:
    def __init__(self, known: Sequence[str], hold: float) -> None:
        self._known, self._hold, self._first = known, hold, 0
        self._dwelling: dict[str, tuple[int, float]] = {}  # each finger's place, and since when

    @property
    def labels(self) -> list[str]:
        more = [_("More")] * (len(self._known) > _PAGE)
        return [_("I'm new"), *self._page, *more] if self._known else []

    def point(self, key: str, share: float, now: float) -> tuple[str | None, float]:
        """The name under this finger, and how far its hold has come. "" is for a new name."""
        place, old = int(share * len(self.labels)), self._dwelling.get(key)
        since = old[1] if old and old[0] == place else now
        self._dwelling[key], progress = (place, since), min((now - since) / self._hold, 1)
        if place <= len(self._page):
            return ["", *self._page][place], progress
        if progress == 1:
            self._first = (self._first + _PAGE) * (self._first + _PAGE < len(self._known))
            self._dwelling = {}
        return None, progress

    def keep(self, keys: Collection[str]) -> None:
        """Only these fingers are still pointing."""
        self._dwelling = {key: at for key, at in self._dwelling.items() if key in keys}

    @property
    def _page(self) -> Sequence[str]:
        return self._known[self._first : self._first + _PAGE]
