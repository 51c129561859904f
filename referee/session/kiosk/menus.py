"""The kiosk's way of asking: show a screen, watch the hands, and give up in time."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from referee import commands
from referee.channel import ViewChannel
from referee.judging.naming import name
from referee.language import _
from referee.rules.figures import FIVE, POINT, Figure, Sign
from referee.session.clock import FrameClock
from referee.session.kiosk.holding import Holding, Holdings
from referee.session.reading import faces_of, hand_view
from referee.session.viewing import SKIPS
from referee.store.settings import Settings
from referee.tracking.floor import OpenFloor
from referee.tracking.person import Person
from referee.tracking.seats import Seating, Seats
from referee.tracking.tracker import Tracker
from referee.video.frames import Frame
from referee.views import TROUBLE_NOTICES, Choice, KioskState, KioskView, Marker, Places
from referee.vision.hand import Hand

# A fist is what a hand is between throws, so it never chooses.
SIGNS: tuple[Sign, ...] = (Figure.PAPER, Figure.SCISSORS, POINT)

_UNANIMOUS = 0.5  # of a hold: when all of several guests make one sign, it is no accident

# All in seconds.
_BUSY_TICK, _IDLE_TICK = 0.12, 0.45  # between looks, with and without a hand in view
_ALERT = 3.0  # after someone has walked up, in which a hand is likely to rise
_CHOOSING = 40.0
_KEPT_UP = 2.0  # after which an open hand that stays up takes the first choice, where one is usual
_LESSON, _LESSON_HOLD, _SKIP_HOLD = 4.0, 0.35, 0.35


class Menus:
    """Until guests are seated, anyone's hand counts. From then on, only theirs do."""

    def __init__(
        self,
        channel: ViewChannel,
        clock: FrameClock,
        tracker: Tracker,
        settings: Callable[[], Settings],
    ) -> None:
        self._channel, self._clock, self._tracker = channel, clock, tracker
        self._settings, self._holdings = settings, Holdings()
        self.colours: Mapping[str, int] = {}
        self.floor, self.seating = OpenFloor(), Seating()
        self._seats: Seats = self.floor
        self.elapsed = 0.0  # seconds on this screen
        self._opened, self._paused = 0.0, False

    @property
    def people(self) -> Sequence[Person]:
        return self._tracker.people.people

    def seat(self, seats: Seats, colours: Mapping[str, int]) -> None:
        self._seats, self.colours = seats, colours

    def open_floor(self) -> None:
        self._seats = self.floor = OpenFloor()
        self.colours = {}

    def looks(self, anyone: bool = False) -> Iterator[dict[str, Holding]]:
        """The raised hands, look after look, from the start of a new screen.

        Their keys are guests' names, or before that people's numbers. With `anyone`, it is not
        asked whose they are, which is cheaper.
        """
        frame = self._next_frame(0.0)
        self._open_screen()
        crowd, alert = 0, -math.inf
        while True:
            holdings = self._holdings.update(self._hands(frame, anyone), self._clock.now)
            self.elapsed = self._clock.now - self._opened
            yield holdings
            here = len(faces_of(self._tracker))
            crowd, alert = here, self.elapsed + _ALERT if here > crowd else alert
            idle = anyone and not holdings and self.elapsed > alert
            frame = self._next_frame(_IDLE_TICK if idle else _BUSY_TICK)

    def show(self, view: KioskView, people: Mapping[str, Person] | None = None) -> None:
        """With everyone's place. `people` are the guests, before they have been seated."""
        named = self._seats.named(self.people) if people is None else people
        colours = view.colours or self.colours
        heads = {n: p.head for n, p in named.items() if n in colours and p.shows_face}
        places = Places({}, heads, faces=faces_of(self._tracker))
        self._channel.view = replace(view, places=places, colours=colours)

    def choose(
        self, state: KioskState, title: str, labels: Sequence[tuple[str, str]], usual: bool = False
    ) -> int | None:
        """The choice that most hands hold for long enough. None if nobody makes one.

        `labels` have a note each. If the first is the `usual` one, no new sign is needed for it.
        """
        signs, settings, anyone = SIGNS[: len(labels)], self._settings(), 0.0
        for holdings in self.looks():
            anyone = self.elapsed if holdings else anyone
            if self.elapsed - anyone > settings.patience or self.elapsed > _CHOOSING:
                break
            held = self._votes(holdings, signs, usual)
            votes = Counter(holdings[key].sign for key in held).most_common(2)
            agreed = votes and votes[0][1] == len(self.colours) > 1
            hold = settings.hold * (_UNANIMOUS if agreed else 1)
            shares = {key: min(seconds / hold, 1) for key, seconds in held.items()}
            lead = votes[0][0] if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]) else None
            progress = max((shares[key] for key in held if holdings[key].sign == lead), default=0.0)
            if lead and progress >= 1:
                return signs.index(lead)
            line = _("Hold a sign to choose")
            if votes and not lead:
                line = _("It's a draw: agree on one")
            elif not usual and any(h.stale and h.sign in signs for h in holdings.values()):
                line = _("Hands down, then up again")
            choices = [
                Choice(sign, *label, progress * (sign == lead))
                for sign, label in zip(signs, labels, strict=True)
            ]
            self.show(KioskView(state, title, [line], self.markers(holdings, shares), choices))
        return None

    def tell(self, view: KioskView, seconds: float) -> None:
        """Until the time is over, or a guest skips it."""
        for holdings in self.looks():
            if self.elapsed >= seconds or self._is_skipped(holdings):
                return
            self.show(replace(view, timer=self.elapsed / seconds, skip=SKIPS))

    def teach(self, view: KioskView, learners: Collection[str]) -> bool | None:
        """Whether each of them made its figure in time. None if a guest skipped it."""
        began, done = dict[str, float](), set[str]()
        for holdings in self.looks():
            making = (n for n, h in holdings.items() if name(h.hand.odds, FIVE)[0] is view.figure)
            began = {n: began.get(n, self.elapsed) for n in making}
            shares = {n: (self.elapsed - since) / _LESSON_HOLD for n, since in began.items()}
            if done.issuperset(learners) or self.elapsed >= _LESSON:
                break
            if self._is_skipped(holdings):
                return None
            done |= {n for n, share in shares.items() if share >= 1}
            markers = [replace(m, done=m.name in done) for m in self.markers(holdings, shares)]
            self.show(replace(view, markers=markers, timer=self.elapsed / _LESSON, skip=SKIPS))
        return done.issuperset(learners)

    def markers(self, holdings: Mapping[str, Holding], shares: Mapping[str, float]) -> list[Marker]:
        return [
            Marker(hand_view(holding.hand), min(shares.get(key, 0), 1), key * (key in self.colours))
            for key, holding in holdings.items()
        ]

    def _votes(
        self, holdings: Mapping[str, Holding], signs: Sequence[Sign], usual: bool
    ) -> dict[str, float]:
        """For how long each has been held."""
        now = self._clock.now
        fresh = {k: now - h.since for k, h in holdings.items() if h.sign in signs and not h.stale}
        if fresh or not usual or self.elapsed < _KEPT_UP:
            return fresh
        kept_up = self.elapsed - _KEPT_UP
        return {k: min(now - h.since, kept_up) for k, h in holdings.items() if h.sign == signs[0]}

    def _is_skipped(self, holdings: Mapping[str, Holding]) -> bool:
        return any(held >= _SKIP_HOLD for held in self._votes(holdings, [SKIPS], False).values())

    def _open_screen(self) -> None:
        self._opened = self._clock.now
        self._holdings.open_screen(self._opened)

    def _next_frame(self, seconds: float) -> Frame:
        """The frame so much later, or the latest. Camera trouble and a pause are waited out."""
        while True:
            if isinstance(command := self._channel.take(), commands.Pause | commands.Resume):
                self._paused = isinstance(command, commands.Pause)
                self._open_screen()
            frame = self._clock.frame_in(seconds)
            if frame.trouble:
                notice = _(TROUBLE_NOTICES[frame.trouble])
                self._channel.view = KioskView(KioskState.TROUBLE, notice)
            elif not self._paused:
                return frame

    def _hands(self, frame: Frame, anyone: bool) -> Mapping[str, Hand]:
        tracker = self._tracker
        if anyone:
            tracker.fit(frame, self._seats)
            tracker.see_people(frame, self._seats)
            return {f"hand {n}": hand for n, hand in tracker.hands.look(frame).items()}
        self.seating = tracker.glance(frame, self._seats, list(self.colours))
        hands, doubted = tracker.in_view(self.seating, frame), self.seating.disputed
        return {key: hand for key, hand in hands.items() if key not in doubted}
