"""Seconds from walking up to the kiosk until the first throw that counts, and between throws.

python -m benchmarks.start [SEEDS]
"""

import statistics
import sys
import tempfile
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path

from benchmarks.party import Party
from benchmarks.report import table
from referee.channel import Closed
from referee.rules.figures import POINT, Figure, Sign
from referee.rules.record import from_record, standing_before
from referee.rules.story import story_of
from referee.store.history import History
from referee.video.buffer import FrameBuffer
from referee.views import KioskState
from referee.vision.reader import Reader

_GAMES = {
    "Rock Paper Scissors": Figure.PAPER,
    "Trinity, with the computer": POINT,
    "with Spock and lizard": Figure.SCISSORS,
}


def two_visits(reader: Reader, sign: Sign, seed: int) -> tuple[list[float], dict[bool, list]]:
    """As newcomers, and again. Also the rounds' lengths, by whether each was a big moment."""
    party = Party([2, 2], seed)
    party.picks, party.returning = {KioskState.GAME: sign, KioskState.AGAIN: Figure.SCISSORS}, True
    lengths: dict[bool, list] = {False: [], True: []}
    with tempfile.TemporaryDirectory() as work, closing(History(Path(work), print)) as history:
        with suppress(Closed):
            party.kiosk(reader, FrameBuffer(party.frames()), Path(work), history).run()
        first, second = (from_record(saved.record) for saved in history.matches())
    if first.players != second.players:
        sys.exit(f"{first.players} came back as {second.players}.")
    for match in (first, second):
        for n, (played, following) in enumerate(pairwise(match.rounds)):
            big = story_of(standing_before(match, n), played).is_big or played.status != "scored"
            lengths[big].append(following.time - played.time)
    return party.starts, lengths


def main() -> None:
    rows, seeds = [], range(int(sys.argv[1]) if sys.argv[1:] else 5)
    with Reader() as reader:
        for game, sign in _GAMES.items():
            starts, lengths = zip(*(two_visits(reader, sign, seed) for seed in seeds), strict=True)
            rounds = ([each for visit in lengths for each in visit[big]] for big in (False, True))
            columns = (*zip(*starts, strict=True), *rounds)
            rows.append((game, *(f"{statistics.median(c):.1f} ({max(c):.1f})" for c in columns)))
    table(("game", "newcomers", "just played", "ordinary round", "big moment"), rows)


if __name__ == "__main__":
    main()
