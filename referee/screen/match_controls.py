"""What the host can do during a match."""

from functools import partial

from referee import commands
from referee.language import N_, _
from referee.screen.dialogs import Desk, Dialog
from referee.screen.keys import Control, Key
from referee.screen.review import ReviewScreen
from referee.views import MatchView, Phase

_BACK = {"": N_("quit"), "lobby": N_("lobby"), "bracket": N_("bracket")}


def match_controls(view: MatchView, desk: Desk, review: ReviewScreen) -> list[Control]:
    shown, over, paused = view.round, bool(view.standing.winners), view.phase is Phase.PAUSED
    pause = partial(desk.send, commands.Resume() if paused else commands.Pause())
    thrown = shown if shown and shown.played.throws else None
    return [
        Control(Key.GO_ON, "", partial(desk.send, commands.GoOn())),
        Control(Key.PAUSE, _("go on") if paused else _("pause"), pause),
        Control(
            Key.UNDO, _("undo"), partial(desk.send, commands.Undo(shown.key)) if shown else None
        ),
        Control(
            Key.CORRECT, _("correct"), partial(review.open, thrown.key, False) if thrown else None
        ),
        Control(
            Key.REPLAY, _("replay"), partial(review.open, thrown.key, True) if thrown else None
        ),
        Control(Key.TYPE_IN, _("type in"), None if over else partial(desk.send, commands.TypeIn())),
        Control(Key.NEW, _("new match"), partial(_restart, view, desk)),
        Control(Key.BACK, _(_BACK[view.back]), partial(_leave, view, desk)),
    ]


def is_under_way(view: MatchView) -> bool:
    return bool(view.number and not view.standing.winners)


def restart_heat(players: tuple[str, ...], desk: Desk) -> Dialog:
    line, restart = _("Its rounds so far are thrown away."), commands.Restart(players)
    return Dialog(_("Play this heat afresh?"), line, _("start again"), lambda _: desk.send(restart))


def _restart(view: MatchView, desk: Desk) -> None:
    restart = commands.Restart(tuple(view.standing.scores))
    if view.number and view.back == "bracket":
        desk.ask(restart_heat(restart.players, desk))
    elif is_under_way(view):
        line = _("This one ends unfinished.")
        desk.ask(
            Dialog(_("Start a new match?"), line, _("new match"), lambda _: desk.send(restart))
        )
    else:
        desk.send(restart)


def _leave(view: MatchView, desk: Desk) -> None:
    if is_under_way(view) and view.back != "bracket":
        line = _("The lobby offers it again, until another is played.") * (view.back == "lobby")
        desk.ask(
            Dialog(_("Leave this match?"), line, _("leave"), lambda _: desk.send(commands.Back()))
        )
    else:
        desk.send(commands.Back())
