"""Show every hand in view with its skeleton and the odds of each figure."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from referee.cli import options
from referee.cli.live import LiveSession
from referee.cli.output import Output
from referee.cli.recording import Recorder
from referee.cli.sources import sound_of
from referee.rules.figures import figures_of
from referee.session.clock import FrameClock
from referee.session.mirror import Mirror
from referee.tracking.tracker import Tracker
from referee.video.writing import VideoWriter

EXAMPLES = """
  referee mirror
  referee mirror --count --record hands.mp4
  referee mirror --headless --events -
  referee mirror --source hands.mp4 --figures 3"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--figures", type=int, choices=(3, 5), default=5, help="as in which game")
    parser.add_argument("--events", metavar="F", help="write gestures as JSON lines; - is stdout")
    parser.add_argument("--count", action="store_true", help="count the figures that are made")
    parser.add_argument("--record", metavar="F.mp4", type=Path, help="save the camera's picture")
    options.add_source(parser)
    options.add_screen(parser)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    settings, output = options.settings_of(args), Output(args, only_job=not args.record)
    options.check_outputs(args, [args.record], [settings.source])
    mirror = Mirror(figures_of(args.figures), output, args.count)
    writer = VideoWriter(args.record, sound=sound_of(settings.source)) if args.record else None
    with LiveSession(args, settings) as live:
        buffer = live.buffer(settings)
        live.enter_context(output)
        if writer:
            buffer.taps.append(live.enter_context(closing(Recorder(writer))).take)
        clock, tracker = FrameClock(buffer), Tracker(live.reader, buffer)
        live.run(buffer, lambda: mirror.run(live.channel, clock, tracker))
    if args.count:
        output.say(", ".join(f"{figure.label} {count}" for figure, count in mirror.counts.items()))
