"""How strictly lateness is judged."""

from dataclasses import dataclass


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
