"""Reads a language: one that is shipped, or the host's own .po file laid over one."""

import gettext
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from referee import limits
from referee.errors import InputError
from referee.language import placeholders
from referee.store.text import read_text

LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français"}


@dataclass(frozen=True)
class Language:
    code: str
    translations: gettext.NullTranslations | None
    lines: Sequence[tuple[str, str]] = ()  # in English, each with its plural
    unknown: Sequence[str] = ()  # those of a host's lines that the screen does not have


def load_language(name: str) -> Language:
    """`name` is one of `LANGUAGES`, or a path. What a file leaves out comes from its `Language`."""
    if name in LANGUAGES:
        return _shipped(name)
    own = _read(Path(name))
    shipped = _shipped(own.code).translations if own.code in LANGUAGES else None
    if own.translations and shipped:
        own.translations.add_fallback(shipped)
    known = set(_shipped("de").lines)
    return replace(own, unknown=[line[0] for line in own.lines if line not in known])


@cache
def _shipped(code: str) -> Language:
    path = Path(__file__).with_name("locale") / f"{code}.po"
    return Language(code, None) if code == "en" else _read(path)


def _read(path: Path) -> Language:
    import polib

    text = read_text(path, limits.TRANSLATION_BYTES)
    try:
        catalogue = polib.pofile(f"{text}\n", encoding="utf-8")
    except (OSError, ValueError, IndexError) as error:
        raise InputError(f"{path} is not a .po file: {str(error)[:80]}.") from None
    for entry in catalogue.translated_entries():
        known = placeholders(entry.msgid + entry.msgid_plural)
        unknown = placeholders(entry.msgstr + "".join(entry.msgstr_plural.values())) - known
        if unknown:
            own = ", ".join(f"{{{name}}}" for name in sorted(known)) or "none"
            where = f"{path}, line {entry.linenum}"
            raise InputError(f"{where}: {{{min(unknown)}}} is unknown. This line has {own}.")
    code = catalogue.metadata.get("Language", "").lower().replace("_", "-").split("-")[0] or "en"
    catalogue.metadata["Content-Type"], catalogue.encoding = "text/plain; charset=UTF-8", "utf-8"
    lines = [(entry.msgid, entry.msgid_plural) for entry in catalogue.translated_entries()]
    try:
        return Language(code, gettext.GNUTranslations(io.BytesIO(catalogue.to_binary())), lines)
    except (ValueError, IndexError):
        raise InputError(
            f"{path}: its Plural-Forms line is not valid. Mend or remove it."
        ) from None
