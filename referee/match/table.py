"""The seats in front of one camera: who is ready, and what each threw on a beat."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from referee.judging.faults import Fault, FaultKind
from referee.judging.holds import Reading, Trace
from referee.judging.verdict import Terms, Verdict, judge
from referee.match.scout import Scout, Track
from referee.rules.figures import FIVE, Figure
from referee.vision import motion
from referee.vision.checks import SMALLEST_PALM
from referee.vision.classifier import softmax
from referee.vision.frames import Frame
from referee.vision.geometry import Window
from referee.vision.personal import Adaptation
from referee.vision.reader import Hand, Reader
from referee.vision.reel import LiveReel, Reel
from referee.vision.seats import Layout, Seating

_STEP = 0.1  # seconds between readings: three fit into the shortest hold
_SLOW_STEP = 0.14  # when reading has fallen behind the camera: two still fit
_STILL_THERE = 0.7  # seconds for which a hand that was seen counts as in view
_DARK = 45  # mean grey level round a hand


@dataclass(frozen=True)
class Judged:
    """A round's verdict, with the evidence for it."""

    beat: float
    verdict: Verdict
    hands: Mapping[str, Hand]  # as they were in `frame`
    frame: Frame  # the picture of the throw
    time: float  # of the last frame read

    @property
    def throws(self) -> dict[str, Figure | None]:
        return {player: throw.figure for player, throw in self.verdict.throws.items()}

    @property
    def moments(self) -> dict[str, float]:
        throws = self.verdict.throws
        return {p: throw.moment for p, throw in throws.items() if throw.moment is not None}

    @property
    def faults(self) -> list[Fault]:
        return [
            Fault(player, throw.fault, self._advice(player, throw.fault))
            for player, throw in self.verdict.throws.items()
            if throw.fault
        ]

    def _advice(self, player: str, kind: FaultKind) -> str:
        hand, image = self.hands.get(player), self.frame.image
        if kind.is_foul:
            return ""
        if (hand.window.cut(image, 16) if hand else image[::16, ::16]).mean() < _DARK:
            return "more light, please"
        if hand is None or kind is FaultKind.MISSING:
            return ""
        if hand.palm < SMALLEST_PALM:
            return "move closer"
        if (hand.points < 0).any() or (hand.points > image.shape[1::-1]).any():
            return "keep your whole hand in the picture"
        if hand.odds[FIVE.index(Figure.LIZARD)] > 0.9:
            return "no lizards in this game"
        return "turn your hand so the fingers show"


def _trusted(hand: Hand, adaptation: Adaptation | None) -> list[float]:
    """The hand's odds, less the doubt that it is a hand at all."""
    odds = softmax(adaptation.scores(hand) if adaptation else hand.scores)
    trust = min((hand.looks[0].presence - 0.55) / 0.3, 1)
    return [*(odds[:-1] * trust).tolist(), 1 - trust * (1 - float(odds[-1]))]


class Table:
    def __init__(
        self,
        reader: Reader,
        reel: Reel,
        layout: Layout,
        players: Sequence[str],
        adaptations: Mapping[str, Adaptation] | None = None,
    ) -> None:
        self.reader, self.reel, self.players = reader, reel, tuple(players)
        self._layout, self._adaptations = layout, adaptations or {}
        self.seating = Seating(layout, len(players), 1280, 720)
        self._glances = Scout(reader, reel, self.seating)
        self._thrown_at: dict[int, Window] = {}

    def fit(self, frame: Frame) -> None:
        """Lay the seats out again if this frame has another size than the last."""
        height, width = frame.image.shape[:2]
        if (width, height) != (self.seating.width, self.seating.height):
            self.seating = Seating(self._layout, len(self.players), width, height)
            self._glances, self._thrown_at = Scout(self.reader, self.reel, self.seating), {}

    def glance(self, frame: Frame, in_play: Sequence[str], search: bool = True) -> dict[str, Hand]:
        """The hands in view between rounds."""
        self.fit(frame)
        scout, seats = self._glances, self._seats(in_play)
        scout.forget(frame.time - _STILL_THERE)
        scout.step(frame, seats, search=search)
        fresh = {seat: t for seat, t in scout.seated.items() if t.seen == frame.time}
        if search and len(fresh) == len(seats):
            self._learn(fresh)
        return {self.players[seat]: track.hand for seat, track in fresh.items()}

    def judge(
        self,
        terms: Terms,
        in_play: Sequence[str],
        worth_going_on: Callable[[Mapping[str, Hand]], bool] = lambda _: True,
    ) -> Judged | None:
        """Read the frames after a beat until every throw is settled. None if there are none."""
        self.reel.pin(terms.beat)
        frame = self.reel.at(terms.beat + _STEP)
        if frame is None:
            return None
        self.fit(frame)
        seats = self._seats(in_play)
        scout = Scout(self.reader, self.reel, self.seating, max(8, 2 * len(seats)))
        # A hand lands about where it did last time; before that, about where it waited.
        waiting = {seat: track.hand.window for seat, track in self._glances.seated.items()}
        hints = [window for s, window in (waiting | self._thrown_at).items() if s in seats]
        frames: list[Frame] = []
        done: list[int] = []
        while frame and not frame.trouble:
            frames.append(frame)
            scout.step(frame, seats, hints, done)
            self._fill_in(list(scout.seated.values()), frames)
            traces = {p: self._trace(p, scout, frame) for p in in_play}
            verdict, hints = judge(traces, terms, frame.time), []
            closed = self._seats([p for p, throw in verdict.throws.items() if not throw.open])
            # A hand that lay still may be the palm on which a late throw is about to land.
            done = [
                seat
                for seat in closed
                if (t := scout.seated.get(seat)) and t.active and t.well_seen
            ]
            if len(frames) == 3 and not worth_going_on(self._hands(scout, frame.time)):
                return None
            if frame.time >= verdict.due - 0.02:
                break
            step = self._step(frame)
            # Past the deadlines, one more reading is enough to show that nothing has changed.
            past = len(closed) == len(seats) and frame.time > max(verdict.deadlines.values()) - 0.08
            near = verdict.due - frame.time < 1.5 * step
            following = verdict.due if past or near else frame.time + step
            frame = self.reel.at(max(following, frame.time + 0.04))
        if len(frames) < 2 or (frame and frame.trouble):
            return None
        return self._conclude(scout, terms, verdict, frames)

    def _conclude(
        self, scout: Scout, terms: Terms, verdict: Verdict, frames: Sequence[Frame]
    ) -> Judged:
        moments = [throw.moment or terms.beat for throw in verdict.throws.values()]
        shown = min(frames, key=lambda frame: abs(frame.time - max(moments) - 0.2))
        fair = self._seats([p for p, throw in verdict.throws.items() if throw.figure])
        landed = {seat: track for seat, track in scout.seated.items() if seat in fair}
        self._thrown_at |= {seat: track.hand.window for seat, track in landed.items()}
        if len(landed) == len(verdict.throws):
            self._learn(landed)
        self._glances.tracks, self._glances.seated = scout.tracks, scout.seated
        return Judged(terms.beat, verdict, self._hands(scout, shown.time), shown, frames[-1].time)

    def _hands(self, scout: Scout, time: float) -> dict[str, Hand]:
        return {
            self.players[seat]: min(track.sightings, key=lambda seen: abs(seen[0] - time))[1]
            for seat, track in scout.seated.items()
        }

    def _seats(self, players: Sequence[str]) -> list[int]:
        return [self.players.index(player) for player in players]

    def _learn(self, tracks: Mapping[int, Track]) -> None:
        self.seating.learn({seat: track.hand.centre[0] for seat, track in tracks.items()})

    def _step(self, frame: Frame) -> float:
        behind = isinstance(self.reel, LiveReel) and self.reel.now() - frame.time > _STEP
        return _SLOW_STEP if behind else _STEP

    def _fill_in(self, tracks: Sequence[Track], frames: Sequence[Frame]) -> None:
        """Look for each hand in the frames that it was not read in: finding it late is on us."""

        def fill(track: Track) -> None:
            for frame in reversed(frames):
                seen = dict(track.sightings)
                if frame.time in track.misses and frame.time < min(seen):
                    break
                if frame.time not in seen and frame.time not in track.misses:
                    nearest = seen[min(seen, key=lambda time: abs(time - frame.time))]
                    hand = self.reader.follow(frame.image, nearest.window)
                    if hand is None or math.dist(hand.centre, nearest.centre) > 2 * hand.palm:
                        track.misses = sorted([*track.misses, frame.time])
                        break
                    track.sightings = sorted((seen | {frame.time: hand}).items())

        def look_again(track: Track) -> None:
            """A bad fit can cling to a hand for some frames; a good one then shows what it was."""
            for n, (time, hand) in enumerate(track.sightings[:-1] if track.hand.is_clear else ()):
                frame = next((frame for frame in frames if frame.time == time), None)
                if frame and not hand.is_clear and time not in track.rechecked:
                    track.rechecked.add(time)
                    again = self.reader.follow(frame.image, track.hand.window, 3)
                    if again and again.is_clear:
                        track.sightings[n] = time, again

        list(self.reader.each(fill, tracks))
        list(self.reader.each(look_again, tracks))

    def _trace(self, player: str, scout: Scout, frame: Frame) -> Trace:
        track = scout.seated.get(self.players.index(player))
        if track is None:
            return Trace()
        width, adaptation = self.seating.width, self._adaptations.get(player)
        readings: list[Reading] = []
        for time, hand in track.sightings:
            exposures = self.reel.between(time - 0.5, min(time + 0.3, frame.time))
            arrival = [exposure for exposure in exposures if time - 0.35 < exposure.time <= time]
            reading = Reading(
                time,
                _trusted(hand, adaptation),
                hand.centre,
                hand.palm,
                hand.looks[0].openness.tolist(),
                motion.stir(exposures, hand.points, hand.palm, width),
                not readings and motion.came_from_below(arrival, hand.box, width),
            )
            readings.append(reading)
        return Trace(readings, track.misses)
