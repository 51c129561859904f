"""What a session needs of the camera, in plain values, and the trackers that give it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from referee.judging.naming import in_game, name
from referee.judging.verdict import Terms
from referee.rules.faults import Fault
from referee.rules.figures import FIVE, Figure
from referee.tracking.beat import BeatDetector
from referee.tracking.hands import HandTracker
from referee.tracking.judged import Judged
from referee.tracking.rounds import RoundReader
from referee.tracking.tracker import Tracker
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import Evidence, HandView, Places
from referee.vision.hand import Hand

_BEHIND = 0.3  # seconds behind the camera at which catching up comes before following people
_SPOTS_APART, _JUST_SEEN = 0.18, 0.6  # seconds between looks at cheering hands, and after one
_REPLAY_FROM = 0.35  # seconds before the beat: the last downstroke


@dataclass(frozen=True)
class Glance:
    """The players' hands between rounds."""

    hands: Mapping[str, HandView] = field(default_factory=dict)
    doubts: Mapping[str, str] = field(default_factory=dict)  # what to do, for each who has none


@dataclass(frozen=True)
class Thrown:
    """One round as the camera saw it."""

    beat: float
    time: float  # on the players' own beat, when their hands landed; else the beat
    read_until: float
    throws: Mapping[str, Figure | None]
    faults: Sequence[Fault] = ()
    moments: Mapping[str, float] = field(default_factory=dict)
    doubted: frozenset[str] = frozenset()
    evidence: Evidence | None = None


class Rounds(Protocol):
    @property
    def players(self) -> Sequence[str]:
        """Those who have a seat."""

    @property
    def places(self) -> Places: ...

    @property
    def pumping(self) -> bool:
        """Whether a throw on the players' own beat may be coming."""

    def follow(self, frame: Frame) -> None:
        """Keep up with who stands where."""

    def glance(self, frame: Frame, in_play: Sequence[str], search: bool = True) -> Glance: ...

    def spot_hands(self, frame: Frame) -> None:
        """Look for anyone's hands, only so that `places` has them."""

    def bind(self) -> None:
        """A countdown begins: whoever has a name now keeps it."""

    def read(self, terms: Terms, in_play: Sequence[str]) -> Thrown | None:
        """None if the picture failed or ended before the throws were settled."""

    def own_beat(self, frame: Frame | None) -> float | None:
        """A beat that the players may have thrown on, up to this frame or the source's end."""

    def read_own(self, terms: Terms, in_play: Sequence[str]) -> Thrown | None:
        """None if their hands show that it was no throw."""

    def skip(self, until: float) -> None:
        """No stroke up to this moment belongs to a count."""


def hand_view(hand: Hand, figures: Sequence[Figure] = FIVE) -> HandView:
    points = tuple((x, y) for x, y in hand.points.tolist())
    figure, odds = name(hand.odds, figures)[0], in_game(hand.odds, figures)
    return HandView(points, hand.box, hand.palm, figure, odds)


def faces_of(tracker: Tracker) -> tuple[Box, ...]:
    return tuple(p.head for p in tracker.people.people if p.shows_face)


class CameraRounds:
    def __init__(self, round_reader: RoundReader, footage: bool = False) -> None:
        """With `footage`, each round comes with the frames for its replay."""
        self.round_reader, self.players = round_reader, round_reader.players
        self.beat_detector, self._footage = BeatDetector(round_reader), footage
        # Apart from the rounds' own, so that a cheer has no say in the next throw.
        self._spotter = HandTracker(round_reader.tracker.reader, round_reader.buffer)
        self._spotted = -math.inf

    @property
    def places(self) -> Places:
        reader = self.round_reader
        tracks, now = (*reader.tracker.hands.tracks, *self._spotter.tracks), reader.buffer.now()
        likely = (track for track in tracks if track.is_certain or track.well_seen)
        hands = [track.hand.box for track in likely if now - track.seen < _JUST_SEEN]
        layout = reader.seats.layout.kind
        return Places(reader.boxes, reader.heads, layout, faces_of(reader.tracker), hands)

    @property
    def pumping(self) -> bool:
        return self.beat_detector.pumping

    def follow(self, frame: Frame) -> None:
        reader = self.round_reader
        reader.tracker.fit(frame, reader.seats)
        if reader.buffer.now() - frame.time < _BEHIND:
            reader.tracker.see_people(frame, reader.seats)

    def glance(self, frame: Frame, in_play: Sequence[str], search: bool = True) -> Glance:
        hands = self.round_reader.glance(frame, in_play, search)
        doubts = {p: doubt.value for p, doubt in self.round_reader.seating.disputed.items()}
        return Glance({p: hand_view(h) for p, h in hands.items() if p not in doubts}, doubts)

    def spot_hands(self, frame: Frame) -> None:
        since = frame.time - self._spotted
        if since > _JUST_SEEN:  # the hands that have just thrown need no search
            thrown = self.round_reader.tracker.hands.tracks
            self._spotter.try_places(frame, [track.hand.crop for track in thrown])
        if since >= _SPOTS_APART:
            self._spotted = frame.time
            self._spotter.look(frame)

    def bind(self) -> None:
        self.round_reader.seats.bind(self.round_reader.seating)

    def read(self, terms: Terms, in_play: Sequence[str]) -> Thrown | None:
        return self._thrown(self.round_reader.judge(terms, in_play), terms.beat)

    def own_beat(self, frame: Frame | None) -> float | None:
        return self.beat_detector.detect(frame) if frame else self.beat_detector.pending()

    def read_own(self, terms: Terms, in_play: Sequence[str]) -> Thrown | None:
        return self._thrown(*self.beat_detector.read(terms, in_play))

    def skip(self, until: float) -> None:
        self.beat_detector.skip(until)

    def _thrown(self, judged: Judged | None, time: float) -> Thrown | None:
        buffer = self.round_reader.buffer
        kept = buffer.between(judged.beat - _REPLAY_FROM, judged.time) if judged else ()
        buffer.pin(None)
        if judged is None:
            return None
        evidence = Evidence(
            judged.beat,
            min(judged.verdict.deadlines.values()),
            judged.frame,
            {player: hand_view(hand) for player, hand in judged.hands.items()},
            tuple(buffered.frame for buffered in kept if buffered.frame and self._footage),
            self.places,
        )
        doubted = frozenset(p for p, doubt in judged.doubts.items() if doubt.involves_others)
        return Thrown(
            judged.beat,
            time,
            judged.time,
            judged.throws,
            judged.faults,
            judged.moments,
            doubted,
            evidence,
        )
