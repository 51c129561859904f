"""Takes a referee through a recording, where nobody has to be waited for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from referee.judging.verdict import Terms
from referee.match.loop import Referee
from referee.match.record import Match, Round
from referee.match.stage import Closed
from referee.rules.figures import Figure
from referee.tracking.rounds import RoundReader

_LAST_STROKE = 0.3  # seconds
_COMING_AND_GOING = 2.2  # seconds before and after a throw in which hands move for it
_GETTING_READY = 5.0  # seconds round one in which fists are only being made for the next
_APART = 0.7  # seconds between two showings


def rounds(referee: Referee, beats: Sequence[float] | None) -> Iterator[Round]:
    """Its rounds on these beats, or on the players' own."""
    try:
        while beats is None and not referee.match.finished:
            yield referee.listen()
    except Closed:
        if played := referee.last_throw():
            yield played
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


def unexplained(moments: Iterable[float], match: Match) -> list[float]:
    """Those that are neither the count before one of its rounds, nor the end of one."""
    return [m for m in moments if all(abs(m - time) >= _COMING_AND_GOING for time in _times(match))]


def shown_together(
    round_reader: RoundReader, moments: Sequence[float], terms: Terms, match: Match
) -> list[float]:
    """The moments at which a round would be scored, and half the hands have only just arrived."""
    found: list[float] = []
    last: Mapping[str, Figure | None] = {}
    for moment in moments:
        if found and moment < found[-1] + _APART:
            continue
        judged = round_reader.judge(replace(terms, beat=moment), round_reader.players)
        if judged is None or judged.faults:
            continue
        # Fingers that open in place make no stroke, and so have no moment.
        opened = {player for player, hand in round_reader.seating.hands.items() if hand.changed}
        fresh = {*judged.moments, *(opened if judged.throws != last else ())}
        if 2 * len(fresh) >= len(round_reader.players):
            last = judged.throws
            between = any(abs(moment - time) < _GETTING_READY for time in (*found, *_times(match)))
            found += [moment] * (not between or set(judged.throws.values()) != {Figure.ROCK})
    return found


def _times(match: Match) -> list[float]:
    return [played.time for played in match.rounds if played.time is not None]
