"""What the screen is told of a match session."""

from dataclasses import dataclass, field

from referee.language import _
from referee.rules.faults import fault_lines
from referee.rules.figures import Figure
from referee.rules.record import standing_before
from referee.rules.story import streaks
from referee.session import states
from referee.session.log import MatchLog
from referee.session.policy import Policy
from referee.session.reading import Glance
from referee.views import TROUBLE_NOTICES, KioskState, KioskView, MatchView, Phase, Places

SKIPS = Figure.SCISSORS  # an explanation
_RECENT = 40  # rounds in which a streak is looked for
_PHASES: dict[type, Phase] = {
    states.Waiting: Phase.READY,
    states.Counting: Phase.COUNTDOWN,
    states.Listening: Phase.LISTENING,
    states.Showing: Phase.RESULT,
    states.Replaying: Phase.REPLAY,
    states.Won: Phase.WON,
    states.Asking: Phase.ASKING,
    states.Stalled: Phase.STALLED,
    states.Paused: Phase.PAUSED,
    states.Reviewing: Phase.REVIEW,
    states.Typing: Phase.TYPING,
}


@dataclass(frozen=True)
class Sight:
    """What has been seen and said since the present state began."""

    since: float
    places: Places
    glance: Glance = field(default_factory=Glance)
    notice: str = ""


def view_of(
    state: states.State, log: MatchLog, sight: Sight, policy: Policy, now: float
) -> MatchView | KioskView:
    match = log.match
    if isinstance(state, states.Helping):
        advice = [line for played in match.rounds[-1:] for line in fault_lines(played.faults)[:2]]
        timer = (now - sight.since) / (state.until - sight.since)
        return KioskView(
            KioskState.HELP,
            _("Throw on the last word, then hold still"),
            advice,
            timer=timer,
            game=match.game,
            skip=SKIPS,
        )
    first = max(len(log.notes) - _RECENT, 0)
    at_the_end = Phase.WON if match.finished else Phase.RESULT if match.rounds else Phase.READY
    return MatchView(
        match.game,
        match.standing,
        _PHASES.get(type(state), at_the_end),
        sight.since,
        len(log.notes),
        sight.places,
        log.shown(state.round if isinstance(state, states.Reviewing) else None),
        sight.glance.hands,
        state.countdown if isinstance(state, states.Counting) else None,
        _(TROUBLE_NOTICES[state.trouble]) if isinstance(state, states.Stalled) else sight.notice,
        _(next(iter(sight.glance.doubts.values()), "")),
        policy.title,
        policy.colours,
        policy.back,
        streaks(standing_before(match, first), match.rounds[first:]),
        state.consent.shares if isinstance(state, states.Asking) else {},
    )
