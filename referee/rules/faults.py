"""Why a throw does not count."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from referee.language import N_, _, together


class FaultKind(StrEnum):
    MISSING = "missing"
    UNREADABLE = "unreadable"
    LATE = "late"
    CHANGED = "changed"

    @property
    def is_foul(self) -> bool:
        """Whether it is the player's doing, not the camera's."""
        return self in (FaultKind.LATE, FaultKind.CHANGED)


@dataclass(frozen=True)
class Fault:
    player: str
    kind: FaultKind
    advice: str = ""  # what to do about it: "move closer"

    @property
    def words(self) -> str:
        return f"{self.player}: {self.advice or _USUAL_ADVICE[self.kind]}"


def fault_lines(faults: Iterable[Fault]) -> list[str]:
    """For the screen, in its language: one for all who are given the same advice."""
    alike: dict[str, list[str]] = {}
    for fault in faults:
        alike.setdefault(fault.advice or _USUAL_ADVICE[fault.kind], []).append(fault.player)
    return [f"{together(players)}: {_(advice)}" for advice, players in alike.items()]


_USUAL_ADVICE = {
    FaultKind.MISSING: N_("no hand seen, keep it in the picture"),
    FaultKind.UNREADABLE: N_("show your figure clearly"),
    FaultKind.LATE: N_("too late"),
    FaultKind.CHANGED: N_("changed after the throw"),
}
