"""Watch rendered players play a match, refereed from their pixels like any other."""

import random
from argparse import ArgumentParser, Namespace
from pathlib import Path

from referee.cli import options
from referee.cli.live import Show
from referee.cli.output import Output
from referee.cli.seating import layout_for, options_for
from referee.errors import InputError
from referee.match.loop import Referee
from referee.synthetic.cast import Cast
from referee.synthetic.scene import Scene
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer, LiveBuffer
from referee.video.files import VideoWriter, paced

EXAMPLES = """
  referee demo
  referee demo --game trinity --players Sam,Julie,Abe --seed 7
  referee demo --headless --json --save-video demo.mp4"""
_BARE_PLAYERS, _BARE_TARGET = "4", 2
_CELEBRATION = 7.0  # seconds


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
    options.check_output(args.save_video)
    writer = VideoWriter(args.save_video) if args.save_video else None
    with Show(args, settings) as show, output:
        headless = show.window.headless
        if not headless:
            scene.prepare(match.game.figures)
        buffer = FrameBuffer(scene.frames()) if headless else LiveBuffer(paced(scene.frames()))
        if writer:
            show.callback(writer.close)
            buffer.taps.append(lambda frame: writer.write(frame.time, frame.image))
        round_reader = RoundReader(Tracker(show.reader, buffer), seats_for(layout, match.players))
        referee = Referee(
            match, round_reader, show.stage, options_for(settings, False), [cast, output]
        )
        referee.begin()
        show.run(buffer, lambda: referee.run(1 if headless else _CELEBRATION))
        referee.end()
    output.finish(referee.match.record())
