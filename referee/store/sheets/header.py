"""Tells the top of a sheet apart: its titles, its names and its first round.

`known` holds the name keys of the players whom the caller expects.
"""

import re
from collections.abc import Sequence, Set

from referee.rules.catalogue import name_key
from referee.store.sheets.spelling import (
    ATTEMPTS,
    THROWS,
    Kind,
    has_letters,
    is_label,
    is_like_name,
    is_synonym,
    kind_of,
    plain,
)
from referee.store.sheets.table import FEWEST_PLAYERS, Row

_SUSPECT = ATTEMPTS | {Kind.MENTION}
_SPELLED = frozenset({Kind.WORD, Kind.NAMESAKE, Kind.TYPO})
_UNLIKE = frozenset({Kind.TEXT, Kind.MENTION, Kind.FAINT})  # as likely a name as a throw
_SHORT_LETTERS = 2  # as in sc
_GAME_NAME = re.compile(r"rock\W+paper\W+(and )?scissors")


def first_round(rows: Sequence[Row], known: Set[str]) -> int | None:
    """The index of the first row that is a round, however badly it is typed."""
    throwing = [n for n, row in enumerate(rows) if row.of(ATTEMPTS) and not row.is_comment]
    ahead = iter(throwing)
    following = next(ahead, None)
    for n, row in enumerate(rows if throwing else ()):
        if n == following:
            following = next(ahead, None)
        above = rows[n - 1] if n else None
        if following is None:
            sure = row.of(_SPELLED | THROWS) or len(row.of(ATTEMPTS)) >= FEWEST_PLAYERS
            return n if sure else None
        model = rows[following]
        headed = above and is_line_of_names(above)
        if row.is_comment or _is_named(row, model, known):
            continue
        if not headed and _has_labels(row, model):
            continue
        if above and _follows_header(row, above, model, known):
            return n
        if not _is_title(row, rows[n + 1], model) and _is_round(row, model):
            return n
    return None


def _is_named(row: Row, model: Row, known: Set[str]) -> bool:
    """Whether the players' names or an underline mark it as the header."""
    names = [cell for cell in row.filled if not is_label(cell)]
    if len(names) < FEWEST_PLAYERS:
        return False
    if {*map(name_key, names)} <= known:
        return not all(kind_of(name) in THROWS for name in names) or stands_out(row, model)
    return row.underlined and not model.underlined and not _is_spelled_out(row, model)


def _is_spelled_out(row: Row, model: Row) -> bool:
    return len(row.of(_SPELLED)) >= max(FEWEST_PLAYERS, len(model.of(ATTEMPTS)))


def _has_labels(row: Row, model: Row) -> bool:
    """Whether it heads extra columns too, as Round,R,P does."""
    if len(row.filled) <= FEWEST_PLAYERS or row.of({Kind.WORD}) or _is_spelled_out(row, model):
        return False
    heads_numbers = row.kinds[0] is Kind.TEXT and model.kinds[0] is Kind.NUMBER
    labelled = any(map(is_label, row.filled)) and all(map(is_like_name, row.of(ATTEMPTS)))
    return labelled or heads_numbers


def stands_out(row: Row, model: Row) -> bool:
    """Whether its throws could be names, being written unlike those of the round below."""
    own, others = row.of(ATTEMPTS), model.of(ATTEMPTS)
    if len(own) != len({*map(plain, own)}):
        return False
    if row.underlined and not model.underlined:
        return True
    if any(map(is_synonym, own)) and not any(map(is_synonym, others)):
        return True
    unlike = not any(is_like_name(cell) for cell in others if kind_of(cell) is not Kind.NAMESAKE)
    initials = not row.of(_SPELLED) and not model.of({Kind.SHORT})
    return all(map(is_like_name, own)) and (unlike or initials)


def _follows_header(row: Row, above: Row, model: Row, known: Set[str]) -> bool:
    """Whether it fills the table below a line of names, and is no better a line of names."""
    if len(known & {*map(name_key, above.cells)}) >= FEWEST_PLAYERS and not above.stray:
        return not row.stray and len(row.filled) >= FEWEST_PLAYERS
    if (
        not is_line_of_names(above)
        or above.of({Kind.MENTION})
        or len(above.filled) < len(model.of(ATTEMPTS))
    ):
        return False
    words = [cell for cell in row.cells if has_letters(cell) and not is_label(cell)]
    if row.stray or len(row.filled) < FEWEST_PLAYERS:
        return False
    if row.of({Kind.TYPO, Kind.WORD}) or not any(map(has_letters, row.cells)):
        return True
    # With spaces for marks, a title has cells too.
    fits = row.mark != " " or all(len(word) <= _SHORT_LETTERS for word in words)
    return fits and not all(map(is_like_name, words))


def is_line_of_names(row: Row) -> bool:
    """Whether it has names, and is laid out like the rest of the table."""
    return not row.stray and _has_names(row)


def _has_names(row: Row) -> bool:
    names = [cell for cell in row.filled if not is_label(cell)]
    plausible = all(is_like_name(name) and not name.endswith(":") for name in names)
    return len(names) >= FEWEST_PLAYERS and plausible and not row.of({Kind.WORD})


def _is_title(row: Row, below: Row, model: Row) -> bool:
    """A title may well say "Rock Paper Scissors"."""
    apart = row.stray or len(row.filled) == 1
    all_throws = len(row.of(ATTEMPTS)) == len(row.filled)
    plays = below is model and not below.of(_UNLIKE) and not below.underlined
    if names_game(row):
        as_wide = len(row.of(THROWS)) == len(model.of(ATTEMPTS))
        if apart:
            return not (plays and all_throws and as_wide)
        return _has_names(below) and below is not model
    heads_table = not below.stray and len(below.filled) >= FEWEST_PLAYERS
    return apart and (not plays if not all_throws else heads_table and below is not model)


def names_game(row: Row) -> bool:
    return bool(_GAME_NAME.search(plain(" ".join(row.cells))))


def _is_round(row: Row, model: Row) -> bool:
    attempts, wanted = row.of(ATTEMPTS), max(FEWEST_PLAYERS, len(model.of(ATTEMPTS)))
    if row.of({Kind.WORD}):
        return True
    if len(attempts) >= wanted:
        initialled = row.of({Kind.SHORT}) and any(map(is_synonym, attempts))
        return not (all(map(is_like_name, attempts)) and (initialled or row.of({Kind.FAINT})))
    cells = row.filled[1:] if kind_of(row.filled[0]) is Kind.NUMBER else row.filled
    words = [cell for cell in cells if not cell[0].isdigit() and kind_of(cell) is not Kind.DASH]
    if words and all(kind_of(word) in THROWS | {Kind.TYPO} for word in words):
        return len(row.filled) > 1 or not is_like_name(words[0]) or bool(row.of(THROWS))
    if words and all(kind_of(word) in _SUSPECT and not is_like_name(word) for word in words):
        return True
    # What is left is part throws and part text, and names are written with a capital.
    short = all(len(word) <= _SHORT_LETTERS and plain(word).isascii() for word in words)
    telling = row.of(_SPELLED | {Kind.SHORT} if short and model.of({Kind.SHORT}) else _SPELLED)
    named = all(is_like_name(cell) or is_synonym(cell) for cell in telling)
    mostly = 2 * len(attempts) >= len(words)
    return mostly and not row.stray and not named


def header_of(top: Sequence[Row], first: Row) -> Row | None:
    """Which of the rows above the first round names its columns."""
    players = len(first.of(ATTEMPTS | {Kind.DASH}))
    headed = any(map(is_line_of_names, top))
    for row in reversed(top):
        fits = len(row.cells) >= FEWEST_PLAYERS and (not row.stray or len(row.cells) == players)
        if row.stray and headed:
            fits = fits and _has_names(row)
        remark = row.is_comment and (row.cells[0] != "#" or first.kinds[0] is not Kind.NUMBER)
        if fits and row is top[-1] and not (remark or names_game(row) or _is_caption(row)):
            return row
        if fits and is_line_of_names(row) and len(row.filled) >= players:
            return row
    return None


def _is_caption(row: Row) -> bool:
    """Whether it is one label with its value, such as Date:,2024-01-02."""
    label, *values = row.filled
    return is_label(label) and label.endswith(":") and len(values) == 1


def is_doubtful(header: Row, top: Sequence[Row], known: Set[str]) -> bool:
    """Whether it might as well be a mistyped round, or a title."""
    names = [cell for cell in header.filled if not is_label(cell)]
    if {*map(name_key, names)} <= known or (header.underlined and not header.of({Kind.TYPO})):
        return False
    if any(_has_names(row) and row.mark != " " for row in top if row.number < header.number):
        return True
    if header.stray and not all(map(is_like_name, names)):
        return True
    suspects = [kind for kind in map(kind_of, names) if kind in _SUSPECT]
    return 2 * len(suspects) >= len(names) or not _SPELLED.isdisjoint(suspects)


def is_plain_title(row: Row, first: Row) -> bool:
    """Whether a row at the top is sure to be neither names nor throws."""
    if row.of(_SUSPECT):
        return names_game(row) and (row.stray or len(row.filled) != len(first.of(ATTEMPTS)))
    spaced = row.mark == " " and len(row.cells) != len(first.cells)
    return row.stray or len(row.filled) == 1 or spaced
