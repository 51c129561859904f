"""All that the voice can say. A line's key is the name of its recording."""

import itertools

from referee.rules.figures import FIVE, clash

# Players are called by their colours, since no recording could hold every name.
COLOURS = ("blue", "orange", "green", "pink", "yellow", "red", "purple", "white")
THE_COMPUTER = "computer"
CHANTED = ("rock", "paper", "scissors", "shoot", "two", "one", "go")

_ABOUT_ONE = {
    "scores": "{} scores!",
    "wins": "{} wins the match!",
    "advances": "{} advances!",
    "loses": "{} loses a point!",
    "out": "{} is out!",
    "late": "{} was too late!",
    "changed": "{} changed too late!",
    "missing": "{}, show your hand!",
    "unreadable": "{}, show it clearly!",
}
_NAMES = {**{colour: colour.title() for colour in COLOURS}, THE_COMPUTER: "The computer"}
_FOR_PEOPLE = ("late", "changed", "missing", "unreadable")

LINES = {
    **{word: f"{word.title()}!" for word in CHANTED},
    **{f"{a}-{b}": f"{clash(a, b)}!" for a, b in itertools.permutations(FIVE, 2) if a.beats(b)},
    **{f"{figure}-on-top": f"{figure.title()} on top!" for figure in FIVE},
    **{key: f"{name}!" for key, name in _NAMES.items()},
    **{
        f"{key}-{news}": words.format(name)
        for (key, name), (news, words) in itertools.product(_NAMES.items(), _ABOUT_ONE.items())
        if key != THE_COMPUTER or news not in _FOR_PEOPLE
    },
    "both-score": "Both score!",
    "both-advance": "Both advance!",
    "many-score": "Points all around!",
    "tie": "It's a tie!",
    "hero": "What a hero!",
    "killer": "A killer!",
    "natural": "All different!",
    "trinity": "Trinity!",
    "declaration": "The declaration! Remember what you threw!",
    "forfeit": "That is another foul!",
    "throw-again": "Throw again!",
    "hands-up": "Hands up, everyone!",
    "match-point": "Match point!",
    "game": "Pick a game!",
    "length": "A quick match, or a long one?",
    "spock-lesson": "Now try Spock!",
    "lizard-lesson": "Now try the lizard!",
    "help": "Throw on the last word, then hold still!",
    "heat": "Next players, step up!",
    "souvenir": "Want a picture? Everyone, show scissors!",
    "again": "Play again?",
    "goodbye": "Thanks for playing!",
}
