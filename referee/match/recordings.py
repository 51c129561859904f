"""Takes a referee through a recording, where nobody has to be waited for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from referee.match.loop import Referee
from referee.match.record import Match, Round
from referee.match.stage import Closed

_LAST_STROKE = 0.3  # seconds


def rounds(referee: Referee, beats: Sequence[float] | None) -> Iterator[Round]:
    """Its rounds on these beats, or on the players' own."""
    with suppress(Closed):
        while beats is None and not referee.match.finished:
            yield referee.listen()
    for beat in beats or ():
        if not referee.match.finished and (played := referee.round_at(beat)):
            yield played


def judge_again(referee: Referee, recorded: Match, seen_beats: Sequence[float | None]) -> None:
    """Its rounds on the beats of the live match, with the computer's and the host's say."""
    names = dict(zip(recorded.players, referee.match.players, strict=True))
    for old, seen in zip(recorded.rounds, seen_beats, strict=True):
        if referee.match.finished or old.time is None or seen is None:
            continue
        at_fault = {fault.player for fault in old.faults}
        throws = {names[p]: f for p, f in old.throws.items() if f and p not in at_fault}
        locked = {
            p: figure for p, figure in throws.items() if p not in referee.round_reader.players
        }
        with suppress(Closed):
            referee.rest(seen - _LAST_STROKE)  # people are followed, as they were live
        played = referee.round_at(old.time, seen, referee.lock_in() | locked)
        if played and old.corrected:
            referee.correct({p: figure for p, figure in throws.items() if p in played.throws})
