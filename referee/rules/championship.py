"""A championship: its heats as matches, the host's changes to it, and its record."""

from collections.abc import Callable, Iterable, Sequence

from referee import limits
from referee.errors import InputError
from referee.language import _
from referee.rules.bracket import Bracket, Heat, Meeting
from referee.rules.catalogue import checked_names, name_key
from referee.rules.game import listed
from referee.rules.record import Match, Record, renamed

CHAMPIONSHIP_FORMAT = 1


class Championship:
    """No result is kept beside the matches, so the bracket can never disagree with them."""

    def __init__(
        self,
        players: Sequence[str],
        matches: Iterable[Match] = (),
        withdrawn: Iterable[str] = (),
        put_off: Iterable[Iterable[str]] = (),
        walkovers: Iterable[tuple[Iterable[str], Iterable[str]]] = (),
    ) -> None:
        most = limits.CHAMPIONSHIP_PLAYERS
        if not 3 <= len(players) <= most:
            raise InputError(f"A championship needs 3 to {most} players, not {len(players)}.")
        self.players = tuple(checked_names(players, most))
        # One for each meeting that has begun. Those that a reopened heat has taken out of the
        # bracket stay, and count again if their players meet again.
        self.matches = list(matches)
        self.withdrawn = tuple(withdrawn)
        self.put_off = tuple(frozenset(players) for players in put_off)
        self.walkovers = {frozenset(players): tuple(absent) for players, absent in walkovers}

    @property
    def bracket(self) -> Bracket:
        results = {frozenset(match.players): match.winners for match in self.matches}
        return Bracket(self.players, results, self.withdrawn, self.put_off, self.walkovers)

    @property
    def played(self) -> list[Match]:
        """The bracket's matches that have a round, stage by stage."""
        matches = (self.find_match(heat.meeting) for heat in self.bracket.heats)
        return [match for match in matches if match and match.rounds]

    def find_match(self, meeting: Meeting) -> Match | None:
        return next((match for match in self.matches if set(match.players) == meeting), None)

    def match_for(self, heat: Heat) -> Match:
        """Begun if need be."""
        match = self.find_match(heat.meeting)
        if match is None:
            self.matches.append(match := Match(heat.game, heat.players))
        return match

    def heat_of(self, players: Iterable[str]) -> Heat:
        for heat in self.bracket.heats:
            if heat.meeting == set(players):
                return heat
        raise InputError(_("That heat is no longer in the bracket."))

    def player(self, name: str) -> str:
        """The player of this name, as the championship spells it."""
        for player in self.players:
            if name_key(player) == name_key(name):
                return player
        everyone = listed(self.players)
        raise InputError(f"Nobody in the championship is called {name}. It has {everyone}.")

    def withdraw(self, name: str) -> None:
        player, bracket = self.player(name), self.bracket
        if not bracket.waiting:
            raise InputError(_("{name} cannot withdraw: the championship is over.", name=player))
        if player not in bracket.remaining:
            raise InputError(_("{name} is out already.", name=player))
        begun = {frozenset(match.players) for match in self.played}
        reached = [n for n, s in enumerate(bracket.stages) if begun & {h.meeting for h in s.heats}]
        earlier = (h for stage in bracket.stages[: max(reached, default=0)] for h in stage.heats)
        self.walkovers = self.walkovers | {h.meeting: h.absent for h in earlier if h.absent}
        self.withdrawn += (player,)

    def reinstate(self, *players: str) -> None:
        self.withdrawn = tuple(player for player in self.withdrawn if player not in players)

    def add(self, name: str) -> None:
        """A late entrant, or one who withdrew from the stage that is still being played."""
        bracket = self.bracket
        absent = {name_key(p): p for heat in bracket.stages[-1].heats for p in heat.absent}
        due = {name_key(p): p for p in bracket.stages[-1].through if p in self.withdrawn}
        if player := (absent | due).get(name_key(name)):
            self.reinstate(player)
            return
        if len(bracket.stages) > 1 or not bracket.waiting:
            raise InputError(_("{name} cannot join any more: the first stage is over.", name=name))
        self.players = tuple(checked_names([*self.players, name], limits.CHAMPIONSHIP_PLAYERS))

    def rename(self, old: str, new: str) -> None:
        player = self.player(old)
        self.respell(lambda name: new.strip() if name == player else name)

    def respell(self, new: Callable[[str], str]) -> None:
        self.players = tuple(checked_names(list(map(new, self.players))))
        self.matches = [renamed(match, new) for match in self.matches]
        self.withdrawn = tuple(map(new, self.withdrawn))
        self.put_off = tuple(frozenset(map(new, meeting)) for meeting in self.put_off)
        self.walkovers = {
            frozenset(map(new, meeting)): tuple(map(new, absent))
            for meeting, absent in self.walkovers.items()
        }

    def postpone(self, heat: Heat) -> None:
        waiting = self.bracket.waiting
        if heat not in waiting or len(waiting) == 1:
            raise InputError(_("No other heat of this stage is left to be played first."))
        self.put_off = (*(m for m in self.put_off if m != heat.meeting), heat.meeting)

    def record(self) -> Record:
        """What `championship --json` prints."""
        bracket = self.bracket
        stages = [
            {"heats": [_heat_record(heat) for heat in stage.heats], "byes": list(stage.byes)}
            for stage in bracket.stages
        ]
        return {
            "format": CHAMPIONSHIP_FORMAT,
            "players": list(self.players),
            "withdrawn": list(self.withdrawn),
            "stages": stages,
            "matches": [match.record() for match in self.played],
            "finished": not bracket.waiting,
            "winners": [bracket.champion] if bracket.champion else [],
        }


def _heat_record(heat: Heat) -> Record:
    record: Record = {"players": list(heat.players), "winners": list(heat.winners)}
    return record | ({"absent": list(heat.absent)} if heat.absent else {})
