"""Real counts that end badly: the players stall or snatch, or the video cuts or freezes.

python -m benchmarks.broken UNSEEN/clips CLIPS.json
"""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

import referee
from benchmarks.pumps import stalled
from benchmarks.report import OUTCOMES, table, tally
from benchmarks.tiles import Clip, load_clips
from referee.video.files import Video

SIZE, _FPS, _AFTER = (640, 360), 30, 2.4
_HOLD, _FREEZE = 0.35, 0.3  # seconds
COLUMNS = (*OUTCOMES, "not found")

Film = Callable[[float], np.ndarray]  # from the seconds since the throw


@cache
def _frames(clip: Clip) -> list[tuple[float, np.ndarray]]:
    frames = Video(clip.path).frames()
    return [(frame.time - clip.throw, cv2.resize(frame.image, SIZE)) for frame in frames]


def picture_at(clip: Clip, time: float) -> np.ndarray:
    """The figure stays."""
    return min(_frames(clip), key=lambda each: abs(each[0] - min(time, _HOLD)))[1]


@cache
def _empty(clip: Clip, time: float) -> np.ndarray:
    """The picture without the arm, at that moment's exposure."""
    room = np.median([image for t, image in _frames(clip) if t < -0.1], axis=0)
    brighter = np.median(picture_at(clip, time) - room, axis=(0, 1))
    return np.clip(room + brighter, 0, 255).astype(np.uint8)


def _snatched(clip: Clip, after: float, way: tuple[float, float], time: float) -> np.ndarray:
    if time < after:
        return picture_at(clip, time)
    last, room = picture_at(clip, after), _empty(clip, after)
    differs = (cv2.absdiff(last, room).max(axis=2) > 22).astype(np.float32)
    arm = cv2.GaussianBlur(cv2.morphologyEx(differs, cv2.MORPH_CLOSE, np.ones((15, 15))), (0, 0), 2)
    gone = min((2500 * (time - after) + 500) * (time - after), 900)
    shift = np.array([[1, 0, way[0] * gone], [0, 1, way[1] * gone]], float)
    image, alpha = (cv2.warpAffine(layer, shift, SIZE) for layer in (last, arm))
    return cv2.blendLinear(image, room, alpha, 1 - alpha)


def _cut(clip: Clip, when: float, to: Clip, time: float) -> np.ndarray:
    return picture_at(clip, time) if time < when else _frames(to)[0][1]


def frozen(clip: Clip, when: float, time: float) -> np.ndarray:
    return picture_at(clip, when if 0 < time - when < _FREEZE else time)


def _stalled(clip: Clip, when: float, seconds: float, time: float) -> np.ndarray:
    return picture_at(clip, stalled(time, when, seconds))


def _shows(clip: Clip, time: float) -> np.ndarray:
    return _empty(clip, _HOLD) if time < -0.2 else picture_at(clip, _HOLD)


def _cases(clip: Clip, other: Clip) -> Iterator[tuple[str, Film, Film]]:
    """Each with the films of the two players."""
    for after in (0.12, 0.22):
        for way in ((0, 1), (0, -1), (1.6, 0.2), (-1.6, 0.2)):
            film = partial(_snatched, clip, after, way)
            yield "both snatch their figure away", film, film
            yield "the only pumper does", film, partial(_shows, clip)
    for when in (-0.15, 0.1, 0.25):
        moment = "just before the landing" if when < 0 else "just after it"
        for kind, to in (("another clip", other), ("its own start", clip)):
            yield f"cut to {kind}, {moment}", *[partial(_cut, clip, when, to)] * 2
    for when in (-0.9, -0.5, -0.2, 0.05):
        yield f"frozen for {_FREEZE} s in the last two strokes", *[partial(frozen, clip, when)] * 2
    for when in (-1.1, -0.9, -0.7, -0.55, -0.4, -0.25):
        for seconds in (0.25, 0.5, 0.8):
            film = partial(_stalled, clip, when, seconds)
            yield f"both stall for {seconds} s in the last two strokes", film, film


def outcome(clip: Clip, left: Film, right: Film) -> str:
    times = ((n / _FPS, n / _FPS - clip.throw) for n in range(round((clip.throw + _AFTER) * _FPS)))
    return called(clip, ((t, np.hstack([left(s), right(s)[:, ::-1]])) for t, s in times))


def called(clip: Clip, frames: Iterable[tuple[float, np.ndarray]]) -> str:
    """How frames fare in which two players throw the clip's figure."""
    match = referee.Match("ahyoheek", 2, target=99)
    list(referee.watch(frames, match))
    scored = [played for played in match.rounds if played.status == "scored"]
    if len(scored) > 1 or any(set(played.throws.values()) != {clip.figure} for played in scored):
        return "miscalled"
    return "void" if len(match.rounds) > len(scored) else "right" if scored else "not found"


def measure(clips: Sequence[Clip]) -> None:
    results = (
        ([name], outcome(clip, *films))
        for n, clip in enumerate(clips)
        for name, *films in _cases(clip, clips[n - 2])
    )
    table(("how the count ends", *COLUMNS), tally(results, COLUMNS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path)
    parser.add_argument("truth", type=Path)
    args = parser.parse_args()
    measure(load_clips(args.clips, args.truth))


if __name__ == "__main__":
    main()
