"""Whether time grows in step with the input, and whether too much is refused quickly. Linux only.

python -m benchmarks.scaling
"""

import sys
import tempfile
from pathlib import Path

import cv2

from benchmarks.report import table
from benchmarks.speed import measured
from referee.synthetic.scene import Scene

# Refusing is the point of some runs, so the exit status is let go.
_REFEREE = (sys.executable, "-c", "import sys, referee.cli.main as m; m.main(sys.argv[1:])")


def main() -> None:
    picture, rows = Scene(2).picture(0), []
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        runs = {}
        for count in (5_000, 50_000, 5_000_000):
            (work / f"{count}.csv").write_text("rock,rock\n" * count)
            runs[f"score, {count:,} rounds"] = "score", work / f"{count}.csv", "--json"
        for scale in (2, 6.4):
            cv2.imwrite(str(work / f"{scale}.jpg"), cv2.resize(picture, None, fx=scale, fy=scale))
            runs[f"classify, {0.92 * scale**2:.0f} megapixels"] = "classify", work / f"{scale}.jpg"
        for count in (10, 100):
            cv2.imwrite(str(work / "one.jpg"), picture)
            runs[f"classify, {count} photos"] = "classify", *[work / "one.jpg"] * count
        for label, arguments in runs.items():
            seconds, memory, out = measured([*_REFEREE, *map(str, arguments)])
            rows.append((label, f"{seconds:.2f}", memory, "done" if out else "refused"))
    table(("input", "seconds", "peak MB", "result"), rows)


if __name__ == "__main__":
    main()
