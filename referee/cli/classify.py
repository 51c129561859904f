"""Name the figures in photos, or in folders of them."""

import glob
import itertools
import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2

from referee.api import SeenHand, described
from referee.cli import options
from referee.cli.output import Progress
from referee.errors import InputError, RefereeError
from referee.rules.figures import figures_of
from referee.session.reading import hand_view
from referee.store.folders import data_folder
from referee.store.profiles import load_profile
from referee.tracking.sightings import PeopleDetector
from referee.video.arrays import Image
from referee.video.frames import Frame
from referee.video.pictures import load_picture, pictures_in, whole
from referee.views import MirrorView
from referee.vision.adaptation import Adaptation
from referee.vision.hand import Hand
from referee.vision.reader import Reader

EXAMPLES = """
  referee classify hand.jpg
  referee classify photos/ --figures 3 --json
  referee classify photos/ --annotate drawn/"""
_BATCH = 8  # pictures in memory at once
_ANNOTATED_SIZE = (1100, 1000)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("images", metavar="IMAGE", nargs="+", help="a picture or a folder")
    parser.add_argument("--figures", type=int, choices=(3, 5), default=5, help="as in which game")
    parser.add_argument("--json", action="store_true", help="print a JSON line for each picture")
    parser.add_argument("--annotate", metavar="DIR", type=Path, help="save copies, drawn on")
    parser.add_argument("--player", metavar="NAME", help="read with this player's profile")
    options.add_data(parser)


def _expanded(pattern: str) -> list[str]:
    """Windows' shells leave *.jpg to the program."""
    found = [] if Path(pattern).exists() else glob.glob(pattern)  # noqa: PTH207
    return sorted(found) or [pattern]


def _files(names: Sequence[str]) -> list[str]:
    files = []
    for name in itertools.chain(*map(_expanded, names)):
        inside = [str(path) for path in pictures_in(Path(name))] if Path(name).is_dir() else [name]
        if not inside:
            raise InputError(f"{name} holds no pictures. Name a folder of JPEG or PNG files.")
        files += inside
    return files


def read_photos(
    reader: Reader, files: Sequence[str]
) -> Iterator[tuple[str, tuple[Image, float, list[Hand]] | InputError]]:
    """Each file with its picture, scale and hands, or with why it cannot be read."""

    def read(file: str) -> tuple[Image, float, list[Hand]] | InputError:
        try:
            picture, scale = load_picture(Path(file))
        except InputError as error:
            return error
        return picture, scale, reader.photo(picture)

    progress = Progress()
    for start in range(0, len(files), _BATCH):
        progress.show(f"{start} of {len(files)}", start / len(files))
        batch = files[start : start + _BATCH]
        results = list(reader.each(read, batch))
        progress.clear()
        yield from zip(batch, results, strict=True)


def run(args: Namespace) -> int:
    files, figures = _files(args.images), figures_of(args.figures)
    adaptation, status = _adaptation(args), 0
    if args.annotate and args.annotate.is_file():
        raise InputError(f"{args.annotate} is a file. Name a folder for the annotated copies.")
    with Reader() as reader:
        for file, result in read_photos(reader, files):
            if isinstance(result, InputError):
                print(f"referee: {result}", file=sys.stderr)
                status = 2
                if args.json:
                    print(json.dumps({"file": file, "hands": [], "error": str(result)}))
                continue
            picture, scale, hands = result
            if adaptation:
                hands = [replace(hand, scores=adaptation.scores(hand)) for hand in hands]
            seen = partial(described, figures=figures, frame=whole(picture, scale))
            print(_line(file, [seen(h) for h in hands], args.json))
            if args.annotate:
                views = [hand_view(hand, figures) for hand in hands]
                found = PeopleDetector(reader).look(Frame(0, picture), (), afresh=True).faces
                view = MirrorView(views, figures, faces=[each.head for each in found])
                _annotate(args.annotate, Path(file), view, picture)
    return status


def _adaptation(args: Namespace) -> Adaptation | None:
    if not args.player:
        return None
    examples = load_profile(data_folder(args.data_dir), args.player)
    if examples is None:
        raise InputError(
            f"{args.player} has no profile. Make one with `referee calibrate --player`."
        )
    return Adaptation(examples)


def _line(file: str, hands: Sequence[SeenHand], as_json: bool) -> str:
    if as_json:
        rows = [
            {"figure": h.figure, "confidence": round(h.confidence, 3), "box": h.box} for h in hands
        ]
        return json.dumps({"file": file, "hands": rows})
    names = [f"{h.figure.label} ({h.confidence:.0%})" if h.figure else "no figure" for h in hands]
    return f"{file}: {', '.join(names) or 'no hand'}"


def _annotate(folder: Path, file: Path, view: MirrorView, picture: Image) -> None:
    from referee.screen.scenes import off_screen, rendered

    # Photos from two folders may share a name, and no file that is there may be lost.
    path, count = folder / f"{file.stem}.jpg", 1
    while path.exists():
        count += 1
        path = folder / f"{file.stem}-{count}.jpg"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        drawn = rendered(view, Frame(0, picture), off_screen(_ANNOTATED_SIZE))
        path.write_bytes(cv2.imencode(".jpg", drawn)[1].tobytes())
    except OSError as error:
        raise RefereeError(f"{path} cannot be written: {error.strerror}.") from None
