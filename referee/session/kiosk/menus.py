"""The kiosk's way of asking: show a screen, watch the hands, and give up in time."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from referee.channel import ViewChannel
from referee.judging.naming import name
from referee.rules.figures import FIVE, Figure
from referee.session.clock import FrameClock
from referee.session.kiosk.holding import Holding, Holdings
from referee.session.kiosk.joining import Guest
from referee.session.reading import hand_view
from referee.store.settings import Settings
from referee.tracking.floor import OpenFloor
from referee.tracking.seats import Seating, Seats
from referee.tracking.tracker import Tracker
from referee.video.frames import Frame
from referee.views import TROUBLE_NOTICES, Choice, KioskState, KioskView, Marker
from referee.vision.hand import Hand

_BUSY_TICK, _IDLE_TICK = 0.12, 0.45  # seconds between looks, with and without a hand in view
_CHOOSING_SECONDS = 40.0
_LESSON_SECONDS = 9.0
_LESSON_HOLD = 0.5  # seconds


class Menus:
    """Until guests are seated, anyone's hand counts. From then on, only theirs do."""

    def __init__(
        self, channel: ViewChannel, clock: FrameClock, tracker: Tracker, settings: Settings
    ) -> None:
        self._channel, self._clock, self._tracker = channel, clock, tracker
        self._hold, self._patience = settings.hold, settings.patience
        self._holdings = Holdings()
        self._colours: dict[str, int] = {}
        self.floor, self.seating = OpenFloor(), Seating()
        self._seats: Seats = self.floor

    def seat(self, seats: Seats, guests: Sequence[Guest]) -> None:
        self._seats, self._colours = seats, {guest.name: guest.colour for guest in guests}
        self._holdings.clear()

    def open_floor(self) -> None:
        self._seats = self.floor = OpenFloor()
        self._colours = {}
        self._holdings.clear()

    def looks(self, anyone: bool = False) -> Iterator[dict[str, Holding]]:
        """The raised hands, look after look, from the start of a new screen.

        Their keys are guests' names, or before that people's numbers. With `anyone`, it is not
        asked whose they are, which is cheaper.
        """
        holdings, first = dict[str, Holding](), True
        while True:
            frame = self._next_frame(_IDLE_TICK if anyone and not holdings else _BUSY_TICK)
            holdings = self._holdings.update(self._hands(frame, anyone), self._clock.now)
            if first:
                self._holdings.spend(self._clock.now)
                first = False
            yield holdings

    def _next_frame(self, seconds: float) -> Frame:
        """The frame so much later, or the latest. Camera trouble is shown, and waited out."""
        while True:
            self._channel.take()
            frame = self._clock.frame_in(seconds)
            if not frame.trouble:
                return frame
            self._channel.view = KioskView(KioskState.TROUBLE, TROUBLE_NOTICES[frame.trouble])

    def _hands(self, frame: Frame, anyone: bool) -> Mapping[str, Hand]:
        tracker = self._tracker
        if anyone:
            return {f"hand {n}": hand for n, hand in tracker.hands.look(frame).items()}
        self.seating = tracker.glance(frame, self._seats, list(self._colours))
        hands, doubted = tracker.in_view(self.seating, frame), self.seating.disputed
        return {key: hand for key, hand in hands.items() if key not in doubted}

    def marker(self, key: str, holding: Holding, progress: float, done: bool = False) -> Marker:
        colour = self._colours.get(key)
        return Marker(
            hand_view(holding.hand), progress, "" if colour is None else key, colour, done
        )

    def choose(self, state: KioskState, title: str, choices: Sequence[Choice]) -> int | None:
        """The choice that most hands hold for long enough. None if nobody makes one."""
        figures, start, anyone = [choice.figure for choice in choices], None, 0.0
        for holdings in self.looks():
            start = self._clock.now if start is None else start
            anyone = self._clock.now if holdings else max(anyone, start)
            if (
                self._clock.now - anyone > self._patience
                or self._clock.now - start > _CHOOSING_SECONDS
            ):
                break
            voting = [
                h for h in holdings.values() if h.figure in figures and h.held(self._clock.now)
            ]
            votes = Counter(h.figure for h in voting).most_common(2)
            lead = votes[0][0] if votes and (len(votes) == 1 or votes[0][1] > votes[1][1]) else None
            shares = {id(h): h.held(self._clock.now) / self._hold for h in voting}
            progress = max((shares[id(h)] for h in voting if h.figure is lead), default=0.0)
            if lead and progress >= 1:
                return figures.index(lead)
            self._channel.view = KioskView(
                state,
                title,
                ["It's a draw: agree on one" if votes and not lead else "Hold a figure to choose"],
                [self.marker(key, h, min(shares.get(id(h), 0), 1)) for key, h in holdings.items()],
                choices,
                {lead: progress} if lead else {},
            )
        return None

    def tell(self, view: KioskView, seconds: float) -> None:
        """No hand is read meanwhile, but the guests are followed."""
        start = self._next_frame(_BUSY_TICK).time
        while self._clock.now - start < seconds:
            self._channel.view = replace(view, timer=(self._clock.now - start) / seconds)
            self._tracker.see_people(self._next_frame(_BUSY_TICK), self._seats)

    def teach(self, figure: Figure, how: str) -> None:
        """Show how a figure is made, until every guest has made it or has had time to try."""
        start, began = None, dict[str, float]()
        for holdings in self.looks():
            start = self._clock.now if start is None else start
            making = (n for n, h in holdings.items() if name(h.hand.odds, FIVE)[0] is figure)
            began = {n: began.get(n, self._clock.now) for n in making}
            held = {
                n: (self._clock.now - began.get(n, self._clock.now)) / _LESSON_HOLD
                for n in holdings
            }
            markers = [
                self.marker(n, h, min(held[n], 1), held[n] >= 1) for n, h in holdings.items()
            ]
            timer = (self._clock.now - start) / _LESSON_SECONDS
            choice = Choice(figure, how)
            view = KioskView(
                KioskState.LESSON, f"Try {figure.label}", (), markers, [choice], timer=timer
            )
            self._channel.view = view
            if timer >= 1 or sum(share >= 2.5 for share in held.values()) >= len(self._colours):
                return
