"""Text in any script: each letter comes from the first font on this machine that has it."""

import itertools
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import font_fredoka_one
import pygame
import pygame.freetype
from PIL import Image, ImageDraw, ImageFont, features

from referee.screen.theme import Colour

_OWN_FONT: str = font_fredoka_one.font_files["FredokaOne"]
# It has Greek, Cyrillic and more accents, on a machine with no fonts at all.
_PLAIN_FONT = str(Path(pygame.__file__).parent / pygame.font.get_default_font())
# Tried in this order before all others: the broad fonts of Linux, Windows and macOS.
_BROAD_FONTS = (
    "notosans",
    "dejavusans",
    "notosanscjk",
    "segoeui",
    "microsoftyahei",
    "arialunicode",
)
_JOINED_SCRIPTS = range(0x0590, 0x1E00)  # Hebrew and Arabic to the scripts of South Asia
_LINE = 1.32  # a line's height in font sizes, with room for accents


def joins_scripts() -> bool:
    """Pillow needs the system's FriBiDi to join letters, and to write from right to left."""
    return bool(features.check("raqm"))


@cache
def _system_fonts() -> list[str]:
    def rank(name: str) -> tuple[bool, bool, str]:
        return name not in _BROAD_FONTS, not name.startswith(_BROAD_FONTS), name

    names = sorted(pygame.font.get_fonts(), key=rank)
    return [path for name in names if (path := pygame.font.match_font(name, bold=True))]


@lru_cache(maxsize=4096)
def _has(path: str, letter: str) -> bool:
    pygame.freetype.init()
    try:
        font = pygame.freetype.Font(path, 20)
        return font.scalable and font.get_metrics(letter)[0] is not None
    except (OSError, pygame.error, RuntimeError, ValueError):
        return False


_found = [_OWN_FONT, _PLAIN_FONT]


@lru_cache(maxsize=4096)
def _font_with(letter: str) -> str:
    if letter.isascii():
        return _OWN_FONT
    # pygame's font has a few letters of the joined scripts, which would break their words apart.
    known = _found[2:] if ord(letter) in _JOINED_SCRIPTS else _found
    path = next((path for path in known if _has(path, letter)), None)
    if path is None:
        path = next((path for path in _system_fonts() if _has(path, letter)), _PLAIN_FONT)
        if path not in _found:
            _found.append(path)
    return path


@lru_cache(maxsize=96)
def _font(path: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


def _runs(words: str) -> list[tuple[str, str]]:
    paths: list[str] = []
    for letter in words:
        joins = paths and (letter == " " or unicodedata.category(letter)[0] in "MC")
        if paths and paths[-1] != _OWN_FONT and not letter.isascii():
            joins = joins or _has(paths[-1], letter)
        paths.append(paths[-1] if joins else _font_with(letter))
    pairs = itertools.groupby(zip(paths, words, strict=True), key=lambda pair: pair[0])
    return [(path, "".join(letter for _, letter in run)) for path, run in pairs]


@lru_cache(maxsize=2048)
def width_of(words: str, size: int) -> float:
    return sum(_font(path, size).getlength(run) for path, run in _runs(words))


@lru_cache(maxsize=256)
def lettered(words: str, size: int, colour: Colour, room: int) -> pygame.Surface:
    image = line_of(words, size, colour, room)
    # In the window's own order of channels, it is drawn twenty times as fast.
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


def line_of(words: str, size: int, colour: Colour, room: int) -> Image.Image:
    """One line that fits `room` pixels: smaller if it must be, and then cut short."""
    words = unicodedata.normalize("NFC", words)
    size = max(6, int(size * min(1, max(0.55, room / (width_of(words, size) + 2)))))
    while len(words) > 2 and width_of(words, size) > room:
        words = words[:-2].rstrip() + "…"
    image = Image.new("RGBA", (int(width_of(words, size)) + 2, int(size * _LINE)), (*colour, 0))
    pen, x = ImageDraw.Draw(image), 0.0
    for path, run in _runs(words):
        pen.text((x, size * 1.02), run, colour, _font(path, size), anchor="ls")
        x += _font(path, size).getlength(run)
    return image


def wrapped(words: str, size: int, room: int) -> list[str]:
    lines = [""]
    for word in words.split(" "):
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and width_of(longer, size) > room:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines
