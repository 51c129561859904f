"""Games by name, and the checks on who may play one."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from numbers import Integral, Real

from referee import limits
from referee.errors import InputError
from referee.language import _
from referee.rules.ahyoheek import Ahyoheek, AhyoheekOfThree
from referee.rules.duel import Classic, Rpsls
from referee.rules.game import Game, Standing
from referee.rules.trinity import SuddenDeath, Trinity

_GAMES: dict[str, Game] = {
    game.name: game for game in (Classic(), Rpsls(), Trinity(), SuddenDeath(), Ahyoheek())
}
_AHYOHEEK_OF_THREE = AhyoheekOfThree()


def games() -> tuple[Game, ...]:
    """Every game, built in or registered."""
    return tuple(_GAMES.values())


def register_game(game: Game) -> None:
    """Make a game playable by its name, wherever a game is asked for."""
    if not isinstance(game, Game) or not re.fullmatch(r"[a-z][\w-]*", getattr(game, "name", "")):
        raise InputError("Register an instance of a Game with a lower-case name.")
    if game.name in _GAMES:
        raise InputError(f"There is already a game called {game.name}. Choose another name.")
    _GAMES[game.name] = game


def find_game(name: str | None, players: int = 2, figures: int | None = None) -> Game:
    """The named game, or the usual one for this many players and figures."""
    if not (isinstance(name, str | None) and isinstance(figures, Real | None)):
        raise InputError("Give the game by its name, and the figures as 3 or 5.")
    usual = {2: "classic" if figures == 3 else "rpsls"} | ({} if figures == 5 else {3: "trinity"})
    name = name or usual.get(players, "ahyoheek")
    game = _GAMES.get(name) or _GAMES.get(name.lower())
    if game is None:
        raise InputError(f"There is no game called {name!r}. Choose from {', '.join(_GAMES)}.")
    if figures == 3 and game.name == _AHYOHEEK_OF_THREE.name:
        return _AHYOHEEK_OF_THREE
    if figures not in (None, len(game.figures)):
        own = f"{game.name} has {len(game.figures)} figures, not {figures}"
        raise InputError(f"{own}. Only ahyoheek has a choice, of 3 or 5.")
    return game


def goes_with(name: str, figures: int) -> bool:
    """Whether this game can be played with no more figures."""
    return name == _AHYOHEEK_OF_THREE.name or len(find_game(name).figures) <= figures


def game_record(game: Game) -> dict[str, str | int]:
    """What `find_game` needs to find it again."""
    return {"game": game.name} | ({"figures": 3} if game is _AHYOHEEK_OF_THREE else {})


def name_key(name: str) -> str:
    """Equal for two spellings that people would take for one name."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def checked_names(players: int | Sequence[str], most: int = limits.TYPED_PLAYERS) -> list[str]:
    if isinstance(players, Integral):
        players = int(players)
    elif isinstance(players, str):
        raise InputError("Give the players as a number or a list of names, not one string.")
    elif not isinstance(players, Collection) or not all(isinstance(p, str) for p in players):
        raise InputError(f"Give the players as a number or a list of names, not {players!r:.40}.")
    count = players if isinstance(players, int) else len(players)
    if not 2 <= count <= most:
        raise InputError(
            _("There must be 2 to {most} players, not {count}.", most=most, count=count)
        )
    if isinstance(players, int):
        return [f"Player {n}" for n in range(1, players + 1)]
    names, seen = [name.strip() for name in players], set()
    for name in names:
        check_name(name)
        if name_key(name) in seen:
            raise InputError(
                _("Duplicate name: two players are called {name}. Rename one.", name=name)
            )
        seen.add(name_key(name))
    return names


def check_name(name: str) -> None:
    if not name.strip():
        raise InputError(_("A player's name is empty. Give every player a name."))
    if len(name) > limits.NAME_CHARACTERS:
        most = limits.NAME_CHARACTERS
        raise InputError(f"The name {name[:20]!r}... is too long: the limit is {most} characters.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise InputError(f"The name {name!r} holds a control character. Remove it.")


def opening(game: Game, names: Sequence[str], target: int | None, tie_points: bool) -> Standing:
    """The standing before the first round, if the game can be played like this."""
    if not game.takes(len(names)):
        fewest, most = game.min_players, game.max_players
        wanted = (
            fewest if most == fewest else f"{fewest} to {most}" if most else f"{fewest} or more"
        )
        others = " or ".join(other.name for other in games() if other.takes(len(names)))
        raise InputError(f"{game.name} takes {wanted} players, not {len(names)}. Try {others}.")
    usual = game.default_target(len(names))
    if target is not None:
        if not (
            isinstance(target, Real) and 1 <= target <= limits.TARGET_POINTS and target % 1 == 0
        ):
            wanted = f"a whole number from 1 to {limits.TARGET_POINTS}"
            raise InputError(f"The target must be {wanted}, not {target!r}.")
        target = int(target)
    if game.fixed_target and target not in (None, usual):
        raise InputError(f"{game.name} has no choice of target. Leave the target out.")
    return Standing(
        dict.fromkeys(names, 0), tuple(names), target or usual, tie_points=bool(tie_points)
    )
