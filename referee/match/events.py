"""What happens in a match, as programs are told of it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

EVENTS_FORMAT = 1


@dataclass(frozen=True)
class Event:
    """`kind` is start, countdown, beat, round, undo, paused, resumed or end; more may be added."""

    kind: str
    time: float | None  # seconds from the start of the source; None for typed throws
    data: Mapping[str, Any]

    def to_json(self) -> str:
        """The line that `--events` writes."""
        time = None if self.time is None else round(self.time, 3)
        return json.dumps({"format": EVENTS_FORMAT, "event": self.kind, "time": time, **self.data})


Hearer = Callable[[Event], None]
