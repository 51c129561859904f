"""Whether every player has agreed to a souvenir, each with a gesture made for it."""

from collections.abc import Mapping, Sequence

from referee.rules.figures import Figure
from referee.views import HandView

AGREES = Figure.SCISSORS
_HOLD, _BLINK = 1.2, 0.5  # seconds for which it is held, and a gap that the hold survives


class Consent:
    def __init__(self, players: Sequence[str], now: float) -> None:
        self.players = players
        # Scissors that are up when the question comes, thrown or for victory, are no answer.
        self._last = dict.fromkeys(players, now)
        self._looked = now
        self._since: dict[str, float] = {}

    @property
    def shares(self) -> dict[str, float]:
        """How far each one's hold has come, from 0 to 1."""
        return {p: min((self._last[p] - since) / _HOLD, 1) for p, since in self._since.items()}

    @property
    def given(self) -> bool:
        return all(self.shares.get(player) == 1 for player in self.players)

    def update(self, hands: Mapping[str, HandView], now: float) -> None:
        lately, self._looked = min(self._looked, now - _BLINK), now
        for player in self.players:
            broken = self._last[player] < lately
            if player in hands and hands[player].figure is AGREES:
                self._last[player] = now
                if broken:
                    self._since[player] = now
            elif broken:
                self._since.pop(player, None)
