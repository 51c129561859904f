"""Real clips tiled into tables and refereed by `referee watch`: throws, own beats, lateness.

python -m benchmarks.tables UNSEEN/clips CLIPS.json [throws] [beats] [quiet] [lateness]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import referee
from benchmarks.report import table
from benchmarks.tiles import GRIDS, Clip, Tile, beats, deal, load_clips, table_frames
from referee.video.frames import Frame
from referee.video.writing import VideoWriter

SIZES = {"1080p": (1920, 1080), "720p": (1280, 720)}
Rounds = Sequence[Sequence[Tile]]


def write(frames: Iterable[Frame], path: Path) -> Path:
    writer = VideoWriter(path)
    for frame in frames:
        writer.write(frame.time, frame.image)
    writer.close()
    return path


def watch_command(video: Path, players: int, known: Sequence[float] | None) -> list[str]:
    command = [sys.executable, "-m", "referee", "watch", str(video), "--json", "--target", "999"]
    command += ["--game", "ahyoheek", "--players", str(players)]
    command += ["--seats", "{}x{}".format(*GRIDS[players])]
    return command + (["--beats", ",".join(map(str, known))] if known else [])


def watch(video: Path, players: int, known: Sequence[float] | None) -> list[dict]:
    return json.loads(subprocess.check_output(watch_command(video, players, known)))["rounds"]


def marks(dealt: Rounds, rounds: Sequence[dict]) -> Counter[str]:
    """A throw with a fault, or in a round that was not found, is neither right nor wrong."""
    counts, times = Counter[str](), beats(len(dealt))
    for entry in rounds:
        number = min(range(len(dealt)), key=lambda n: abs(times[n] - entry["time"]))
        at_fault = {fault["player"] for fault in entry["faults"]}
        calls = zip(entry["throws"].items(), dealt[number], strict=True)
        right = [call == tile.clip.figure for (p, call), tile in calls if p not in at_fault]
        counts.update(right=sum(right), wrong=len(right) - sum(right))
        on_time = abs(times[number] - entry["time"]) <= 0.15
        counts["rounds"] += on_time and all(right) and not at_fault
    return counts


def tiled(clips: Sequence[Clip], jobs: Sequence[str], work: Path) -> None:
    rows = []
    for (label, size), players in ((size, players) for size in SIZES.items() for players in GRIDS):
        dealt = deal(clips, players, 7, seed=players)
        video, row = write(table_frames(dealt, size), work / "table.mp4"), [label, players]
        if "throws" in jobs:
            counts = marks(dealt, watch(video, players, beats(7)))
            row += [f"{counts['right']}/{7 * players}", counts["wrong"]]
        if "beats" in jobs:
            counts = marks(dealt, watch(video, players, None))
            row += [f"{counts['rounds']}/7", counts["wrong"]]
        rows.append(row)
    header = ["right with --beats", "wrong"] * ("throws" in jobs)
    table(
        ["size", "players", *header, *["rounds right without", "wrong"] * ("beats" in jobs)], rows
    )


def quiet(clips: Sequence[Clip], work: Path) -> None:
    rows = []
    for clip in clips:
        twice = table_frames([[Tile(clip), Tile(clip, True)]] * 2, SIZES["720p"])
        alone = list(referee.watch(clip.path, referee.Match()))[-1].data["record"]["rounds"]
        rounds = [*alone, *watch(write(twice, work / "no.mp4"), 2, None)]
        void = sum(entry["status"] == "void" for entry in rounds)
        rows.append((clip.path.name, len(rounds) - void, void))
    table(("clip with no throw, alone and tiled", "rounds scored", "void"), rows)


def _fouls(dealt: Rounds, fps: int) -> list[set[str]]:
    match, frames = referee.Match("ahyoheek", 2, target=999), table_frames(dealt, (960, 540), fps)
    pairs = ((frame.time, frame.image) for frame in frames)
    list(referee.watch(pairs, match, beats=beats(len(dealt)), seats="1x2"))
    return [{fault.player for fault in played.faults} for played in match.rounds]


def lateness(clips: Sequence[Clip]) -> None:
    """Each open-handed clip, delayed, beside an honest one."""
    rng, rows, rates = random.Random(0), [], (15, 30, 60)
    for delay in (0.15, 0.25, 0.3, 0.35, 0.45, 0.6):
        late = [Tile(clip, rng.random() < 0.5) for clip in clips if clip.figure != "rock"]
        dealt = [[Tile(rng.choice(clips)), replace(tile, delay=delay)] for tile in late]
        fouls = [_fouls(dealt, fps) for fps in rates]
        called = [f"{sum('Player 2' in f for f in each)}/{len(dealt)}" for each in fouls]
        rows.append((delay, *called, sum("Player 1" in f for each in fouls for f in each)))
    table(("delay, s", *(f"called at {fps} fps" for fps in rates), "honest player named"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("jobs", nargs="*", default=["throws", "beats", "quiet", "lateness"])
    args = parser.parse_args()
    clips = load_clips(args.clips, args.truth)
    with tempfile.TemporaryDirectory() as work:
        if {"throws", "beats"} & set(args.jobs):
            tiled(clips, args.jobs, Path(work))
        if "quiet" in args.jobs:
            quiet(load_clips(args.clips, args.truth, "neg"), Path(work))
    if "lateness" in args.jobs:
        lateness(clips)


if __name__ == "__main__":
    main()
