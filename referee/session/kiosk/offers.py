"""What a group of guests can play, and what they have to be shown first."""

from collections.abc import Mapping, Sequence

from referee.language import _
from referee.rules.catalogue import find_game
from referee.rules.figures import FIVE
from referee.rules.game import Game
from referee.session.kiosk.menus import SIGNS
from referee.store.settings import CHAMPIONSHIP, Settings
from referee.store.standings import Career

_SELF_EVIDENT = ("classic", "rpsls")


def offers_for(guests: int, settings: Settings) -> list[Game | None]:
    """The simplest first. None is a championship. The computer may make up the number."""
    games = [find_game(name) for name in ("classic", "rpsls", "trinity", "sudden-death")]
    ahyoheek = [find_game("ahyoheek", figures=3), find_game("ahyoheek")]
    offers: list[Game | None] = [
        game
        for game in (*games, *ahyoheek[:: 1 if guests > 3 else -1])
        if game.name in settings.games and len(game.figures) <= settings.figures
        if game.takes(guests) or game.takes(guests + 1)
    ]
    offers += [None] * (guests >= 3 and CHAMPIONSHIP in settings.games)
    return offers[: len(SIGNS)]


def label_of(game: Game | None, guests: int) -> tuple[str, str]:
    """With a note."""
    if game is None:
        return _("Championship"), _("heats of three, and a final")
    if not game.takes(guests):
        return _(game.title), _("with the computer")
    notes = {3: _("all at once, with three figures"), 5: _("all at once, with Spock and lizard")}
    if game.name == "ahyoheek":
        return _(find_game(game.name, figures=3).title), notes[len(game.figures)]
    return _(game.title), ""


def need_rules(game: Game, guests: Sequence[str], careers: Mapping[str, Career]) -> bool:
    knowing = {name for name, career in careers.items() if game.name in career.games}
    return game.name not in _SELF_EVIDENT and not knowing.issuperset(guests)


def learners(game: Game, guests: Sequence[str], careers: Mapping[str, Career]) -> list[str]:
    """Those who have never played with Spock and lizard, if this game has them."""
    knowing = {name for name, career in careers.items() if career.knows_five}
    return [guest for guest in guests if game.figures == FIVE and guest not in knowing]
