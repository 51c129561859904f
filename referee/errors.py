"""The errors that are shown to people as one or two plain lines."""


class RefereeError(Exception):
    """A failure that is not the user's input, such as a camera that will not open."""


class InputError(RefereeError, ValueError):
    """Bad usage or bad input. The message names the cause and the remedy."""
