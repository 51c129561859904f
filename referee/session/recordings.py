"""Takes a session through a recording, where nobody has to be waited for."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from numbers import Real

from referee.channel import Closed
from referee.commands import Correct, TypedRound
from referee.errors import InputError
from referee.judging.verdict import Terms
from referee.rules.events import Event
from referee.rules.figures import Figure
from referee.rules.record import Match
from referee.session.driver import Driver
from referee.session.reading import Rounds
from referee.tracking.rounds import RoundReader

_ONE_THROW = 0.5  # seconds: nobody throws twice within this
_FOLLOWED = 0.1  # seconds between the frames in which people are followed
_LAST_STROKE = 0.3  # seconds
_COMING_AND_GOING = 2.2  # seconds before and after a throw in which hands move for it
_GETTING_READY = 5.0  # seconds round one in which fists are only being made for the next
_APART = 0.7  # seconds between two showings


def checked_beats(beats: Iterable[float], warn: Callable[[str], None]) -> list[float]:
    """In order, and one for each throw."""
    if isinstance(beats, str) or not isinstance(beats, Iterable):
        raise InputError(f"beats must be a list of seconds, not {beats!r}.")
    beats = list(beats)
    for beat in beats:
        if not (isinstance(beat, Real) and 0 <= beat < math.inf):
            raise InputError(f"A beat must be seconds from the start, 0 or more, not {beat!r}.")
    beats = sorted(map(float, beats))
    kept = beats[:1]
    for before, beat in pairwise(beats):
        if round(beat - before, 6) >= _ONE_THROW:
            kept.append(beat)
        else:
            warn(f"The beats at {before:g} and {beat:g} s are too close for two throws: one round.")
    return kept


def play_through(driver: Driver, beats: Sequence[float] | None) -> Iterator[Event]:
    """Its events, on these beats or on the players' own, each as soon as it has happened."""
    session = driver.session
    yield from driver.publish(session.begin())
    try:
        while beats is None and not session.match.finished:
            yield from driver.step()
    except Closed:
        yield from driver.publish(session.last_throw())
    for beat in beats or ():
        if not session.match.finished:
            yield from driver.publish(session.throw_at(beat))


def judge_again(
    driver: Driver, rounds: Rounds, recorded: Match, seen_beats: Sequence[float | None]
) -> None:
    """Its rounds on the beats of the live match, with the computer's and the host's say.

    Rounds that it does not show, because they were typed or played earlier, count as they were.
    """
    session, match = driver.session, driver.session.match
    names = dict(zip(recorded.players, match.players, strict=True))
    driver.publish(session.begin())
    for old, seen in zip(recorded.rounds, seen_beats, strict=True):
        at_fault, count = {fault.player for fault in old.faults}, len(match.rounds)
        throws = {names[p]: f for p, f in old.throws.items() if f and p not in at_fault}
        if match.finished or not set(throws.values()) <= set(match.game.figures):
            throws = {}
        if old.time is None or seen is None:
            driver.publish(session.obey(TypedRound(throws)))
        elif not match.finished:
            with suppress(Closed):
                while driver.clock.now < seen - _LAST_STROKE:  # as they were live
                    rounds.follow(driver.clock.frame_in(_FOLLOWED))
            locked = {p: figure for p, figure in throws.items() if p not in rounds.players}
            driver.publish(session.throw_at(old.time, seen, locked))
            for player, figure in throws.items() if old.corrected else ():
                for notes in session.log.notes[count:]:
                    driver.publish(session.obey(Correct(notes.key, player, figure)))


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
