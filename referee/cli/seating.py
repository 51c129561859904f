"""What every command that referees frames needs: options, and a table with its profiles."""

from collections.abc import Sequence
from pathlib import Path

from referee.cli.output import warn
from referee.errors import InputError
from referee.judging.faults import STRICTNESS
from referee.match.loop import Options
from referee.match.table import Table
from referee.store.profiles import load_profile
from referee.store.settings import Settings
from referee.vision.personal import Adaptation
from referee.vision.reader import Reader
from referee.vision.reel import Reel
from referee.vision.seats import Layout


def layout_for(settings: Settings, players: int) -> Layout:
    layout = Layout.parse(settings.seats)
    layout.check(players)
    return layout


def options_for(settings: Settings, camera: bool) -> Options:
    """A file has no delay of its own: its frames are timed as they were taken."""
    return Options(
        settings.tempo,
        STRICTNESS[settings.strictness],
        players_lead=settings.lead == "players",
        delay=settings.delay if camera else 0.0,
    )


def table_for(
    reader: Reader, reel: Reel, layout: Layout, players: Sequence[str], folder: Path
) -> Table:
    adaptations = {}
    for player in players:
        try:
            examples = load_profile(folder, player)
        except InputError as error:
            warn(f"{error} {player} plays without it.")
            continue
        if examples:
            adaptations[player] = Adaptation(examples)
    return Table(reader, reel, layout, players, adaptations)
