"""A championship's draw: Sudden Death heats of three, until two remain for a classic final."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

# Every heat puts someone out, so the same players never meet twice: they are the heat's name.
Meeting = frozenset[str]


@dataclass(frozen=True)
class Heat:
    players: tuple[str, ...]
    winners: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()  # if there are any, the others advance by walkover

    @property
    def game(self) -> str:
        return "classic" if len(self.players) == 2 else "sudden-death"

    @property
    def meeting(self) -> Meeting:
        return frozenset(self.players)

    @property
    def decided(self) -> bool:
        return bool(self.winners or self.absent)


@dataclass(frozen=True)
class Stage:
    heats: tuple[Heat, ...]
    byes: tuple[str, ...]
    title: str

    @property
    def through(self) -> tuple[str, ...]:
        """The first and the second from each heat are kept apart, for new opponents."""
        firsts = (player for heat in self.heats for player in heat.winners[:1])
        seconds = (player for heat in self.heats for player in heat.winners[1:])
        return (*self.byes, *firsts, *seconds)


@dataclass(frozen=True)
class Bracket:
    """Everything follows from the names, the winners so far, and the host's changes."""

    players: tuple[str, ...]
    results: Mapping[Meeting, tuple[str, ...]] = field(default_factory=dict)
    withdrawn: tuple[str, ...] = ()
    put_off: tuple[Meeting, ...] = ()  # these are played last in their stage, in this order
    # Who was absent from the walkovers that later heats rest on, whoever has withdrawn since.
    walkovers: Mapping[Meeting, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """The stages up to the one being played."""
        stages: list[Stage] = []
        left, rested = self.players, Counter[str]()
        while len(left) > 1 and all(heat.decided for stage in stages for heat in stage.heats):
            byes = _byes(left, rested)
            rested.update(byes)
            playing = [player for player in left if player not in byes]
            heats = tuple(self._heat(playing[n : n + 3]) for n in range(0, len(playing), 3))
            title = "Final" if len(left) == 2 else f"Stage {len(stages) + 1}"
            stages.append(Stage(heats, byes, title))
            left = stages[-1].through
        return tuple(stages)

    @property
    def heats(self) -> tuple[Heat, ...]:
        return tuple(heat for stage in self.stages for heat in stage.heats)

    @property
    def waiting(self) -> tuple[Heat, ...]:
        """The current stage's heats that have yet to be played, the next one first."""
        turns = {meeting: n for n, meeting in enumerate(self.put_off)}
        heats = (heat for heat in self.stages[-1].heats if not heat.decided)
        return tuple(sorted(heats, key=lambda heat: turns.get(heat.meeting, -1)))

    @property
    def remaining(self) -> tuple[str, ...]:
        """Who can still become the champion."""
        left = (*self.stages[-1].through, *(p for heat in self.waiting for p in heat.players))
        return tuple(p for p in self.players if p in left and p not in self.withdrawn)

    @property
    def champion(self) -> str | None:
        return None if self.waiting else next(iter(self.stages[-1].through), None)

    def stage_of(self, meeting: Meeting) -> Stage:
        return next(s for s in self.stages if any(heat.meeting == meeting for heat in s.heats))

    def _heat(self, players: Sequence[str]) -> Heat:
        gone = tuple(player for player in players if player in self.withdrawn)
        absent = tuple(p for p in gone if p in self.walkovers.get(frozenset(players), ())) or gone
        winners = self.results.get(frozenset(players), ())
        if winners or not absent:
            return Heat(tuple(players), winners)
        return Heat(tuple(players), tuple(p for p in players if p not in absent), absent)


def _byes(left: Sequence[str], rested: Counter[str]) -> tuple[str, ...]:
    """Those left over from the threes: the last in line among those who have rested least.

    So a name that is added at the end changes no heat of the first stage.
    """
    spare = 0 if len(left) == 2 else len(left) % 3
    resting = sorted(left, key=lambda player: (rested[player], -left.index(player)))[:spare]
    return tuple(player for player in left if player in resting)
