"""What commands print: rounds in words, the record as JSON, events, warnings and progress."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from referee.errors import InputError, RefereeError, without_passwords
from referee.rules.bracket import Bracket
from referee.rules.events import Event
from referee.rules.game import do, listed
from referee.rules.record import Record

_TROUBLES = {"unplugged": "gone", "frozen": "frozen", "covered": "covered or too dark"}


def warn(message: str) -> None:
    print(f"referee: warning: {without_passwords(message)}", file=sys.stderr)


def note(message: str) -> None:
    print(f"referee: {without_passwords(message)}", file=sys.stderr)


@contextmanager
def errors_in(source: str) -> Iterator[None]:
    """Put the name of a file or a setting before whatever is wrong with it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{'standard input' if source == '-' else source}: {error}") from None


def outcome(record: Record) -> str:
    winners = record["winners"]
    return do(winners, "advance" if len(winners) > 1 else "win") if winners else "unfinished"


def bracket_lines(bracket: Bracket) -> list[str]:
    lines = []
    for stage in bracket.stages:
        lines.append(stage.title)
        verb = "win" if stage.heats[0].game == "classic" else "advance"
        for heat in stage.heats:
            result = do(heat.winners, verb) if heat.winners else "nobody advances"
            result = result + " by walkover" * bool(heat.absent) if heat.decided else "to be played"
            lines.append(f"  {', '.join(heat.players)}: {result}")
        lines += [f"  Bye: {listed(stage.byes)}"] * bool(stage.byes)
    return lines + [f"Withdrawn: {listed(bracket.withdrawn)}"] * bool(bracket.withdrawn)


def _round_line(number: int, entry: Record) -> str:
    when = "" if entry["time"] is None else f" at {entry['time']:.1f} s"
    throws = ", ".join(f"{player} {figure or '?'}" for player, figure in entry["throws"].items())
    scores = ", ".join(str(score) for score in entry["scores"].values())
    return f"Round {number}{when}: {throws}\n    {entry['words']}. Scores: {scores}"


class Output:
    """Hears a match's events, and prints them in the form that was asked for."""

    def __init__(self, args: Namespace, only_job: bool = False) -> None:
        """If events are the command's `only_job`, it ends when their reader does."""
        self._only_job = only_job
        as_json = getattr(args, "json", False)
        if as_json and args.events == "-":
            raise InputError("--json and --events - both need standard output. Choose one.")
        self._json, self.in_words = as_json, not as_json and args.events != "-"
        self._events: TextIO | None = sys.stdout if args.events == "-" else None
        self._path = Path(args.events) if args.events not in (None, "-") else None

    def __enter__(self) -> "Output":
        if self._path:
            try:
                self._events = self._path.open("w", encoding="utf-8")
            except OSError as error:
                raise RefereeError(f"{self._path} cannot be written: {error.strerror}.") from None
        return self

    def __exit__(self, *_: object) -> None:
        if self._path and self._events:
            with suppress(OSError):  # each line was flushed, and a failure has been warned of
                self._events.close()

    def __call__(self, event: Event) -> None:
        if self._events:
            try:
                print(event.to_json(), file=self._events, flush=True)
            except OSError as error:  # the lights may fail, but the match goes on
                if self._only_job and isinstance(error, BrokenPipeError):
                    raise
                warn(f"Events can no longer be written: {error.strerror}.")
                self._events = None
        if not self.in_words or event.data.get("practice"):
            return
        if event.kind == "start":
            self.say(f"{event.data['game']}: {', '.join(event.data['players'])}")
        elif event.kind == "round":
            self.say(_round_line(event.data["number"], event.data["round"]))
        elif event.kind == "undo":
            self.say(f"Round {event.data['number']} is undone.")
        elif event.kind == "paused" and event.data.get("in_use"):
            self.say("Paused: the camera is in use by another program.")
        elif event.kind == "paused" and event.data["reason"] != "host":
            self.say(f"Paused: the picture is {_TROUBLES[event.data['reason']]}.")
        elif event.kind == "end":
            record = event.data["record"]
            self.say(f"{outcome(record)}!" if record["finished"] else "The match is unfinished.")

    def say(self, line: str) -> None:
        if self.in_words:
            Progress.clear()
            print(line)

    def finish(self, record: Record) -> None:
        if self._json:
            print(json.dumps(record))


class Progress:
    """One line that is rewritten as work goes on, on a terminal only."""

    _WIDTH = 48

    def __init__(self) -> None:
        self._shown = 0.0

    def show(self, words: str, share: float | None) -> None:
        if sys.stderr.isatty() and time.monotonic() - self._shown > 0.1:
            self._shown = time.monotonic()
            bar = "" if share is None else f"[{'#' * round(20 * min(share, 1)):<20}] "
            print(f"\r{bar}{words}".ljust(self._WIDTH), end="", file=sys.stderr, flush=True)

    @classmethod
    def clear(cls) -> None:
        if sys.stderr.isatty():
            print(f"\r{' ' * cls._WIDTH}\r", end="", file=sys.stderr, flush=True)
