"""The gesture demo: every hand in view, and what the classifier makes of it."""

import math
from collections.abc import Sequence

from referee.channel import ViewChannel
from referee.rules.figures import Figure
from referee.session.clock import FrameClock
from referee.session.reading import hand_view
from referee.tracking.hands import HandTracker
from referee.views import MirrorView

_SEARCH_EVERY = 0.15  # seconds; between searches, hands are only followed, at half the cost
_FRAME = 0.03  # seconds
_RATE_OVER = 20  # frames


def run_mirror(
    channel: ViewChannel, clock: FrameClock, tracker: HandTracker, figures: Sequence[Figure]
) -> None:
    """Until `Closed`."""
    searched, times = -math.inf, [0.0]
    channel.view = MirrorView((), figures, 0.0)
    while True:
        channel.take()
        frame = clock.frame_in(_FRAME)
        search = frame.time - searched >= _SEARCH_EVERY
        hands = [hand_view(hand, figures) for hand in tracker.look(frame, search).values()]
        searched, times = frame.time if search else searched, [*times[-_RATE_OVER:], frame.time]
        rate = (len(times) - 1) / max(times[-1] - times[0], _FRAME)
        channel.view = MirrorView(hands, figures, rate)
