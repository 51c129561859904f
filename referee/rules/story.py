"""What a commentator would make of a round: who beat whom, who gained, and what is at stake."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from referee.rules.figures import Figure
from referee.rules.game import Standing
from referee.rules.record import Round

_LEAST_STREAK = 2  # rounds
_FEW = 3  # players; among more, only the first match point is news


@dataclass(frozen=True)
class Story:
    clash: tuple[Figure, Figure] | None = None  # the winning figure, and the one that it beat
    scorers: tuple[str, ...] = ()
    advancers: tuple[str, ...] = ()
    losers: tuple[str, ...] = ()  # of a point
    out: tuple[str, ...] = ()
    match_points: tuple[str, ...] = ()  # only those that this round has brought
    declared: bool = False

    @property
    def is_big(self) -> bool:
        return bool(self.match_points or self.out or self.declared)


def story_of(before: Standing, played: Round) -> Story:
    after, old = played.standing, match_points(before)
    staying = *after.in_play, *after.advanced, *after.winners
    return Story(
        _clash(played) if played.status == "scored" else None,
        tuple(p for p in after.scores if _points(after, p) > _points(before, p)),
        tuple(p for p in after.advanced if p not in before.advanced),
        tuple(p for p in after.scores if _points(after, p) < _points(before, p)),
        tuple(p for p in before.in_play if p not in staying),
        ()
        if old and len(after.in_play) > _FEW
        else tuple(p for p in match_points(after) if p not in old),
        after.declared != before.declared,
    )


def match_points(standing: Standing) -> tuple[str, ...]:
    """Who has scored, and would win with one more point."""
    if standing.winners:
        return ()
    scores = {player: standing.scores[player] for player in standing.in_play}
    needed = max(standing.target - 1, *scores.values(), 1)
    return tuple(player for player, score in scores.items() if score >= needed)


def streaks(opening: Standing, rounds: Sequence[Round]) -> dict[str, int]:
    """How many rounds running each has scored in, where that is some. A rethrow breaks none."""
    running = Counter[str]()
    for played in rounds:
        scorers = [p for p in opening.scores if _points(played.standing, p) > _points(opening, p)]
        if scorers and played.call != "tie":
            running = Counter({player: running[player] + 1 for player in scorers})
        opening = played.standing
    return {player: count for player, count in running.items() if count >= _LEAST_STREAK}


def ranking(standing: Standing) -> list[tuple[int, str]]:
    """Places from 1, which equals share, with their players."""

    def merit(player: str) -> tuple[bool, bool, int, int]:
        lasted = player in standing.in_play or player in standing.winners
        return (
            player in standing.winners,
            lasted,
            standing.scores[player],
            _points(standing, player),
        )

    merits = {player: merit(player) for player in standing.scores}
    places = ((1 + sum(other > own for other in merits.values()), p) for p, own in merits.items())
    return sorted(places, key=lambda place: place[0])


def _points(standing: Standing, player: str) -> int:
    """In Ahyoheek, of all their stacks."""
    return sum(standing.victory_points.get(player, {}).values()) or standing.scores[player]


def _clash(played: Round) -> tuple[Figure, Figure] | None:
    """Between the best figure and the one that most threw of those it beat."""
    counts = Counter(figure for figure in played.throws.values() if figure)
    worth = {f: sum(n * (f.beats(g) - g.beats(f)) for g, n in counts.items()) for f in counts}
    if len(set(worth.values())) < 2:
        return None
    best = max(worth, key=worth.__getitem__)
    return best, max((f for f in counts if best.beats(f)), key=counts.__getitem__)
