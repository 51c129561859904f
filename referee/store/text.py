"""Reads small text files, however an editor or a spreadsheet saved them, and writes safely."""

import os
import re
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

from referee.errors import InputError, RefereeError

_ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"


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
    import chardet  # only now, since most commands read no text

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    refusal = InputError(f"{name} is not a text file. Save it as plain text or CSV, in UTF-8.")
    try:
        text = data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise refusal from None
    text = re.sub("\r\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")
    if any(unicodedata.category(c) == "Cc" for c in set(text) - set("\n\t\f")):
        raise refusal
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
