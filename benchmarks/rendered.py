"""Whose throw is scored, in rendered scenes of people who move. No evidence about real hands.

python -m benchmarks.rendered [SEEDS] [--live]
"""

import argparse
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import referee
from benchmarks.report import OUTCOMES, second_round, table
from referee.channel import Closed, ViewChannel
from referee.rules.figures import FIVE, Figure
from referee.session.clock import FrameClock
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import CameraRounds
from referee.session.sessions import Sessions
from referee.synthetic.scene import Actor, Plan, Scene
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer, LiveBuffer
from referee.video.files import paced
from referee.video.frames import Frame
from referee.vision.reader import Reader

BEATS = (2.5, 8.5)
_OUTCOMES = (*OUTCOMES, "unseen")
_PLAYERS, _SIZE, _GAP = 3, (1280, 720), 230  # the gap is in pixels, under three face widths


@dataclass
class Script:
    """Three players throw twice. Everyone throws another figure, so that any mix-up shows."""

    scene: Scene
    rng: random.Random
    walks: dict[Actor, tuple[float, float]] = field(default_factory=dict)
    delays: dict[Actor, float] = field(default_factory=dict)  # seconds by which a walk comes later
    turned: dict[Actor, tuple[float, float]] = field(default_factory=dict)  # when no face shows
    truth: list[list[Figure | None]] = field(default_factory=list)
    walking: tuple[float, float] = 4.4, 6.4  # seconds: between the rounds

    @classmethod
    def begin(cls, seed: int) -> "Script":
        script = cls(Scene(_PLAYERS, _SIZE, seed), random.Random(seed))
        script.truth = [script.rng.sample(FIVE, len(FIVE)) for _ in BEATS]
        for n, actor in enumerate(script.scene.actors):
            actor.x = 380 + n * _GAP
            script.throws(actor, n)
        return script

    def throws(self, actor: Actor, number: int, first: int = 0) -> None:
        rounds = list(zip(BEATS, self.truth, strict=True))[first:]
        actor.plans = [Plan([b - 1.2, b - 0.6, b], figures[number]) for b, figures in rounds]

    def idles(self, number: int, in_round: int = 1) -> None:
        actor = self.scene.actors[number]
        actor.plans = [plan for plan in actor.plans if plan.beats[-1] != BEATS[in_round]]
        actor.showing = self.truth[in_round][number] = None

    def onlooker(self, x: float, size: float = 1.0, first: int = 1) -> Actor:
        """Who throws from this round on: by default, in the second."""
        actor = self.scene.add_onlooker(x, size, self.rng.randrange(99))
        self.throws(actor, _PLAYERS, first)
        actor.showing = None
        return actor

    def walk(self, actor: Actor, to: float) -> None:
        self.walks[actor] = actor.x, to

    def passer(self, size: float) -> None:
        """Who walks the whole length of the row, with their hands down."""
        start, end = self.rng.sample((100, _SIZE[0] - 100), 2)
        actor = self.onlooker(start, size)
        actor.plans = []
        self.walk(actor, end)

    def frames(self, fps: float = 20) -> Iterator[Frame]:
        first, last = self.walking
        for n in range(round((BEATS[-1] + 1.6) * fps)):
            for actor, (start, end) in self.walks.items():
                since = n / fps - first - self.delays.get(actor, 0)
                share = min(max(since / (last - first), 0), 1)
                actor.x = start + (end - start) * (1 - math.cos(math.pi * share)) / 2
            for actor, (start, end) in self.turned.items():
                actor.turned = start < n / fps < end
            yield Frame(n / fps, self.scene.picture(n / fps))


def swap(script: Script) -> None:
    one, other = script.rng.sample(script.scene.actors, 2)
    script.walk(one, other.x)
    script.walk(other, one.x)


def brisk_swap(script: Script) -> None:
    swap(script)
    script.walking = 4.4, script.rng.uniform(5.6, 6)


def swap_turned_away(script: Script) -> None:
    swap(script)
    script.turned = dict.fromkeys(script.walks, (4.2, 6.5))


def step_aside(script: Script) -> None:
    """Everyone moves along by a whole place."""
    for actor in script.scene.actors:
        script.walk(actor, actor.x + _GAP)


def onlooker_steps_in(script: Script) -> None:
    script.walk(script.onlooker(1450), script.scene.actors[2].x + _GAP)
    if script.rng.random() < 0.5:
        script.idles(2)


def lookalike_steps_in(script: Script) -> None:
    """The last player walks off, and an onlooker in the same top comes to throw in their place."""
    player, onlooker = script.scene.actors[2], script.onlooker(1450)
    script.idles(2)
    script.walk(onlooker, player.x)
    script.walk(player, 1450)
    script.walking, script.delays[onlooker] = (4.1, 5.4), script.rng.uniform(1.8, 2.2)
    onlooker.shirt = player.shirt


def lookalike_turned_away(script: Script) -> None:
    """The same, with neither face in view on the way, and at times with hardly a gap."""
    lookalike_steps_in(script)
    *_, player, onlooker = script.scene.actors
    script.delays[onlooker] = delay = script.rng.uniform(0.6, 2)
    script.turned = {player: (3.9, math.inf), onlooker: (0, 5.5 + delay)}


def lookalike_at_once(script: Script) -> None:
    """Who comes into view as the player goes out of it."""
    lookalike_steps_in(script)
    script.delays[script.scene.actors[-1]] = script.rng.uniform(0.3, 1.3)


def onlooker_behind(script: Script, idle: float = 0.5, first: int = 1) -> None:
    """Over either shoulder of a player, from just behind them to well back.

    `idle` is the chance that this player throws nothing when the onlooker first does.
    """
    number, side = script.rng.randrange(_PLAYERS), script.rng.choice((-1, 1))
    x = script.scene.actors[number].x + side * script.rng.uniform(90, 140)
    script.onlooker(x, script.rng.uniform(0.6, 0.85), first)
    if script.rng.random() < idle:
        script.idles(number, first)


def onlooker_behind_at_first(script: Script) -> None:
    """Before anyone has a name."""
    onlooker_behind(script, idle=0.75, first=0)


def onlooker_goes_on(script: Script) -> None:
    """In both rounds, whatever the advice, behind a player who throws in neither."""
    onlooker_behind(script, idle=1, first=0)
    script.idles(script.truth[0].index(None))


def passer_in_front(script: Script) -> None:
    script.walking = 4.2, script.rng.uniform(5.8, 6.9)
    script.passer(1.1)


def passer_behind(script: Script) -> None:
    """During the second count."""
    script.walking = 6.6, script.rng.uniform(8.6, 10)
    script.passer(0.68)


def passer_in_the_count(script: Script) -> None:
    """In front of the row."""
    script.walking = 6.6, script.rng.uniform(8.6, 10)
    script.passer(1.1)


def faceless_passer(script: Script) -> None:
    """Close in front of the row, at any time in the count."""
    start = script.rng.uniform(6.6, 7.8)
    script.walking = start, start + script.rng.uniform(1.2, 3.4)
    script.passer(script.rng.uniform(1.1, 1.6))
    script.scene.actors[-1].turned = True


def reach_across(script: Script) -> None:
    """The middle player throws in the gap before a neighbour."""
    script.scene.actors[1].reach = script.rng.choice((-1, 1)) * script.rng.uniform(0.4, 0.6) * _GAP


def second_hand(script: Script) -> None:
    """The first player holds up their other hand, beside a neighbour who throws nothing."""
    script.scene.actors[0].second = Figure.PAPER
    script.idles(1)


def masks(script: Script) -> None:
    for actor in script.rng.sample(script.scene.actors, script.rng.randint(1, 3)):
        actor.masked = True


SCENES: tuple[Callable[[Script], None], ...] = (
    swap,
    brisk_swap,
    swap_turned_away,
    step_aside,
    onlooker_steps_in,
    lookalike_steps_in,
    lookalike_turned_away,
    lookalike_at_once,
    onlooker_behind,
    onlooker_behind_at_first,
    onlooker_goes_on,
    passer_in_front,
    passer_behind,
    passer_in_the_count,
    faceless_passer,
    reach_across,
    second_hand,
    masks,
)


def _watch(frames: Iterator[Frame], match: referee.Match) -> None:
    list(referee.watch(((frame.time, frame.image) for frame in frames), match))


def play(frames: Iterator[Frame], match: referee.Match, real_time: bool = False) -> None:
    """As `play --lead players` does, which unlike `watch` looks at hands between the rounds."""
    buffer = LiveBuffer(paced(list(frames))) if real_time else FrameBuffer(frames)
    policy = Policy(players_lead=True, watched=True)
    with Reader() as reader, suppress(Closed):
        round_reader = RoundReader(Tracker(reader, buffer), seats_for(Layout(), match.players))
        sessions = Sessions(FrameClock(buffer), ViewChannel(), policy)
        sessions.run(MatchLog(match), CameraRounds(round_reader), policy)


def outcome(
    scene: Callable[[Script], None],
    seed: int,
    run: Callable[[Iterator[Frame], referee.Match], None] = _watch,
) -> str:
    """On their own beat."""
    script, match = Script.begin(seed), referee.Match("ahyoheek", _PLAYERS, target=99)
    scene(script)
    run(script.frames(), match)
    result = second_round(match, BEATS, [truth[:_PLAYERS] for truth in script.truth])
    called = any(played.time > BEATS[1] - 1.5 for played in match.rounds)
    return result if called or result == "miscalled" else "unseen"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=10)
    parser.add_argument("--live", action="store_true", help="play them at a camera's pace")
    args = parser.parse_args()
    run = partial(play, real_time=True) if args.live else _watch

    def row(scene: Callable[[Script], None]) -> tuple[object, ...]:
        counts = Counter(outcome(scene, seed, run) for seed in range(args.seeds))
        return scene.__name__.replace("_", " "), *(counts[each] for each in _OUTCOMES)

    table(("scene", *_OUTCOMES), map(row, SCENES))


if __name__ == "__main__":
    main()
