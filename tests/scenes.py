"""Rendered scenes with exact truth, and short ways to referee them."""

from contextlib import suppress
from dataclasses import replace

from referee import Figure, Match
from referee.channel import Closed, ViewChannel
from referee.session.clock import FrameClock
from referee.session.driver import Driver
from referee.session.log import MatchLog
from referee.session.match import MatchSession
from referee.session.policy import WATCH_RECORDING, Policy
from referee.session.reading import CameraRounds
from referee.session.recordings import play_through
from referee.session.sessions import Sessions
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Plan, Scene
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.writing import VideoWriter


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
    policy = Policy(watch=WATCH_RECORDING, players_lead=beats is None, **options)
    driver = driver_for(reader, FrameBuffer(frames), match, policy, seats)
    if "tempo" in options:  # as if it had been counted
        driver.session.begin()
        for beat in beats:
            driver.session.throw_at(beat, beat)
    else:
        list(play_through(driver, beats))
    return list(match.rounds)


def driver_for(reader, buffer, match, policy, seats="auto"):
    seated = seats_for(Layout.parse(seats), match.players)
    rounds, clock = CameraRounds(RoundReader(Tracker(reader, buffer), seated)), FrameClock(buffer)
    return Driver(MatchSession(MatchLog(match), rounds, clock, policy), clock, ViewChannel())


def figures(played):
    return " ".join(figure or "?" for figure in played.throws.values())


def faults(played):
    return {fault.player: fault.kind for fault in played.faults}


class Game:
    """Rendered players who follow the countdown, and a referee for them."""

    def __init__(self, reader, match, seed=0, spoil=lambda frames: frames, **options):
        people = [player for player in match.players if player != "Computer"]
        self.scene, self.channel, self.events = (
            Scene(len(people), (960, 540), seed),
            ViewChannel(),
            [],
        )
        self.cast = Cast(
            dict(zip(people, self.scene.actors, strict=True)), match.game.figures, seed
        )
        self.truth, self.listeners = [], [self.cast, self._hear]
        self.buffer = FrameBuffer(spoil(self.scene.frames(400, fps=20)))
        round_reader = RoundReader(Tracker(reader, self.buffer), seats_for(Layout(), people))
        self.log, self._rounds = MatchLog(match), CameraRounds(round_reader, footage=True)
        policy = Policy(seed=seed, **options)
        self._sessions = Sessions(FrameClock(self.buffer), self.channel, policy, self.listeners)

    def _hear(self, event):
        self.events.append(event)
        if event.kind == "round":
            self.truth.append(dict(self.cast.thrown))

    def run(self):
        with suppress(Closed):
            self._sessions.run(self.log, self._rounds, self._sessions.policy)
        return self.log.match
