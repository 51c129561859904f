"""Real clips played as a 720p camera into a real window: time to the verdict, frame rate, idling.

xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.live UNSEEN/clips CLIPS.json
"""

import argparse
import random
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee.cli.tuning import tune

tune()  # as the command does

import numpy as np

from benchmarks.party import Party
from benchmarks.report import table
from benchmarks.tables import marks
from benchmarks.tiles import GRIDS, Clip, Tile, beats, deal, load_clips, table_frames
from referee import Match
from referee.channel import ViewChannel
from referee.cli.kiosk import error_log
from referee.judging.countdown import USUAL_TEMPO, Countdown
from referee.screen.window import Display, Window
from referee.session.clock import FrameClock
from referee.session.driver import Driver
from referee.session.log import MatchLog
from referee.session.match import MatchSession
from referee.session.policy import Policy
from referee.session.reading import CameraRounds
from referee.session.states import Counting
from referee.store.history import History
from referee.synthetic.scene import Scene
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import LiveBuffer
from referee.video.files import paced
from referee.video.frames import Frame
from referee.views import MatchView, Phase
from referee.vision.reader import Reader

_ROUNDS, _SCATTER = 20, 0.04  # the second is in seconds
_IDLE_SECONDS = 15
_WINDOWS = (1280, 720), (1920, 1080)


def _same_people(clips: list[Clip], players: int) -> list[list[Tile]]:
    """Everyone keeps their seat, and throws a little sooner or later from round to round."""
    rng, (seated,) = random.Random(0), deal(clips, players, 1)
    return [
        [replace(tile, delay=rng.uniform(-_SCATTER, _SCATTER)) for tile in seated]
        for _ in range(_ROUNDS)
    ]


def match_row(
    reader: Reader, clips: list[Clip], players: int, size: tuple[int, int]
) -> tuple[object, ...]:
    dealt, match = _same_people(clips, players), Match("ahyoheek", players, target=999)
    for tiles in dealt:  # decodes the clips before the clock starts
        next(table_frames([tiles], (1280, 720)))
    buffer, channel = LiveBuffer(paced(table_frames(dealt, (1280, 720)))), ViewChannel(watched=True)
    seats, clock = seats_for(Layout("grid", *GRIDS[players]), match.players), FrameClock(buffer)
    rounds = CameraRounds(RoundReader(Tracker(reader, buffer), seats), footage=True)
    session = MatchSession(MatchLog(match), rounds, clock, Policy(watched=True))
    driver, window = Driver(session, clock, channel), Window(Display(size))
    drawn, called = [], {}

    def on_drawn(view: object) -> None:
        drawn.append(time.perf_counter())
        if isinstance(view, MatchView) and view.phase is Phase.RESULT:
            called.setdefault(view.round.played.time, buffer.now())

    def job() -> None:
        for beat in beats(_ROUNDS):
            rounds.glance(clock.frame_at(beat - 2), match.players)  # as before every countdown
            # The clips set the beat, so each countdown is put in place to end on it.
            chant = match.game.chant
            countdown = Countdown(beat - len(chant) * USUAL_TEMPO, USUAL_TEMPO, chant)
            session.state, count = Counting(countdown), len(match.rounds)
            while isinstance(session.state, Counting):
                driver.step()
            if len(match.rounds) > count:
                driver.step()
        clock.frame_in(0.3)

    window.on_drawn = on_drawn
    window.run(channel, buffer, job)
    window.close()
    waits, gaps = [at - beat for beat, at in called.items()], np.diff(drawn[5:])
    counts = marks(dealt, match.record()["rounds"])
    return (
        f"{size[1]}p",
        players,
        *(f"{wait:.2f}" for wait in np.percentile(waits, [50, 95])),
        f"{1 / gaps.mean():.0f}",
        f"{np.mean(gaps <= 0.05):.1%}",
        f"{counts['right']}/{players * _ROUNDS}",
        counts["wrong"],
    )


def idle_share(reader: Reader) -> float:
    """Of one core, at the attract screen at 1080p, before an empty room with sensor noise."""
    scene, rng = Scene(2), np.random.default_rng(0)
    for actor in scene.actors:
        actor.present = False
    rooms = [scene.picture(0) + rng.integers(0, 6, (720, 1280, 3), np.uint8) for _ in range(4)]
    buffer = LiveBuffer(paced(Frame(n / 30, rooms[n % 4]) for n in range(30 * _IDLE_SECONDS)))
    party, window = Party([]), Window(Display((1920, 1080)))
    with tempfile.TemporaryDirectory() as work, closing(History(Path(work), print)) as history:
        kiosk, start = party.kiosk(reader, buffer, Path(work), history), time.process_time()
        window.run(party.channel, buffer, kiosk.run, error_log(Path(work)))
    return (time.process_time() - start) / _IDLE_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("truth", type=Path)
    args = parser.parse_args()
    clips = load_clips(args.clips, args.truth)
    with Reader() as reader:
        times = "median s", "95th s", "fps", "frames within 50 ms"
        rows = [match_row(reader, clips, players, size) for size in _WINDOWS for players in (4, 8)]
        table(("window", "players", *times, "right", "wrong"), rows)
        print(f"The idle kiosk uses {idle_share(reader):.0%} of one core.")


if __name__ == "__main__":
    main()
