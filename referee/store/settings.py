"""One TOML file of settings. A venue preset is the same kind of file."""

import difflib
import json
import re
import tomllib
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from referee import limits
from referee.errors import InputError
from referee.judging.countdown import USUAL_DELAY, USUAL_TEMPO
from referee.judging.strictness import STRICTNESS
from referee.resources import resource_path
from referee.store.folders import SETTINGS_FILE
from referee.store.text import read_text, write_whole

SETTINGS_FORMAT = 1
PRESETS = ("laptop", "party", "table")
_SEATS = re.compile(r"auto|circle|[1-9]\d?x[1-9]\d?")


def _option(default: Any, about: str, allowed: Any = None) -> Any:
    """`allowed` is a range for a number, a tuple of choices or a pattern for text."""
    return field(default=default, metadata={"about": about, "allowed": allowed})


@dataclass(frozen=True)
class Settings:
    source: str = _option("0", "a camera number, a stream URL or a video file")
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

    def changed(self, values: dict[str, Any], where: str = "") -> "Settings":
        """These settings with other values, each checked."""
        known = {option.name: option for option in fields(self)}
        for key in values:
            if key not in known:
                nearest = difflib.get_close_matches(key[:40], known, 1, 0)[0]
                raise InputError(f"{where}{key[:40]!r} is not a setting. Did you mean {nearest}?")
        return replace(self, **{k: _checked(known[k], v, where) for k, v in values.items()})


def _checked(option: "Field[Any]", value: Any, where: str) -> Any:
    kind: type = type(option.default)
    allowed = option.metadata["allowed"]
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


def parse_settings(text: str, name: object, base: Settings) -> Settings:
    try:
        values = tomllib.loads(text.replace("“", '"').replace("”", '"'))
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
    return base.changed(values, f"{name}: ")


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


def save_settings(settings: Settings, path: Path) -> None:
    """Write every setting with its meaning. A file that was there is kept as NAME.bak."""
    lines = [f"format = {SETTINGS_FORMAT}"]
    for option in fields(settings):
        value = json.dumps(getattr(settings, option.name), ensure_ascii=False)
        lines += ["", f"# {option.metadata['about']}", f"{option.name} = {value}"]
    if path.is_file():
        write_whole(path.with_name(path.name + ".bak"), read_text(path, limits.SETTINGS_BYTES))
    write_whole(path, "\n".join(lines) + "\n")
