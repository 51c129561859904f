"""What is to be heard at a moment, worked out from the view alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.judging.countdown import Countdown
from referee.rules.computer import COMPUTER
from referee.rules.faults import FaultKind
from referee.screen.cards import number_of
from referee.screen.sound.lines import COLOURS, LINES, THE_COMPUTER
from referee.screen.wording import is_a_duel, on_top
from referee.views import KioskState, KioskView, MatchView, Phase, ShownRound

# All in seconds.
_ORDINARY, _AT_LEISURE = 2.35, 3.6  # from a call to the next chant, and where there is more time
_NUDGE_AFTER, _NUDGE_EVERY = 3.0, 8.0  # while a hand is missing
_NUDGES = 3

_KIOSK_LINES = {
    KioskState.GAME: "game",
    KioskState.LENGTH: "length",
    KioskState.HELP: "help",
    KioskState.HEAT: "heat",
    KioskState.AGAIN: "again",
    KioskState.GOODBYE: "goodbye",
}
_WITH_MUSIC = (
    KioskState.JOIN,
    KioskState.GAME,
    KioskState.LENGTH,
    KioskState.RULES,
    KioskState.AGAIN,
)


@dataclass(frozen=True)
class Cue:
    moment: object  # what tells it from the next
    lines: Sequence[str] = ()
    beep: str = ""  # in their place, where there is no voice
    effects: Sequence[str] = ()
    seconds: float = _AT_LEISURE  # that the lines may take
    countdown: Countdown | None = None
    music: bool = False
    waits: bool = False  # whether what is being said is finished first


def cue_for(view: object, now: float) -> Cue:
    if isinstance(view, KioskView):
        return _at_the_kiosk(view)
    if not isinstance(view, MatchView):
        return Cue(None)
    if view.countdown:
        return Cue(view.countdown, countdown=view.countdown)
    if view.phase is Phase.RESULT and view.round:
        return _call(view, view.round)
    if view.phase is Phase.ASKING:
        return Cue(view.phase, ["souvenir"], "next")
    if view.phase is Phase.WON and not view.notice:
        winners = view.standing.winners
        lines = _about(view, winners, "wins" if len(winners) == 1 else "advances")
        return Cue(view.phase, lines, effects=["won", "applause"], waits=True)
    if view.phase is Phase.READY:
        return _waiting(view, now)
    return Cue(view.phase)


def _at_the_kiosk(view: KioskView) -> Cue:
    music, state = view.state in _WITH_MUSIC, view.state
    if state is KioskState.ATTRACT:
        return Cue(state)
    if state is KioskState.JOIN:
        newest = [COLOURS[n % len(COLOURS)] for n in view.colours.values()][-1:]
        return Cue((state, *newest), newest, "next", music=True, waits=True)
    line = f"{view.figure}-lesson" if view.figure else _KIOSK_LINES.get(state)
    return Cue((state, view.title), [line] if line else [], "next", music=music)


def _waiting(view: MatchView, now: float) -> Cue:
    nudge = min((now - view.since - _NUDGE_AFTER) // _NUDGE_EVERY, _NUDGES - 1)
    absent = [p for p in view.standing.in_play if p in view.places.seats and p not in view.hands]
    if nudge < 0 or not absent:
        return Cue((view.since, nudge))
    lines = _about(view, absent, "missing") if len(absent) == 1 else ["hands-up"]
    return Cue((view.since, nudge), lines, "next")


def _call(view: MatchView, shown: ShownRound) -> Cue:
    played, story, moment = shown.played, shown.story, (shown.key, view.since)
    if played.status == "void":
        first = played.faults[0]
        alone = len({fault.player for fault in played.faults}) == 1
        why = _about(view, [first.player], first.kind.value) if alone else []
        if not alone and all(fault.kind is FaultKind.MISSING for fault in played.faults):
            why = ["hands-up"]
        seconds = _AT_LEISURE if played.has_foul else _ORDINARY + 0.6
        return Cue(moment, ["throw-again", *why], "void", ["groan"] * played.has_foul, seconds)
    if played.status == "forfeit":
        lines = [] if played.left else ["forfeit"]
    elif story.clash and is_a_duel(shown):
        lines = ["-".join(story.clash) if len(story.scorers) < 2 else f"{story.clash[0]}-on-top"]
    elif played.call == "win" and (figure := on_top(shown)):
        lines = [f"{figure}-on-top"]
    else:
        lines = [played.call] if played.call in LINES else []
    if not view.standing.winners:  # which the next screen tells
        lines += _about(view, story.scorers, "scores") + _about(view, story.advancers, "advances")
        lines += _about(view, story.out, "out") or _about(view, story.losers, "loses")
        if lines and lines[0].endswith("on-top") and lines[-1] == "both-score":
            lines.pop()  # the two names say it, and there is no time for more
        lines += ["match-point"] * bool(story.match_points)
    seconds = _AT_LEISURE if story.is_big else _ORDINARY
    return Cue(moment, lines, "scored", ["gasp"] * bool(story.match_points), seconds)


def _about(view: MatchView, players: Sequence[str], news: str) -> list[str]:
    names = [
        THE_COMPUTER if p == COMPUTER else COLOURS[number_of(view, p) % len(COLOURS)]
        for p in players
    ]
    if len(names) == 2 and news in ("scores", "advances"):
        return [*names, f"both-{news[:-1]}"]
    if len(names) > 2 and news == "scores":
        return ["many-score"]
    return [f"{name}-{news}" for name in names[:2]]
