"""`referee watch` against a stock MediaPipe loop, and its memory. Linux only.

python -m benchmarks.speed UNSEEN/clips CLIPS.json
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.report import table
from benchmarks.tables import marks, watch_command, write
from benchmarks.tiles import ROUND, beats, deal, load_clips, table_frames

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("truth", type=Path)
    parser.add_argument("--long", action="store_true", help="also a video ten times as long")
    args, rows = parser.parse_args(), []
    dealt = deal(load_clips(args.clips, args.truth), 8, 8)
    with tempfile.TemporaryDirectory() as work:
        video = write(table_frames(dealt, (1920, 1080)), Path(work) / "eight.mp4")
        long = Path(work) / "eighty.mp4"
        repeat = ["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", video, "-c", "copy", long]
        subprocess.run(repeat, check=True)
        stock, memory, _ = measured([sys.executable, "-c", _STOCK, os.fspath(video)])
        rows.append(
            ("stock loop", f"{stock:.1f}", "1.0", f"{8 * ROUND / stock:.1f}", memory, "", "")
        )
        for label, file, known, times in (
            ("watch --beats", video, beats(8), 1),
            ("watch", video, None, 1),
            ("watch --beats, ten times as long", long, beats(80), 10),
        )[: 2 + args.long]:
            seconds, memory, out = measured(watch_command(file, 8, known))
            counts = marks(dealt * times, json.loads(out)["rounds"])
            speeds = (f"{times * length / seconds:.1f}" for length in (stock, 8 * ROUND))
            rows.append(
                (
                    label,
                    f"{seconds:.1f}",
                    *speeds,
                    memory,
                    f"{counts['right']}/{64 * times}",
                    counts["wrong"],
                )
            )
    table(("run", "seconds", "x stock", "x real time", "peak MB", "right", "wrong"), rows)


if __name__ == "__main__":
    main()
