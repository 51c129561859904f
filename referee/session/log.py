"""A match as it is being played: its rounds by key, their evidence, and the host's changes."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from referee.commands import RoundKey
from referee.rules import record
from referee.rules.events import Event, round_event, undo_event
from referee.rules.figures import Figure
from referee.rules.record import Match, Round
from referee.rules.story import story_of
from referee.video.frames import Frame, PackedFrame
from referee.views import Evidence, ShownRound

_REVIEWED = 5  # rounds whose pictures are kept in memory: up to 20 MB each
_keys = itertools.count(1)


@dataclass
class Notes:
    """What is known of a round beside its record."""

    seen_beat: float | None = None  # as the camera saw it; None if it was not read in this run
    evidence: Evidence | None = None
    doubted: frozenset[str] = frozenset()  # players whose hand may have been someone else's
    key: RoundKey = field(default_factory=lambda: RoundKey(next(_keys)))


class MatchLog:
    """Each change gives the events that tell of it."""

    def __init__(self, match: Match) -> None:
        self.match, self.notes = match, [Notes() for _ in match.rounds]
        # Later rounds that a correction has made impossible. Another may bring them back.
        self.dropped: list[tuple[Round, Notes]] = []

    def index(self, key: RoundKey) -> int | None:
        return next((n for n, notes in enumerate(self.notes) if notes.key == key), None)

    def shown(self, key: RoundKey | None = None) -> ShownRound | None:
        """By default, the last round."""
        n = len(self.notes) - 1 if key is None else self.index(key)
        if n is None or n < 0:
            return None
        keys = [self.notes[i].key if 0 <= i < len(self.notes) else None for i in (n - 1, n + 1)]
        notes = self.notes[n]
        played = record.round_number(self.match, n + 1)
        story = story_of(record.standing_before(self.match, n), played)
        return ShownRound(notes.key, n + 1, played, story, notes.evidence, *keys)

    def add(self, played: Round, notes: Notes, now: float) -> list[Event]:
        self.dropped = []
        self.forget_pictures(keep=_REVIEWED - 1)
        return [self._append(played, notes, now)]

    def undo(self, index: int, now: float) -> list[Event]:
        events, later = self._take_back(index, now)
        return events + self._score_again(later[1:], now)

    def correct(self, index: int, player: str, figure: Figure, now: float) -> list[Event]:
        events, ((played, notes), *later) = self._take_back(index, now)
        mended = record.corrected(played, player, figure), notes
        # A correction repeats its round's number, with no undo before it.
        return events[:-1] + self._score_again([mended, *later, *self.dropped], now)

    def clear(self) -> None:
        self._take_back(0, 0.0)
        self.dropped = []

    def renamed(self, match: Match, new: Callable[[str], str]) -> "MatchLog":
        """The log of `match`, which is this one's with other names."""
        log = MatchLog(match)
        log.notes = [replace(notes) for notes in self.notes]
        for notes in log.notes:
            if evidence := notes.evidence:
                hands = {new(player): hand for player, hand in evidence.hands.items()}
                notes.evidence = replace(evidence, hands=hands)
        return log

    def forget_pictures(self, keep: int = 0) -> None:
        for notes in self.notes[: -keep or None]:
            notes.evidence = None

    def pack(self) -> None:
        """Compress the last round's footage. That takes a moment, so the call goes first."""
        evidence = self.notes[-1].evidence if self.notes else None
        if evidence and any(isinstance(frame, Frame) for frame in evidence.footage):
            packed = tuple(PackedFrame.of(frame.time, frame.image) for frame in evidence.footage)
            self.notes[-1].evidence = replace(evidence, footage=packed)

    def _append(self, played: Round, notes: Notes, now: float) -> Event:
        record.append(self.match, played)
        self.notes.append(notes)
        return round_event(self.match, len(self.notes), now)

    def _take_back(self, index: int, now: float) -> tuple[list[Event], list[tuple[Round, Notes]]]:
        """This round and all after it."""
        taken = list(zip(self.match.rounds[index:], self.notes[index:], strict=True))
        del self.notes[index:]
        return [undo_event(self.match, now) for _ in taken if self.match.undo()], taken

    def _score_again(self, rounds: list[tuple[Round, Notes]], now: float) -> list[Event]:
        events = []
        while rounds and (played := record.rescored(self.match, rounds[0][0])):
            events.append(self._append(played, rounds.pop(0)[1], now))
        self.dropped = rounds
        return events
