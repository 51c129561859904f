"""Rendered guests who come to the kiosk, read its screen, and answer with their hands alone."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from referee.channel import ViewChannel
from referee.cli.kiosk import error_log
from referee.cli.seating import round_reader_for
from referee.rules.catalogue import find_game
from referee.rules.computer import COMPUTER
from referee.rules.events import Event
from referee.rules.figures import THREE, Figure
from referee.session.clock import FrameClock
from referee.session.kiosk.machine import Kiosk
from referee.session.policy import Policy
from referee.session.sessions import Sessions
from referee.store.history import History
from referee.store.settings import Settings
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Scene
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.views import KioskState, KioskView
from referee.vision.reader import Reader


class Party:
    """Groups of the given sizes take their turns. The frames end when the last has gone."""

    def __init__(
        self, groups: Sequence[int], seed: int = 0, fps: float = 30, walk_off: float = 0.0
    ) -> None:
        """`walk_off` is the chance after each round that someone leaves."""
        self.channel = ViewChannel()
        self.tally = Counter[str]()
        self.states: list[KioskState] = []
        self.picks: dict[KioskState, Figure] = {}  # what to hold on a screen, in place of a whim
        self.longest_wait = 0.0  # seconds for which the screen did not move on
        self._groups, self._fps, self._walk_off = groups, fps, walk_off
        self._rng, self._seed = random.Random(seed), seed
        self.scene, self._cast = Scene(2), Cast({}, THREE, seed)
        self._changed = self.now = 0.0
        self._served = False

    def kiosk(self, reader: Reader, buffer: FrameBuffer, folder: Path, history: History) -> Kiosk:
        tracker = Tracker(reader, buffer)
        round_readers = partial(round_reader_for, tracker, folder=folder)
        policy = Policy(seed=self._seed, watched=self.channel.watched)
        sessions = Sessions(FrameClock(buffer), self.channel, policy, [self.hear])
        settings = Settings(patience=5)
        return Kiosk(sessions, tracker, history, settings, round_readers, error_log(folder))

    def frames(self) -> Iterator[Frame]:
        for size in self._groups:
            self.scene, self._served = Scene(size, seed=self._rng.randrange(10**6)), False
            yield from self._empty_room()
            for actor in self.scene.actors:
                actor.present, actor.showing = True, Figure.PAPER
            while not (
                self._served and self.states[-1] in (KioskState.ATTRACT, KioskState.GOODBYE)
            ):
                yield self._frame()
        yield from self._empty_room()

    def hear(self, event: Event) -> None:
        self._changed = self.now
        if event.kind == "start":
            people = [player for player in event.data["players"] if player != COMPUTER]
            here = [actor for actor in self.scene.actors if actor.present]
            self.tally["miscounted"] += len(people) != len(here)
            figures, seed = find_game(event.data["game"]).figures, self._rng.randrange(10**6)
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
        while self.now < start + 1 or self.states[-1:] != [KioskState.ATTRACT]:
            yield self._frame()

    def _frame(self) -> Frame:
        view, self.now = self.channel.view, self.now + 1 / self._fps
        if isinstance(view, KioskView) and self.states[-1:] != [view.state]:
            self.states, self._changed = [*self.states[-200:], view.state], self.now
            self._answer(view)
        elif isinstance(view, KioskView) and view.state in (KioskState.JOIN, KioskState.LESSON):
            self._answer(view)
        self.longest_wait = max(self.longest_wait, self.now - self._changed)
        return Frame(self.now, self.scene.picture(self.now))

    def _answer(self, view: KioskView) -> None:
        figure = self._rng.choice(view.choices).figure if view.choices else Figure.PAPER
        here = [actor for actor in self.scene.actors if actor.present]
        if view.state is KioskState.JOIN:
            joined = sum(bool(marker.name) for marker in view.markers) == len(here)
            figure = self.picks.get(KioskState.JOIN, Figure.ROCK) if joined else Figure.PAPER
        elif view.state is KioskState.LENGTH:
            figure = view.choices[0].figure
        else:
            figure = self.picks.get(view.state, figure)
        for actor in here:
            actor.showing, actor.plans = figure, []
