"""The two guided calibrations: a venue's settings, and one player's figures."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from referee.commands import GoOn, Other
from referee.diagnostics import Finding
from referee.language import _
from referee.rules.computer import COMPUTER
from referee.rules.figures import Figure
from referee.rules.record import Match
from referee.session.log import MatchLog
from referee.session.reading import CameraRounds, hand_view
from referee.session.sessions import Sessions
from referee.tracking.hands import HandTracker
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.arrays import Floats
from referee.video.frames import Frame
from referee.video.geometry import Box
from referee.views import GuideView, HandView
from referee.vision.checks import frame_rate, hand_size, light

_GET_READY, _SHOWING = 1.5, 2.5  # seconds for each figure: 20 in all
_UNATTENDED_STEP = 3.0  # seconds that a step lasts when nobody can press a key
_PRACTICE_THROWS, _TRIES = 3, 9
_LAGS = -0.15, 0.7  # seconds: a throw outside these was not meant for the beat
_LOOKS_APART = 0.12  # seconds
_LONGEST_LOOK = 0.5  # seconds that one look counts for, so that a slow machine gets enough of them
_PALMS = 20  # the latest, whose size is judged
_YOU = "You"


def show_result(sessions: Sessions, view: GuideView, seconds: float) -> None:
    sessions.channel.view, until = view, sessions.clock.present + seconds
    while sessions.clock.frame_in(_LOOKS_APART).time < until and not sessions.channel.take():
        pass


def learn_player(
    sessions: Sessions, tracker: HandTracker, player: str, figures: Sequence[Figure]
) -> dict[Figure, Floats]:
    """Ask for each figure in turn. The clock runs only while a hand is in view."""
    examples = {}
    for figure in figures:
        rows: list[Floats] = []
        shown, last = 0.0, None
        while shown < _GET_READY + _SHOWING:
            frame = sessions.clock.frame_in(_LOOKS_APART)
            sessions.channel.take()
            hand = max(tracker.look(frame).values(), key=lambda hand: hand.palm, default=None)
            shown += min(frame.time - last, _LONGEST_LOOK) if hand and last is not None else 0
            last = frame.time
            if hand and shown > _GET_READY:
                rows.append(hand.features[0])
            hint = _("Turn it a little, as you might in a match") if rows else _("Your own way")
            sessions.channel.view = GuideView(
                _("{name}, show {figure}", name=player, figure=_(figure.label)),
                [hint if hand else _("Hold up your playing hand")],
                hands=[hand_view(hand)] if hand else [],
                figure=figure,
                progress=max(shown - _GET_READY, 0) / _SHOWING,
            )
        examples[figure] = np.array(rows)
    return examples


class VenueCalibration:
    """The steps of setting up a room. Each waits for a key, unless nobody is there to press it."""

    def __init__(self, sessions: Sessions, tracker: Tracker) -> None:
        self._sessions, self._tracker = sessions, tracker
        self.findings: list[Finding] = []

    def check_picture(self, camera: str, others: bool) -> bool:
        """False if the host wants the next camera."""
        palms: list[float] = []

        def view(frame: Frame, hands: Sequence[HandView]) -> GuideView:
            palms[:] = [*palms[-_PALMS:], *(hand.palm for hand in hands)]
            rate = self._tracker.buffer.rate
            self.findings = [light(frame.image), frame_rate(rate), hand_size(palms)]
            return GuideView(
                _("1 of 3: {camera}", camera=camera),
                [_("Stand where you will play, and hold up a hand")],
                self.findings,
                hands,
                go_on=_("use this camera"),
                other=_("next camera") * others,
            )

        return self._is_accepted(view)

    def place_seats(self, players: int, first: Layout) -> Layout:
        rows = [Layout("grid", r, -(-players // r)) for r in (1, 2) if r < players]
        layouts = list(dict.fromkeys([first, Layout(), *rows, Layout("circle")]))
        offered = {
            layout: seats_for(layout, [str(n) for n in range(players)]) for layout in layouts
        }

        def view(frame: Frame, hands: Sequence[HandView]) -> GuideView:
            seats = offered[layouts[0]]
            if layouts[0].kind == "auto":
                self._tracker.glance(frame, seats, seats.players)
            return GuideView(
                _("2 of 3: seats {layout}", layout=layouts[0]),
                [_("Every player needs a hand in a seat of their own")],
                hands=hands,
                seats=list(seats.boxes(self._tracker.people.people, Box.of(frame.image)).values()),
                go_on=_("keep"),
                other=_("other seats"),
            )

        while not self._is_accepted(view):
            layouts.append(layouts.pop(0))
        return layouts[0]

    def measure_delay(self) -> float | None:
        """Seconds from beat to picture over a few throws; None if no hand landed on them."""
        log = MatchLog(Match("classic", [_YOU, COMPUTER], target=_TRIES + 1))
        policy = replace(
            self._sessions.policy,
            title=_("3 of 3: pump and throw with the beat, three times"),
            enough=lambda log: len(_lags(log)) >= _PRACTICE_THROWS or len(log.notes) >= _TRIES,
        )
        rounds = CameraRounds(RoundReader(self._tracker, seats_for(Layout(), [_YOU])))
        self._sessions.run(log, rounds, policy)
        return round(statistics.median(_lags(log)), 2) if _lags(log) else None

    def _is_accepted(self, view: Callable[[Frame, Sequence[HandView]], GuideView]) -> bool:
        clock, channel = self._sessions.clock, self._sessions.channel
        start = clock.present
        while channel.watched or clock.now <= start + _UNATTENDED_STEP:
            frame = clock.frame_in(_LOOKS_APART)
            hands = [hand_view(hand) for hand in self._tracker.hands.look(frame).values()]
            channel.view = view(frame, hands)
            if isinstance(command := channel.take(), GoOn | Other):
                return isinstance(command, GoOn)
        return True


def _lags(log: MatchLog) -> list[float]:
    lags = (
        notes.seen_beat + played.offsets[_YOU] - played.time
        for played, notes in zip(log.match.rounds, log.notes, strict=True)
        if played.time is not None and notes.seen_beat is not None and _YOU in played.offsets
    )
    return [max(lag, 0.0) for lag in lags if _LAGS[0] < lag < _LAGS[1]]
