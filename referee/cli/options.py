"""The options that several commands share, and what they make."""

import csv
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path

from referee import limits
from referee.errors import InputError
from referee.judging.strictness import STRICTNESS
from referee.rules.catalogue import checked_names, find_game, games, name_key
from referee.rules.computer import COMPUTER
from referee.rules.record import Match
from referee.store.folders import data_folder, is_own_file
from referee.store.settings import PRESETS, Settings, load_settings, with_paths_from
from referee.store.timing import timing_path

_STANDARD_INPUT = Path("/dev/stdin")


def add_match(parser: ArgumentParser) -> None:
    names = ", ".join(game.name for game in games())
    parser.add_argument("--game", metavar="G", help=f"{names}; by default it suits the players")
    parser.add_argument("--players", metavar="P", help="a count, or names in seat order: Sam,Julie")
    parser.add_argument("--target", metavar="N", type=int, help="points to win")
    about = "3 keeps Spock and lizard out of ahyoheek"
    parser.add_argument("--figures", type=int, choices=(3, 5), help=about)
    add_off(parser, "tie-points", "Ahyoheek's house rule that a tie gives nothing")


def add_off(parser: ArgumentParser, setting: str, about: str) -> None:
    key = setting.replace("-", "_")
    parser.add_argument(f"--no-{setting}", dest=key, action="store_false", default=None, help=about)


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the record as JSON, and no more")
    parser.add_argument("--events", metavar="F", help="write events as JSON lines; - is stdout")


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("--data-dir", metavar="D", type=Path, help="for history and profiles")


def add_settings(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("--settings", metavar="F", type=Path, help="a TOML file of settings")
    parser.add_argument("--preset", metavar="P", help=f"a venue: {', '.join(PRESETS)}, or a file")


def add_judging(parser: ArgumentParser, seats: bool = True) -> None:
    if seats:
        parser.add_argument("--seats", metavar="S", help="auto, circle, or rows x columns: 2x4")
    parser.add_argument("--strictness", choices=STRICTNESS, help="how late is late (default party)")


def add_tempo(parser: ArgumentParser) -> None:
    parser.add_argument("--tempo", metavar="S", type=float, help="seconds a beat (default 0.6)")


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument("--source", metavar="S", help="a camera's number or name, a URL or a video")
    add_off(parser, "mirror", "show the camera as it sees, not as a mirror")


def add_screen(parser: ArgumentParser) -> None:
    parser.add_argument("--display", metavar="N", type=int, help="which screen to open on")
    parser.add_argument("--fullscreen", action="store_true", default=None, help="fill the screen")
    parser.add_argument("--size", metavar="WxH", help="the window's size (default 1280x720)")
    parser.add_argument("--mute", dest="sound", action="store_false", default=None, help="no sound")
    about = "of the screen: en, de, es, fr, or your own .po file"
    parser.add_argument("--language", metavar="L", help=about)
    parser.add_argument("--headless", action="store_true", help="no window, sound or keys")
    parser.add_argument("--screenshot", metavar="F.png", type=Path, help="save the last screen")


def add_hosted(parser: ArgumentParser) -> None:
    """For live play with a host."""
    parser.add_argument("--lead", choices=("referee", "players"), help="who sets the beat")
    add_tempo(parser)
    add_judging(parser)
    add_source(parser)
    add_screen(parser)
    about = "draw all but the camera's picture, on green, for a streaming program"
    parser.add_argument("--overlay-only", action="store_true", help=about)
    add_output(parser)
    add_settings(parser)


def settings_of(args: Namespace) -> Settings:
    """The saved settings, under whatever the command line says."""
    saved = load_settings(data_folder(args.data_dir), args.settings, args.preset)
    given = {option.name: getattr(args, option.name, None) for option in fields(Settings)}
    given = {key: value for key, value in given.items() if value is not None}
    return with_paths_from(Path.cwd(), saved.changed(given, "--"), given)


def players_of(text: str | None, most: int) -> list[str] | None:
    if text is None:
        return None
    if re.fullmatch(r"\s*[+-]?[0-9]{1,9}\s*", text):
        return checked_names(int(text), most)
    try:
        return checked_names(next(csv.reader([text], skipinitialspace=True), []), most)
    except csv.Error:
        raise InputError("--players must be a count, or names on one line: Sam,Julie") from None


def match_of(args: Namespace, settings: Settings) -> Match:
    players = players_of(args.players, limits.CAMERA_PLAYERS) or find_game(args.game).min_players
    return Match(
        args.game, players, target=args.target, tie_points=settings.tie_points, figures=args.figures
    )


def size_of(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{3,4})[x×](\d{3,4})", text.lower())
    if not size or not all(320 <= int(side) <= 7680 for side in size.groups()):
        raise InputError(f"--size must be like 1280x720, from 320 to 7680 a side, not {text!r}.")
    return int(size[1]), int(size[2])


def renaming(text: str, known: Iterable[str]) -> tuple[str, str]:
    """OLD and NEW. If a name holds the sign itself, the split that gives a `known` one is taken."""
    splits = [(text[:n].strip(), text[n + 1 :].strip()) for n, c in enumerate(text) if c == "="]
    splits, keys = [pair for pair in splits if all(pair)], set(map(name_key, known))
    if not splits:
        raise InputError(f"--rename must be OLD=NEW, such as Jlie=Julie, not {text[:30]!r}.")
    old, new = next((pair for pair in splits if name_key(pair[0]) in keys), splits[0])
    if name_key(new) == name_key(COMPUTER) != name_key(old):
        raise InputError(f"{COMPUTER} is the computer player's name. Choose another for {old}.")
    return old, new


def check_outputs(
    args: Namespace, outputs: Sequence[Path | None] = (), inputs: Sequence[str | Path | None] = ()
) -> None:
    """Refuse at the start what could not be written at the end, or would replace something.

    The events, the screenshot, the settings and the preset are taken from `args`.
    """
    given = vars(args)
    events = Path(args.events) if given.get("events") not in (None, "-") else None
    paths = [path for path in (*outputs, events, given.get("screenshot")) if path]
    read = [Path(name) for name in (*inputs, given.get("settings"), given.get("preset")) if name]
    # Standard input may be a file too, and a recording is read together with its timing.
    read = [_STANDARD_INPUT if str(path) == "-" else path for path in read]
    read += [timing_path(path) for path in read if path.name]
    for n, path in enumerate(paths):
        try:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Name a file.")
        except OSError as error:
            cause = f"{str(path)[:60]} cannot be written: {error.strerror}"
            raise InputError(f"{cause}. Choose another name.") from None
        if not path.resolve().parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Make it first.")
        if is_own_file(path, data_folder(args.data_dir)):
            raise InputError(f"{path} belongs to the data folder. Choose another name.")
        if any(other.is_file() and _is_same(path, other) for other in read):
            raise InputError(f"{path} is also the input. Choose another name for the output.")
        if any(_is_same(path, other) for other in paths[:n]):
            raise InputError(f"{path} is named for two outputs. Give each its own name.")


def _is_same(one: Path, other: Path) -> bool:
    there = one.exists() and other.exists()
    return one.samefile(other) if there else one.resolve() == other.resolve()
