"""The kiosk's state machine. Each state is a method that gives the next state."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from referee.channel import Closed
from referee.errors import InputError
from referee.rules.catalogue import find_game
from referee.rules.computer import COMPUTER
from referee.rules.events import Event
from referee.rules.figures import THREE, Figure
from referee.rules.forecast import likely_rounds
from referee.rules.game import listed
from referee.rules.record import Match, fresh
from referee.session.kiosk.joining import Guest, Joining
from referee.session.kiosk.menus import Menus
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import CameraRounds, hand_view
from referee.session.sessions import Sessions, people_among
from referee.store.history import History
from referee.store.settings import Settings
from referee.store.standings import habits, leaderboard, recent_careers
from referee.store.writers import MatchWriter
from referee.tracking.layouts import Layout
from referee.tracking.people import Person
from referee.tracking.rounds import RoundReader
from referee.tracking.row import PeopleSeats
from referee.tracking.seats import Seats
from referee.tracking.tracker import Tracker
from referee.views import Choice, KioskState, KioskView, Marker

PRIVACY = "No picture is saved, and nothing leaves this machine"
_NOTICED = 0.4  # seconds for which a hand is held up before the kiosk wakes
_LAST_CALL = 7.0  # seconds for more guests to join after the last did
_LONGEST_JOIN = 90.0  # seconds
_RULES_SECONDS, _CELEBRATION_SECONDS, _AFTER_AN_ERROR = 7.0, 5.0, 1.0
_STILL_THERE = 1.5  # seconds since a face was seen: a few looks, so that one miss drops nobody
_QUICK_TARGET = 2
_GAMES = {
    1: ("classic", "rpsls"),
    2: ("classic", "rpsls", "trinity"),
    3: ("trinity", "sudden-death", "ahyoheek"),
}
_LESSONS = {
    Figure.SPOCK: "Flat hand, parted in the middle",
    Figure.LIZARD: "A sock puppet, seen from the side",
}


class Kiosk:
    def __init__(
        self,
        sessions: Sessions,
        tracker: Tracker,
        history: History,
        settings: Settings,
        round_reader_for: Callable[[Seats], RoundReader],
        log: logging.Logger,
    ) -> None:
        self._sessions, self._channel, self._clock = sessions, sessions.channel, sessions.clock
        self._tracker, self._history, self._settings = tracker, history, settings
        self._round_reader_for, self._log = round_reader_for, log
        self._rng = random.Random(sessions.policy.seed)
        self._menus = Menus(self._channel, self._clock, tracker, settings)
        self._unfinished = history.unfinished(crashed_only=True)
        self._key: str | None = None  # of the saved match that is being carried on
        self.state = KioskState.ATTRACT
        self.match = Match()
        self._guests: list[Guest] = []
        self._round_reader = round_reader_for(PeopleSeats(Layout(), ()))

    def run(self) -> None:
        """Until `Closed`, or the source fails. Other errors lead back to the attract screen."""
        states: dict[KioskState, Callable[[], KioskState]] = {
            KioskState.ATTRACT: self._attract,
            KioskState.RESUME: self._resume,
            KioskState.JOIN: self._join,
            KioskState.GAME: self._pick_game,
            KioskState.LENGTH: self._pick_length,
            KioskState.RULES: self._rules,
            KioskState.LESSON: self._lesson,
            KioskState.PRACTICE: self._practice,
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

    def _seat(self, guests: Sequence[Guest], people: Mapping[str, Person] | None) -> None:
        """Without their `people`, the names go to those who hold a hand up, from the left."""
        self._guests = list(guests)
        self._round_reader = self._round_reader_for(
            PeopleSeats(Layout(), [g.name for g in guests], people)
        )
        self._menus.seat(self._round_reader.seats, guests)

    def _attract(self) -> KioskState:
        self._menus.open_floor()
        self._tracker.people.clear()
        self._key = None
        best = leaderboard(recent_careers(self._history))
        leaders = [(career.name, career.wins) for career in best[:5] if career.wins]
        for holdings in self._menus.looks(anyone=True):
            held = [(h, (self._clock.now - h.steady_since) / _NOTICED) for h in holdings.values()]
            if any(share >= 1 for _, share in held):
                break
            markers = [Marker(hand_view(holding.hand), share) for holding, share in held]
            title = "Hold up a hand to play"
            self._channel.view = KioskView(
                KioskState.ATTRACT, title, [PRIVACY], markers, leaders=leaders
            )
        return KioskState.RESUME if self._unfinished else KioskState.JOIN

    def _resume(self) -> KioskState:
        saved = self._unfinished
        if saved is None:
            return KioskState.JOIN
        self._unfinished, humans = None, people_among(saved.record["players"])
        choices = [
            Choice(Figure.ROCK, "Carry on", f"{listed(humans)}, from the left"),
            Choice(Figure.SCISSORS, "New match"),
        ]
        choice = self._menus.choose(KioskState.RESUME, "A match was cut short", choices)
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
        self._seat(
            [Guest(name, n) for n, name in enumerate(people_among(self.match.players))], None
        )
        return KioskState.MATCH

    def _join(self) -> KioskState:
        known = [career.name for career in recent_careers(self._history) if career.name != COMPUTER]
        joining, start = Joining(known, self._settings.hold, self._rng), self._clock.now
        choices = [Choice(Figure.PAPER, "Join"), Choice(Figure.ROCK, "All set")]
        choices += [Choice(Figure.SCISSORS, "My old name")] * bool(known)
        for holdings in self._menus.looks():
            now = self._clock.now
            markers = joining.update(holdings, self._menus.seating.people, now)
            self._menus.floor.joined = joining.people
            waited = (now - max(joining.changed, start)) / _LAST_CALL
            if waited >= 1 or joining.all_set >= 1 or now - start > _LONGEST_JOIN:
                break
            count = len(joining.guests)
            self._channel.view = KioskView(
                KioskState.JOIN,
                f"{count} in. Anyone else?" if count else "Hold up one hand each",
                markers=markers,
                choices=choices,
                progress={Figure.ROCK: joining.all_set},
                timer=waited,
            )
        self._seat(joining.guests, joining.people)
        return KioskState.GAME if self._guests else KioskState.ATTRACT

    def _new_match(self, game: str, target: int | None = None) -> Match:
        names = [guest.name for guest in self._guests]
        names += [COMPUTER] * (len(names) < find_game(game).min_players)
        return Match(game, names, target=target, tie_points=self._settings.tie_points)

    def _pick_game(self) -> KioskState:
        if len(self._guests) not in _GAMES:
            return KioskState.LENGTH
        games = [find_game(name) for name in _GAMES[len(self._guests)]]
        choices = [
            Choice(figure, game.title, "with the computer" * (not game.takes(len(self._guests))))
            for figure, game in zip(THREE, games, strict=False)
        ]
        choice = self._menus.choose(KioskState.GAME, "Pick a game", choices)
        if choice is None:
            return KioskState.ATTRACT
        self.match = self._new_match(games[choice].name)
        return KioskState.LENGTH if games[choice].name == "ahyoheek" else KioskState.RULES

    def _pick_length(self) -> KioskState:
        game, count = find_game("ahyoheek"), len(self._guests)
        full = game.default_target(count)
        targets = {"Quick match": min(_QUICK_TARGET, full - 1), "Full match": full}
        choices = []
        for figure, (label, target) in zip((THREE[0], THREE[2]), targets.items(), strict=True):
            rounds = likely_rounds(game, count, target, self._settings.tie_points)
            choices.append(Choice(figure, label, f"to {target}: about {rounds} rounds"))
        choice = self._menus.choose(KioskState.LENGTH, game.title, choices)
        if choice is None:
            return KioskState.ATTRACT
        self.match = self._new_match(game.name, list(targets.values())[choice])
        return KioskState.RULES

    def _rules(self) -> KioskState:
        game = self.match.game
        self._menus.tell(
            KioskView(KioskState.RULES, game.title, game.summary, game=game), _RULES_SECONDS
        )
        return (
            KioskState.LESSON if any(guest.is_new for guest in self._guests) else KioskState.MATCH
        )

    def _lesson(self) -> KioskState:
        for figure, how in _LESSONS.items():
            if figure in self.match.game.figures:
                self._menus.teach(figure, how)
        return KioskState.PRACTICE

    def _policy(self) -> Policy:
        colours = {guest.name: guest.colour for guest in self._guests}
        colours[COMPUTER] = next(n for n in range(len(colours) + 1) if n not in colours.values())
        return replace(
            self._sessions.policy,
            linger=_CELEBRATION_SECONDS,
            patience=self._settings.patience,
            habits=habits(self._history) if COMPUTER in self.match.players else {},
            seed=self._rng.randrange(2**32),
            colours=colours,
        )

    def _rounds(self) -> CameraRounds:
        return CameraRounds(self._round_reader, self._channel.watched)

    def _practice(self) -> KioskState:
        target = None if self.match.game.fixed_target else max(self.match.standing.target, 2)
        log = MatchLog(Match(self.match.game.name, self.match.players, target=target))
        title = "Practice: this throw does not count"
        policy = replace(self._policy(), title=title, enough=lambda log: bool(log.notes))
        replace(self._sessions, listeners=[self._mark_practice]).run(log, self._rounds(), policy)
        return KioskState.MATCH

    def _mark_practice(self, event: Event) -> None:
        for listener in self._sessions.listeners if event.kind != "end" else ():
            listener(replace(event, data={**event.data, "practice": True}))

    def _play(self) -> KioskState:
        """A match that an error or a crash cuts short stays running, and is offered again."""
        key, self._key = self._key, None
        with MatchWriter(self._history, self.match, key) as writer:
            self._sessions.run(MatchLog(self.match), self._rounds(), self._policy(), writer)
        return KioskState.AGAIN if self.match.finished else KioskState.ATTRACT

    def _again(self) -> KioskState:
        left = {played.left for played in self.match.rounds}
        self._menus.seat(
            self._round_reader.seats, [guest for guest in self._guests if guest.name not in left]
        )
        choices = [Choice(Figure.ROCK, "Rematch"), Choice(Figure.SCISSORS, "We're done")]
        if self._menus.choose(KioskState.AGAIN, "Play again?", choices) != 0:
            self._menus.tell(KioskView(KioskState.GOODBYE, "Thanks for playing!"), 3)
            return KioskState.ATTRACT
        seating, now = self._menus.seating, self._clock.now
        people = {
            name: person
            for name, person in seating.people.items()
            if name not in left and (name in seating.hands or now - person.seen < _STILL_THERE)
        }
        everyone = len(people) == len(self._guests)
        # Whoever has played needs no lesson.
        staying = [
            Guest(guest.name, guest.colour) for guest in self._guests if guest.name in people
        ]
        self._seat(staying, people)
        if not staying:
            return KioskState.ATTRACT
        if everyone:
            self.match = fresh(self.match)
        elif self.match.game.takes(max(len(staying), 2)):
            game = self.match.game
            target = min(self.match.standing.target, game.default_target(max(len(staying), 2)))
            self.match = self._new_match(game.name, None if game.fixed_target else target)
        else:
            return KioskState.GAME
        return KioskState.MATCH
