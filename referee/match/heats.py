"""Runs a championship live: the bracket, then a heat, until there is a champion."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.match.championship import Championship
from referee.match.loop import Referee
from referee.match.record import Match
from referee.match.stage import Closed, Stage
from referee.rules.bracket import Bracket
from referee.video.buffer import FrameBuffer

_BRACKET_SECONDS = 8.0  # for the next three to step up; a key cuts it short
_CHEER_SECONDS = 3.0


@dataclass(frozen=True)
class BracketView:
    bracket: Bracket


def run_heats(
    championship: Championship,
    stage: Stage,
    buffer: FrameBuffer,
    referee_for: Callable[[Match], Referee],
    linger: float,
) -> None:
    def show_bracket(seconds: float) -> None:
        now = since = buffer.now()
        stage.view = BracketView(championship.bracket)
        while now < since + seconds and not stage.command():
            frame = buffer.at(now + 0.1)
            if frame is None:
                raise Closed
            now = frame.time

    while not championship.bracket.champion:
        show_bracket(_BRACKET_SECONDS)
        referee = referee_for(championship.next_match())
        referee.begin()
        try:
            referee.run(_CHEER_SECONDS)
        finally:
            referee.end()
            championship.note(referee.match)
    show_bracket(linger)
