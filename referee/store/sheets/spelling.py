"""What one cell of typed throws is: a figure, nearly one, a number or other text."""

import difflib
import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from referee.rules.figures import Figure

EMOJI = {
    sign: figure
    for figure, signs in zip(Figure, ("✊👊🤛🤜🪨", "✋🖐🤚📄📃", "✌✂", "🖖", "🦎🤏🤌"), strict=True)
    for sign in signs
}
_WORDS = {f.value: f for f in Figure} | {"scissor": Figure.SCISSORS, "stone": Figure.ROCK}
_SHORT = dict(zip(("r", "p", "sc", "sp", "l"), Figure, strict=True)) | {"s": Figure.SCISSORS}
FIGURES = _WORDS | _SHORT | EMOJI

_DASHES = {"-", "–", "—"}
_DECORATION = re.compile("[\ufe0e\ufe0f\u200b-\u200d\U0001f3fb-\U0001f3ff]")  # skin tones and kin
_NUMBER = re.compile(r"(# ?|(round|game|heat) ?#?|r)?\d+(\.0+|[.:)]|st|nd|rd|th)?")
_MENTION = re.compile("|".join([*Figure, *EMOJI]))
_FIGURES_AND_NAMES = {"spock", "stone"}
# Names that are as close to a figure as a slip of the finger is.
_NAMES = re.compile(
    r"b?ro(ck|cky|ckie|cket|cko|cco|ch)|rick|jock|shock|p(i|ep)per|[cjk]asper|harper|papa"
    r"|liz|lizz?(a|y|ie)|wizard|stone[ry]|spooky?|spike|sparky?|tony|simone|lia"
)
_VERDICT = re.compile(r"(round )?(winners?|winning \w+|won( by)?|wins?|who won|losers?|results?)")
_LABEL = re.compile(
    r"#|no|nr|(.* )?(notes?|comments?|remarks?|date|day|time|timestamp|when|where|place|venue"
    r"|location|scores?|points?|totals?|outcome|round|game|match|heat|stage|number|id|referee)( #)?"
)
_TYPO_LIKENESS = 0.75  # difflib's ratio for one wrong letter in four: "rick", "rcok"
_FAINT_LIKENESS = 0.65  # two wrong letters in six
_WORD_LETTERS = range(3, 12)  # shorter or longer text is like a figure only by chance
_CACHED_CELLS = 4096  # a long sheet repeats a few words


class Kind(Enum):
    EMPTY = auto()
    DASH = auto()  # a player who is out
    WORD = auto()  # rock, ✊
    NAMESAKE = auto()  # Spock: a figure, or a player
    SHORT = auto()  # r: a figure, or an initial
    TYPO = auto()  # rok
    FAINT = auto()  # rk: perhaps a typo
    MENTION = auto()  # rock again!
    NUMBER = auto()  # 3, Round 3
    TEXT = auto()


THROWS = frozenset({Kind.WORD, Kind.NAMESAKE, Kind.SHORT})
ATTEMPTS = THROWS | {Kind.TYPO, Kind.FAINT}  # throws, however they are spelled
ABSENT = frozenset({Kind.EMPTY, Kind.DASH})


@lru_cache(_CACHED_CELLS)
def plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", _DECORATION.sub("", cell)).strip().casefold()


@lru_cache(_CACHED_CELLS)
def kind_of(cell: str) -> Kind:
    word = plain(cell)
    if not word or word in _DASHES:
        return Kind.DASH if word else Kind.EMPTY
    if word in _SHORT:
        return Kind.SHORT
    if word in FIGURES:
        return Kind.NAMESAKE if word in _FIGURES_AND_NAMES else Kind.WORD
    if _NUMBER.fullmatch(word):
        return Kind.NUMBER
    if _NAMES.fullmatch(word) or not (has_letters(word) or _MENTION.search(word)):
        return Kind.TEXT
    likeness = 0 if word == "player" or is_label(word) else _likeness(word)
    if likeness >= _TYPO_LIKENESS:
        return Kind.TYPO
    if _MENTION.search(word):
        return Kind.MENTION
    return Kind.FAINT if likeness >= _FAINT_LIKENESS or _abbreviates(word) else Kind.TEXT


def _likeness(word: str) -> float:
    if len(word) not in _WORD_LETTERS or " " in word:
        return 0
    # Counting shared letters spares the slow comparison for most notes.
    close = (
        figure
        for figure in _WORDS
        if 2 * sum(map(word.__contains__, figure)) >= _FAINT_LIKENESS * len(word + figure)
    )
    return max((difflib.SequenceMatcher(None, f, word).ratio() for f in close), default=0)


def _abbreviates(word: str) -> bool:
    """Whether it is a figure with letters left out."""
    rests = (iter(figure.value) for figure in Figure if figure.startswith(word[0]))
    return any(all(letter in rest for letter in word) for rest in rests)


def has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def is_like_name(cell: str) -> bool:
    """Whether it starts with a capital, or is in a script that has none."""
    return cell[:1].isalpha() and not cell[0].islower()


def is_synonym(cell: str) -> bool:
    """Whether it is a surname first, and only then another word for a figure."""
    return plain(cell) == "stone"


def is_verdict(heading: str) -> bool:
    """Whether it heads a column that says who or what won."""
    return bool(_VERDICT.fullmatch(_bare(heading)))


def is_label(heading: str) -> bool:
    """Whether it is a usual heading for something other than throws."""
    return is_verdict(heading) or bool(_LABEL.fullmatch(_bare(heading)))


def _bare(heading: str) -> str:
    return plain(heading).replace("_", " ").rstrip(".:?")
