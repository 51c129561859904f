"""A championship's heats as matches, and its record."""

from collections.abc import Sequence

from referee.match.record import Match, Record
from referee.rules.bracket import Bracket


class Championship:
    def __init__(self, bracket: Bracket, heats: Sequence[Match] = ()) -> None:
        """`heats` are those played so far; the last may be unfinished."""
        self.bracket, self.heats = bracket, list(heats)

    def next_match(self) -> Match:
        if not self.heats or self.heats[-1].finished:
            heat = self.bracket.waiting[0]
            self.heats.append(Match(heat.game, heat.players))
        return self.heats[-1]

    def note(self, match: Match) -> None:
        """Take in how far the current heat has come."""
        self.heats[-1] = match
        if match.finished:
            self.bracket = self.bracket.after(match.winners)

    def record(self) -> Record:
        champion = self.bracket.champion
        stages = [
            {
                "heats": [{"players": h.players, "winners": h.winners} for h in stage.heats],
                "byes": stage.byes,
            }
            for stage in self.bracket.stages
        ]
        return {
            "format": 1,
            "players": self.bracket.players,
            "stages": stages,
            "matches": [match.record() for match in self.heats if match.rounds],
            "finished": champion is not None,
            "winners": [champion] if champion else [],
        }
