"""Rendered scenes with exact truth, and short ways to referee them."""

from contextlib import suppress
from dataclasses import replace

from referee import Figure, Match
from referee.match import recordings
from referee.match.loop import WATCH_RECORDING, Options, Referee
from referee.match.stage import Closed, Stage
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Plan, Scene
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.files import VideoWriter


def scripted(rounds, size=(1280, 720), tempo=0.6, strokes=3, style=None, **scene):
    """`rounds` maps each beat to everyone's figures: {2.0: "rock paper"}."""
    made = Scene(len(next(iter(rounds.values())).split()), size, **scene)
    for beat, figures in rounds.items():
        beats = [beat - tempo * n for n in reversed(range(strokes))]
        for actor, figure in zip(made.actors, figures.split(), strict=True):
            actor.plans.append(Plan(beats, Figure(figure), **style or {}))
    return made


def alter(actor, delay=0.0, **changes):
    """Change what the actor does in every round."""
    actor.plans = [replace(p, beats=[b + delay for b in p.beats], **changes) for p in actor.plans]


def save(frames, path, fps=30):
    writer = VideoWriter(path, fps)
    for frame in frames:
        writer.write(frame.time, frame.image)
    writer.close()
    return path


def watched(reader, frames, players, beats=None, seats="auto", game="ahyoheek", **options):
    match = Match(game, players, target=None if game == "trinity" else 99)
    round_reader = RoundReader(
        Tracker(reader, FrameBuffer(frames)), seats_for(Layout.parse(seats), match.players)
    )
    rules = Options(watch=WATCH_RECORDING, **options)
    return list(recordings.rounds(Referee(match, round_reader, Stage(), rules, []), beats))


def figures(played):
    return " ".join(figure or "?" for figure in played.throws.values())


def faults(played):
    return {fault.player: fault.kind for fault in played.faults}


class Game:
    """Rendered players who follow the countdown, and a referee for them."""

    def __init__(self, reader, match, seed=0, spoil=lambda frames: frames, **options):
        people = [player for player in match.players if player != "Computer"]
        self.scene, self.stage, self.events = Scene(len(people), (960, 540), seed), Stage(), []
        self.cast = Cast(
            dict(zip(people, self.scene.actors, strict=True)), match.game.figures, seed
        )
        self.truth, self.hearers = [], [self.cast, self._hear]
        self.buffer = FrameBuffer(spoil(self.scene.frames(400, fps=20)))
        round_reader = RoundReader(Tracker(reader, self.buffer), seats_for(Layout(), people))
        self.referee = Referee(
            match, round_reader, self.stage, Options(seed=seed, **options), self.hearers
        )

    def _hear(self, event):
        self.events.append(event)
        if event.kind == "round":
            self.truth.append(dict(self.cast.thrown))

    def run(self):
        self.referee.begin()
        with suppress(Closed):
            self.referee.run(0)
        return self.referee.match
