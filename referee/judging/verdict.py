"""Settles every seat's throw from its holds, and calls the faults."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from referee.judging.countdown import USUAL_TEMPO
from referee.judging.holds import Hold, Trace, holds
from referee.judging.strokes import SLOWEST, TO_THE_TOP
from referee.rules.faults import FaultKind
from referee.rules.figures import Figure

_PATIENCE = 1.0  # seconds past the limit for which a hand is still `late`, and not `missing`
_UNSURE_PATIENCE = 0.4  # seconds past its deadline for which a still, unclear hand is read on
SLACK = 0.02  # seconds by which a frame may come before the moment that it stands for
_PAUSES = 0.42  # of a stroke: a count rests for up to 0.3 of it, and takes a while to rise
_SLOW = 0.7  # seconds a stroke, from which a rise is as gentle as a rebound
_NEXT_LANDING = 0.2  # seconds after the next stroke is due, by which its figure has been read
_SHORTEST_HOLD = 0.3  # seconds: what is briefer than this was only passing
_LOWERING = 0.15  # seconds past the deadline after which a fist that leaves is just being lowered


@dataclass(frozen=True)
class Throw:
    figure: Figure | None = None
    moment: float | None = None  # None if the figure was there well before the beat
    fault: FaultKind | None = None
    open: bool = False  # whether more frames could still change this


@dataclass(frozen=True)
class Verdict:
    throws: Mapping[str, Throw]
    deadlines: Mapping[str, float]
    due: float  # the time of the last frame that is needed, as far as is known now


@dataclass(frozen=True)
class Terms:
    """What a round is judged by."""

    beat: float  # as the camera sees it
    figures: Sequence[Figure]
    limit: float
    watch: float  # seconds after the deadline for which a change is looked out for
    tempo: float = USUAL_TEMPO  # seconds a stroke
    counted: bool = True  # whether the referee counted, so that `tempo` is more than a guess

    @property
    def end(self) -> float:
        """The soonest that a verdict can be final."""
        return self.beat + self.limit + self.watch

    @property
    def pause(self) -> float:
        """Seconds after the beat by which a fist that is still counting is on its way up."""
        return _PAUSES * self.tempo


def judge(traces: Mapping[str, Trace], terms: Terms, now: float) -> Verdict:
    """The round as it stands with the frames up to `now`. It is final once `now` is its `due`."""
    held = {player: holds(trace, terms.figures) for player, trace in traces.items()}
    soonest = terms.beat + terms.limit
    first = {player: _throw(own, terms, soonest, now) for player, own in held.items()}
    honest = {p: t for p, t in first.items() if (t.moment or 0) <= _deadline(p, first, terms)}
    deadlines = {p: _deadline(p, honest | {p: throw}, terms) for p, throw in first.items()}
    throws = {p: _throw(own, terms, deadlines[p], now) for p, own in held.items()}
    due = max(deadlines.values()) + terms.watch
    if any(throw.open for throw in throws.values()):
        due = math.inf
    pausing = any(t.open and t.figure in (Figure.ROCK, Figure.LIZARD) for t in throws.values())
    return Verdict(throws, deadlines, min(due, soonest + _PATIENCE * (1 + pausing)))


def _deadline(player: str, throws: Mapping[str, Throw], terms: Terms) -> float:
    """Lateness is measured between players: with no figure to react to, nobody is late."""
    shown = [
        terms.beat if throw.moment is None else throw.moment
        for other, throw in throws.items()
        if other != player and (throw.figure or throw.fault is FaultKind.UNREADABLE)
    ]
    own = throws[player].moment
    return max(terms.beat, min(shown, default=own or terms.beat)) + terms.limit


def _throw(held: Sequence[Hold], terms: Terms, deadline: float, now: float) -> Throw:
    settled = [hold for hold in held if hold.settled(terms.beat, terms.pause)]
    in_time = [hold for hold in settled if hold.moment is None or hold.moment <= deadline]
    if not in_time:
        return _not_in_time(held, settled, deadline, now)
    hold = in_time[-1]
    later = held[held.index(hold) + 1 :]
    if hold.figure is None:
        formed = [h for h in later if h in settled and h.figure]
        if formed and formed[0].readings[0].reshaped_from(hold.readings[-1]):
            return Throw(formed[0].figure, formed[0].moment, FaultKind.LATE)
        return Throw(None, hold.moment, FaultKind.UNREADABLE, now < deadline + _UNSURE_PATIENCE)
    throw = Throw(hold.figure, hold.moment)
    left = hold.readings[-1].time
    seen_out = left >= deadline + terms.watch - SLACK
    if hold.is_fist:
        moved_off = left < min(now, deadline + _LOWERING) and (bool(later) or not seen_out)
        if paused := _paused(hold, later, settled, terms, now, moved_off):
            return paused
    afterwards = later and later[0].readings[0].time > deadline + terms.watch + _LOWERING
    if seen_out or afterwards:  # it stands, however long others are waited for
        return throw
    return _after_settling(throw, hold, later, terms.beat, now)


def _paused(
    fist: Hold,
    later: Sequence[Hold],
    settled: Sequence[Hold],
    terms: Terms,
    now: float,
    moved_off: bool,
) -> Throw | None:
    """A fist may only be pausing on its way to a late throw. None if there is no sign of that."""
    thrown = [hold for hold in later if hold.figure not in (None, Figure.ROCK, fist.figure)]
    until = _next_landing(fist, later, terms)
    for hold in thrown:
        if hold.readings[0].time < until and hold.lands_with(fist):
            if hold in settled:
                return Throw(hold.figure, hold.moment, FaultKind.LATE)
            until += _NEXT_LANDING
    if now >= until:
        if not moved_off or (later and later[0].in_place_of(fist)):
            return None
        if late := next((hold for hold in thrown if hold in settled), None):
            return Throw(late.figure, late.moment, FaultKind.LATE)
        until = fist.readings[-1].time + _UNSURE_PATIENCE
    return Throw(fist.figure, fist.moment, open=now < until)


def _next_landing(fist: Hold, later: Sequence[Hold], terms: Terms) -> float:
    """By when its next stroke would have been read: a slow, shallow one looks like a rebound."""
    rhythm, beat = fist.paused_until, terms.beat
    if rhythm is not None and rhythm < beat + terms.pause:  # their own strokes have ended
        return -math.inf
    told = terms.tempo if terms.counted else SLOWEST
    stroke = told if rhythm is None else (rhythm - beat) / TO_THE_TOP
    gentle = fist.drifted and (rhythm is not None or stroke >= _SLOW)
    risen = any(hold.rose and hold.is_fist for hold in later)
    if not (gentle or risen or fist.set_off(beat + terms.pause, beat + TO_THE_TOP * stroke)):
        return -math.inf
    return beat + _NEXT_LANDING + (max(stroke, SLOWEST) if risen or rhythm else stroke)


def _after_settling(
    throw: Throw, hold: Hold, later: Sequence[Hold], beat: float, now: float
) -> Throw:
    """Another figure in the same place is a change. Lowering the hand is not."""
    last = hold
    for following in later:
        if not following.in_place_of(last):
            break
        last = following
        if following.figure is hold.figure:
            continue
        if following.figure and following.settled(beat):
            if following.readings[0].reshaped_from(hold.readings[-1]):
                return replace(throw, fault=FaultKind.CHANGED)
            # The same fingers read two ways is more likely our doubt than their trick.
            return Throw(None, throw.moment, FaultKind.UNREADABLE)
        if following is later[-1] and following.readings[-1].time >= now:
            return replace(throw, open=now - following.readings[0].time < _SHORTEST_HOLD)
    return throw


def _not_in_time(
    held: Sequence[Hold], settled: Sequence[Hold], deadline: float, now: float
) -> Throw:
    seen = sum(len(hold.readings) for hold in held)
    if not settled and (seen < 2 or held[-1].readings[-1].time < now - _SHORTEST_HOLD):
        return Throw(fault=FaultKind.MISSING, open=True)
    hold = next((hold for hold in settled if hold.figure), settled[0] if settled else held[-1])
    figure = hold.figure if hold in settled else None
    # An accusation needs movement: fingers that only read differently are our doubt.
    earlier = (other.readings[-1] for other in held[: held.index(hold)])
    reshaped = any(hold.readings[0].reshaped_from(reading) for reading in earlier)
    moved = hold.moment if reshaped else hold.landing
    # Nor is a hand accused that lay still and could never be read: its landmarks only wandered.
    plainly = (
        figure or any(other.figure for other in held if len(other.readings) > 1) or not settled
    )
    if moved is not None and moved > deadline and plainly:
        return Throw(figure, hold.moment, FaultKind.LATE, open=figure is None)
    return Throw(None, hold.landing, FaultKind.UNREADABLE, open=figure is None)
