"""Reads small text files, however an editor or a spreadsheet saved them, and writes safely."""

import json
import math
import os
import re
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

from charset_normalizer import from_bytes

from referee.errors import InputError, RefereeError


def read_bytes(path: Path | str, most: int) -> bytes:
    """The file's bytes, or standard input's for "-". More than `most` are refused unread."""
    try:
        if path == "-":
            data = sys.stdin.buffer.read(most + 1)
        elif Path(path).is_dir():
            raise InputError(f"{path} is a folder. Name a file inside it.")
        elif Path(path).stat().st_size > most:
            data = None
        else:
            with Path(path).open("rb") as file:
                data = file.read(most + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if data is None or len(data) > most:
        limit = f"{most // 2**20} MB" if most >= 2**20 else f"{most // 2**10} KB"
        raise InputError(f"{path} is too large: the limit is {limit}.")
    return data


def decode(data: bytes, name: object) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # With a sample of one byte and no limit on its "mess", what decodes decides, and UTF-8 wins.
    # Judged by their looks, a few emoji or accents in UTF-8 are taken for Windows-1252. Almost any
    # bytes pass for UTF-16, so only the form of Unicode that the first bytes show is on offer.
    found = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=[json.detect_encoding(data).removesuffix("-sig"), "cp1252"],
        preemptive_behaviour=False,
    ).best()
    text = re.sub("\r\n?", "\n", str(found)).replace("\ufeff", "").rstrip("\x1a")
    if found is None or any(unicodedata.category(c) == "Cc" for c in set(text) - set("\n\t\f")):
        raise InputError(
            f"{name} is not a text file, or is UTF-16 with no byte-order mark. "
            "Save it as plain text or CSV, in UTF-8."
        )
    return text


def read_text(path: Path | str, most: int) -> str:
    return decode(read_bytes(path, most), path)


def write_whole(path: Path, text: str) -> None:
    """Write all of it or leave the old file as it was."""
    partial = path.with_name(path.name + ".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)  # only now: Windows does not move a file that is open
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise RefereeError(f"{path} cannot be written: {error.strerror}.") from None
