"""Show every hand in view with its skeleton and the odds of each figure."""

from argparse import ArgumentParser, Namespace

from referee.cli import options
from referee.cli.live import LiveSession
from referee.rules.figures import FIVE, THREE
from referee.session.clock import FrameClock
from referee.session.mirror import run_mirror
from referee.tracking.hands import HandTracker

EXAMPLES = """
  referee mirror
  referee mirror --source hands.mp4 --figures 3"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--figures", type=int, choices=(3, 5), default=5, help="as in which game")
    options.add_source(parser)
    options.add_screen(parser)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    settings, figures = options.settings_of(args), THREE if args.figures == 3 else FIVE
    options.check_outputs(args, [], [settings.source])
    with LiveSession(args, settings) as live:
        buffer = live.buffer(settings)
        clock, tracker = FrameClock(buffer), HandTracker(live.reader, buffer)
        live.run(buffer, lambda: run_mirror(live.channel, clock, tracker, figures))
