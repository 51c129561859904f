"""The two guided calibrations: a venue's settings, and one player's figures."""

import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from referee.diagnostics import Finding
from referee.match.loop import Interrupted, Options, Referee
from referee.match.record import Match
from referee.match.stage import Action, Closed, Stage
from referee.rules.figures import Figure
from referee.tracking.hands import HandTracker
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.arrays import Floats
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.vision.checks import frame_rate, hand_size, light
from referee.vision.hand import Hand
from referee.vision.reader import Reader

_GET_READY, _SHOWING = 1.5, 2.5  # seconds for each figure: 20 in all
_UNATTENDED_STEP = 3.0  # seconds that a step lasts when nobody can press a key
_PRACTICE_THROWS = 3
_LOOKS_APART = 0.12  # seconds


@dataclass(frozen=True)
class GuideView:
    title: str
    lines: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    hands: Sequence[Hand] = ()
    seats: Sequence[Box] = ()
    figure: Figure | None = None
    progress: float = 0.0
    keys: Mapping[str, str] = field(default_factory=dict)


def _frames(buffer: FrameBuffer) -> Iterator[Frame]:
    now = -1.0
    while frame := buffer.at(max(now + _LOOKS_APART, buffer.latest.time if buffer.latest else 0)):
        now = frame.time
        yield frame
    raise Closed


def show_result(stage: Stage, buffer: FrameBuffer, view: GuideView, seconds: float) -> None:
    stage.view, until = view, buffer.now() + seconds
    for frame in _frames(buffer):
        if frame.time >= until or stage.command():
            return


def learn_player(
    stage: Stage, reader: Reader, buffer: FrameBuffer, player: str, figures: Sequence[Figure]
) -> dict[Figure, Floats]:
    """Ask for each figure in turn. The clock runs only while a hand is in view."""
    tracker, frames, examples = HandTracker(reader, buffer), _frames(buffer), {}
    for figure in figures:
        rows: list[Floats] = []
        shown, last = 0.0, None
        while shown < _GET_READY + _SHOWING:
            frame = next(frames)
            stage.command()
            hand = max(tracker.look(frame).values(), key=lambda hand: hand.palm, default=None)
            shown += min(frame.time - last, 0.5) if hand and last is not None else 0
            last = frame.time
            if hand and shown > _GET_READY:
                rows.append(hand.features[0])
            hint = "Turn it a little, as you might in a match" if rows else "Your own way"
            stage.view = GuideView(
                f"{player}, show {figure.label}",
                [hint if hand else "Hold up your playing hand"],
                hands=[hand] if hand else [],
                figure=figure,
                progress=max(shown - _GET_READY, 0) / _SHOWING,
                keys={"Esc": "quit"},
            )
        examples[figure] = np.array(rows)
    return examples


class Venue:
    """The steps of setting up a room. Each waits for a key, unless nobody is there to press it."""

    def __init__(self, stage: Stage, reader: Reader, buffer: FrameBuffer, attended: bool) -> None:
        self._stage, self._buffer, self._attended = stage, buffer, attended
        self._tracker = Tracker(reader, buffer)
        self.findings: list[Finding] = []

    def check_picture(self, camera: str, others: bool) -> bool:
        """False if the host wants the next camera."""
        keys = {"Enter": "use this camera"} | ({"Tab": "next camera"} if others else {})
        palms: list[float] = []

        def view(frame: Frame, hands: Sequence[Hand]) -> GuideView:
            palms[:] = [*palms[-20:], *(hand.palm for hand in hands)]
            self.findings = [light(frame.image), frame_rate(self._buffer.rate), hand_size(palms)]
            hint = ["Stand where you will play, and hold up a hand"]
            return GuideView(f"1 of 3: {camera}", hint, self.findings, hands, keys=keys)

        return self._step(view, (Action.CONTINUE, Action.NEXT)[: 1 + others]) is Action.CONTINUE

    def place_seats(self, players: int, first: Layout) -> Layout:
        rows = [Layout("grid", r, -(-players // r)) for r in (1, 2) if r < players]
        layouts = list(dict.fromkeys([first, Layout(), *rows, Layout("circle")]))
        offered = {
            layout: seats_for(layout, [str(n) for n in range(players)]) for layout in layouts
        }

        def view(frame: Frame, hands: Sequence[Hand]) -> GuideView:
            seats = offered[layouts[0]]
            if layouts[0].kind == "auto":
                self._tracker.glance(frame, seats, seats.players)
            return GuideView(
                f"2 of 3: seats {layouts[0]}",
                ["Every player needs a hand in a seat of their own"],
                hands=hands,
                seats=list(seats.boxes(self._tracker.people.people, Box.of(frame.image)).values()),
                keys={"Enter": "keep", "Tab": "other seats"},
            )

        while self._step(view, (Action.CONTINUE, Action.NEXT)) is Action.NEXT:
            layouts.append(layouts.pop(0))
        return layouts[0]

    def measure_delay(self, tempo: float) -> float | None:
        """Seconds from beat to picture over a few throws; None if no hand landed on them."""
        match = Match("classic", ["You", "Computer"], target=3 * _PRACTICE_THROWS)
        round_reader = RoundReader(self._tracker, seats_for(Layout(), ["You"]))
        title = f"3 of 3: pump and throw with the beat, {_PRACTICE_THROWS} times"
        referee = Referee(match, round_reader, self._stage, Options(tempo, title=title), [])
        lags: list[float] = []
        while len(lags) < _PRACTICE_THROWS and len(referee.match.rounds) < 3 * _PRACTICE_THROWS:
            with suppress(Interrupted):
                played = None if referee.wait_for_hands() else referee.count_down()
                if played and played.time is not None and "You" in played.offsets:
                    lag = referee.seen_beats[played.time] + played.offsets["You"] - played.time
                    lags += [max(lag, 0.0)] * (-0.15 < lag < 0.7)
        return round(statistics.median(lags), 2) if lags else None

    def _step(
        self, view: Callable[[Frame, Sequence[Hand]], GuideView], actions: Sequence[Action]
    ) -> Action:
        start = self._buffer.now()
        for frame in _frames(self._buffer):
            self._stage.view = view(frame, list(self._tracker.hands.look(frame).values()))
            command = self._stage.command()
            if command and command.action in actions:
                return command.action
            if not self._attended and frame.time > start + _UNATTENDED_STEP:
                break
        return Action.CONTINUE
