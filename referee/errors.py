"""The errors that are shown to people as one or two plain lines."""

import re

# An address may have lost its scheme, a slash to a path, or its end to the length of a message.
_USER = r"(\b\w\w+:[/\\]{1,2}[^/\\\s:]*:)"
_PASSWORDS = (
    re.compile(r"(?i)([?&;_/](?:\w*pass\w*|pwd|token|key|auth)=)[^&\s]*"),
    re.compile(_USER + r"(?!\d+[/\\][^@]*(?:\?|$)).*(?=@)"),
    re.compile(_USER + r"(?!\d+[/\\])[^\s@]*?(?=['\"]?[.,:]?(\s|$))"),
    re.compile(r"((?<![\w/\\:])\w\w+:)(?![/\\])\S+(?=@)"),
)


def without_passwords(text: str) -> str:
    for password in _PASSWORDS:
        text = password.sub(r"\1***", text)
    return text


class RefereeError(Exception):
    """A failure that is not the user's input, such as a camera that will not open."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(without_passwords(a) if isinstance(a, str) else a for a in args))


class InputError(RefereeError, ValueError):
    """Bad usage or bad input. The message names the cause and the remedy."""
