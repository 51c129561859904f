"""Why a throw does not count, and how strictly that is judged."""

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


@dataclass(frozen=True)
class Strictness:
    name: str
    limit: float  # seconds allowed after the beat, or after the first opponent's throw
    forfeits: bool = False  # whether a player's second foul, and each after it, costs the round


# Choosing a figure in answer to another's takes about 0.38 s, so 0.3 s leaves no time to cheat.
STRICTNESS = {
    preset.name: preset
    for preset in (
        Strictness("children", 0.6),
        Strictness("party", 0.3),
        Strictness("tournament", 0.25, forfeits=True),
    )
}
