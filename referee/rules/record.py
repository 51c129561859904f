"""A match: its rounds, the host's corrections, and the record that scripts read."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from referee.errors import InputError
from referee.rules.catalogue import checked_names, find_game, game_record, opening
from referee.rules.faults import Fault, FaultKind
from referee.rules.figures import Figure
from referee.rules.game import Game, Standing, do, listed

RECORD_FORMAT = 1
Record = dict[str, Any]


@dataclass(frozen=True)
class Round:
    """One throw by everyone in play, and what came of it."""

    status: str  # "scored", "void" or "forfeit"
    call: str | None
    words: str
    throws: Mapping[str, Figure | None]
    standing: Standing  # after the round
    time: float | None = None
    faults: tuple[Fault, ...] = ()
    corrected: bool = False
    offsets: Mapping[str, float] = field(default_factory=dict)  # seconds after the beat
    left: str | None = None  # who walked off, if that is what happened

    @property
    def has_foul(self) -> bool:
        return any(fault.kind.is_foul for fault in self.faults)


class Match:
    """Rounds of one game until someone wins.

    `players` is a count or names in seat order. Without a `game`, the usual one for that many
    is played. `tie_points=False` is the house rule that Ahyoheek's ties give nothing, and
    `figures=3` keeps Spock and lizard out of it.
    """

    def __init__(
        self,
        game: str | None = None,
        players: int | Sequence[str] | None = None,
        *,
        target: int | None = None,
        tie_points: bool = True,
        figures: int | None = None,
    ) -> None:
        names = checked_names(find_game(game).min_players if players is None else players)
        self._game = find_game(game, len(names), figures)
        self._opening = opening(self._game, names, target, tie_points)
        self._rounds: list[Round] = []

    @property
    def game(self) -> Game:
        return self._game

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self._opening.scores)

    @property
    def rounds(self) -> tuple[Round, ...]:
        return tuple(self._rounds)

    @property
    def standing(self) -> Standing:
        return self._rounds[-1].standing if self._rounds else self._opening

    @property
    def winners(self) -> tuple[str, ...]:
        return self.standing.winners

    @property
    def finished(self) -> bool:
        return bool(self.winners)

    def play(self, throws: Mapping[str, str] | Sequence[str]) -> Round:
        """Score a round: a figure for each player in play, by name or in seat order."""
        in_play = self.standing.in_play
        if self.finished:
            raise InputError("The match has ended. Undo a round or start a new match.")
        if (
            isinstance(throws, Collection)
            and not isinstance(throws, Mapping)
            and len(throws) == len(in_play)
        ):
            throws = dict(zip(in_play, throws, strict=True))
        if not isinstance(throws, Mapping) or set(throws) != set(in_play):
            raise InputError(f"A round needs one figure each from {listed(in_play)}.")
        return append(self, judged(self, {p: self._figure(throws[p]) for p in in_play}))

    def undo(self) -> Round | None:
        """Remove the last round and return it."""
        return self._rounds.pop() if self._rounds else None

    def record(self) -> Record:
        """The match record: what `--json` prints."""
        return {
            "format": RECORD_FORMAT,
            **game_record(self.game),
            "players": list(self.players),
            "target": self._opening.target,
            "tie_points": self._opening.tie_points,
            "rounds": [round_record(self.game, played) for played in self._rounds],
            "finished": self.finished,
            "winners": list(self.winners),
        }

    def _figure(self, name: str) -> Figure:
        if str(name).lower() not in self.game.figures:
            choice = ", ".join(self.game.figures)
            raise InputError(f"{name!r} is not a figure of {self.game.name}. Use {choice}.")
        return Figure(str(name).lower())


# What follows is for the referee's own use, so it is kept off the public class.


def round_number(match: Match, number: int) -> Round:
    """Without the copy that `rounds` makes."""
    return match._rounds[number - 1]


def append(match: Match, played: Round) -> Round:
    match._rounds.append(played)
    return played


def judged(
    match: Match,
    throws: Mapping[str, Figure | None],
    faults: Sequence[Fault] = (),
    forfeits: bool = False,
) -> Round:
    """The round that these throws would make next."""
    standing, at_fault = match.standing, [fault.player for fault in faults]
    fair = {p: figure for p, figure in throws.items() if figure and p not in at_fault}
    if not faults:
        outcome = match.game.play(standing, fair)
        return Round("scored", outcome.call, outcome.words, throws, outcome.standing)
    if forfeits and fair and all(_is_repeated_foul(match, fault) for fault in faults):
        after = match.game.forfeit(standing, at_fault, fair)
        words = f"Foul again! {do(at_fault, 'forfeit')} the round"
        return Round("forfeit", None, words, throws, after, faults=tuple(faults))
    words = "Throw again! " + "; ".join(fault.words for fault in _merged(faults))
    unchanged = replace(standing, round_points={})
    return Round("void", None, words, throws, unchanged, faults=tuple(faults))


def _merged(faults: Sequence[Fault]) -> list[Fault]:
    """One fault for all who are given the same advice."""
    alike: dict[Fault, list[str]] = {}
    for fault in faults:
        alike.setdefault(replace(fault, player=""), []).append(fault.player)
    return [replace(fault, player=listed(players)) for fault, players in alike.items()]


def _is_repeated_foul(match: Match, fault: Fault) -> bool:
    earlier = (old for played in match.rounds for old in played.faults)
    return fault.kind.is_foul and any(f.player == fault.player and f.kind.is_foul for f in earlier)


def departure(match: Match, player: str, time: float | None) -> Round | None:
    """The round that records a player's leaving, or None if the others cannot go on."""
    after = match.game.leave(replace(match.standing, round_points={}), player)
    if after is None:
        return None
    return Round("forfeit", None, f"Goodbye! {player} has left", {}, after, time, left=player)


def corrected(played: Round, player: str, figure: Figure) -> Round:
    """The round with one throw changed on the host's word. It has yet to be `rescored`."""
    faults = tuple(fault for fault in played.faults if fault.player != player)
    return replace(played, throws={**played.throws, player: figure}, faults=faults, corrected=True)


def rescored(match: Match, old: Round) -> Round | None:
    """What this round makes of the match as it stands now. None if it could not be played now."""
    in_play = match.standing.in_play
    if match.finished or (old.left not in in_play if old.left else set(old.throws) != set(in_play)):
        return None
    if old.left:
        return departure(match, old.left, old.time)
    again = judged(match, old.throws, old.faults, old.status == "forfeit")
    return replace(again, time=old.time, offsets=old.offsets, corrected=old.corrected)


def fresh(match: Match, players: Sequence[str] | None = None) -> Match:
    """A new match with the same game and options, and by default the same players."""
    game, rules, players = match.game, match.standing, players or match.players
    figures = len(game.figures)
    return Match(
        game.name, players, target=rules.target, tie_points=rules.tie_points, figures=figures
    )


def standing_before(match: Match, index: int) -> Standing:
    return match._rounds[index - 1].standing if index else match._opening


def round_record(game: Game, played: Round) -> Record:
    standing = played.standing
    record: Record = {
        "time": None if played.time is None else round(played.time, 3),
        "status": played.status,
        "call": played.call,
        "words": played.words,
        "faults": [{"player": f.player, "kind": f.kind.value} for f in played.faults],
        "throws": {player: figure and figure.value for player, figure in played.throws.items()},
        "scores": dict(standing.scores),
    }
    if game.name == "ahyoheek":
        record["round_points"] = {p: standing.round_points.get(p, 0) for p in standing.scores}
        record["victory_points"] = {
            player: {f.value: n for f, n in standing.victory_points.get(player, {}).items()}
            for player in standing.scores
        }
    if played.offsets:
        record["offsets"] = {p: round(seconds, 3) for p, seconds in played.offsets.items()}
    if played.corrected:
        record["corrected"] = True
    if played.left:
        record["left"] = played.left
    return record


def from_record(record: Record) -> Match:
    """The match that a record describes, played again round by round."""
    options = {"target": record["target"], "tie_points": record["tie_points"]}
    match = Match(record["game"], record["players"], figures=record.get("figures"), **options)
    for entry in record["rounds"]:
        if "left" in entry:
            played = departure(match, entry["left"], entry["time"])
        else:
            throws = {p: Figure(name) if name else None for p, name in entry["throws"].items()}
            faults = [Fault(f["player"], FaultKind(f["kind"])) for f in entry["faults"]]
            played = judged(match, throws, faults, entry["status"] == "forfeit")
        if played:
            kept = {"corrected": "corrected" in entry, "offsets": entry.get("offsets", {})}
            words = entry.get("words", played.words)
            append(match, replace(played, time=entry["time"], words=words, **kept))
    return match


def renamed(match: Match, new: Callable[[str], str]) -> Match:
    """The same match with other names for its players."""
    names = [new(player) for player in match.players]
    if names == list(match.players):
        return match
    again = fresh(match, names)
    for old in match.rounds:
        if played := rescored(again, renamed_round(old, new)):
            append(again, played)
    return again


def renamed_round(old: Round, new: Callable[[str], str]) -> Round:
    """It has yet to be `rescored`."""
    return replace(
        old,
        throws={new(player): figure for player, figure in old.throws.items()},
        faults=tuple(replace(fault, player=new(fault.player)) for fault in old.faults),
        offsets={new(player): seconds for player, seconds in old.offsets.items()},
        left=old.left and new(old.left),
    )
