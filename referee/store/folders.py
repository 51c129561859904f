"""Where a user's history, profiles and settings live."""

import os
import re
from pathlib import Path

from referee.errors import InputError

HISTORY_FILE, SETTINGS_FILE, KIOSK_LOG = "history.sqlite3", "settings.toml", "kiosk.log"
PROFILES_FOLDER, CLAIMS_FOLDER, RESULTS_FOLDER = "profiles", "claims", "results"
SOUVENIRS_FOLDER = "souvenirs"


def data_folder(chosen: Path | None) -> Path:
    if chosen is None and os.environ.get("REFEREE_DATA_DIR"):
        chosen = Path(os.environ["REFEREE_DATA_DIR"])
    if chosen is None:
        from platformdirs import user_data_path

        return user_data_path("referee", appauthor=False)
    if chosen.is_file():
        raise InputError(f"The data folder {chosen} is a file. Name a folder.")
    return chosen.expanduser()


def is_own_file(path: Path, folder: Path) -> bool:
    """Whether the data folder keeps something under this name, or may come to."""
    own = (HISTORY_FILE, SETTINGS_FILE, KIOSK_LOG)
    if path.exists() and any((folder / n).exists() and path.samefile(folder / n) for n in own):
        return True
    if not path.resolve().is_relative_to(folder.resolve()):
        return False
    top = "/".join(path.resolve().relative_to(folder.resolve()).parts[:1]).lower()
    damaged = re.match(r"history\.damaged-\d+\.sqlite3", top)
    folders = PROFILES_FOLDER, CLAIMS_FOLDER, RESULTS_FOLDER, SOUVENIRS_FOLDER
    return bool(damaged) or top.startswith(own) or top in folders


def results_page(folder: Path, started: str) -> Path:
    """Of the championship that started then."""
    stamp = re.sub(r"\D", "-", started[:19])
    return (folder / RESULTS_FOLDER / f"championship-{stamp}.html").absolute()
