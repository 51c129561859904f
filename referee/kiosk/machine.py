"""The kiosk's state machine. Each state is a method that gives the next state."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from referee.kiosk.joining import Guest, Joining
from referee.kiosk.menus import Menus
from referee.kiosk.view import Choice, KioskView, Marker, State
from referee.match.events import Event, Hearer
from referee.match.loop import Interrupted, Options, Referee
from referee.match.record import Match, Record, fresh, from_record
from referee.match.stage import Closed, Stage
from referee.rules.catalogue import find_game
from referee.rules.computer import COMPUTER
from referee.rules.figures import THREE, Figure
from referee.rules.forecast import likely_rounds
from referee.rules.game import listed
from referee.store.history import History, Scribe
from referee.store.settings import Settings
from referee.store.standings import careers, leaderboard
from referee.tracking.layouts import Layout
from referee.tracking.ownership import Doubt
from referee.tracking.people import Person
from referee.tracking.rounds import RoundReader
from referee.tracking.row import PeopleSeats
from referee.tracking.seats import Seats
from referee.tracking.tracker import Tracker

PRIVACY = "No picture is saved, and nothing leaves this machine"
_NOTICED = 0.4  # seconds for which a hand is held up before the kiosk wakes
_LAST_CALL = 7.0  # seconds for more guests to join after the last did
_LONGEST_JOIN = 90.0  # seconds
_RULES_SECONDS, _HELP_SECONDS, _CELEBRATION_SECONDS = 7.0, 6.0, 5.0
_VOIDS_FOR_HELP, _VOIDS_TO_GIVE_UP = 2, 5  # in a row
_DOUBTS = {doubt.value for doubt in Doubt} - {Doubt.RESTING.value, Doubt.WHICH.value}
_STALEMATE = 20  # rounds in a row that change nothing: a poster is playing, not a person
_STILL_THERE = 1.5  # seconds since a face was seen: a few looks, so that one miss drops nobody
_QUICK_TARGET = 2
_REMEMBERED_MATCHES = 500  # for the leaderboard and the names, so that memory stays flat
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
        stage: Stage,
        tracker: Tracker,
        history: History,
        settings: Settings,
        options: Options,
        round_reader_for: Callable[[Seats], RoundReader],
        hearers: Sequence[Hearer] = (),
        log: logging.Logger | None = None,
    ) -> None:
        self._stage, self._tracker, self._buffer = stage, tracker, tracker.buffer
        self._history, self._settings = history, settings
        self._options, self._round_reader_for, self._hearers = options, round_reader_for, hearers
        self._log, self._rng = log or logging.getLogger(__name__), random.Random(options.seed)
        self._menus = Menus(stage, tracker, settings.hold, settings.patience)
        self._unfinished = history.unfinished()
        self._key: str | None = None  # of the saved match that is being carried on
        self.state = State.ATTRACT
        self.match = Match()
        self._guests: list[Guest] = []
        self._round_reader = round_reader_for(PeopleSeats(Layout(), ()))

    def run(self) -> None:
        """Until `Closed`. Whatever else goes wrong leads back to the attract screen."""
        states: dict[State, Callable[[], State]] = {
            State.ATTRACT: self._attract,
            State.RESUME: self._resume,
            State.JOIN: self._join,
            State.GAME: self._pick_game,
            State.LENGTH: self._pick_length,
            State.RULES: self._rules,
            State.LESSON: self._lesson,
            State.PRACTICE: self._practice,
            State.MATCH: self._play,
            State.AGAIN: self._again,
        }
        while True:
            try:
                self.state = states[self.state]()
            except Closed:
                raise
            except Exception:
                self._log.exception("Unexpected error in the state %s", self.state.name)
                self.state = State.ATTRACT
                self._buffer.pin(None)
                # An error that comes straight back must not spin.
                if self._stage.closing.is_set() or not self._buffer.at(self._buffer.now() + 1):
                    raise Closed from None

    def _records(self) -> list[Record]:
        return [saved.record for saved in self._history.matches(_REMEMBERED_MATCHES)]

    def _seat(self, guests: Sequence[Guest], people: Mapping[str, Person] | None) -> None:
        """Without their `people`, the names go to those who hold a hand up, from the left."""
        self._guests = list(guests)
        self._round_reader = self._round_reader_for(
            PeopleSeats(Layout(), [g.name for g in guests], people)
        )
        self._menus.seat(self._round_reader.seats, guests)

    def _attract(self) -> State:
        self._menus.open_floor()
        self._tracker.people.clear()
        self._key = None
        best = leaderboard(careers(self._records()))
        leaders = [(career.name, career.wins) for career in best[:5] if career.wins]
        for holdings in self._menus.looks(anyone=True):
            held = [(h, (self._menus.now - h.steady_since) / _NOTICED) for h in holdings.values()]
            if any(share >= 1 for _, share in held):
                break
            markers = [Marker(holding.hand, share) for holding, share in held]
            title = "Hold up a hand to play"
            self._stage.view = KioskView(State.ATTRACT, title, [PRIVACY], markers, leaders=leaders)
        return State.RESUME if self._unfinished else State.JOIN

    def _resume(self) -> State:
        saved = self._unfinished
        if saved is None:
            return State.JOIN
        self._unfinished, match = None, from_record(saved.record)
        humans = [player for player in match.players if player != COMPUTER]
        choices = [
            Choice(Figure.ROCK, "Carry on", f"{listed(humans)}, from the left"),
            Choice(Figure.SCISSORS, "New match"),
        ]
        choice = self._menus.choose(State.RESUME, "A match was cut short", choices)
        if choice is None:
            self._unfinished = saved
            return State.ATTRACT
        if choice == 1:
            self._history.abandon(saved.key)
            return State.JOIN
        self.match, self._key = match, saved.key
        self._seat([Guest(name, colour) for colour, name in enumerate(humans)], None)
        return State.MATCH

    def _join(self) -> State:
        known = [career.name for career in careers(self._records()) if career.name != COMPUTER]
        joining, start = Joining(known, self._settings.hold, self._rng), self._menus.now
        choices = [Choice(Figure.PAPER, "Join"), Choice(Figure.ROCK, "All set")]
        choices += [Choice(Figure.SCISSORS, "My old name")] * bool(known)
        for holdings in self._menus.looks():
            now = self._menus.now
            markers = joining.update(holdings, self._menus.seating.people, now)
            self._menus.floor.joined = joining.people
            waited = (now - max(joining.changed, start)) / _LAST_CALL
            if waited >= 1 or joining.all_set >= 1 or now - start > _LONGEST_JOIN:
                break
            count = len(joining.guests)
            self._stage.view = KioskView(
                State.JOIN,
                f"{count} in. Anyone else?" if count else "Hold up one hand each",
                markers=markers,
                choices=choices,
                progress={Figure.ROCK: joining.all_set},
                timer=waited,
            )
        self._seat(joining.guests, joining.people)
        return State.GAME if self._guests else State.ATTRACT

    def _new_match(self, game: str, target: int | None = None) -> Match:
        names = [guest.name for guest in self._guests]
        names += [COMPUTER] * (len(names) < find_game(game).min_players)
        return Match(game, names, target=target, tie_points=self._settings.tie_points)

    def _pick_game(self) -> State:
        if len(self._guests) not in _GAMES:
            return State.LENGTH
        games = [find_game(name) for name in _GAMES[len(self._guests)]]
        choices = [
            Choice(figure, game.title, "with the computer" * (not game.takes(len(self._guests))))
            for figure, game in zip(THREE, games, strict=False)
        ]
        choice = self._menus.choose(State.GAME, "Pick a game", choices)
        if choice is None:
            return State.ATTRACT
        self.match = self._new_match(games[choice].name)
        return State.LENGTH if games[choice].name == "ahyoheek" else State.RULES

    def _pick_length(self) -> State:
        game, count = find_game("ahyoheek"), len(self._guests)
        full = game.default_target(count)
        targets = {"Quick match": min(_QUICK_TARGET, full - 1), "Full match": full}
        choices = []
        for figure, (label, target) in zip((THREE[0], THREE[2]), targets.items(), strict=True):
            rounds = likely_rounds(game, count, target, self._settings.tie_points)
            choices.append(Choice(figure, label, f"to {target}: about {rounds} rounds"))
        choice = self._menus.choose(State.LENGTH, game.title, choices)
        if choice is None:
            return State.ATTRACT
        self.match = self._new_match(game.name, list(targets.values())[choice])
        return State.RULES

    def _rules(self) -> State:
        game = self.match.game
        self._menus.tell(
            KioskView(State.RULES, game.title, game.summary, game=game), _RULES_SECONDS
        )
        return State.LESSON if any(guest.is_new for guest in self._guests) else State.MATCH

    def _lesson(self) -> State:
        for figure, how in _LESSONS.items():
            if figure in self.match.game.figures:
                self._menus.teach(figure, how)
        return State.PRACTICE

    def _referee(self, match: Match, hearers: Sequence[Hearer], title: str = "") -> Referee:
        colours = {guest.name: guest.colour for guest in self._guests}
        colours[COMPUTER] = next(n for n in range(9) if n not in colours.values())
        playing = COMPUTER in match.players
        habits = {c.name: c.throws[-200:] for c in careers(self._records())} if playing else None
        seed = self._rng.randrange(2**32)
        options = replace(self._options, title=title, colours=colours, habits=habits, seed=seed)
        return Referee(match, self._round_reader, self._stage, options, hearers)

    def _practice(self) -> State:
        rules = self.match.standing
        target = None if self.match.game.fixed_target else max(rules.target, 2)
        scratch = Match(self.match.game.name, self.match.players, target=target)
        referee = self._referee(
            scratch, [self._mark_practice], "Practice: this throw does not count"
        )
        referee.begin()
        while not referee.match.rounds:
            with suppress(Interrupted):
                if referee.wait_for_hands(self._settings.patience):
                    return State.MATCH
                if referee.count_down():
                    referee.rest(referee.now + 3)
        return State.MATCH

    def _mark_practice(self, event: Event) -> None:
        for hearer in self._hearers:
            hearer(replace(event, data={**event.data, "practice": True}))

    def _play(self) -> State:
        scribe = Scribe(self._history, self.match.record, self._key)
        referee, self._key = self._referee(self.match, [scribe, *self._hearers]), None
        referee.begin()
        try:
            while not self.match.finished:
                with suppress(Interrupted):
                    if not self._round(referee):
                        break
        except Exception:
            scribe.save(running=True)  # cut short, so it is offered again at the next start
            raise
        referee.end()
        if not self.match.finished:
            return State.ATTRACT
        with suppress(Interrupted):
            referee.celebrate(_CELEBRATION_SECONDS)
        return State.AGAIN

    def _round(self, referee: Referee) -> bool:
        """Play one round, or deal with why it cannot be. False if the match cannot go on."""
        absent = referee.wait_for_hands(self._settings.patience)
        if absent:
            return self._let_go(referee, absent)
        if referee.count_down() is None:
            return True
        rounds = self.match.rounds
        voids = next((n for n, r in enumerate(reversed(rounds)) if r.status != "void"), len(rounds))
        # Doubt about whose hand it is may well be an onlooker's doing.
        blamed = [
            [f.player for f in r.faults if f.advice not in _DOUBTS]
            for r in rounds[len(rounds) - voids :]
        ]
        if sum(map(bool, blamed)) >= _VOIDS_TO_GIVE_UP:
            faults = Counter(player for players in blamed for player in players)
            return self._let_go(referee, [faults.most_common(1)[0][0]])
        if voids and voids % _VOIDS_FOR_HELP == 0:
            referee.rest(referee.now + 2)
            advice = [fault.words for fault in rounds[-1].faults[:2]]
            advice.append("Throw on the last word, then hold still")
            view = KioskView(State.HELP, "Like this", advice, game=self.match.game)
            self._menus.tell(view, _HELP_SECONDS)
        recent = [played.standing for played in rounds[-_STALEMATE:]]
        return len(recent) < _STALEMATE or any(standing != recent[0] for standing in recent)

    def _let_go(self, referee: Referee, players: Sequence[str]) -> bool:
        if len(players) == len(referee.humans):
            return False
        return all(self.match.finished or referee.remove(player) for player in players)

    def _again(self) -> State:
        left = {played.left for played in self.match.rounds}
        self._menus.seat(
            self._round_reader.seats, [guest for guest in self._guests if guest.name not in left]
        )
        choices = [Choice(Figure.ROCK, "Rematch"), Choice(Figure.SCISSORS, "We're done")]
        if self._menus.choose(State.AGAIN, "Play again?", choices) != 0:
            self._menus.tell(KioskView(State.GOODBYE, "Thanks for playing!"), 3)
            return State.ATTRACT
        seating, now = self._menus.seating, self._menus.now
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
            return State.ATTRACT
        if everyone:
            self.match = fresh(self.match)
        elif self.match.game.takes(max(len(staying), 2)):
            game = self.match.game
            target = min(self.match.standing.target, game.default_target(max(len(staying), 2)))
            self.match = self._new_match(game.name, None if game.fixed_target else target)
        else:
            return State.GAME
        return State.MATCH
