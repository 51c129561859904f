"""A championship among the kiosk's guests. Those who wait for their heat are onlookers."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from referee.language import _, together
from referee.rules.bracket import Heat
from referee.rules.championship import Championship
from referee.session.heats import heat_title
from referee.session.kiosk.menus import Menus
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import CameraRounds
from referee.session.sessions import Sessions
from referee.store.history import History
from referee.store.writers import ChampionshipWriter
from referee.tracking.layouts import Layout
from referee.tracking.person import Person
from referee.tracking.row import PeopleSeats
from referee.tracking.seats import Seats
from referee.views import KioskState, KioskView

_CALLED, _CHEER = 2.5, 2.5  # seconds for which a heat's names are shown, and its winners
_TRIES = 2  # at a heat that comes to no end


class GuestHeats:
    def __init__(
        self,
        sessions: Sessions,
        menus: Menus,
        rounds_for: Callable[[Seats], CameraRounds],
        policy: Policy,
        people: Mapping[str, Person],
    ) -> None:
        self._sessions, self._menus, self._rounds_for = sessions, menus, rounds_for
        self._policy, self.people = policy, dict(people)

    def run(self, history: History) -> bool:
        """Whether it came to a champion."""
        championship, failures = Championship(list(self.people)), 0
        with ChampionshipWriter(history, championship, at_kiosk=True) as writer:
            while championship.bracket.waiting and failures < _TRIES:
                heat = championship.bracket.waiting[0]
                seats = PeopleSeats(
                    Layout(), heat.players, {p: self.people[p] for p in heat.players}
                )
                absent = self._call_up(heat, seats)
                if len(absent) == len(heat.players):
                    return False
                if not absent:
                    match = championship.match_for(heat)
                    self._sessions.run(
                        MatchLog(match), self._rounds_for(seats), self._rules(championship), writer
                    )
                    failures = 0 if match.finished else failures + 1
                    self.people |= seats.named(self._menus.people)
                for player in absent:
                    if championship.bracket.waiting:
                        championship.withdraw(player)
                if championship.played:
                    writer.save()
        return championship.bracket.champion is not None

    def _rules(self, championship: Championship) -> Policy:
        bracket = championship.bracket
        policy = replace(self._policy, title=heat_title(bracket, bracket.waiting[0]))
        is_final = bracket.waiting[0].game == "classic"
        return policy if is_final else replace(policy, linger=_CHEER, keep=None)

    def _call_up(self, heat: Heat, seats: Seats) -> list[str]:
        """Those who never held up a hand."""
        menus, absent = self._menus, list(heat.players)
        menus.seat(seats, {player: self._policy.colours[player] for player in heat.players})
        title = _("Next: {names}", names=together(heat.players))
        lines = [_("Hold up a fist each. Everyone else, hands down")]
        for holdings in menus.looks():
            absent = [player for player in absent if player not in holdings]
            if menus.elapsed >= (self._policy.patience if absent else _CALLED):
                break
            menus.show(KioskView(KioskState.HEAT, title, lines, menus.markers(holdings, {})))
        return absent
