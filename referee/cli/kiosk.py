"""Run the party all night, by hands alone. Ctrl+Shift+S sets it up, and Ctrl+Shift+Q quits."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import closing
from dataclasses import replace
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from referee.cli import options
from referee.cli.live import LiveSession
from referee.cli.output import Output, warn
from referee.cli.seating import round_reader_for
from referee.session.kiosk.machine import Kiosk
from referee.store.folders import KIOSK_LOG, data_folder
from referee.store.history import History
from referee.tracking.tracker import Tracker

EXAMPLES = """
  referee kiosk
  referee kiosk --preset party --display 1 --strictness children"""
_LOG_BYTES = 512 * 2**10  # and one older file of that size


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--windowed", action="store_true", help="do not fill the screen")
    parser.add_argument("--seed", metavar="N", type=int, help="repeat the same playful names")
    parser.add_argument("--figures", type=int, choices=(3, 5), help="3 keeps Spock and lizard out")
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
            folder / KIOSK_LOG, "a", _LOG_BYTES, 1, "utf-8"
        )
    except OSError:
        handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    return log


def run(args: Namespace) -> None:
    settings, folder = options.settings_of(args), data_folder(args.data_dir)
    settings = replace(settings, fullscreen=not (args.windowed or args.size))
    settings.check_games()
    options.check_outputs(args, [], [settings.source])
    output = Output(args)
    with closing(History(folder, warn)) as history, LiveSession(args, settings) as live, output:
        buffer = live.buffer(settings, patient=True)
        sessions, tracker = live.sessions(buffer, settings), Tracker(live.reader, buffer)
        sessions.policy = replace(
            sessions.policy, players_lead=False, seed=args.seed, keep=live.venue.keep
        )
        sessions.listeners.append(output)
        round_readers = partial(round_reader_for, tracker, folder=folder)
        log, before = error_log(folder), {saved.key for saved in history.matches(latest=1)}
        kiosk = Kiosk(sessions, tracker, history, lambda: live.venue.settings, round_readers, log)
        kiosk.saves_screen, live.window.preferences = bool(args.screenshot), live.venue
        live.run(buffer, kiosk.run, log)
        if args.json:
            saved = history.matches()
            first = next((n + 1 for n, old in enumerate(saved) if old.key in before), 0)
            output.finish({"matches": [match.record for match in saved[first:]]})
