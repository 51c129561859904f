"""Rendered guests who come to the kiosk, read its screen, and answer with their hands alone."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from referee.cli.kiosk import error_log
from referee.cli.seating import round_reader_for
from referee.kiosk.machine import Kiosk
from referee.kiosk.view import KioskView, State
from referee.match.events import Event
from referee.match.loop import Options
from referee.match.stage import Stage
from referee.rules.computer import COMPUTER
from referee.rules.figures import THREE, Figure
from referee.store.history import History
from referee.store.settings import Settings
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Scene
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.vision.reader import Reader


class Party:
    """Groups of the given sizes take their turns. The frames end when the last has gone."""

    def __init__(
        self, groups: Sequence[int], seed: int = 0, fps: float = 30, walk_off: float = 0.0
    ) -> None:
        """`walk_off` is the chance after each round that someone leaves."""
        self.stage = Stage()
        self.tally = Counter[str]()
        self.states: list[State] = []
        self.picks: dict[State, Figure] = {}  # what to hold on a screen, in place of a whim
        self.longest_wait = 0.0  # seconds for which the screen did not move on
        self._groups, self._fps, self._walk_off = groups, fps, walk_off
        self._rng, self._seed = random.Random(seed), seed
        self.scene, self._cast = Scene(2), Cast({}, THREE, seed)
        self._changed = self.now = 0.0
        self._served = False

    def kiosk(self, reader: Reader, buffer: FrameBuffer, folder: Path, history: History) -> Kiosk:
        tracker = Tracker(reader, buffer)
        round_readers = partial(round_reader_for, tracker, folder=folder)
        setup = history, Settings(patience=5), Options(seed=self._seed), round_readers, [self.hear]
        return Kiosk(self.stage, tracker, *setup, error_log(folder))

    def frames(self) -> Iterator[Frame]:
        for size in self._groups:
            self.scene, self._served = Scene(size, seed=self._rng.randrange(10**6)), False
            yield from self._empty_room()
            for actor in self.scene.actors:
                actor.present, actor.showing = True, Figure.PAPER
            while not (self._served and self.states[-1] in (State.ATTRACT, State.GOODBYE)):
                yield self._frame()
        yield from self._empty_room()

    def hear(self, event: Event) -> None:
        self._changed = self.now
        if event.kind == "start":
            people = [player for player in event.data["players"] if player != COMPUTER]
            here = [actor for actor in self.scene.actors if actor.present]
            self.tally["miscounted"] += len(people) != len(here)
            figures, seed = self.stage.view.game.figures, self._rng.randrange(10**6)
            self._cast = Cast(dict(zip(people, here, strict=False)), figures, seed)
        self._cast(event)
        if event.kind == "end":
            self.tally["finished" if event.data["record"]["finished"] else "abandoned"] += 1
            self._served = True
        if event.kind == "round" and not event.data.get("practice"):
            self._count(event.data["round"])

    def _count(self, entry: dict) -> None:
        self.tally[entry["status"]] += 1
        if entry["status"] == "scored":
            truth = self._cast.thrown
            self.tally["wrong"] += any(entry["throws"].get(p) != f for p, f in truth.items())
        if self._rng.random() < self._walk_off:
            self._rng.choice(self.scene.actors).present = False

    def _empty_room(self) -> Iterator[Frame]:
        for actor in self.scene.actors:
            actor.present = False
        start = self.now
        while self.now < start + 1 or self.states[-1:] != [State.ATTRACT]:
            yield self._frame()

    def _frame(self) -> Frame:
        view, self.now = self.stage.view, self.now + 1 / self._fps
        if isinstance(view, KioskView) and self.states[-1:] != [view.state]:
            self.states, self._changed = [*self.states[-200:], view.state], self.now
            self._answer(view)
        elif isinstance(view, KioskView) and view.state in (State.JOIN, State.LESSON):
            self._answer(view)
        self.longest_wait = max(self.longest_wait, self.now - self._changed)
        return Frame(self.now, self.scene.picture(self.now))

    def _answer(self, view: KioskView) -> None:
        figure = self._rng.choice(view.choices).figure if view.choices else Figure.PAPER
        here = [actor for actor in self.scene.actors if actor.present]
        if view.state is State.JOIN:
            joined = sum(bool(marker.name) for marker in view.markers) == len(here)
            figure = self.picks.get(State.JOIN, Figure.ROCK) if joined else Figure.PAPER
        elif view.state is State.LENGTH:
            figure = view.choices[0].figure
        else:
            figure = self.picks.get(view.state, figure)
        for actor in here:
            actor.showing, actor.plans = figure, []
