"""What a host would do between rounds, where there is none."""

from collections import Counter

from referee.session.log import MatchLog

_VOIDS_FOR_HELP, _VOIDS_TO_GIVE_UP = 2, 5  # in a row
_STALEMATE = 20  # rounds in a row that change nothing: a poster is playing, not a person


def needs_help(log: MatchLog) -> bool:
    voids = _voids(log)
    return voids > 0 and voids % _VOIDS_FOR_HELP == 0


def hopeless_player(log: MatchLog) -> str | None:
    """Who is most at fault, once too many rounds have been void by the players' own doing."""
    first = len(log.notes) - _voids(log)
    blamed = [
        [fault.player for fault in played.faults if fault.player not in notes.doubted]
        for played, notes in zip(log.match.rounds[first:], log.notes[first:], strict=True)
    ]
    if sum(map(bool, blamed)) < _VOIDS_TO_GIVE_UP:
        return None
    return Counter(player for players in blamed for player in players).most_common(1)[0][0]


def is_stalemate(log: MatchLog) -> bool:
    recent = [played.standing for played in log.match.rounds[-_STALEMATE:]]
    return len(recent) == _STALEMATE and all(standing == recent[0] for standing in recent)


def _voids(log: MatchLog) -> int:
    rounds = log.match.rounds
    return next((n for n, r in enumerate(reversed(rounds)) if r.status != "void"), len(rounds))
