"""What each step in preparing a crop gains, measured with it and without it.

python -m benchmarks.choices LIST.csv DATA
"""

import argparse
import math
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

from benchmarks.accuracy import reddened
from benchmarks.lineups import SIZE, Part, Photo, cast, film, listed_photos
from benchmarks.report import table
from referee.rules.figures import POINT
from referee.synthetic.scene import Scene
from referee.tracking.hands import HandTracker
from referee.video.arrays import Image
from referee.video.buffer import FrameBuffer
from referee.video.geometry import Box
from referee.video.pictures import load_picture
from referee.vision.bodies import Face
from referee.vision.hand import Hand
from referee.vision.reader import Reader

_PHOTOS, _ROWS, _FACE, _SCENES = 200, 30, 100, 50
_AT_THE_WRIST = 0.65  # face widths


def _share(results: Sequence[bool]) -> str:
    return f"{sum(results)}/{len(results)}"


def _both(measure: Callable[[], list[bool]], name: str, without: object) -> tuple[str, str]:
    with patch(name, without):
        plain = measure()
    return _share(measure()), _share(plain)


def _hand_in(reader: Reader, picture: Image, box: Box) -> Hand | None:
    hands = (reader.confirm(picture, palm.crop) for palm in reader.palms(picture, box.crop(3)))
    return next((hand for hand in hands if hand and box.holds(*hand.centre)), None)


def red_light(reader: Reader, photos: Sequence[Photo]) -> Iterator[tuple[str, ...]]:
    """Of the hands that are found in white light."""
    known = []
    for photo in random.Random(0).sample(photos, _PHOTOS):
        picture = load_picture(photo.path)[0]
        x, y, width, height = (
            a * b for a, b in zip(photo.hand, picture.shape[1::-1] * 2, strict=True)
        )
        box = Box(x - width / 2, y - height / 2, width, height)
        if hand := _hand_in(reader, picture, box):
            known.append((reddened(picture), box, hand))

    def found() -> list[bool]:
        return [
            any(box.holds(*palm.centre) for palm in reader.palms(red, box.crop(3)))
            for red, box, _ in known
        ]

    def followed() -> list[bool]:
        return [reader.confirm(red, hand.crop) is not None for red, _, hand in known]

    stretched = "referee.vision.finder.levelled", lambda crop: crop
    yield "channels stretched", "palms found under red light", *_both(found, *stretched)
    untinted = "referee.vision.fits._TINTED", 0
    yield "channels stretched", "hands fitted under red light", *_both(followed, *untinted)


def rows(reader: Reader, photos: Sequence[Photo]) -> Iterator[tuple[str, ...]]:
    """Four people whose arms touch."""
    painted, plain, sides = [], [], []
    for seed in range(_ROWS):
        row = [Part(SIZE[0] / 2 + (n - 1.5) * 3.2 * _FACE, "shows") for n in range(4)]
        people = cast(photos, [_FACE] * len(row), [row], random.Random(seed))
        picture = next(film(people, [row])).image
        faces = [Face((part.x, part.y), _FACE) for part in row]
        for person, face in zip(people, faces, strict=True):
            box, others = person.boxes(*face.centre)[0], [f for f in faces if f is not face]
            if hand := _hand_in(reader, picture, box):
                sides.append((hand.fits[0].right > 0.5) == (hand.centre[0] < face.centre[0]))
                for claims, neighbours in ((painted, others), (plain, [])):
                    places = reader.hand_places(picture, face, neighbours, again=False)
                    apart = (math.dist(place.centre, hand.centre) for place in places)
                    claims.append(any(each <= _AT_THE_WRIST * _FACE for each in apart))
    yield "neighbours painted grey", "own hands in the pose", _share(painted), _share(plain)
    yield "handedness", "hands on the side of the face that it tells", _share(sides), ""


def fingers_seen(reader: Reader, seed: int) -> list[bool]:
    """For each fist that is being followed, when it starts to point."""
    scene = Scene(2, seed=seed)
    buffer = FrameBuffer(scene.frames(2, 10))
    tracker = HandTracker(reader, buffer)
    fists = [tracker.look(buffer.at(n / 10)) for n in range(6)][-1]
    for actor in scene.actors:
        actor.showing = POINT
    hands = tracker.look(buffer.at(0.6), search=False)
    return [number in hands and hands[number].is_pointing for number in fists]


def fingers(reader: Reader) -> Iterator[tuple[str, ...]]:
    def seen() -> list[bool]:
        return [each for seed in range(_SCENES) for each in fingers_seen(reader, seed)]

    close = "referee.tracking.hands._ROOM_TO_OPEN", (1, 0)
    yield "room round a fist", "rendered fingers seen to come out", *_both(seen, *close)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("data", type=Path)
    args = parser.parse_args()
    photos = listed_photos(args.listing, args.data)
    with Reader() as reader:
        results = (*red_light(reader, photos), *rows(reader, photos), *fingers(reader))
    table(("step", "measure", "with", "without"), results)


if __name__ == "__main__":
    main()
