"""A championship: Sudden Death heats of three, until two remain for a classic final."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Heat:
    players: tuple[str, ...]
    winners: tuple[str, ...] = ()

    @property
    def game(self) -> str:
        return "classic" if len(self.players) == 2 else "sudden-death"


@dataclass(frozen=True)
class Stage:
    heats: tuple[Heat, ...]
    byes: tuple[str, ...]


@dataclass(frozen=True)
class Bracket:
    """Everything follows from the names and the winners of the heats played so far."""

    players: tuple[str, ...]
    results: tuple[tuple[str, ...], ...] = ()

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The stages up to the one being played."""
        stages: list[Stage] = []
        left, results, rested = list(self.players), iter(self.results), Counter[str]()
        while len(left) > 1:
            byes = _byes(left, rested)
            rested.update(byes)
            playing = [player for player in left if player not in byes]
            groups = (tuple(playing[n : n + 3]) for n in range(0, len(playing), 3))
            heats = tuple(Heat(group, next(results, ())) for group in groups)
            stages.append(Stage(heats, byes))
            if not heats[-1].winners:
                break
            # The first and the second from each heat are kept apart, for new opponents.
            seconds = [player for heat in heats for player in heat.winners[1:]]
            left = [*byes, *(heat.winners[0] for heat in heats), *seconds]
        return tuple(stages)

    @property
    def waiting(self) -> tuple[Heat, ...]:
        """The current stage's heats that have yet to be played, the next one first."""
        return tuple(heat for heat in self.stages[-1].heats if not heat.winners)

    @property
    def champion(self) -> str | None:
        return None if self.waiting else self.results[-1][0]

    def after(self, winners: Sequence[str]) -> "Bracket":
        return Bracket(self.players, (*self.results, tuple(winners)))


def _byes(left: Sequence[str], rested: Counter[str]) -> tuple[str, ...]:
    """Those left over from the threes: the last in line among those who have rested least."""
    spare = 0 if len(left) == 2 else len(left) % 3
    resting = sorted(left, key=lambda player: (rested[player], -left.index(player)))[:spare]
    return tuple(player for player in left if player in resting)
