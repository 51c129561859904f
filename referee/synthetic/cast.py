"""Makes a scene's players follow the referee's countdown, as people would."""

import random
from collections.abc import Mapping, Sequence

from referee.rules.events import Event
from referee.rules.figures import Figure
from referee.synthetic.scene import Actor, Plan

_SPREAD = 0.05  # seconds either way by which honest players miss the beat


class Cast:
    """Give it the match's events. It learns of the beats, and tells the referee nothing."""

    def __init__(self, actors: Mapping[str, Actor], figures: Sequence[Figure], seed: int) -> None:
        self.actors, self.figures = actors, figures
        self.thrown: dict[str, Figure] = {}  # the truth of the latest round
        self._rng = random.Random(seed)

    def __call__(self, event: Event) -> None:
        in_play = event.data.get("in_play", event.data.get("players"))
        if in_play is None:
            return
        for name, actor in self.actors.items():
            actor.showing = Figure.ROCK if name in in_play else None
        if event.kind == "countdown":
            self.thrown = {p: self._rng.choice(self.figures) for p in in_play if p in self.actors}
            for name, figure in self.thrown.items():
                lag = self._rng.uniform(-_SPREAD, _SPREAD)
                self.actors[name].plans = [Plan([b + lag for b in event.data["beats"]], figure)]
