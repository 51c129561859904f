"""Gestures with no match: every hand in view, and what the classifier makes of it."""

import math
from collections.abc import Iterator, Sequence

from referee.channel import ViewChannel
from referee.rules.events import Listener
from referee.rules.figures import Figure
from referee.session.clock import FrameClock
from referee.session.gestures import Gestures
from referee.session.reading import faces_of, hand_view
from referee.tracking.floor import OpenFloor
from referee.tracking.hands import HandTracker
from referee.tracking.identities import Identities
from referee.tracking.tracker import Tracker
from referee.video.frames import Frame
from referee.views import TROUBLE_NOTICES, MirrorView
from referee.vision.hand import Hand

_SEARCH_EVERY = 0.15  # seconds; between searches, hands are only followed, at half the cost
_FRAME = 0.03  # seconds
_RATE_OVER = 20  # frames


def hands_in_view(
    clock: FrameClock, tracker: HandTracker
) -> Iterator[tuple[Frame, dict[int, Hand]]]:
    """Frame after frame, with its hands by numbers that last, until `Closed`."""
    searched, identities = -math.inf, Identities()
    while True:
        frame = clock.frame_in(_FRAME)
        search = frame.time - searched >= _SEARCH_EVERY or identities.lacking
        searched = frame.time if search else searched
        yield frame, identities.of(tracker.look(frame, search), frame.time)


class Mirror:
    def __init__(self, figures: Sequence[Figure], listener: Listener, counting: bool) -> None:
        """If it is `counting`, the screen shows how often each figure has been made."""
        self._figures, self._listener, self._counting = figures, listener, counting
        self._gestures = Gestures()

    @property
    def counts(self) -> dict[Figure, int]:
        return {figure: self._gestures.counts[figure] for figure in self._figures}

    def run(self, channel: ViewChannel, clock: FrameClock, tracker: Tracker) -> None:
        """Until `Closed`."""
        channel.view, times, floor = MirrorView((), self._figures, 0.0), [0.0], OpenFloor()
        try:
            for frame, hands in hands_in_view(clock, tracker.hands):
                channel.take()
                if channel.watched:  # so that no label is laid on a face
                    tracker.fit(frame, floor)
                    tracker.see_people(frame, floor)
                views = {n: hand_view(hand, self._figures) for n, hand in hands.items()}
                read = {n: (hand.figure, frame.source_box(hand.box)) for n, hand in views.items()}
                for event in self._gestures.update(read, frame.time):
                    self._listener(event)
                times = [*times[-_RATE_OVER:], frame.time]
                channel.view = MirrorView(
                    list(views.values()),
                    self._figures,
                    (len(times) - 1) / max(times[-1] - times[0], _FRAME),
                    self.counts if self._counting else {},
                    TROUBLE_NOTICES[frame.trouble] if frame.trouble else "",
                    faces_of(tracker),
                )
        finally:
            for event in self._gestures.end(clock.now):
                self._listener(event)
