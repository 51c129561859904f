"""Why a throw does not count."""

from dataclasses import dataclass
from enum import StrEnum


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


_USUAL_ADVICE = {
    FaultKind.MISSING: "no hand seen, keep it in the picture",
    FaultKind.UNREADABLE: "show your figure clearly",
    FaultKind.LATE: "too late",
    FaultKind.CHANGED: "changed after the throw",
}
