"""The bracket's screen: which player the host has selected, and what can be done about them."""

from functools import partial

from referee import commands
from referee.language import N_, _, together
from referee.rules.bracket import Bracket, Heat
from referee.screen.bracket_scene import Line, draw_bracket, lines_of
from referee.screen.canvas import Canvas
from referee.screen.dialogs import Desk, Dialog
from referee.screen.keys import Control, Key
from referee.screen.match_controls import restart_heat
from referee.video.frames import Frame
from referee.views import BracketView

_LATER_HEATS = N_("Later heats count again only if the same players meet.")


class BracketScreen:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._chosen: tuple[int, str] | None = None  # a stage's number, and a player in it

    def select_next(self) -> None:
        self._chosen = None

    def draw(self, canvas: Canvas, view: BracketView, frame: Frame | None, bottom: int) -> None:
        draw_bracket(canvas, view, frame, bottom, self._selected(view.bracket), self._select)

    def controls(self, view: BracketView) -> list[Control]:
        bracket, line = view.bracket, self._selected(view.bracket)
        heat, send = line.heat, self._send
        open_ = heat if heat and not heat.decided else next(iter(bracket.waiting), None)
        # A dispute is mostly about the heat that has just ended, whichever is selected.
        played = (m for m in (heat and heat.meeting, view.last_heat) if m in view.last_rounds)
        key = next((view.last_rounds[meeting] for meeting in played if meeting), None)
        review = partial(send, commands.Review(key)) if key else None
        begun = heat if heat and heat.meeting in view.last_rounds else None
        may_wait = open_ if len(bracket.waiting) > 1 else None
        may_join = len(bracket.stages) == 1 and bracket.waiting
        return [
            *(Control(k, "", partial(self._move, bracket, k)) for k in _STEPS),
            Control(
                Key.GO_ON,
                _("play"),
                partial(send, commands.PlayHeat(open_.players)) if open_ else None,
            ),
            Control(
                Key.TYPE_IN,
                _("type in"),
                partial(send, commands.PlayHeat(open_.players, True)) if open_ else None,
            ),
            Control(
                Key.LATER,
                _("later"),
                partial(send, commands.PutOff(may_wait.players)) if may_wait else None,
            ),
            self._walkover(bracket, line.player),
            Control(Key.ADD, _("add"), self._add if may_join else None),
            Control(Key.EDIT, _("edit name"), partial(self._rename, line.player)),
            Control(Key.CORRECT, _("correct"), review),
            Control(Key.REPLAY, "", review),
            Control(
                Key.REOPEN,
                _("reopen"),
                partial(self._reopen, bracket, heat) if heat and heat.decided else None,
            ),
            Control(
                Key.NEW,
                "",
                partial(self._desk.ask, restart_heat(begun.players, self._desk)) if begun else None,
            ),
            Control(
                Key.RESULTS, _("results page"), partial(self._desk.send, commands.ShowResults())
            ),
            Control(Key.BACK, _("lobby"), partial(send, commands.Back())),
        ]

    def _send(self, command: commands.Command) -> None:
        self.select_next()
        self._desk.send(command)

    def _selected(self, bracket: Bracket) -> Line:
        lines = lines_of(bracket)
        coming = (bracket.waiting or bracket.heats[-1:])[0]
        chosen = (line for line in lines if (line.stage, line.player) == self._chosen)
        return next(chosen, next(line for line in lines if line.heat == coming))

    def _select(self, line: Line) -> None:
        self._chosen = line.stage, line.player

    def _move(self, bracket: Bracket, key: Key) -> None:
        lines, line, (down, across) = lines_of(bracket), self._selected(bracket), _STEPS[key]
        beside = [each for each in lines if each.stage == line.stage + across]
        if down:
            self._select(lines[(lines.index(line) + down) % len(lines)])
        elif beside:
            self._select(next((each for each in beside if each.player == line.player), beside[0]))

    def _walkover(self, bracket: Bracket, player: str) -> Control:
        if player in bracket.withdrawn:
            return Control(Key.WALKOVER, _("is back"), partial(self._bring_back, bracket, player))
        line = _("Their opponents advance by walkover. W on their name brings them back.")
        withdraw = commands.Withdraw(player)
        dialog = Dialog(
            _("Go on without {name}?", name=player),
            line,
            _("walkover"),
            lambda _: self._send(withdraw),
        )
        in_it = player in bracket.remaining and bracket.waiting
        return Control(
            Key.WALKOVER, _("walkover"), partial(self._desk.ask, dialog) if in_it else None
        )

    def _bring_back(self, bracket: Bracket, player: str) -> None:
        back = commands.Reinstate(player)
        if any(player in heat.absent for stage in bracket.stages[:-1] for heat in stage.heats):
            line = _("The walkover is taken back.") + " " + _(_LATER_HEATS)
            self._desk.ask(
                Dialog(
                    _("Is {name} back?", name=player),
                    line,
                    _("is back"),
                    lambda _: self._send(back),
                )
            )
        else:
            self._send(back)

    def _add(self) -> None:
        def add(name: str) -> None:
            self._send(commands.AddPlayer(name))

        self._desk.ask(Dialog(_("Who is joining?"), _("type a name"), _("add"), add, ""))

    def _rename(self, player: str) -> None:
        def rename(name: str) -> None:
            self._send(commands.Rename(player, name))

        self._desk.ask(
            Dialog(
                _("Mend the name {name}", name=player), _("type a name"), _("keep"), rename, player
            )
        )

    def _reopen(self, bracket: Bracket, heat: Heat) -> None:
        line = _("The walkover is taken back.") if heat.absent else _("Its last round is undone.")
        if left := [p for p in heat.winners if p in bracket.withdrawn]:
            line += " " + _("That brings back {names}.", names=together(left))
        if heat not in bracket.stages[-1].heats:
            line += " " + _(_LATER_HEATS)
        title, reopen = (
            _("Reopen {names}?", names=together(heat.players)),
            commands.Reopen(heat.players),
        )
        self._desk.ask(Dialog(title, line, _("reopen"), lambda _: self._send(reopen)))


_STEPS = {Key.UP: (-1, 0), Key.DOWN: (1, 0), Key.LEFT: (0, -1), Key.RIGHT: (0, 1)}  # down, across
