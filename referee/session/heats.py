"""Runs a championship live: the bracket, then a heat, until there is a champion."""

from collections.abc import Callable
from dataclasses import replace

from referee import commands
from referee.errors import InputError, RefereeError
from referee.language import _, together
from referee.rules.bracket import Bracket, Heat, Meeting
from referee.rules.events import end_event, start_event
from referee.rules.record import Match
from referee.session.log import MatchLog
from referee.session.reading import Glance, Rounds
from referee.session.sessions import RoundsFor, Sessions, people_among
from referee.session.states import Ending
from referee.store.rows import SavedChampionship
from referee.store.writers import ChampionshipWriter
from referee.views import TROUBLE_NOTICES, BracketView

# All in seconds.
_TICK = 0.12
_UNWATCHED = 8.0  # for the next players to step up, where no screen could ask them to
_CHEER = 3.0  # then the bracket, from which the heat can still be reviewed
_LOWERED, _RAISED, _BLINK = 1.0, 2.0, 0.6  # hands down, then up; and a gap that a hold survives


def heat_title(bracket: Bracket, heat: Heat) -> str:
    if heat.game == "classic":
        return _("The final")
    number = bracket.stages.index(bracket.stage_of(heat.meeting)) + 1
    return _("Stage {number}: two of three advance", number=number)


class SteppingUp:
    """The next players' signal. Hands that are still up from the last heat do not give it."""

    def __init__(self, now: float) -> None:
        self.armed = False
        self._since = self._all_up = now

    def update(self, everyone: bool, now: float) -> float:
        """How far the hold has come, from 0 to 1."""
        if everyone:
            self._all_up = now
        elif now > self._all_up + _BLINK:
            self.armed, self._since = self.armed or now > self._all_up + _LOWERED, now
        return min(max(self._all_up - self._since, 0.0) / _RAISED, 1.0) * self.armed


class Heats:
    def __init__(
        self,
        sessions: Sessions,
        rounds_for: RoundsFor,
        writer: ChampionshipWriter,
        show_results: Callable[[SavedChampionship], str],
    ) -> None:
        """`show_results` opens a results page, and says where it is."""
        self._sessions, self._rounds_for, self._writer = sessions, rounds_for, writer
        self._championship, self._show_results = writer.championship, show_results
        self._logs: dict[Match, MatchLog] = {}
        self._last: Meeting | None = None
        self._notice, self._refused = "", False

    def run(self) -> None:
        """Until the host goes back or, where nobody watches, there is a champion."""
        while not isinstance(command := self._wait(), commands.Back):
            self._notice, self._refused = "", False
            try:
                self._obey(command)
            except InputError as error:
                self._notice, self._refused = str(error), True

    def _wait(self) -> commands.Command:
        """Show the bracket until the host gives a command, or the next players step up."""
        clock, channel = self._sessions.clock, self._sessions.channel
        bracket, since, paused = self._championship.bracket, clock.present, False
        logs = (self._log_of(match) for match in self._championship.played)
        keys = {frozenset(log.match.players): log.notes[-1].key for log in logs}
        view = BracketView(bracket, keys, self._last, notice=self._notice, refused=self._refused)
        channel.view = view
        if not (bracket.waiting or channel.watched):
            return commands.Back()
        players = bracket.waiting[0].players if bracket.waiting else ()
        rounds = self._rounds_for(people_among(players)) if players and channel.watched else None
        signal = SteppingUp(since)
        signal.armed = self._last is None
        while True:
            command = channel.take()
            if isinstance(command, commands.Pause | commands.Resume):
                paused, signal = isinstance(command, commands.Pause), SteppingUp(clock.now)
            elif command:
                return command
            frame = clock.frame_in(_TICK)
            if frame.trouble:
                channel.view = replace(view, advice=_(TROUBLE_NOTICES[frame.trouble]))
            elif rounds and not paused:
                channel.view = shown = self._stepping_up(
                    view, rounds, rounds.glance(frame, rounds.players), signal
                )
                if shown.ready >= 1:
                    return commands.PlayHeat(players)
            if not channel.watched and clock.now >= since + _UNWATCHED:
                return commands.PlayHeat(players)

    def _stepping_up(
        self, view: BracketView, rounds: Rounds, glance: Glance, signal: SteppingUp
    ) -> BracketView:
        hands = {player: hand for player, hand in glance.hands.items() if hand.figure}
        everyone = len(hands) == len(rounds.players)
        ready = signal.update(everyone, self._sessions.clock.now)
        stale = _("Hands down, then up again") * (everyone and not signal.armed)
        advice = _(next(iter(glance.doubts.values()), "")) or stale
        return replace(view, hands=hands, ready=ready, advice=advice)

    def _obey(self, command: commands.Command) -> None:
        championship = self._championship
        match command:
            case commands.GoOn() if championship.bracket.waiting:
                self._play(championship.bracket.waiting[0])
            case commands.PlayHeat(players, typed):
                heat = championship.heat_of(players)
                if heat.decided:
                    raise InputError(_("That heat has been decided. Reopen it first."))
                self._play(heat, commands.TypeIn() if typed else None)
            case commands.Restart(players):
                heat = championship.heat_of(players)
                championship.reinstate(*heat.players)
                self._log_of(championship.match_for(heat)).clear()
                self._play(heat)
            case commands.RoundCommand(key):
                for match, log in list(self._logs.items()):
                    if log.index(key) is not None:
                        self._dispute(championship.heat_of(match.players), command)
            case commands.ShowResults():
                try:
                    self._notice = self._show_results(self._writer.saved)
                except RefereeError as error:
                    self._notice, self._refused = str(error), True
            case commands.BracketCommand():
                self._notice = self._change(command)
                self._writer.save()

    def _change(self, command: commands.BracketCommand) -> str:
        """Says what was done."""
        championship = self._championship
        match command:
            case commands.PutOff(players):
                championship.postpone(championship.heat_of(players))
                self._last = None
                return _("{names} play last in this stage", names=together(players))
            case commands.Reopen(players):
                self._reopen(championship.heat_of(players))
                return _("The heat of {names} is open again", names=together(players))
            case commands.Withdraw(player):
                championship.withdraw(player)
                return _("{name} has withdrawn. Their opponents advance by walkover", name=player)
            case commands.Reinstate(player):
                championship.reinstate(player)
                return _("{name} is back", name=player)
            case commands.AddPlayer(player):
                championship.add(player)
                return _("{name} has joined", name=championship.player(player))
            case commands.Rename(old, new):
                self._rename(old, new)
                return _("{old} is now {new}", old=old, new=new.strip())
        return ""

    def _dispute(self, heat: Heat, command: commands.RoundCommand) -> None:
        if heat.absent:
            raise InputError(_("That heat was a walkover. Reopen it first."))
        before = self._championship.played
        self._play(heat, command)
        now = {each.meeting for each in self._championship.bracket.heats}
        if any(frozenset(match.players) not in now for match in before):
            self._notice = _("Later heats count again only if the same players meet.")

    def _reopen(self, heat: Heat) -> None:
        """Take back what decided it: the withdrawal, or the last round."""
        self._championship.reinstate(*heat.players)
        match = self._championship.find_match(heat.meeting)
        if match and match.finished:
            now = self._sessions.clock.now
            undone = self._log_of(match).undo(len(match.rounds) - 1, now)
            self._writer.save()
            # A start and an end tell programs which match the undo belongs to.
            for event in (start_event(match, now), *undone, end_event(match, now)):
                for listener in self._sessions.listeners:
                    listener(event)

    def _rename(self, old: str, new: str) -> None:
        def spelt(name: str) -> str:
            return new.strip() if name == old else name

        logs = [self._log_of(match) for match in self._championship.matches]
        self._writer.rename(old, new)
        pairs = zip(self._championship.matches, logs, strict=True)
        self._logs = {match: log.renamed(match, spelt) for match, log in pairs}
        self._last = self._last and frozenset(map(spelt, self._last))

    def _play(self, heat: Heat, first: commands.Command | None = None) -> None:
        sessions, log = self._sessions, self._log_of(self._championship.match_for(heat))
        for other in self._logs.values():
            if other is not log and frozenset(other.match.players) != self._last:
                other.forget_pictures()
        title, is_final = heat_title(self._championship.bracket, heat), heat.game == "classic"
        keep = sessions.policy.keep if is_final else None
        policy = replace(sessions.policy, title=title, linger=_CHEER, back="bracket", keep=keep)
        self._last = heat.meeting
        if first:
            sessions.channel.put_back(first)
        while True:
            self._writer.save()
            rounds = self._rounds_for(people_among(log.match.players))
            if sessions.run(log, rounds, policy, self._writer) is not Ending.RESTART:
                return
            log.clear()

    def _log_of(self, match: Match) -> MatchLog:
        if match not in self._logs:
            self._logs[match] = MatchLog(match)
        return self._logs[match]
