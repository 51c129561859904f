"""A camera and a round reader with no picture in them, for testing sessions in milliseconds."""

import itertools
import random
from contextlib import suppress

import numpy as np

from referee import Fault, Figure
from referee.channel import Closed, ViewChannel
from referee.rules.faults import FaultKind
from referee.session.clock import FrameClock
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import Glance, Thrown
from referee.session.sessions import Sessions
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import Evidence, HandView, Places

PICTURE = np.full((90, 160, 3), 90, np.uint8)
HAND = HandView([(80, 40)] * 21, Box(70, 30, 20, 20), 10, Figure.ROCK)


class WatchedChannel(ViewChannel):
    """Tells of every view as it is shown."""

    on_view = None

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name == "view" and self.on_view:
            self.on_view(value)

    def wait(self):
        self.on_idle()
        return super().wait()


class Room:
    """Stands in for the frame buffer. `each_frame` is called as time goes by."""

    def __init__(self, seconds=60.0, seed=0, watched=True, **policy):
        self.seconds, self.rng, self.latest = seconds, random.Random(seed), None
        self.trouble, self.absent, self.script = None, set(), iter(())
        self.fault_rate, self.reading_takes = 0.0, 0.4
        self.each_frame = lambda time: None
        self.events, self.views, self.spotted = [], [], []
        self.channel = WatchedChannel(watched)
        self.channel.on_view = lambda view: self.views.append((self.now(), view))
        self.channel.on_idle = self.channel.closing.set
        policy = Policy(seed=seed, **policy)
        self.sessions = Sessions(FrameClock(self), self.channel, policy, [self.events.append])
        self._ticks = itertools.count()

    def now(self):
        return self.latest.time if self.latest else 0.0

    def at(self, moment):
        while not self.latest or self.latest.time < moment - 0.017:
            time = next(self._ticks) / 20
            if time > self.seconds:
                return None
            self.each_frame(time)
            self.latest = Frame(time, PICTURE, self.trouble)
        return self.latest

    def rounds_for(self, players):
        return FakeRounds(self, players)

    def at_times(self, plan):
        """Do each of these when its time has come."""
        self.each_frame = lambda time: plan.pop(time, lambda: None)()

    def play(self, match, writer=None):
        self.log = MatchLog(match)
        rounds = self.rounds_for([player for player in match.players if player != "Computer"])
        with suppress(Closed):
            return self.sessions.run(self.log, rounds, self.sessions.policy, writer)
        return None

    def kinds(self, *wanted):
        return [event.kind for event in self.events if event.kind in wanted]


class FakeRounds:
    pumping, places = False, Places()

    def __init__(self, room, players):
        self._room, self.players, self._next_beat = room, players, room.now() + 3

    def follow(self, frame):
        pass

    def spot_hands(self, frame):
        self._room.spotted.append(frame.time)

    def bind(self):
        pass

    def glance(self, frame, in_play, search=True):
        return Glance({player: HAND for player in in_play if player not in self._room.absent})

    def own_beat(self, frame):
        if not frame or frame.time < self._next_beat:
            return None
        self._next_beat = frame.time + 3
        return frame.time

    def skip(self, until):
        self._next_beat = until + 3

    def read(self, terms, in_play):
        room = self._room
        last = room.at(terms.beat + room.reading_takes)
        if last is None or last.trouble:
            return None
        figures = next(room.script, "").split() or room.rng.choices(terms.figures, k=len(in_play))
        throws = {p: None if f == "?" else Figure(f) for p, f in zip(in_play, figures, strict=True)}
        faults = [Fault(p, FaultKind.UNREADABLE) for p in in_play if not throws[p]]
        if not faults and room.rng.random() < room.fault_rate:
            faults = [Fault(room.rng.choice(in_play), room.rng.choice(list(FaultKind)))]
        hands, beat = dict.fromkeys(in_play, HAND), terms.beat
        footage = [Frame(beat + n / 10, PICTURE + 10 * n) for n in range(3)]
        evidence = Evidence(beat, beat + terms.limit, footage[1], hands, footage)
        moments = dict.fromkeys(in_play, beat)
        return Thrown(beat, beat, beat + 0.35, throws, faults, moments, evidence=evidence)

    read_own = read
