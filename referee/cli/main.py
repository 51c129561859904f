"""Finds the command, runs it, and turns whatever goes wrong into a line and an exit status."""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from referee.cli.tuning import tune
from referee.diagnostics import load_remedy
from referee.errors import InputError, RefereeError, without_passwords

COMMANDS = {
    "play": "referee a live match",
    "demo": "watch rendered players play a match; needs no camera",
    "watch": "referee a recording",
    "score": "score typed throws",
    "classify": "name the figures in photos",
    "mirror": "show every hand in view with its skeleton and figure",
    "calibrate": "set up a venue, or teach the referee one player's hands",
    "kiosk": "run the party all night, by hands alone",
    "championship": "Sudden Death heats and a classic final",
    "history": "past matches, the leaderboard and habits",
    "doctor": "check camera, light, speed, sound and install",
}
_EXAMPLES = """examples:
  referee demo
  referee play --players Sam,Julie,Abe
  referee watch party.mp4 --players 4
  referee COMMAND --help"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\nSee `{self.prog} --help`.")


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    about = "A camera referee for rock-paper-scissors and its party variants."
    parser = Parser(prog="referee", description=about, epilog=_EXAMPLES, formatter_class=layout)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, formatter_class=layout, allow_abbrev=False)
        # Only the chosen command is imported, so that `score` needs no vision library.
        if name in arguments[:1]:
            module = importlib.import_module(f"referee.cli.{name}")
            command.description, command.epilog = module.__doc__, f"examples:{module.EXAMPLES}"
            command.set_defaults(run=module.run)
            module.configure(command)
    args = parser.parse_args(arguments)
    if args.version:
        from importlib.metadata import version

        print(f"referee {version('referee')}")
    elif "run" not in args:
        parser.print_help()
    return args


def main(arguments: Sequence[str]) -> int:
    def command() -> int | None:
        args = _parse(arguments)
        return args.run(args) if "run" in args else 0

    return _status_of(command)


def probe() -> int:
    """For run.py: 0 if the saved camera gives a picture. Otherwise the cause is printed."""

    def look() -> None:
        from referee.cli.sources import try_camera
        from referee.store.folders import data_folder
        from referee.store.settings import load_settings

        try_camera(load_settings(data_folder(None)))

    _silence_libraries()
    return _status_of(look)


def _status_of(job: Callable[[], int | None]) -> int:
    try:
        return job() or 0
    except RefereeError as error:
        print(f"referee: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # whoever was reading has all that they want
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 0
    except Exception as error:
        if os.environ.get("REFEREE_DEBUG"):
            raise
        cause = without_passwords(f"{type(error).__name__}: {error}".strip().splitlines()[0])
        remedy = "Run `referee doctor`, or set REFEREE_DEBUG=1 for the details."
        remedy = load_remedy() if isinstance(error, ImportError) else remedy
        print(f"referee: {cause}\n{remedy}", file=sys.stderr)
        return 1


def _silence_libraries() -> None:
    """MediaPipe, FFmpeg and ALSA write straight to file 2, so our own errors move elsewhere."""
    with suppress(OSError, AttributeError):
        own = os.fdopen(os.dup(2), "w", 1, "utf-8", "backslashreplace")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sys.stderr = own


def run() -> NoReturn:
    tune()
    if not os.environ.get("REFEREE_DEBUG"):
        import logging
        import warnings

        _silence_libraries()
        warnings.simplefilter("ignore")
        logging.getLogger().addHandler(logging.NullHandler())
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a redirected output in its old code page.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="replace", line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = main(sys.argv[1:])
    gc.freeze()  # or the interpreter spends a quarter of a second on a last collection
    sys.exit(status)
