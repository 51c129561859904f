"""The one loop from frames to events: wait, count down or listen, judge, score, show."""

import random
import statistics
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from referee.judging.countdown import USUAL_TEMPO, Countdown, Delay
from referee.judging.faults import STRICTNESS, Strictness
from referee.judging.verdict import Terms
from referee.match import record
from referee.match.events import Event, Hearer
from referee.match.record import Match, Round
from referee.match.stage import Action, Closed, Command, Evidence, MatchView, Phase, Stage
from referee.rules import computer
from referee.rules.figures import Figure
from referee.tracking.beat import BeatDetector
from referee.tracking.judged import Judged
from referee.tracking.rounds import RoundReader
from referee.video.frames import Frame, Trouble, shrunk

# Seconds after the deadline in which a change is looked for. Live, each one delays the verdict.
WATCH_LIVE, WATCH_RECORDING = 0.05, 0.25
_TICK = 0.1  # seconds between the frames that the loop takes
_OPENING = 1.0  # seconds before the first countdown
_SHOWN = {"scored": 2.8, "void": 3.2, "forfeit": 3.2}  # seconds from the beat to the next round
_BEFORE_REPLAY = 1.4  # seconds for which a foul's call is shown first
_SHOWN_WITH_REPLAY = 6.9  # seconds: the call, then about 1.2 s slowed three times
_IN_VIEW = 1.0  # seconds for which a hand that was seen counts as ready
_BEHIND = 0.3  # seconds behind the camera at which catching up comes before following people
_ON_THE_BEAT, _OFF_THE_BEAT = 0.2, 0.45  # seconds between a landing and the beat that motion gave
_NEXT_STROKE = 0.7  # seconds after a throw: the shortest hold, and the briskest stroke
_REPLAY_PIXELS = 640 * 360
TROUBLE_NOTICES = {
    Trouble.UNPLUGGED: "No picture: check the camera's cable",
    Trouble.FROZEN: "The picture is frozen: waking the camera",
    Trouble.COVERED: "The camera is covered, or it is too dark",
}


@dataclass(frozen=True)
class Options:
    tempo: float = USUAL_TEMPO
    strictness: Strictness = STRICTNESS["party"]
    players_lead: bool = False
    delay: float = 0.0  # a first guess at the seconds from a beat to its picture
    watch: float = WATCH_LIVE
    title: str = ""
    colours: Mapping[str, int] | None = None
    habits: Mapping[str, Sequence[Figure]] | None = None  # earlier throws, for the computer
    seed: int | None = None


class Interrupted(Exception):
    """The host or the camera broke in, and the round must start afresh."""


class Referee:
    """Referees a match. A player who has no seat is played by the computer."""

    def __init__(
        self,
        match: Match,
        round_reader: RoundReader,
        stage: Stage,
        options: Options,
        hearers: Sequence[Hearer],
    ) -> None:
        self.match, self.round_reader = match, round_reader
        self.seen_beats: dict[float, float] = {}  # each round's beat as the camera saw it
        self._stage, self._options, self._hearers = stage, options, hearers
        self._delay, self._rng = Delay(options.delay), random.Random(options.seed)
        self.beat_detector = BeatDetector(round_reader)
        self.now = round_reader.buffer.now()
        self._free = self.now + _OPENING  # when the next round may start
        self._evidence: Evidence | None = None
        self._view = MatchView(match.game, match.standing, Phase.READY, self.now, 0, {})

    @property
    def humans(self) -> list[str]:
        return [
            player for player in self.match.standing.in_play if player in self.round_reader.players
        ]

    def emit(self, kind: str, **data: Any) -> None:
        for hearer in self._hearers:
            hearer(Event(kind, self.now, data))

    def begin(self) -> None:
        self.show(Phase.READY)
        self.emit("start", game=self.match.game.name, players=list(self.match.players))

    def end(self) -> None:
        self.emit("end", record=self.match.record())

    def run(self, linger: float) -> None:
        """Referee live until `linger` seconds after someone has won, or until `Closed`."""
        while True:
            with suppress(Interrupted):
                if self.match.finished:
                    self.celebrate(linger)
                    return
                if self._options.players_lead:
                    self.listen()
                elif not self.wait_for_hands():
                    self.count_down()

    def wait_for_hands(self, patience: float = float("inf")) -> list[str]:
        """Wait out the last result, then for every hand. Gives those still absent, if any."""
        seen: dict[str, float] = {}
        self.rest(self._free - _IN_VIEW / 2)
        give_up = max(self._free, self.now) + patience
        while True:
            frame = self.tick(self._free if self.now < self._free else None)
            hands = self.round_reader.glance(frame, self.humans)
            doubts = self.round_reader.seating.disputed
            hands = {player: hand for player, hand in hands.items() if player not in doubts}
            seen |= dict.fromkeys(hands, self.now)
            absent = [p for p in self.humans if self.now - seen.get(p, -_IN_VIEW) >= _IN_VIEW]
            if self.now >= self._free - 0.02 or self._view.phase is Phase.READY:
                advice = next((doubt.value for doubt in doubts.values()), "")
                self.show(Phase.READY, hands=hands, advice=advice)
            if self.now >= self._free - 0.02 and (not absent or self.now >= give_up):
                return [player for player in absent if player not in doubts]

    def count_down(self) -> Round | None:
        # Keeping to the planned start makes a recording of a match play out as the match did.
        planned = self.round_reader.buffer.now() - self._free < 0.8 * self._options.tempo
        start = self._free if planned else self.round_reader.buffer.now()
        countdown = Countdown(start, self._options.tempo, self.match.game.chant)
        locked = self.lock_in()
        self.round_reader.seats.bind(self.round_reader.seating)
        # No hand is read while it pumps: its skeleton would trail behind it.
        self.show(Phase.COUNTDOWN, countdown=countdown)
        beats = [round(beat, 3) for beat in countdown.beats]
        self.emit("countdown", beats=beats, in_play=list(self.match.standing.in_play))
        for beat, word in zip(countdown.beats, countdown.chant, strict=True):
            while self.now < beat - 0.02:
                self.tick(beat)
            self.emit("beat", word=word)
        return self.round_at(countdown.throw, locked=locked)

    def round_at(
        self, beat: float, seen: float | None = None, locked: Mapping[str, Figure] | None = None
    ) -> Round | None:
        """Judge the throw on a known beat. `seen` is when the camera saw it, if that is known."""
        seen = beat + self._delay.seconds if seen is None else seen
        judged = self.round_reader.judge(self.terms(seen, locked is not None), self.humans)
        if judged is None:
            return None
        self._delay = self._delay.after(beat, judged.moments.values())
        return self._score(judged, beat, locked or {})

    def listen(self) -> Round:
        """Wait for the players to throw on a beat of their own, and judge that."""
        locked, glanced = self.lock_in(), self.now
        # Whoever was missing may be holding a hand up somewhere else, to get their name back.
        someone_lost = any(None in played.throws.values() for played in self.match.rounds[-1:])
        while True:
            frame = self.tick(catch_up=False)
            beat = self.beat_detector.detect(frame)
            if beat is not None:
                if played := self._round_on_own_beat(beat, locked):
                    return played
            elif self.now >= self._free - 1 or self._view.phase is Phase.READY:
                hands = self._view.hands if self._view.phase is Phase.LISTENING else {}
                keeping_up = self.round_reader.buffer.now() - self.now < _TICK
                if (
                    (self._stage.watched or someone_lost)
                    and keeping_up
                    and not self.beat_detector.pumping
                ):
                    search = self.now - glanced > 0.5
                    hands = self.round_reader.glance(frame, self.humans, search)
                    glanced = self.now if search else glanced
                self.show(Phase.LISTENING, hands={} if self.beat_detector.pumping else hands)
            else:
                self._offer_replay()

    def last_throw(self) -> Round | None:
        """When a recording has ended: a throw that came too near its end to be listened for."""
        beat = self.beat_detector.pending()
        return None if beat is None else self._round_on_own_beat(beat, self.lock_in())

    def correct(self, throws: Mapping[str, Figure]) -> None:
        """Change throws of the last round on the host's word."""
        for player, figure in throws.items():
            record.correct(self.match, player, figure)
        self._announce(self.match.rounds[-1], self.now)

    def celebrate(self, seconds: float) -> None:
        if seconds and self._view.phase is Phase.RESULT:
            self.rest(self._free - 0.6)
        self.show(Phase.WON)
        self.rest(self.now + seconds)

    def rest(self, until: float) -> None:
        while self.now < until - 0.02:
            self.tick(until)
            self._offer_replay()

    def remove(self, player: str) -> bool:
        """Take out a player who has walked off. False if the others cannot go on."""
        played = record.departure(self.match, player, self.now)
        if played:
            self._evidence = None
            self._announce(record.append(self.match, played), self.now)
        return played is not None

    def show(self, phase: Phase, **details: Any) -> None:
        match, round_reader, old = self.match, self.round_reader, self._view
        rounds = match.rounds
        self._stage.view = self._view = MatchView(
            match.game,
            match.standing,
            phase,
            old.since if (phase, len(rounds)) == (old.phase, old.number) else self.now,
            len(rounds),
            round_reader.boxes,
            heads=round_reader.heads,
            last=rounds[-1] if rounds else None,
            evidence=self._evidence,
            title=self._options.title,
            layout=round_reader.seats.layout.kind,
            colours=self._options.colours or {},
            **details,
        )

    def tick(self, until: float | None = None, catch_up: bool = True) -> Frame:
        """The next frame worth looking at. Obeys the host, and waits out camera trouble."""
        command = self._stage.command()
        if command:
            self._obey(command)
        frame = self._next_frame(until, catch_up)
        if frame.trouble:
            self._pause(frame.trouble)
        self._follow_people(frame)
        return frame

    def _follow_people(self, frame: Frame) -> None:
        round_reader, view = self.round_reader, self._view
        round_reader.tracker.fit(frame, round_reader.seats)
        if round_reader.buffer.now() - frame.time < _BEHIND:
            round_reader.tracker.see_people(frame, round_reader.seats)
        # A result shows the picture of the throw, so its names stay where they were then.
        if view.phase in (Phase.COUNTDOWN, Phase.LISTENING) and self._stage.view is view:
            self._stage.view = self._view = replace(
                view, seats=round_reader.boxes, heads=round_reader.heads
            )

    def _next_frame(self, until: float | None = None, catch_up: bool = True) -> Frame:
        buffer, wanted = self.round_reader.buffer, self.now + _TICK
        wanted = wanted if until is None else max(min(wanted, until), self.now + 0.02)
        # A slow machine skips to the present; it never works through a backlog.
        frame = buffer.at(
            max(wanted, buffer.latest.time - (0 if catch_up else 1)) if buffer.latest else 0
        )
        if frame is None:
            raise Closed
        self.now = max(frame.time, self.now)
        return frame

    def terms(self, beat: float, counted: bool = False) -> Terms:
        options = self._options
        return Terms(
            beat,
            self.match.game.figures,
            options.strictness.limit,
            options.watch,
            options.tempo,
            counted,
        )

    def _round_on_own_beat(self, beat: float, locked: Mapping[str, Figure]) -> Round | None:
        humans, detector = self.humans, self.beat_detector
        judged = self.round_reader.judge(
            self.terms(beat), humans, lambda hands: detector.vet(beat, hands, humans)
        )
        if judged is None:
            self.round_reader.buffer.pin(None)
            return None
        landings = [m for m in judged.moments.values() if abs(m - beat) < _ON_THE_BEAT]
        detector.skip(max([beat, *judged.moments.values()]) + _NEXT_STROKE)
        # Strokes end a little before the landing, and motion a little after.
        time = (beat + statistics.median_low(landings or [beat])) / 2
        first = min(judged.moments.values(), default=beat)
        time = (
            first if first > beat + _OFF_THE_BEAT else time
        )  # all the hands tell of a later stroke
        return self._score(judged, time, locked)

    def lock_in(self) -> dict[str, Figure]:
        """The computer's throw, chosen before anyone has moved."""
        habits, rounds = self._options.habits or {}, self.match.rounds
        pasts = [
            [*habits.get(p, ()), *(f for played in rounds if (f := played.throws.get(p)))]
            for p in self.humans
        ]
        absent = [p for p in self.match.standing.in_play if p not in self.round_reader.players]
        return {p: computer.choose(self.match.game.figures, pasts, self._rng) for p in absent}

    def _score(self, judged: Judged, time: float, locked: Mapping[str, Figure]) -> Round:
        buffer, strictness = self.round_reader.buffer, self._options.strictness
        everyone = {**locked, **judged.throws}
        throws = {player: everyone[player] for player in self.match.standing.in_play}
        played = record.judged(self.match, throws, judged.faults, strictness.forfeits)
        offsets = {player: moment - judged.beat for player, moment in judged.moments.items()}
        played = record.append(self.match, replace(played, time=time, offsets=offsets))
        self.now, self.seen_beats[time] = max(self.now, judged.time), judged.beat
        self._evidence = Evidence(judged, (judged.frame,))
        self._announce(played, time)
        frames = [e.frame for e in buffer.between(judged.beat - 0.35, judged.time) if e.frame]
        if self._stage.watched and frames:  # after the call, which must not wait for this
            small = (Frame(frame.time, shrunk(frame.image, _REPLAY_PIXELS)) for frame in frames)
            self._evidence = Evidence(judged, tuple(small))
            self.show(Phase.RESULT)
        if any(fault.kind.is_foul for fault in played.faults):
            self._free = max(self._free, time + _SHOWN_WITH_REPLAY)
        buffer.pin(None)
        return played

    def _announce(self, played: Round, time: float) -> None:
        self._free = time + _SHOWN[played.status]
        entry = record.round_record(self.match.game, played)
        in_play = list(played.standing.in_play)
        self.emit("round", number=len(self.match.rounds), round=entry, in_play=in_play)
        self.show(Phase.RESULT)  # after the hearers, so that a call that was seen has been saved

    def _offer_replay(self) -> None:
        """After a foul, the replay follows the call by itself."""
        view = self._view
        foul = view.last and any(fault.kind.is_foul for fault in view.last.faults)
        due = view.phase is Phase.RESULT and self.now > view.since + _BEFORE_REPLAY
        if foul and due and self._evidence and len(self._evidence.footage) > 1:
            self.show(Phase.REPLAY)

    def _obey(self, command: Command) -> None:
        action, rounds = command.action, self.match.rounds
        if action is Action.PAUSE:
            self._pause(None)
        elif action is Action.UNDO and rounds:
            self.match.undo()
            self._evidence, self._free = None, self.now + 2 * _OPENING
            self.show(Phase.READY)
            self.emit("undo", number=len(rounds), in_play=list(self.match.standing.in_play))
        elif action is Action.CORRECT and command.figure and rounds:
            if command.player not in rounds[-1].throws:
                return
            self.correct({command.player: command.figure})
        elif action is Action.REPLAY and self._evidence:
            self._free = self.now + self._evidence.seconds + 1.5
            self._view = replace(self._view, phase=Phase.RESULT)  # so that it starts again
            self.show(Phase.REPLAY)
            self.rest(self._free - _IN_VIEW)
        elif action is Action.NEW_MATCH:
            self.end()
            self.match, self._evidence = record.fresh(self.match), None
            self.round_reader.seats.forget()
            self._free = self.now + 2 * _OPENING
            self.begin()
        else:
            return
        raise Interrupted

    def _pause(self, trouble: Trouble | None) -> None:
        """Stand still until the picture is back or, without trouble, until the host says so."""
        self.emit("paused", reason=trouble.value if trouble else "host")
        command = None
        while True:
            self.show(Phase.PAUSED, notice=TROUBLE_NOTICES[trouble] if trouble else "Paused")
            frame, command = self._next_frame(), self._stage.command()
            if command if trouble is None else frame.trouble is None:
                break
            trouble = trouble and frame.trouble
        self._free = self.now + 2 * _OPENING
        self.beat_detector.skip(self.now)
        self.show(Phase.READY)
        self.emit("resumed")
        if command and command.action is not Action.PAUSE:
            self._obey(command)
        raise Interrupted
