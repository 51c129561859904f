"""What the history adds up to: careers, the leaderboard and habits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from referee.rules.catalogue import name_key
from referee.rules.figures import Figure
from referee.rules.record import Record
from referee.store.history import History
from referee.store.names import FORGOTTEN
from referee.store.rows import SavedChampionship, SavedMatch
from referee.store.souvenirs import Souvenir

_RECENT_MATCHES, _RECENT_THROWS = 500, 200  # so that memory and time stay flat all night
_OF_FIVE = ("rpsls", "ahyoheek")
_BETWEEN_PARTIES = timedelta(hours=6)


@dataclass
class Career:
    name: str
    wins: int = 0
    matches: int = 0  # finished ones
    titles: int = 0  # championships won
    throws: list[Figure] = field(default_factory=list)  # those that counted, oldest first
    games: set[str] = field(default_factory=set)
    knows_five: bool = False  # whether they have played with Spock and lizard

    @property
    def habits(self) -> list[tuple[Figure, int]]:
        return Counter(self.throws).most_common()

    def record(self) -> Record:
        counts = {"wins": self.wins, "matches": self.matches, "titles": self.titles}
        return {"name": self.name, **counts, "habits": {f.value: n for f, n in self.habits}}


def careers(records: Iterable[Record], champions: Iterable[str] = ()) -> list[Career]:
    """Everyone who has played, the most recent first."""
    known: dict[str, Career] = {}
    for record in records:
        for name in record["players"]:
            career = known[name_key(name)] = known.pop(name_key(name), Career(name))
            career.games.add(record["game"])
            career.knows_five |= record["game"] in _OF_FIVE and "figures" not in record
            career.matches += record["finished"]
            career.wins += name in record["winners"]
            scored = (entry for entry in record["rounds"] if entry["status"] == "scored")
            career.throws += [Figure(e["throws"][name]) for e in scored if name in e["throws"]]
    for name in champions:
        known.setdefault(name_key(name), Career(name)).titles += 1
    return [career for career in reversed(known.values()) if not career.name.startswith(FORGOTTEN)]


def recent_careers(history: History) -> list[Career]:
    return careers(saved.record for saved in history.matches(_RECENT_MATCHES))


def tonight(history: History, now: datetime, since: datetime | None = None) -> list[Career]:
    """Since the last long break, so that neither midnight nor a restart ends a party."""
    records, later = [], now
    for saved in reversed(history.matches(_RECENT_MATCHES)):
        started = datetime.fromisoformat(saved.record["started"])
        if later - started > _BETWEEN_PARTIES or (since and started < since):
            break
        records.append(saved.record)
        later = started
    return leaderboard(careers(reversed(records)))


def habits(history: History) -> dict[str, list[Figure]]:
    """Everyone's latest throws, for the computer to learn from."""
    return {career.name: career.throws[-_RECENT_THROWS:] for career in recent_careers(history)}


def leaderboard(everyone: Iterable[Career]) -> list[Career]:
    return sorted(everyone, key=lambda c: (-c.wins, -c.titles, c.matches, c.name))


@dataclass(frozen=True)
class Results:
    """The history, or a part of it."""

    matches: Sequence[SavedMatch]
    championships: Sequence[SavedChampionship]
    souvenirs: Sequence[Souvenir] = ()
    player: str | None = None  # whose part it is

    @property
    def leaderboard(self) -> list[Career]:
        champions = (saved.championship.bracket.champion for saved in self.championships)
        everyone = careers((saved.record for saved in self.matches), filter(None, champions))
        return leaderboard(career for career in everyone if self._has([career.name]))

    def of(self, player: str) -> "Results":
        own = replace(self, player=player)
        matches = [saved for saved in self.matches if own._has(saved.record["players"])]
        championships = [s for s in self.championships if own._has(s.championship.players)]
        return Results(matches, championships, [s for s in self.souvenirs if s.has(player)], player)

    def since(self, start: datetime) -> "Results":
        """A championship that was still going on then keeps its whole bracket."""

        def is_late(started: str) -> bool:
            return bool(started) and datetime.fromisoformat(started) >= start

        matches = [saved for saved in self.matches if is_late(saved.record["started"])]
        going_on = {saved.championship for saved in matches}
        championships = [s for s in self.championships if s.key in going_on or is_late(s.started)]
        souvenirs = [souvenir for souvenir in self.souvenirs if is_late(souvenir.taken)]
        return replace(self, matches=matches, championships=championships, souvenirs=souvenirs)

    def record(self) -> Record:
        """What `history --json` prints."""
        return {
            "matches": [saved.record for saved in self.matches],
            "championships": [saved.championship.record() for saved in self.championships],
            "leaderboard": [career.record() for career in self.leaderboard],
        }

    def _has(self, players: Iterable[str]) -> bool:
        return self.player is None or name_key(self.player) in map(name_key, players)
