"""The language of the screen. Records, events and JSON never pass through here."""

import gettext
import re
from collections.abc import Sequence

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_current = gettext.NullTranslations()


def use_language(translations: gettext.NullTranslations | None) -> None:
    """None is plain English."""
    global _current
    _current = translations or gettext.NullTranslations()


def placeholders(text: str) -> set[str]:
    return set(_PLACEHOLDER.findall(text))


def N_(text: str) -> str:
    """Marks a constant for the translators. It is translated where it is shown."""
    return text


def _(text: str, /, **values: object) -> str:
    return _filled(_current.gettext(text) if text else "", values)


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    """The text may hold `{count}`."""
    return _filled(_current.ngettext(one, many, count), {"count": count, **values})


def shown_name(player: str) -> str:
    """The names that the referee gives out itself are stored in English, and shown translated."""
    if number := re.fullmatch(r"Player ([0-9]+)", player):
        return _("Player {number}", number=number[1])
    return _(player) if player in (N_("Computer"), N_("You")) else player


def together(names: Sequence[str]) -> str:
    """As in "Sam, Julie and Abe"."""
    names = [shown_name(name) for name in names]
    if len(names) < 2:
        return "".join(names)
    return _("{some} and {last}", some=", ".join(names[:-1]), last=names[-1])


def capital(text: str) -> str:
    return re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)


def _filled(text: str, values: dict[str, object]) -> str:
    """Unlike `str.format`, this takes a stray brace in a host's own wording for a brace."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)
