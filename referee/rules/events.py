"""What happens in a match, as programs are told of it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from referee.rules.catalogue import game_record
from referee.rules.record import Match, round_number, round_record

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


Listener = Callable[[Event], None]


def start_event(match: Match, time: float | None) -> Event:
    return Event("start", time, {**game_record(match.game), "players": list(match.players)})


def round_event(match: Match, number: int, time: float | None) -> Event:
    played = round_number(match, number)
    entry, in_play = round_record(match.game, played), list(played.standing.in_play)
    return Event("round", time, {"number": number, "round": entry, "in_play": in_play})


def undo_event(match: Match, time: float | None) -> Event:
    """For the round that has just been taken off this match."""
    number, in_play = len(match.rounds) + 1, list(match.standing.in_play)
    return Event("undo", time, {"number": number, "in_play": in_play})


def end_event(match: Match, time: float | None) -> Event:
    return Event("end", time, {"record": match.record()})
