"""The match session: a frame or a command goes in, and events and a view come out."""

import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from referee import commands
from referee.judging.countdown import Countdown, Delay
from referee.language import _
from referee.rules import computer, record
from referee.rules.events import Event, end_event, start_event
from referee.rules.figures import Figure
from referee.rules.record import Round
from referee.session import unattended
from referee.session.clock import FrameClock
from referee.session.consent import Consent
from referee.session.log import MatchLog, Notes
from referee.session.policy import Policy
from referee.session.reading import Glance, Rounds, Thrown
from referee.session.states import (
    Asking,
    Counting,
    Ending,
    Held,
    Helping,
    Listening,
    Over,
    Paused,
    Replaying,
    Reviewing,
    Showing,
    Stalled,
    State,
    Typing,
    Waiting,
    Won,
)
from referee.session.viewing import SKIPS, Sight, view_of
from referee.video.frames import Frame, Trouble
from referee.views import KioskView, MatchView

# All in seconds.
_TICK, _NEARLY = 0.1, 0.02  # between the frames that are looked at, and within which it is time
_OPENING, _AFTER_A_BREAK = 1.0, 2.0  # before a countdown
_SHOWN = {"scored": 2.5, "void": 3.2, "forfeit": 3.2}  # from the beat to the next countdown
_BIG_MOMENT = 1.3  # more, for a match point, a Declaration or a player who is out
_SOONER_IF_WON, _SOONER_IF_THEY_LEAD = 0.3, 0.7
_LEAST_SHOWN = 1.4  # however late the call comes; after a foul, the replay then follows
_WITH_REPLAY = 4.1  # more, for about 1.2 s slowed three times
_CALL_DRAWN = 0.25  # for which drawing the call has the processor to itself
_HELP, _LEAST_HELP = 6.0, 1.0
_CHEER, _ASKED, _ANSWERED = 2.5, 10.0, 2.5  # before the question of a souvenir, for it, and after
_IN_VIEW = 1.0  # for which a hand that was seen counts as ready
_SEARCHES_APART = 0.5  # while listening
_ON_TIME = 0.8  # of a beat, by which a countdown may start behind its plan


class MatchSession:
    """One match. A player who has no seat is played by the computer."""

    def __init__(self, log: MatchLog, rounds: Rounds, clock: FrameClock, policy: Policy) -> None:
        self.log, self.match, self.rounds, self.policy = log, log.match, rounds, policy
        self._clock = clock
        self._delay, self._rng = Delay(policy.delay), random.Random(policy.seed)
        self._locked: Mapping[str, Figure] = {}  # the computer's next throw
        self._seen: dict[str, float] = {}  # when each player's hand was last up
        self._searched = -math.inf
        self._may_ask = policy.keep is not None
        self._events: list[Event] = []
        clock.reach(clock.present)
        self.state: State = Waiting(clock.now + _OPENING)
        self._sight = Sight(clock.now, rounds.places)

    @property
    def view(self) -> MatchView | KioskView:
        return view_of(self.state, self.log, self._sight, self.policy, self._clock.now)

    @property
    def ending(self) -> Ending | None:
        return self.state.ending if isinstance(self.state, Over) else None

    @property
    def wake(self) -> float:
        """The time of the frame that it wants next."""
        match self.state:
            case Counting(countdown, spoken):
                due = countdown.beats[min(spoken, len(countdown.chant) - 1)]
            case Waiting(until) | Showing(until) | Replaying(until) if not self._is(until):
                due = until
            case _:
                due = math.inf
        return min(due, self._clock.now + _TICK)

    def begin(self) -> list[Event]:
        self._events.append(start_event(self.match, self._clock.now))
        self._lock_in()
        self._go_on(_OPENING)
        return self._told()

    def advance(self, frame: Frame) -> list[Event]:
        self.log.pack()
        state = self.state
        if isinstance(state, Counting) and state.spoken == len(state.countdown.chant):
            if not self._read(state.countdown.throw, counted=True):
                self._go_on()
        elif frame.trouble and isinstance(state, Waiting | Counting | Listening | Stalled):
            self._enter(Stalled(frame.trouble))
        else:
            if not frame.trouble:
                self.rounds.follow(frame)
            self._step(state, frame)
            if self._may_be_cheering and not frame.trouble:
                self.rounds.spot_hands(frame)
            self._sight = replace(self._sight, places=self.rounds.places)
        return self._told()

    def obey(self, command: commands.Command) -> list[Event]:
        """In every state alike."""
        state = self.state
        match command:
            case commands.RoundCommand(key):
                if (index := self.log.index(key)) is None:
                    self._sight = replace(self._sight, notice=_("That round has been undone"))
                else:
                    self._amend(command, index)
            case commands.Pause() if not isinstance(state, Held):
                self._enter(Paused())
            case commands.Resume() if isinstance(state, Paused):
                self._go_on()
            case commands.GoOn() if isinstance(state, Held):
                self._go_on()
            case commands.GoOn() if self.match.finished:
                self._end(Ending.DONE)
            case commands.TypeIn() if not self.match.finished:
                self._enter(Typing())
            case commands.TypedRound(throws) if self._is_a_round(throws):
                self._add(record.judged(self.match, throws), Notes())
                self._settle()
            case commands.Restart(players) if set(players) == set(self.match.players):
                self._end(Ending.RESTART)
            case commands.Back():
                self._end(Ending.LEFT)
        return self._told()

    def throw_at(
        self, beat: float, seen: float | None = None, locked: Mapping[str, Figure] | None = None
    ) -> list[Event]:
        """For a recording: read the round on this beat. With `seen`, it was once counted live."""
        self._locked = {**self._locked, **(locked or {})}
        self._read(beat, seen is not None, seen)
        return self._told()

    def last_throw(self) -> list[Event]:
        """When a recording has ended: a throw that came too near its end to be listened for."""
        self._hear(None)
        return self._told()

    def _step(self, state: State, frame: Frame) -> None:
        match state:
            case Waiting():
                self._wait(state, frame)
            case Counting():
                self._count(state)
            case Listening():
                self._listen(frame)
            case Showing() | Replaying():
                self._show(state, frame)
            case Helping(until) if self._is(until) or self._is_skipped(frame):
                self._go_on(0.0 if self._is(until) else _OPENING)
            case Won(consent=Consent() as consent):
                self._watch_hands(consent, frame, asked=False)
                if self._is(self._sight.since + _CHEER):
                    self._enter(Asking(self._clock.present + _ASKED, consent))
            case Won(until) if self._is(until):
                self._end(Ending.DONE)
            case Asking():
                self._hear_answer(state, frame)
            case Stalled():
                self._go_on()

    def _wait(self, state: Waiting, frame: Frame) -> None:
        self._get_ready(state.until, frame)
        if self._is(state.until):
            self._start_if_ready(state.until)

    def _get_ready(self, start: float, frame: Frame) -> None:
        if self._is(start - _IN_VIEW / 2) and not frame.trouble:
            glance = self.rounds.glance(frame, self._humans)
            self._seen |= dict.fromkeys(glance.hands, self._clock.now)
            self._sight = replace(self._sight, glance=glance)

    def _start_if_ready(self, planned: float) -> None:
        clock, policy = self._clock, self.policy
        absent = [p for p in self._humans if clock.now - self._seen.get(p, -math.inf) >= _IN_VIEW]
        if absent and not self._is(planned + policy.patience):
            return
        if gone := [player for player in absent if player not in self._sight.glance.doubts]:
            self._let_go(gone)
            return
        # Keeping to the plan makes a recording of a match play out as the match did.
        start = planned if clock.present - planned < _ON_TIME * policy.tempo else clock.present
        countdown = Countdown(start, policy.tempo, self.match.game.chant)
        self.rounds.bind()
        self._enter(Counting(countdown))
        beats = [round(beat, 3) for beat in countdown.beats]
        self._emit("countdown", beats=beats, in_play=list(self.match.standing.in_play))

    def _count(self, state: Counting) -> None:
        countdown = state.countdown
        due = sum(self._is(beat) for beat in countdown.beats)
        for word in countdown.chant[state.spoken : due]:
            self._emit("beat", word=word)
        self._enter(Counting(countdown, due))

    def _read(self, beat: float, counted: bool, seen: float | None = None) -> bool:
        seen = beat + self._delay.seconds if seen is None else seen
        thrown = self.rounds.read(self.policy.terms(self.match.game, seen, counted), self._humans)
        if thrown:
            self._delay = self._delay.after(beat, thrown.moments.values())
            self._score(thrown, beat)
        return thrown is not None

    def _listen(self, frame: Frame) -> None:
        if self._hear(frame):
            return
        clock, rounds = self._clock, self.rounds
        # Whoever was missing may be holding a hand up somewhere else, to get their name back.
        someone_lost = any(None in played.throws.values() for played in self.match.rounds[-1:])
        if rounds.pumping:  # a skeleton would trail behind the fist
            self._sight = replace(self._sight, glance=Glance())
        elif (self.policy.watched or someone_lost) and clock.present - clock.now < _TICK:
            search = clock.now - self._searched > _SEARCHES_APART
            self._searched = clock.now if search else self._searched
            self._sight = replace(self._sight, glance=rounds.glance(frame, self._humans, search))

    def _hear(self, frame: Frame | None) -> bool:
        """Whether a round on the players' own beat has been scored."""
        beat = self.rounds.own_beat(frame)
        if beat is None:
            return False
        thrown = self.rounds.read_own(self.policy.terms(self.match.game, beat), self._humans)
        if thrown:
            self._score(thrown, thrown.time)
        return thrown is not None

    def _score(self, thrown: Thrown, time: float) -> None:
        everyone = {**self._locked, **thrown.throws}
        throws = {player: everyone[player] for player in self.match.standing.in_play}
        played = record.judged(self.match, throws, thrown.faults, self.policy.strictness.forfeits)
        offsets = {player: moment - thrown.beat for player, moment in thrown.moments.items()}
        self._clock.reach(thrown.read_until)
        notes = Notes(thrown.beat, thrown.evidence, thrown.doubted)
        self._add(replace(played, time=time, offsets=offsets), notes)
        self._announce(time)

    def _add(self, played: Round, notes: Notes) -> None:
        self._events += self.log.add(played, notes, self._clock.now)
        self._lock_in()

    def _announce(self, time: float) -> None:
        """Show the last round, which was thrown or changed at this time."""
        played = self.match.rounds[-1]
        until = time + (
            _SHOWN["scored"] + _WITH_REPLAY if played.has_foul else _SHOWN[played.status]
        )
        if self.match.finished or self.policy.players_lead:
            until -= _SOONER_IF_WON if self.match.finished else _SOONER_IF_THEY_LEAD
        elif (shown := self.log.shown()) and shown.story.is_big:
            until += _BIG_MOMENT
        self._enter(Showing(max(until, self._clock.present + _LEAST_SHOWN)), afresh=True)

    def _show(self, state: Showing | Replaying, frame: Frame) -> None:
        policy, finished = self.policy, self.match.finished
        if policy.enough and policy.enough(self.log):
            if self._is(state.until) or not policy.linger:
                self._end(Ending.DONE)
            return
        if not (finished or frame.trouble):
            if not policy.players_lead:
                self._get_ready(state.until, frame)
            elif self._hear(frame):
                return
        if self._is(state.until) or (finished and not policy.linger):
            self._next_round(state.until)
        elif isinstance(state, Showing) and self._is(self._sight.since + _LEAST_SHOWN):
            shown = self.log.shown()
            if shown and shown.played.has_foul and shown.evidence and shown.evidence.footage:
                self._enter(Replaying(state.until))

    def _next_round(self, start: float) -> None:
        policy, log = self.policy, self.log
        watching = policy.unattended and not self.match.finished
        if watching and (player := unattended.hopeless_player(log)):
            self._let_go([player])
        elif watching and unattended.is_stalemate(log):
            self._end(Ending.ABANDONED)
        elif watching and unattended.needs_help(log):
            self._enter(Helping(self._clock.present + _HELP))
        elif self.match.finished or policy.players_lead:
            self._go_on()
        else:
            self._enter(Waiting(start))
            self._start_if_ready(start)

    def _is_skipped(self, frame: Frame) -> bool:
        if frame.trouble or not self._is(self._sight.since + _LEAST_HELP):
            return False
        return any(
            h.figure is SKIPS for h in self.rounds.glance(frame, self._humans).hands.values()
        )

    def _consent(self) -> Consent | None:
        shown, left = self.log.shown(), {played.left for played in self.match.rounds}
        if not (self._may_ask and shown and shown.evidence):
            return None
        return Consent([p for p in self.rounds.players if p not in left], self._clock.now)

    def _watch_hands(self, consent: Consent, frame: Frame, asked: bool) -> None:
        glance = Glance() if frame.trouble else self.rounds.glance(frame, consent.players)
        consent.update(glance.hands, self._clock.now, asked)
        self._sight = replace(self._sight, glance=glance)

    def _hear_answer(self, state: Asking, frame: Frame) -> None:
        consent, keep = state.consent, self.policy.keep
        self._watch_hands(consent, frame, asked=True)
        self._sight = replace(self._sight, notice=_("Hands down, then up again") * consent.kept_up)
        if consent.given or self._is(state.until):
            self._may_ask = False
            kept = consent.given and keep is not None and keep(self.log, consent.players)
            linger = _ANSWERED if self.policy.linger < math.inf else math.inf
            self._enter(Won(self._clock.present + linger))
            notice = _("Your picture is saved") if kept else _("No picture was saved")
            self._sight = replace(self._sight, notice=notice)

    def _let_go(self, players: Sequence[str]) -> None:
        """Take out players who have walked off, if the others can go on."""
        going_on = len(players) < len(self._humans) and not self.policy.enough
        for player in players:
            if going_on and not self.match.finished:
                played = record.departure(self.match, player, self._clock.now)
                going_on = played is not None
                if played:
                    self._add(played, Notes())
        if going_on:
            self._announce(self._clock.now)
        else:
            self._end(Ending.ABANDONED)

    def _amend(self, command: commands.RoundCommand, index: int) -> None:
        log, now = self.log, self._clock.now
        match command:
            case commands.Review(key):
                self._enter(Reviewing(key), afresh=True)
                return
            case commands.Undo():
                self._events += log.undo(index, now)
                if not isinstance(self.state, Paused | Typing):
                    self._go_on()
            case commands.Correct(_, player, figure) if player in self.match.rounds[index].throws:
                self._events += log.correct(index, player, figure, now)
                self._settle()
        self._lock_in()
        lost = _("Later rounds that no longer fit are left out: {count}", count=len(log.dropped))
        self._sight = replace(self._sight, notice=lost if log.dropped else "")

    def _settle(self) -> None:
        """After the host has changed the match: show that, unless they are still at work on it."""
        state = self.state
        if isinstance(state, Reviewing):
            busy = self.log.index(state.round) is not None
        else:
            busy = isinstance(state, Paused | Typing) and not self.match.finished
        if not busy:
            self._announce(self._clock.present)

    def _go_on(self, seconds: float = _AFTER_A_BREAK) -> None:
        present = self._clock.present
        if self.match.finished:
            self._enter(Won(present + self.policy.linger, self._consent()))
            if not self.policy.linger:
                self._end(Ending.DONE)
        else:
            self._enter(Listening() if self.policy.players_lead else Waiting(present + seconds))

    def _end(self, ending: Ending) -> None:
        if not self.ending:
            self._enter(Over(ending))
            self._events.append(end_event(self.match, self._clock.now))

    def _enter(self, state: State, afresh: bool = False) -> None:
        old, self.state, now = self.state, state, self._clock.now
        was, stopped = isinstance(old, Held | Stalled), isinstance(state, Held | Stalled)
        if stopped and not was:
            trouble = state.trouble if isinstance(state, Stalled) else None
            if trouble is Trouble.IN_USE:  # programs know only the other reasons
                self._emit("paused", reason=Trouble.UNPLUGGED.value, in_use=True)
            else:
                self._emit("paused", reason=trouble.value if trouble else "host")
        elif was and not (stopped or isinstance(state, Over)):
            self.rounds.skip(now)
            self._emit("resumed")
        if afresh or not isinstance(state, type(old) | Over):
            # The hands that were found during a call are those that the next round waits with.
            glance = self._sight.glance if isinstance(state, Waiting) and not was else Glance()
            self._sight = Sight(self._clock.present, self.rounds.places, glance)

    def _lock_in(self) -> None:
        """The computer's throw, chosen before anyone has moved."""
        habits, rounds = self.policy.habits, self.match.rounds
        pasts = (
            [*habits.get(p, ()), *(f for played in rounds if (f := played.throws.get(p)))]
            for p in self._humans
        )
        unseated = [p for p in self.match.standing.in_play if p not in self.rounds.players]
        self._locked = {
            p: computer.choose(self.match.game.figures, pasts, self._rng) for p in unseated
        }

    @property
    def _may_be_cheering(self) -> bool:
        """Whether hands may be anywhere on the screen, and there is time to look for them."""
        clock = self._clock
        idle = self.policy.watched and clock.present - clock.now < _TICK and not self.rounds.pumping
        if isinstance(self.state, Showing):
            getting_ready = self._is(self.state.until - _IN_VIEW / 2) and not self.match.finished
            return idle and self._is(self._sight.since + _CALL_DRAWN) and not getting_ready
        return idle and isinstance(self.state, Won | Asking)

    @property
    def _humans(self) -> list[str]:
        return [p for p in self.match.standing.in_play if p in self.rounds.players]

    def _is_a_round(self, throws: Mapping[str, Figure]) -> bool:
        return not self.match.finished and set(throws) == set(self.match.standing.in_play)

    def _is(self, time: float) -> bool:
        return self._clock.now >= time - _NEARLY

    def _emit(self, kind: str, **data: object) -> None:
        self._events.append(Event(kind, self._clock.now, data))

    def _told(self) -> list[Event]:
        events, self._events = self._events, []
        return events
