"""Watch rendered players play a match, refereed from their pixels like any other."""

import random
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from referee.cli import options
from referee.cli.live import LiveSession
from referee.cli.output import Output
from referee.cli.seating import layout_for
from referee.errors import InputError
from referee.rules.record import fresh
from referee.session.log import MatchLog
from referee.session.reading import CameraRounds
from referee.session.states import Ending
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Scene
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer, LiveBuffer
from referee.video.files import paced
from referee.video.writing import VideoWriter

EXAMPLES = """
  referee demo
  referee demo --game trinity --players Sam,Julie,Abe --seed 7
  referee demo --headless --json --save-video demo.mp4"""
_BARE_PLAYERS, _BARE_TARGET = "4", 2
_CELEBRATION, _UNWATCHED = 7.0, 1.0  # seconds


def configure(parser: ArgumentParser) -> None:
    options.add_match(parser)
    parser.add_argument("--seed", metavar="N", type=int, help="repeat the same match")
    parser.add_argument("--save-video", metavar="F", type=Path, help="save the camera's picture")
    options.add_tempo(parser)
    options.add_judging(parser)
    options.add_screen(parser)
    options.add_output(parser)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    if not args.game and not args.players:
        args.players = _BARE_PLAYERS
        args.target = _BARE_TARGET if args.target is None else args.target
    # The rendered players need a countdown, whatever the venue's settings say.
    settings = options.settings_of(args).changed({"seats": args.seats or "auto", "lead": "referee"})
    match, output = options.match_of(args, settings), Output(args)
    layout = layout_for(settings, len(match.players))
    seed = random.randrange(2**32) if args.seed is None else abs(args.seed)
    scene = Scene(len(match.players), seed=seed, layout=layout)
    if min(actor.palm for actor in scene.actors) < 24:
        raise InputError(f"The demo's players do not fit into {layout} seats. Use a smaller grid.")
    cast = Cast(dict(zip(match.players, scene.actors, strict=True)), match.game.figures, seed)
    options.check_outputs(args, [args.save_video])
    writer = VideoWriter(args.save_video) if args.save_video else None
    with LiveSession(args, settings) as live, output:
        headless = live.window.headless
        if not headless:
            scene.prepare(match.game.figures)
        buffer = FrameBuffer(scene.frames()) if headless else LiveBuffer(paced(scene.frames()))
        if writer:
            live.callback(writer.close)
            buffer.taps.append(lambda frame: writer.write(frame.time, frame.image))
        sessions, tracker = live.sessions(buffer, settings, False), Tracker(live.reader, buffer)
        sessions.listeners += [cast, output]
        policy = replace(sessions.policy, linger=_UNWATCHED if headless else _CELEBRATION)

        def job() -> None:
            nonlocal match
            while True:
                round_reader = RoundReader(tracker, seats_for(layout, match.players))
                rounds = CameraRounds(round_reader, footage=not headless)
                if sessions.run(MatchLog(match), rounds, policy) is not Ending.RESTART:
                    return
                match = fresh(match)

        live.run(buffer, job)
    output.finish(match.record())
