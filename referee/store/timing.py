"""What is saved beside a recording, so that `watch` can judge it as `play` did."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from referee import limits
from referee.errors import InputError
from referee.judging.faults import STRICTNESS
from referee.match.record import Record, from_record
from referee.store.text import read_text, write_whole

TIMING_FORMAT = 1


@dataclass(frozen=True)
class Timing:
    record: Record  # the match as it was called
    seen_beats: list[float | None]  # for each round, its beat as the camera saw it
    seated: list[str]  # the players who were before the camera
    seats: str
    strictness: str
    watch: float


def timing_path(video: Path) -> Path:
    return video.with_name(video.name + ".timing.json")


def save_timing(video: Path, timing: Timing) -> None:
    write_whole(timing_path(video), json.dumps({"format": TIMING_FORMAT, **asdict(timing)}))


def load_timing(video: Path) -> Timing | None:
    path = timing_path(video)
    if not path.is_file():
        return None
    text = read_text(path, limits.THROWS_BYTES)
    try:
        saved = json.loads(text)
        newer = saved.pop("format") > TIMING_FORMAT
        if not newer:
            timing = Timing(**saved)
            rounds = from_record(timing.record).rounds
            if len(rounds) == len(timing.seen_beats) and timing.strictness in STRICTNESS:
                return timing
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        newer = False
    problem = "from a newer referee" if newer else "damaged"
    raise InputError(f"{path} is {problem}. Move it away to judge the video without it.")
