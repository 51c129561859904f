"""Show every hand in view with its skeleton and the odds of each figure."""

from argparse import ArgumentParser, Namespace

from referee.cli import options
from referee.cli.live import Show, open_source
from referee.match.mirror import run_mirror
from referee.rules.figures import FIVE, THREE
from referee.video.buffer import LiveBuffer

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
    with Show(args, settings) as show:
        buffer, reader = LiveBuffer(open_source(settings, show.window.headless)), show.reader
        show.run(buffer, lambda: run_mirror(show.stage, reader, buffer, figures))
