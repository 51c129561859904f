"""Whether every player has agreed to a souvenir, each with a gesture made for it."""

from collections.abc import Mapping, Sequence

from referee.rules.figures import Figure
from referee.views import HandView

AGREES = Figure.SCISSORS
# Seconds: for which it is held; a gap that the hold survives; and one that is no lapse of tracking.
_HOLD, _BLINK, _LOWERED = 1.2, 0.5, 1.2


class Consent:
    """It watches from the win on: scissors that are up before the question are no answer."""

    def __init__(self, players: Sequence[str], now: float) -> None:
        self.players, self._early, self._looked = players, set(players), now
        self._last = dict.fromkeys(players, now)  # when each one's scissors were last up
        self._since: dict[str, float] = {}

    @property
    def shares(self) -> dict[str, float]:
        """How far each one's hold has come, from 0 to 1."""
        return {p: min((self._last[p] - since) / _HOLD, 1) for p, since in self._since.items()}

    @property
    def given(self) -> bool:
        return all(self.shares.get(player) == 1 for player in self.players)

    @property
    def kept_up(self) -> bool:
        """Whether someone has to lower their scissors before they can answer."""
        return bool(self._early)

    def update(self, hands: Mapping[str, HandView], now: float, asked: bool) -> None:
        lately, self._looked = min(self._looked, now - _BLINK), now
        for player in self.players:
            figure = hands[player].figure if player in hands else None
            if figure is AGREES:
                self._last[player] = now
                if not asked:
                    self._early.add(player)
                elif player not in self._early:
                    self._since.setdefault(player, now)
                continue
            if figure or now - self._last[player] >= _LOWERED:
                self._early.discard(player)
            if self._last[player] < lately:
                self._since.pop(player, None)
