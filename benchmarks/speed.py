"""`referee watch` against a stock MediaPipe loop, and its memory. Linux only.

python -m benchmarks.speed UNSEEN/clips CLIPS.json
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2

import referee
from benchmarks.report import table
from benchmarks.tables import Rounds, marks, watch_command, write
from benchmarks.tiles import ROUND, Tile, beats, deal, load_clips, table_frames
from referee.video.frames import Frame

_ROUNDS, _SIZE = 8, (1920, 1080)
_NO_HANDS = "neg-two-faces"  # the clip for an empty seat: people who move, and show no hand
# What a tutorial would write: video mode, on every whole frame.
_STOCK = """
import io, pathlib, sys, zipfile
import cv2, mediapipe as mp
modules, bundle = pathlib.Path(mp.__file__).parent / "modules", io.BytesIO()
with zipfile.ZipFile(bundle, "w") as z:
    z.write(modules / "palm_detection/palm_detection_full.tflite", "hand_detector.tflite")
    z.write(modules / "hand_landmark/hand_landmark_full.tflite", "hand_landmarks_detector.tflite")
vision, model = mp.tasks.vision, mp.tasks.BaseOptions(model_asset_buffer=bundle.getvalue())
options = vision.HandLandmarkerOptions(model, vision.RunningMode.VIDEO, num_hands=8)
landmarker, n = vision.HandLandmarker.create_from_options(options), 0
capture = cv2.VideoCapture(sys.argv[1])
while (image := capture.read()[1]) is not None:
    picture = mp.Image(mp.ImageFormat.SRGB, cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
    landmarker.detect_for_video(picture, n := n + 33)
"""
# A child's peak memory counts from its parent's, so a small process stands between.
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def measured(command: Sequence[str]) -> tuple[float, int, str]:
    """Seconds, peak megabytes and standard output of a whole process."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _MEASURED, *command], capture_output=True, text=True, check=True
    )
    return time.perf_counter() - start, int(done.stderr) // 1024, done.stdout


def _write_mpeg4(frames: Iterable[Frame], path: Path) -> Path:
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 30, _SIZE)
    for frame in frames:
        writer.write(frame.image)
    writer.release()
    return path


def _stock(video: Path, rows: list[tuple[object, ...]], label: str) -> float:
    seconds, memory, _ = measured([sys.executable, "-c", _STOCK, os.fspath(video)])
    real_time = f"{_ROUNDS * ROUND / seconds:.1f}"
    rows.append((f"stock loop{label}", f"{seconds:.1f}", "1.0", real_time, memory, "", ""))
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--long", action="store_true", help="also a video ten times as long")
    parser.add_argument("--mpeg4", action="store_true", help="as OpenCV writes it, and not H.264")
    args, rows = parser.parse_args(), []
    compileall.compile_dir(Path(referee.__file__).parent, quiet=1)  # as an installed copy is
    save = _write_mpeg4 if args.mpeg4 else write
    full = deal(load_clips(args.clips, args.truth), 8, _ROUNDS)
    idle = Tile(load_clips(args.clips, args.truth, _NO_HANDS)[0])
    gapped = [[*tiles[:n], idle, *tiles[n + 1 :]] for n, tiles in enumerate(full)]

    def run(label: str, video: Path, dealt: Rounds, known: bool, stock: float) -> None:
        times = len(dealt) / _ROUNDS
        seconds, memory, out = measured(watch_command(video, 8, beats(len(dealt)) * known))
        counts = marks(dealt, json.loads(out)["rounds"])
        speeds = (f"{times * length / seconds:.1f}" for length in (stock, _ROUNDS * ROUND))
        right = f"{counts['right']}/{sum(tile is not idle for tiles in dealt for tile in tiles)}"
        rows.append((label, f"{seconds:.1f}", *speeds, memory, right, counts["wrong"]))

    with tempfile.TemporaryDirectory() as work:
        video = save(table_frames(full, _SIZE), Path(work) / "eight.mp4")
        stock = _stock(video, rows, "")
        run("watch --beats", video, full, True, stock)
        run("watch", video, full, False, stock)
        if args.long:
            long = Path(work) / "eighty.mp4"
            loop = ["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", video, "-c", "copy", long]
            subprocess.run(loop, check=True)
            run("watch --beats, ten times as long", long, full * 10, True, stock)
        video = save(table_frames(gapped, _SIZE), Path(work) / "seven.mp4")
        stock = _stock(video, rows, ", one seat empty")
        run("watch --beats, one seat empty", video, gapped, True, stock)
    table(("run", "seconds", "x stock", "x real time", "peak MB", "right", "wrong"), rows)


if __name__ == "__main__":
    main()
