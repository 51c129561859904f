"""Play with a host in charge: the lobby, and the matches and championships that it starts."""

import math
from collections.abc import Callable
from dataclasses import replace

from referee import commands
from referee.errors import InputError
from referee.rules.championship import Championship
from referee.rules.computer import COMPUTER
from referee.rules.game import Game
from referee.rules.record import Match, fresh
from referee.session.heats import Heats
from referee.session.log import MatchLog
from referee.session.sessions import RoundsFor, Sessions, people_among
from referee.session.states import Ending
from referee.store.history import History
from referee.store.rows import SavedChampionship
from referee.store.standings import habits
from referee.store.writers import ChampionshipWriter, MatchWriter
from referee.views import LobbyView


class HostedPlay:
    def __init__(
        self,
        sessions: Sessions,
        rounds_for: RoundsFor,
        history: History,
        tie_points: bool,
        show_results: Callable[[SavedChampionship], str],
    ) -> None:
        self.sessions, self._rounds_for, self._history = sessions, rounds_for, history
        self._tie_points, self._show_results = tie_points, show_results
        self.championship: Championship | None = None  # the latest

    def lobby(self, first_game: Game | None = None) -> None:
        """Until `Closed`. It takes no frames, so a video does not start before the first match."""
        channel, history, problem = self.sessions.channel, self._history, ""
        while channel.watched:
            match, saved = history.unfinished(), history.latest_championship()
            channel.view = LobbyView(
                match.record["players"] if match else (),
                saved.championship.bracket if saved else None,
                self._tie_points,
                problem,
                first_game,
            )
            try:
                problem = ""
                self._start(channel.wait())
            except InputError as error:
                problem = str(error)

    def play(self, match: Match, key: str | None = None) -> None:
        """A match, and the new ones that the host asks for. With a `key`, it was saved before."""
        sessions = self.sessions
        linger = math.inf if sessions.channel.watched else 0.0
        policy = replace(sessions.policy, linger=linger, back="lobby")
        while True:
            if COMPUTER in match.players:
                policy = replace(policy, habits=habits(self._history))
            with MatchWriter(self._history, match, key) as writer:
                rounds = self._rounds_for(people_among(match.players))
                if sessions.run(MatchLog(match), rounds, policy, writer) is not Ending.RESTART:
                    return
            match, key = fresh(match), None

    def hold(self, source: Championship | SavedChampionship) -> None:
        with ChampionshipWriter(self._history, source) as writer:
            self._rounds_for(writer.championship.players[:3])  # refused now, if the seats are few
            self.championship = writer.championship
            # One that is unfinished stays the one to resume, until something happens in this.
            if not self._history.unfinished_championship():
                writer.save()
            Heats(self.sessions, self._rounds_for, writer, self._show_results).run()

    def _start(self, command: commands.Command) -> None:
        match command:
            case commands.StartMatch(game, players, target, figures):
                ties = self._tie_points
                self.play(Match(game, players, target=target, tie_points=ties, figures=figures))
            case commands.StartChampionship(players):
                self.hold(Championship(players))
            case commands.ResumeMatch():
                key, match = self._history.resume()
                self.play(match, key)
            case commands.ResumeChampionship():
                self.hold(self._history.resume_championship(finished_too=True))
