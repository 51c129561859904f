"""Where a user's history, profiles and settings live."""

import os
from pathlib import Path

from referee.errors import InputError


def data_folder(chosen: Path | None) -> Path:
    if chosen is None and os.environ.get("REFEREE_DATA_DIR"):
        chosen = Path(os.environ["REFEREE_DATA_DIR"])
    if chosen is None:
        from platformdirs import user_data_path

        return user_data_path("referee", appauthor=False)
    if chosen.is_file():
        raise InputError(f"The data folder {chosen} is a file. Name a folder.")
    return chosen.expanduser()
