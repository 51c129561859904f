"""The kiosk's state machine. Each state is a method that gives the next state."""

import logging
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime

from referee.channel import Closed
from referee.errors import InputError
from referee.language import N_, _, ngettext, together
from referee.rules.computer import COMPUTER
from referee.rules.events import Event
from referee.rules.figures import Figure
from referee.rules.forecast import likely_rounds
from referee.rules.game import Game
from referee.rules.record import Match, fresh
from referee.session.kiosk.heats import GuestHeats
from referee.session.kiosk.joining import Joining
from referee.session.kiosk.menus import Menus
from referee.session.kiosk.offers import label_of, learners, need_rules, offers_for
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import CameraRounds
from referee.session.sessions import Sessions, people_among
from referee.store.history import History
from referee.store.settings import Settings
from referee.store.standings import Career, habits, recent_careers, tonight
from referee.store.writers import MatchWriter
from referee.tracking.layouts import Layout
from referee.tracking.person import Person
from referee.tracking.rounds import RoundReader
from referee.tracking.row import PeopleSeats
from referee.tracking.seats import Seats
from referee.tracking.tracker import Tracker
from referee.views import KioskState, KioskView

# All in seconds.
_NOTICED = 0.3  # for which a hand is held up before the kiosk wakes
_LONGEST_JOIN, _LEADERS_KEPT = 90.0, 600.0
_RULES, _CELEBRATION, _FAREWELL, _AFTER_AN_ERROR = 3.5, 5.0, 3.0, 1.0
_STILL_THERE = 1.5  # since a face was seen: a few looks, so that one miss drops nobody

_QUICK_TARGET, _LEADERS = 2, 5
_LESSONS = {
    Figure.SPOCK: (N_("Try Spock"), N_("Flat hand, parted in the middle")),
    Figure.LIZARD: (N_("Try lizard"), N_("A sock puppet, seen from the side")),
}


class Kiosk:
    def __init__(
        self,
        sessions: Sessions,
        tracker: Tracker,
        history: History,
        settings: Callable[[], Settings],
        round_reader_for: Callable[[Seats], RoundReader],
        log: logging.Logger,
    ) -> None:
        """The host may change the `settings` at any time."""
        self._sessions, self._channel, self._clock = sessions, sessions.channel, sessions.clock
        self._tracker, self._history, self._settings = tracker, history, settings
        self._round_reader_for, self._log = round_reader_for, log
        self._rng = random.Random(sessions.policy.seed)
        self._menus = Menus(self._channel, self._clock, tracker, settings)
        self._unfinished = history.unfinished(crashed_only=True)
        self._key: str | None = None  # of the saved match that is being carried on
        self.state, self.saves_screen = KioskState.ATTRACT, False
        self.match: Match | None = None  # None in a championship
        self._guests: dict[str, int] = {}  # from the left, with their colours
        self._seats: Seats = self._menus.floor

    def run(self) -> None:
        """Until `Closed`, or the source fails. Other errors lead back to the attract screen."""
        states: dict[KioskState, Callable[[], KioskState]] = {
            KioskState.ATTRACT: self._attract,
            KioskState.RESUME: self._resume,
            KioskState.JOIN: self._join,
            KioskState.GAME: self._pick_game,
            KioskState.MATCH: self._play,
            KioskState.AGAIN: self._again,
        }
        while True:
            try:
                self.state = states[self.state]()
            except Closed:
                raise
            except Exception:
                self._log.exception("Unexpected error in the state %s", self.state.name)
                self.state = KioskState.ATTRACT
                self._tracker.buffer.pin(None)
                # An error that comes straight back must not spin. A source's is raised again here.
                self._channel.take()
                self._clock.frame_at(self._clock.present + _AFTER_AN_ERROR)

    def _seat(self, guests: Mapping[str, int], people: Mapping[str, Person] | None) -> None:
        """Without their `people`, the names go to those who hold a hand up, from the left."""
        self._guests, self._seats = dict(guests), PeopleSeats(Layout(), list(guests), people)
        self._menus.seat(self._seats, self._guests)

    def _attract(self) -> KioskState:
        menus, settings, self._key = self._menus, self._settings(), None
        menus.open_floor()
        self._tracker.people.clear()
        since = settings.leaderboard_since and datetime.fromisoformat(settings.leaderboard_since)
        best = tonight(self._history, datetime.now().astimezone(), since or None)
        leaders = [(career.name, career.wins) for career in best[:_LEADERS] if career.wins]
        view = KioskView(KioskState.ATTRACT, _("Hold up a hand to play"), [self._privacy()])
        for holdings in menus.looks(anyone=True):
            held = {
                key: (self._clock.now - h.steady_since) / _NOTICED for key, h in holdings.items()
            }
            if any(share >= 1 for share in held.values()):
                break
            if self._settings() != settings or menus.elapsed > _LEADERS_KEPT:
                return KioskState.ATTRACT
            menus.show(replace(view, markers=menus.markers(holdings, held), leaders=leaders))
        return KioskState.RESUME if self._unfinished else KioskState.JOIN

    def _privacy(self) -> str:
        if self.saves_screen and self._settings().souvenirs:
            return _("Souvenirs and the closing screen are saved. Nothing leaves this machine")
        if self.saves_screen:
            return _("The host saves this screen at closing time. Nothing leaves this machine")
        if self._settings().souvenirs:
            return _("A picture is saved only if all players agree. Nothing leaves this machine")
        return _("No picture is saved, and nothing leaves this machine")

    def _resume(self) -> KioskState:
        saved = self._unfinished
        if saved is None:
            return KioskState.JOIN
        self._unfinished, humans = None, people_among(saved.record["players"])
        order = _("{names}, from the left", names=together(humans))
        labels = [(_("Carry on"), order), (_("New match"), "")]
        choice = self._menus.choose(KioskState.RESUME, _("A match was cut short"), labels)
        if choice is None:
            self._unfinished = saved
            return KioskState.ATTRACT
        if choice == 1:
            self._history.abandon(saved.key)
            return KioskState.JOIN
        try:
            self._key, self.match = self._history.resume()
        except InputError:  # another referee has taken it up meanwhile
            return KioskState.JOIN
        self._seat({name: n for n, name in enumerate(people_among(self.match.players))}, None)
        return KioskState.MATCH

    def _join(self) -> KioskState:
        menus, known = self._menus, people_among(list(self._careers()))
        last = [p for saved in self._history.matches(1) for p in saved.record["players"]]
        joining = Joining(known, self._settings().hold, self._rng, people_among(last))
        for holdings in menus.looks():
            joining.update(holdings, menus.seating.people, self._clock.now)
            menus.floor.joined, count = joining.people, len(joining.guests)
            if joining.waited >= 1 or menus.elapsed > _LONGEST_JOIN:
                break
            more = ngettext("{count} is in. Anyone else?", "{count} are in. Anyone else?", count)
            view = KioskView(
                KioskState.JOIN,
                more if count else _("Hold up one hand each"),
                [self._privacy()],
                joining.markers,
                timer=joining.waited,
                colours=joining.colours,
                names=joining.row.labels,
                pointers=joining.pointers,
            )
            menus.show(view, joining.people)
        self._seat({guest.name: guest.colour for guest in joining.guests}, joining.people)
        return KioskState.GAME if self._guests else KioskState.ATTRACT

    def _careers(self) -> dict[str, Career]:
        return {career.name: career for career in recent_careers(self._history)}

    def _pick_game(self) -> KioskState:
        count, settings = len(self._guests), self._settings()
        offers = offers_for(count, settings)
        if not offers:
            few = any(offers_for(more, settings) for more in range(count + 1, 4))
            title = _("Bring some friends") if few else _("Fewer at a time, please")
            self._menus.tell(KioskView(KioskState.GOODBYE, title), _FAREWELL)
            return KioskState.ATTRACT
        labels = [label_of(game, count) for game in offers]
        choice = (
            self._menus.choose(KioskState.GAME, _("Pick a game"), labels, usual=True)
            if len(offers) > 1
            else 0
        )
        if choice is None:
            return KioskState.ATTRACT
        game, self.match = offers[choice], None
        if game is None:
            return KioskState.MATCH
        target = self._pick_length(game)
        if target is None:
            return KioskState.ATTRACT
        self.match = self._new_match(game, target)
        self._explain(self.match)
        return KioskState.MATCH

    def _pick_length(self, game: Game) -> int | None:
        count, ties = max(len(self._guests), game.min_players), self._settings().tie_points
        full = game.default_target(count)
        if game.fixed_target or full <= _QUICK_TARGET:
            return full
        labels = []
        for label, target in ((_("Quick match"), _QUICK_TARGET), (_("Full match"), full)):
            rounds = likely_rounds(game, count, target, ties)
            labels.append((label, ngettext("about {count} round", "about {count} rounds", rounds)))
        choice = self._menus.choose(KioskState.LENGTH, _(game.title), labels, usual=True)
        return None if choice is None else (_QUICK_TARGET, full)[choice]

    def _new_match(self, game: Game, target: int) -> Match:
        names = [*self._guests, *[COMPUTER] * (len(self._guests) < game.min_players)]
        ties = self._settings().tie_points
        return Match(game.name, names, target=target, tie_points=ties, figures=len(game.figures))

    def _explain(self, match: Match) -> None:
        """Only what is new to someone, and a practice throw only if a figure would not come."""
        game, guests, careers = match.game, list(self._guests), self._careers()
        if need_rules(game, guests, careers):
            lines = [_(line) for line in game.summary]
            self._menus.tell(KioskView(KioskState.RULES, _(game.title), lines, game=game), _RULES)
        new, learned = learners(game, guests, careers), True
        for figure, (title, how) in _LESSONS.items() if new else ():
            view = KioskView(KioskState.LESSON, _(title), [_(how)], figure=figure)
            if (made := self._menus.teach(view, new)) is None:
                return
            learned &= made
        if not learned:
            title = _("Practice: this throw does not count")
            policy = replace(self._policy(), title=title, enough=lambda log: bool(log.notes))
            sessions = replace(self._sessions, listeners=[self._mark_practice])
            sessions.run(MatchLog(fresh(match)), self._rounds_for(self._seats), policy)

    def _mark_practice(self, event: Event) -> None:
        for listener in self._sessions.listeners if event.kind != "end" else ():
            listener(replace(event, data={**event.data, "practice": True}))

    def _policy(self) -> Policy:
        spare = min(set(range(len(self._guests) + 1)) - set(self._guests.values()))
        policy, settings = self._sessions.policy, self._settings()
        return replace(
            policy,
            linger=_CELEBRATION,
            patience=settings.patience,
            habits=habits(self._history) if self.match and COMPUTER in self.match.players else {},
            seed=self._rng.randrange(2**32),
            colours={**self._guests, COMPUTER: spare},
            keep=policy.keep if settings.souvenirs else None,
        )

    def _rounds_for(self, seats: Seats) -> CameraRounds:
        footage = self._channel.watched or self._settings().souvenirs
        return CameraRounds(self._round_reader_for(seats), footage)

    def _play(self) -> KioskState:
        """A match that an error or a crash cuts short stays running, and is offered again."""
        key, self._key, policy = self._key, None, self._policy()
        if self.match is None:
            named = self._seats.named(self._menus.people)
            people = {name: named[name] for name in self._guests}
            heats = GuestHeats(self._sessions, self._menus, self._rounds_for, policy, people)
            finished = heats.run(self._history)
            self._seat(self._guests, heats.people)
            return KioskState.AGAIN if finished else KioskState.ATTRACT
        with MatchWriter(self._history, self.match, key) as writer:
            self._sessions.run(MatchLog(self.match), self._rounds_for(self._seats), policy, writer)
        return KioskState.AGAIN if self.match.finished else KioskState.ATTRACT

    def _again(self) -> KioskState:
        match = self.match
        left = {played.left for played in match.rounds} if match else ()
        here = {name: colour for name, colour in self._guests.items() if name not in left}
        self._menus.seat(self._seats, here)
        labels = [(_("Rematch"), ""), (_("We're done"), "")]
        labels += [(_("Another game"), "")] * (len(offers_for(len(here), self._settings())) > 1)
        choice = self._menus.choose(KioskState.AGAIN, _("Play again?"), labels)
        if choice in (None, 1):
            self._menus.tell(KioskView(KioskState.GOODBYE, _("Thanks for playing!")), _FAREWELL)
            return KioskState.ATTRACT
        seating, now = self._menus.seating, self._clock.now
        people = {
            name: person
            for name, person in seating.people.items()
            if name in here and (name in seating.hands or now - person.seen < _STILL_THERE)
        }
        self._seat({name: colour for name, colour in here.items() if name in people}, people)
        if not people:
            return KioskState.ATTRACT
        count, game = max(len(people), 2), match.game if match else None
        if choice == 2 or game not in offers_for(len(people), self._settings()):
            return KioskState.GAME
        if match:
            target = min(match.standing.target, match.game.default_target(count))
            self.match = self._new_match(match.game, target)
        return KioskState.MATCH
