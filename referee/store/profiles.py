"""A player's profile: numbers that describe their figures, and never a picture."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from referee import limits
from referee.errors import InputError
from referee.rules.catalogue import name_key
from referee.rules.figures import Figure
from referee.store.folders import PROFILES_FOLDER
from referee.store.text import read_text, write_whole

PROFILE_FORMAT = 1
# What the landmark network gives, not what our classifier makes of it, so retraining keeps them.
NUMBERS = 1618
MOST_EXAMPLES = 24  # of each figure
_LARGEST = 1000.0

Examples = Mapping[Figure, Sequence[Sequence[float]]]


def profile_path(folder: Path, name: str) -> Path:
    """A file name that is safe everywhere, whatever the player is called."""
    key = name_key(name)
    readable = re.sub(r"[^a-z0-9]+", "-", key).strip("-")[:24] or "player"
    return (
        folder
        / PROFILES_FOLDER
        / f"{readable}-{hashlib.sha256(key.encode()).hexdigest()[:10]}.json"
    )


def save_profile(folder: Path, name: str, examples: Examples) -> Path:
    rounded = {
        f.value: [[round(v, 3) for v in row] for row in rows] for f, rows in examples.items()
    }
    path = profile_path(folder, name)
    write_whole(path, json.dumps({"format": PROFILE_FORMAT, "name": name, "examples": rounded}))
    return path


def load_profile(folder: Path, name: str) -> Examples | None:
    path = profile_path(folder, name)
    return parse_profile(read_text(path, limits.PROFILE_BYTES), path) if path.is_file() else None


def rename_profile(folder: Path, old: str, new: str) -> None:
    """If both have one, the examples are put together."""
    examples = load_profile(folder, old)
    if examples is None:
        return
    moves = profile_path(folder, old) != profile_path(folder, new)
    merged = dict(load_profile(folder, new) or {}) if moves else {}
    for figure, rows in examples.items():
        both = [*merged.get(figure, ()), *rows]
        merged[figure] = both[:: -(-len(both) // MOST_EXAMPLES)]
    save_profile(folder, new, merged)
    if moves:
        profile_path(folder, old).unlink()


def parse_profile(text: str, name: object) -> Examples:
    damaged = InputError(f"The profile {name} is damaged. Calibrate that player again.")
    try:
        profile = json.loads(text)
        if profile["format"] > PROFILE_FORMAT:
            raise InputError(f"The profile {name} is from a newer referee. Upgrade to use it.")
        examples = {Figure(figure): rows for figure, rows in profile["examples"].items()}
        sound = all(
            0 < len(rows) <= MOST_EXAMPLES
            and all(len(row) == NUMBERS and all(abs(v) < _LARGEST for v in row) for row in rows)
            for rows in examples.values()
        )
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise damaged from None
    if not examples or not sound:
        raise damaged
    return examples
