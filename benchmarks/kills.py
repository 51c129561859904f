"""Kills a whole kiosk process again and again, and looks for its announced rounds in the history.

python -m benchmarks.kills [KILLS]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

from referee.cli.tuning import tune

tune()  # as the command does

from benchmarks.party import Party
from benchmarks.report import table
from referee.cli.kiosk import error_log
from referee.rules.events import Event
from referee.rules.figures import Figure
from referee.screen.window import Display, Window
from referee.store.history import History
from referee.video.buffer import FrameBuffer
from referee.views import KioskState
from referee.vision.reader import Reader

_FPS, _GUESTS = 15, 2
_LATEST = 2.5  # seconds after a round at which a kill may come: past the next one


class TellingParty(Party):
    """Prints every event, and carries on each match that was cut short."""

    def __init__(self, seed: int) -> None:
        super().__init__([_GUESTS] * 100, seed, _FPS)
        self.picks[KioskState.RESUME] = Figure.PAPER

    def hear(self, event: Event) -> None:
        print(event.to_json(), flush=True)
        super().hear(event)


def serve(folder: Path, seed: int) -> None:
    party, window = TellingParty(seed), Window(Display(headless=True))
    buffer = FrameBuffer(party.frames())
    with Reader() as reader, closing(History(folder, print)) as history:
        kiosk = party.kiosk(reader, buffer, folder, history)
        window.run(party.channel, buffer, kiosk.run, error_log(folder))


def announced_until_killed(folder: Path, seed: int, delay: float) -> list[dict]:
    """The rounds that a kiosk told of before it was killed, so long after the first."""
    command = [sys.executable, "-m", "benchmarks.kills", "--serve", str(folder), str(seed)]
    rounds = []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout:
            event = json.loads(line) if line.startswith("{") else {}
            if event.get("event") == "round" and not event.get("practice"):
                if not rounds:
                    threading.Timer(delay, process.kill).start()
                rounds.append(event)
    if not rounds:
        sys.exit(f"The kiosk ended by itself, with status {process.returncode}.")
    return rounds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=50)
    parser.add_argument("--serve", type=Path, help="be the kiosk, with the number as its seed")
    args = parser.parse_args()
    if args.serve:
        serve(args.serve, args.kills)
        return
    rng, announced, lost, warnings, resumed = random.Random(0), Counter(), Counter(), [], 0
    with tempfile.TemporaryDirectory() as work:
        for seed in range(args.kills):
            # Every other kill follows the announcement at once, which is the worst moment.
            events = announced_until_killed(Path(work), seed, seed % 2 * rng.uniform(0, _LATEST))
            announced.update(json.dumps([e["number"], e["round"]], sort_keys=True) for e in events)
            resumed += events[0]["number"] > 1
            with closing(History(Path(work), warnings.append)) as history:
                stored = Counter(
                    json.dumps(numbered, sort_keys=True)
                    for saved in history.matches()
                    for numbered in enumerate(saved.record["rounds"], 1)
                )
            lost |= announced - stored
        errors = (Path(work) / "kiosk.log").read_text()
    header = ("kills", "rounds announced", "lost", "matches carried on", "warnings of damage")
    table(header, [(args.kills, announced.total(), lost.total(), resumed, len(warnings))])
    print(errors or "No error was logged.")


if __name__ == "__main__":
    main()
