"""Reads small text files, however an editor or a spreadsheet saved them, and writes safely."""

import codecs
import os
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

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
    head = data[:200]
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif head.count(0) > len(head) / 5:
        encodings = ["utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")
        if not any(unicodedata.category(c) == "Cc" for c in set(text) - set("\n\t\f")):
            return text
    raise InputError(f"{name} is not a text file. Save it as plain text or CSV.")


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
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise RefereeError(f"{path} cannot be written: {error.strerror}.") from None
