"""Run the party all night, by hands alone. Ctrl+Shift+Q quits."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from referee.cli import options
from referee.cli.live import Show, camera_of, open_source
from referee.cli.output import Output, warn
from referee.cli.seating import options_for, round_reader_for
from referee.kiosk.machine import Kiosk
from referee.store.folders import data_folder
from referee.store.history import History
from referee.tracking.tracker import Tracker
from referee.video.buffer import LiveBuffer

EXAMPLES = """
  referee kiosk
  referee kiosk --preset party --display 1 --strictness children"""
_LOG_BYTES = 512 * 2**10  # and one older file of that size


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--windowed", action="store_true", help="do not fill the screen")
    parser.add_argument("--seed", metavar="N", type=int, help="repeat the same playful names")
    options.add_off(parser, "tie-points", "Ahyoheek's house rule that a tie gives nothing")
    options.add_tempo(parser)
    options.add_judging(parser, seats=False)
    options.add_source(parser)
    options.add_screen(parser)
    options.add_output(parser)
    options.add_settings(parser)


def error_log(folder: Path) -> logging.Logger:
    log = logging.Logger("referee.kiosk")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        handler: logging.Handler = RotatingFileHandler(
            folder / "kiosk.log", "a", _LOG_BYTES, 1, "utf-8"
        )
    except OSError:
        handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    return log


def run(args: Namespace) -> None:
    settings, folder = options.settings_of(args), data_folder(args.data_dir)
    settings = replace(settings, fullscreen=not (args.windowed or args.size))
    output = Output(args, settings.source)
    with closing(History(folder, warn)) as history, Show(args, settings) as show, output:
        buffer = LiveBuffer(open_source(settings, show.window.headless, patient=True))
        rules = replace(
            options_for(settings, camera_of(settings.source) is not None), seed=args.seed
        )
        tracker = Tracker(show.reader, buffer)
        round_readers = partial(round_reader_for, tracker, folder=folder)
        log, before = error_log(folder), {saved.key for saved in history.matches(latest=1)}
        kiosk = Kiosk(show.stage, tracker, history, settings, rules, round_readers, [output], log)
        show.run(buffer, kiosk.run, log)
        if args.json:
            saved = history.matches()
            first = next((n + 1 for n, old in enumerate(saved) if old.key in before), 0)
            output.finish({"matches": [match.record for match in saved[first:]]})
