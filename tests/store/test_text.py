import errno
import random
from pathlib import Path

import pytest

from referee.errors import InputError, RefereeError
from referee.store.text import decode, write_whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize(
    "text", ["", "Иван,李明\nr,p\n", "Zoë\tJosé\n✊🏽\t✌️\n", "✊,✊\n", "✊✋", "Ömer,Иван\nr,p"]
)
def test_text_comes_back_with_plain_newlines(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "file") == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("mark", ["\ufeff", ""])
@pytest.mark.parametrize("text", ["Zoë,Иван\nr,✊", "Иван,李明\nr,p", "✊,✋\n✋,✋\n", "🪨 📄\n"])
def test_wide_text_with_or_without_its_byte_order_mark(encoding, mark, text):
    assert decode(f"{mark}{text}".encode(encoding), "file") == text


def test_an_accent_far_into_a_long_file_counts():
    text = "r,p\n" * 100_000 + "# Zoë"
    assert decode(text.encode(), "file") == decode(text.encode("cp1252"), "file") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_few_bytes_are_enough(encoding):
    rng = random.Random(1)
    names = ["Bo", "Éé", "Ægir", "Müller", "René", "Ñ", "O’Neil", "#", "|", '"Þór"', "–"]
    for _ in range(200):
        text = rng.choice(",;\t ").join(rng.sample(names, 2)) + rng.choice(["\nr,p", "\nr,sc"])
        assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04\x14\0\0\0", bytes(64), bytes(range(256))],
)
def test_a_binary_file_is_not_text(data):
    with pytest.raises(InputError, match="not a text file"):
        decode(data, "file")


def test_the_new_file_is_closed_before_it_is_moved(monkeypatch):
    opened, real_open, real_replace = [], Path.open, Path.replace

    def watched_open(path, *args, **options):
        opened.append(real_open(path, *args, **options))
        return opened[-1]

    def windows_replace(path, target):
        assert opened
        assert all(file.closed for file in opened)
        return real_replace(path, target)

    monkeypatch.setattr(Path, "open", watched_open)
    monkeypatch.setattr(Path, "replace", windows_replace)
    write_whole(Path("page.html"), "new")
    assert Path("page.html").read_text() == "new"


def test_a_file_that_another_program_holds_is_kept_and_reported(monkeypatch):
    def refuse(path, target):
        raise PermissionError(errno.EACCES, "Access is denied")

    Path("page.html").write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(RefereeError, match="cannot be written: Access is denied"):
        write_whole(Path("page.html"), "new")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"page.html": "old"}
