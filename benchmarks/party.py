"""Rendered guests who come to the kiosk, read its screen, and answer with their hands alone."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.channel import ViewChannel
from referee.cli.kiosk import error_log
from referee.cli.seating import round_reader_for
from referee.rules.catalogue import find_game
from referee.rules.computer import COMPUTER
from referee.rules.events import Event
from referee.rules.figures import POINT, THREE, Figure, Sign
from referee.session.clock import FrameClock
from referee.session.kiosk.machine import Kiosk
from referee.session.kiosk.pointing import SPAN
from referee.session.policy import Policy
from referee.session.sessions import Sessions
from referee.store.history import History
from referee.store.settings import Settings
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Actor, Scene
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.views import KioskState, KioskView, MatchView, Phase
from referee.vision.reader import Reader

REACTION = 1.0  # seconds that guests take to read a screen, and to raise their hands
_SWEEP = 5.0  # face widths a second at which a pointing hand is moved
_FACE = 1.9  # an actor's units


class Party:
    """Groups of the given sizes take their turns. The frames end when the last has gone."""

    def __init__(
        self, groups: Sequence[int], seed: int = 0, fps: float = 30, walk_off: float = 0.0
    ) -> None:
        """`walk_off` is the chance after each round that someone leaves."""
        self.channel, self.settings = ViewChannel(), Settings(patience=5)
        self.policy = Policy(seed=seed)
        self.tally = Counter[str]()
        self.states: list[KioskState] = []
        self.picks: dict[KioskState | Phase, Sign | None] = {}  # to hold, in place of a whim
        self.returning = False  # whether a group points at the last group's names
        self.longest_wait = 0.0  # seconds for which the screen did not move on
        self.starts: list[float] = []  # seconds from walking up to each first throw that counts
        self._groups, self._fps, self._walk_off = groups, fps, walk_off
        self._rng, self._whim = random.Random(seed), 0.0
        self.scene, self._cast = Scene(2), Cast({}, THREE, seed)
        self.named: dict[str, Actor] = {}
        self._wanted: list[str] = []  # the names that this group would point at
        self._screen: object = None
        self._changed = self._opened = self.now = 0.0
        self._arrived: float | None = None
        self._served = False

    def kiosk(self, reader: Reader, buffer: FrameBuffer, folder: Path, history: History) -> Kiosk:
        tracker = Tracker(reader, buffer)
        round_readers = partial(round_reader_for, tracker, folder=folder)
        policy = replace(self.policy, watched=self.channel.watched)
        sessions = Sessions(FrameClock(buffer), self.channel, policy, [self.hear])
        log = error_log(folder)
        return Kiosk(sessions, tracker, history, lambda: self.settings, round_readers, log)

    def frames(self) -> Iterator[Frame]:
        for size in self._groups:
            self.scene, self._served = Scene(size, seed=self._rng.randrange(10**6)), False
            from_the_left = sorted(self.named, key=lambda name: self.named[name].x)
            self._wanted, self.named = from_the_left * self.returning, {}
            yield from self._empty_room()
            self._arrived = self.now
            for actor in self.scene.actors:
                actor.present, actor.showing = True, Figure.PAPER
            ended = KioskState.ATTRACT, KioskState.GOODBYE
            while not (self._served and self.states[-1] in ended):
                yield self._frame()
        yield from self._empty_room()

    def hear(self, event: Event) -> None:
        self._changed, counts = self.now, not event.data.get("practice")
        if event.kind == "start":
            self._begin(event)
        self._cast(event)
        if event.kind == "countdown" and counts and self._arrived is not None:
            self.starts.append(event.data["beats"][-1] - self._arrived)
            self._arrived = None
        if event.kind == "end":
            self.tally["finished" if event.data["record"]["finished"] else "abandoned"] += 1
            self._served = True
        if event.kind == "round" and counts:
            self._count(event.data["round"])

    @property
    def _here(self) -> list[Actor]:
        return [actor for actor in self.scene.actors if actor.present]

    def _begin(self, event: Event) -> None:
        people = [player for player in event.data["players"] if player != COMPUTER]
        if self.states[-1] is KioskState.HEAT:
            seated = {name: self.named[name] for name in people if name in self.named}
            self.tally["miscounted"] += sum(a.present for a in seated.values()) != len(people)
        else:
            seated = dict(zip(people, self._here, strict=False))
            self.tally["miscounted"] += len(people) != len(self._here)
        game = find_game(event.data["game"], figures=event.data.get("figures"))
        self._cast = Cast(seated, game.figures, self._rng.randrange(10**6))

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
        screen = (view.state, view.figure) if isinstance(view, KioskView) else None
        screen = view.phase if isinstance(view, MatchView) else screen
        if screen != self._screen:
            self._screen, self._whim = screen, self._rng.random()
            self._changed = self._opened = self.now
        if isinstance(view, KioskView):
            self.states = [*self.states[-200:], *[view.state] * (self.states[-1:] != [view.state])]
            self._answer(view)
        elif screen is Phase.ASKING:
            self._hold(self.picks.get(Phase.ASKING))
        self.longest_wait = max(self.longest_wait, self.now - self._changed)
        return Frame(self.now, self.scene.picture(self.now))

    def _hold(self, sign: Sign | None) -> None:
        for actor in self._here:
            actor.showing = sign if self.now >= self._opened + REACTION else None
            actor.plans, actor.reach = [], 0.0

    def _answer(self, view: KioskView) -> None:
        for name, head in view.places.heads.items():
            self.named[name] = min(self.scene.actors, key=lambda a: abs(a.x - head.centre[0]))
        if view.state is KioskState.JOIN:  # a name that was given up is nobody's
            self.named = {name: a for name, a in self.named.items() if name in view.colours}
        if view.state is KioskState.JOIN and self._wanted and self.now >= self._opened + REACTION:
            self._point(view)
        elif view.state in (KioskState.ATTRACT, KioskState.JOIN):
            for actor in self._here:
                actor.showing, actor.plans = Figure.PAPER, []
        elif view.state is KioskState.HELP:
            self._hold(Figure.ROCK)
        elif view.state is KioskState.HEAT:
            called = [self.named.get(name) for name in view.colours]
            for actor in self._here:
                actor.showing, actor.plans = Figure.ROCK if actor in called else None, []
        else:
            choices = view.choices[:1] if view.state is KioskState.LENGTH else view.choices
            whim = choices[int(self._whim * len(choices))].sign if choices else view.figure
            self._hold(self.picks.get(view.state, whim))

    def _point(self, view: KioskView) -> None:
        """Each moves their finger to their name, or to the next page."""
        for actor, name in zip(self._here, self._wanted, strict=False):
            actor.showing = None if name in view.colours else POINT
            place = view.names.index(name) if name in view.names else len(view.names) - 1
            face = _FACE * actor.unit
            wanted = ((place + 0.5) / len(view.names) - 0.5) * SPAN * face
            step = _SWEEP * face / self._fps
            actor.reach += min(max(wanted - actor.reach, -step), step)
