"""One TOML file of settings. A venue preset is the same kind of file."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import Field, asdict, dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from referee import limits
from referee.errors import InputError
from referee.judging.countdown import USUAL_DELAY, USUAL_TEMPO
from referee.judging.strictness import STRICTNESS
from referee.resources import resource_path
from referee.rules.catalogue import games, goes_with
from referee.store.folders import SETTINGS_FILE
from referee.store.text import read_text, write_whole
from referee.store.translations import LANGUAGES

SETTINGS_FORMAT = 1
PRESETS = ("laptop", "party", "table")
CHAMPIONSHIP = "championship"
KIOSK_GAMES = (*(game.name for game in games()), CHAMPIONSHIP)
_SEATS = re.compile(r"auto|circle|[1-9]\d?x[1-9]\d?")


def _option(default: Any, about: str, allowed: Any = None) -> Any:
    """`allowed` is a range for a number, a tuple of choices or a pattern for text."""
    return field(default=default, metadata={"about": about, "allowed": allowed})


@dataclass(frozen=True)
class Settings:
    source: str = _option("0", "a camera's number or name, a stream URL or a video file")
    width: int = _option(1280, "pixels to ask the camera for", (160, 3840))
    height: int = _option(720, "pixels to ask the camera for", (120, 2160))
    mirror: bool = _option(True, "show a camera as a mirror would")
    delay: float = _option(USUAL_DELAY, "seconds from a beat to a camera's picture", (0, 1))
    seats: str = _option("auto", "auto, circle, or rows x columns such as 2x4", _SEATS)
    tempo: float = _option(USUAL_TEMPO, "seconds a beat", (0.25, 2))
    strictness: str = _option("party", "how late is late", tuple(STRICTNESS))
    lead: str = _option("referee", "who sets the beat", ("referee", "players"))
    tie_points: bool = _option(True, "a tie in Ahyoheek gives everyone a point")
    fullscreen: bool = _option(False, "fill the screen; the kiosk does unless told --windowed")
    display: int = _option(0, "which screen to open on", (0, 15))
    sound: bool = _option(True, "play the beats and the calls")
    hold: float = _option(1.2, "kiosk: seconds for which a choice is held", (0.5, 5))
    patience: float = _option(12.0, "kiosk: seconds before a guest counts as gone", (3, 600))
    title: str = _option("", "the event's name")
    logo: str = _option("", "a picture's path")
    language: str = _option("en", f"{', '.join(LANGUAGES)}, or the path of a .po file")
    voice: bool | str = _option(True, "true, false for beeps, or a folder of recordings")
    games: tuple[str, ...] = _option(KIOSK_GAMES, "kiosk: what is on offer", KIOSK_GAMES)
    figures: int = _option(5, "kiosk: 3 keeps Spock and lizard out", (3, 5))
    leaderboard_since: str = _option("", "kiosk: a date and time before which no win counts")
    souvenirs: bool = _option(False, "offer winners a picture and a clip")
    souvenir_megabytes: int = _option(500, "beyond this, the oldest are deleted", (5, 100_000))

    def changed(self, values: dict[str, Any], where: str = "") -> "Settings":
        """These settings with other values, each checked."""
        known = {option.name: option for option in fields(self)}
        for key in values:
            if key not in known:
                nearest = difflib.get_close_matches(key[:40], known, 1, 0)[0]
                raise InputError(f"{where}{key[:40]!r} is not a setting. Did you mean {nearest}?")
        return replace(self, **{k: _checked(known[k], v, where) for k, v in values.items()})

    def check_games(self) -> None:
        """That the kiosk has something to offer."""
        if not any(name == CHAMPIONSHIP or goes_with(name, self.figures) for name in self.games):
            left_out = f"With figures = {self.figures}, {self.games[0]} is left out"
            raise InputError(f"{left_out}. Add another to games.")


def _games(names: Any) -> tuple[str, ...] | None:
    chosen = tuple(name.strip().lower() for name in ([names] if type(names) is str else names))
    return chosen if chosen and set(chosen) <= set(KIOSK_GAMES) else None


def _title(text: Any) -> str | None:
    title = " ".join(text.split())
    return title if len(title) <= limits.TITLE_CHARACTERS and "\0" not in title else None


def _language(name: Any) -> str | None:
    code = name.strip().lower()
    return code if code in LANGUAGES else name if code.endswith(".po") else None


def _moment(value: Any) -> str:
    return "" if value == "" else datetime.fromisoformat(str(value)).astimezone().isoformat()


# Each gives the value as it is kept, or None; and then what it must be.
_OWN_CHECKS: dict[str, tuple[Callable[[Any], object], str]] = {
    "title": (_title, f"text of up to {limits.TITLE_CHARACTERS} characters"),
    "language": (_language, f"{', '.join(LANGUAGES)} or a .po file"),
    "voice": (lambda v: v if type(v) in (bool, str) else None, "true, false or a folder"),
    "games": (_games, f"a list of some of {', '.join(KIOSK_GAMES)}"),
    "figures": (lambda count: int(count) if count in (3, 5) else None, "3 or 5"),
    "leaderboard_since": (_moment, "a date and time, such as 2026-12-31T18:00"),
}


def _checked(option: "Field[Any]", value: Any, where: str) -> Any:
    kind: type = type(option.default)
    allowed = option.metadata["allowed"]
    if option.name in _OWN_CHECKS:
        check, wanted = _OWN_CHECKS[option.name]
        with suppress(ValueError, TypeError, AttributeError, OverflowError):
            if (checked := check(value)) is not None:
                return checked
        raise InputError(f"{where}{option.name} must be {wanted}, not {repr(value)[:40]}.")
    if option.name == "logo" and type(value) is str and re.search(r"[\0-\x1f]", value):
        raise InputError(f"{where}logo is {value[:40]!r}. Put Windows paths in 'single quotes'.")
    if type(value) is int and (option.name == "source" or kind is float):
        value = kind(value)
    wanted = {bool: "true or false", str: "text in quotes"}.get(kind, "")
    fits = type(value) is kind
    if isinstance(allowed, re.Pattern):
        wanted = option.metadata["about"]
        value = value.lower().replace("×", "x").replace(" ", "") if fits else value
        fits = fits and bool(allowed.fullmatch(value))
    elif allowed and kind is str:
        wanted, value = " or ".join(allowed), value.lower() if fits else value
        fits = value in allowed
    elif allowed:
        wanted = f"a {'whole ' * (kind is int)}number from {allowed[0]} to {allowed[1]}"
        fits = fits and allowed[0] <= value <= allowed[1]
    if not fits:
        raise InputError(f"{where}{option.name} must be {wanted}, not {repr(value)[:40]}.")
    return value


def _toml(text: str) -> str:
    """A word processor curls quotes and hardens spaces. In a valid file, they are meant."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return re.sub("[“”„]", '"', text).replace("\xa0", " ")
    return text


def parse_settings(text: str, name: object, base: Settings) -> Settings:
    try:
        values = tomllib.loads(_toml(text))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1 if place else -1].strip()[:40]
        hint = "Put Windows paths in 'single quotes'." if "\\" in line else "Write key = value."
        raise InputError(f"{name} is not valid TOML at {line!r}: {error}. {hint}") from None
    if re.search(r"[0-9A-Fa-f_]{200}", text):  # Python cannot even print such a number
        raise InputError(f"{name} holds a number that is far too long. Shorten it.")
    version = values.pop("format", SETTINGS_FORMAT)
    if version != SETTINGS_FORMAT:
        raise InputError(f"{name}: format {repr(version)[:20]} is from a newer referee. Upgrade.")
    return with_paths_from(Path(str(name)).parent, base.changed(values, f"{name}: "), values)


def with_paths_from(folder: Path, settings: Settings, keys: Iterable[str]) -> Settings:
    """With the paths under these keys taken from that folder."""
    values: dict[str, Any] = {}
    for key in {"logo", "language", "voice"}.intersection(keys):
        value = getattr(settings, key)
        if isinstance(value, str) and value and not (key == "language" and value in LANGUAGES):
            values[key] = str(folder.absolute() / os.path.expanduser(value))  # noqa: PTH111
    return replace(settings, **values)


def load_settings(folder: Path, file: Path | None = None, preset: str | None = None) -> Settings:
    """The defaults, under the data folder's settings, under a preset, under a named file."""
    own = folder / SETTINGS_FILE
    paths = [own] if own.is_file() and file is None else []
    if preset:
        paths.append(
            resource_path("calibration", f"{preset}.toml") if preset in PRESETS else Path(preset)
        )
        if not paths[-1].exists():
            raise InputError(f"There is no preset {preset}. Use {', '.join(PRESETS)} or a file.")
    settings = Settings()
    for path in [*paths, file] if file else paths:
        settings = parse_settings(read_text(path, limits.SETTINGS_BYTES), path, settings)
    return settings


def update_settings(path: Path, values: Mapping[str, object]) -> None:
    """Change these in the file, and leave the rest of it as it is."""
    import tomlkit

    text = read_text(path, limits.SETTINGS_BYTES) if path.is_file() else ""
    parse_settings(text, path, Settings())
    document = tomlkit.parse(_toml(text) or f"format = {SETTINGS_FORMAT}\n")
    document.update(values)
    write_whole(path, tomlkit.dumps(document))


def save_settings(settings: Settings, path: Path) -> None:
    """A new file has every setting with its meaning. An old one is copied to NAME.bak first."""
    if path.is_file():
        text = read_text(path, limits.SETTINGS_BYTES)
        old = asdict(parse_settings(text, path, Settings()))
        write_whole(path.with_name(path.name + ".bak"), text)
        update_settings(path, {k: v for k, v in asdict(settings).items() if v != old[k]})
        return
    lines = [f"format = {SETTINGS_FORMAT}"]
    for option in fields(settings):
        value = json.dumps(getattr(settings, option.name), ensure_ascii=False)
        lines += ["", f"# {option.metadata['about']}", f"{option.name} = {value}"]
    write_whole(path, "\n".join(lines) + "\n")
