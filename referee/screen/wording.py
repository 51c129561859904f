"""A round in the screen's own language. The record's words stay English."""

from referee.language import N_, _, capital, ngettext, together
from referee.rules.faults import FaultKind, fault_lines
from referee.rules.figures import Figure, clash
from referee.rules.game import Game, Standing
from referee.views import ShownRound

# What `Figure.label`, `clash` and a fault's kind can be, for the translators.
_MADE_ELSEWHERE = (
    N_("Spock"),
    N_("lizard"),
    N_("Rock crushes scissors"),
    N_("Rock crushes lizard"),
    N_("Paper covers rock"),
    N_("Paper disproves Spock"),
    N_("Scissors cuts paper"),
    N_("Scissors decapitates lizard"),
    N_("Spock smashes scissors"),
    N_("Spock vaporizes rock"),
    N_("Lizard poisons Spock"),
    N_("Lizard eats paper"),
)
FAULTS = {
    FaultKind.MISSING: N_("no hand"),
    FaultKind.UNREADABLE: N_("unclear"),
    FaultKind.LATE: N_("late"),
    FaultKind.CHANGED: N_("changed"),
}
_CALLS = {
    "hero": N_("Hero!"),
    "killer": N_("Killer!"),
    "declaration": N_("Declaration!"),
    "natural": N_("All different!"),
    "trinity": N_("Trinity!"),
    "tie": N_("Tie!"),
}
_OWN_GAMES = ("classic", "rpsls", "trinity", "sudden-death", "ahyoheek")


def figure_name(figure: Figure) -> str:
    return capital(_(figure.label))


def on_top(shown: ShownRound) -> Figure | None:
    """The one figure that scored, where more than two met."""
    throws = shown.played.throws
    best = {throws.get(player) for player in shown.story.scorers}
    return best.pop() if len(best) == 1 and len(set(throws.values())) > 2 else None


def is_a_duel(shown: ShownRound) -> bool:
    """Whether two figures met, and the rules have no name of their own for it."""
    return shown.played.call == "win" and len(set(shown.played.throws.values())) == 2


def call_words(game: Game, shown: ShownRound) -> tuple[str, str]:
    """The call, and what comes of it."""
    played, story = shown.played, shown.story
    if played.left:
        return _("Goodbye!"), _("{name} has left", name=together([played.left]))
    if played.status == "void":
        return _("Throw again!"), "; ".join(fault_lines(played.faults))
    if played.status == "forfeit":
        return _("Foul again!"), _news(shown)
    if game.name not in _OWN_GAMES:
        title, mark, line = _(played.words).partition("! ")
        return title + mark.strip(), line
    if played.call in _CALLS:
        title = _(_CALLS[played.call or ""])
    elif story.clash and is_a_duel(shown):
        title = _("{call}!", call=_(clash(*story.clash)))
    elif figure := on_top(shown):
        title = _("{figure} on top!", figure=figure_name(figure))
    else:
        title = _("A shared win!")
    return title, _news(shown) or _("No points")


def _news(shown: ShownRound) -> str:
    story, played = shown.story, shown.played
    if story.declared:
        return _("This is now your bonus figure")
    everyone = len(story.scorers) == len(played.throws) > 1
    scorers = _("Everyone") if everyone else together(story.scorers)
    news = (
        (story.scorers, f"{scorers} +1"),
        (story.losers, f"{together(story.losers)} −1"),
        (story.advancers, advance_words(story.advancers)),
        (
            story.out,
            ngettext(
                "{names} is out", "{names} are out", len(story.out), names=together(story.out)
            ),
        ),
    )
    winners = played.standing.winners
    return ". ".join(words for who, words in news if who) or won_words(played.standing) * bool(
        winners
    )


def advance_words(players: tuple[str, ...]) -> str:
    return ngettext("{names} advances", "{names} advance", len(players), names=together(players))


def won_words(standing: Standing) -> str:
    if len(standing.winners) > 1:
        return advance_words(standing.winners)
    return _("{name} wins!", name=together(standing.winners))


def goal_words(game: Game, standing: Standing) -> str:
    """How the match is won."""
    if game.name == "ahyoheek":
        one, many = N_("Score once to win"), N_("Score {count} times with one figure to win")
        return _(one if standing.target == 1 else many, count=standing.target)
    if game.fixed_target:
        return _(game.summary[-1]) if game.summary else ""
    return _("First to {count} wins", count=standing.target)
