"""What is saved beside a recording, so that `watch` can judge it as `play` did."""

import itertools
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from referee import limits
from referee.errors import InputError, RefereeError
from referee.judging.strictness import STRICTNESS
from referee.rules.record import Record, from_record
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


def keep_earlier(video: Path) -> Path | None:
    """Move a recording of this name, with its timing, to a numbered name. Gives that, if any."""
    if not (video.is_file() or timing_path(video).is_file()):
        return None
    names = (video.with_stem(f"{video.stem}-{n}") for n in itertools.count(1))
    kept = next(name for name in names if not (name.exists() or timing_path(name).exists()))
    try:
        for old, new in ((video, kept), (timing_path(video), timing_path(kept))):
            if old.is_file():
                old.rename(new)
    except OSError as error:
        raise RefereeError(f"The earlier {video} cannot be kept: {error.strerror}.") from None
    return kept
