"""A night at the kiosk: rendered guests come and go, and the screen is drawn. Linux only.

python -m benchmarks.soak [ROUNDS]
"""

import os
import random
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from referee.cli.tuning import tune

tune()  # as the command does

from benchmarks.party import Party
from benchmarks.report import table
from referee.channel import Closed
from referee.screen.scenes import off_screen, rendered
from referee.store.history import History
from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.vision.reader import Reader

_FPS = 15
_GROUPS = (1, 2, 2, 2, 3, 3, 3, 4, 5, 8)


def usage() -> tuple[int, int, int]:
    """Megabytes, threads and open files."""
    own = Path("/proc/self")
    resident = int((own / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return resident // 2**20, *(len(list((own / name).iterdir())) for name in ("task", "fd"))


def main() -> None:
    wanted, rng = int(sys.argv[1]) if sys.argv[1:] else 1000, random.Random(0)
    party, rows = Party([rng.choice(_GROUPS) for _ in range(wanted)], fps=_FPS, walk_off=0.02), []

    canvas = off_screen((1280, 720))

    def watch(frame: Frame) -> None:
        if round(frame.time * _FPS) % _FPS == 0:
            rendered(party.channel.view, frame, canvas)
        tally = party.tally
        rounds = tally["scored"] + tally["void"]
        if rounds >= (len(rows) + 1) * wanted / 5:
            rows.append(
                (rounds, f"{frame.time / 3600:.2f}", *usage(), tally["wrong"], tally["void"])
            )
            print(rows[-1], file=sys.stderr)
        if rounds >= wanted:
            party.channel.closing.set()

    with tempfile.TemporaryDirectory() as work, Reader() as reader:
        buffer = FrameBuffer(party.frames())
        buffer.taps.append(watch)
        with closing(History(Path(work), print)) as history, suppress(Closed):
            party.kiosk(reader, buffer, Path(work), history).run()
        errors = (Path(work) / "kiosk.log").read_text()
    table(("rounds", "hours", "MB", "threads", "open files", "wrong", "void"), rows)
    print(dict(party.tally), f"Longest time on one screen: {party.longest_wait:.0f} s.")
    print(errors or "No error was logged.")


if __name__ == "__main__":
    main()
