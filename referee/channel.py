"""Where the refereeing thread and the screen meet: a view goes one way, commands the other."""

import threading
from collections import deque

from referee.commands import Command
from referee.views import View

_POLL = 0.02  # seconds between looks for a command, when there are no frames to wait for


class Closed(Exception):
    """The window was closed or the source has ended."""


class ViewChannel:
    def __init__(self, watched: bool = False) -> None:
        self.watched = watched  # whether anyone is at the screen
        self.view: View | None = None  # replaced whole, so the screen never sees half a change
        self._commands: deque[Command] = deque()
        self.closing = threading.Event()

    def send(self, command: Command) -> None:
        self._commands.append(command)

    def put_back(self, command: Command) -> None:
        self._commands.appendleft(command)

    def take(self) -> Command | None:
        """The next command. Those that were sent before the closing still count."""
        closing = self.closing.is_set()
        if self._commands:
            return self._commands.popleft()
        if closing:
            raise Closed
        return None

    def wait(self) -> Command:
        while (command := self.take()) is None:
            self.closing.wait(_POLL)
        return command
