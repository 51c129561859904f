"""What every command that referees frames needs: a policy, and a round reader with its profiles."""

from pathlib import Path

from referee.cli.output import warn
from referee.errors import InputError
from referee.judging.strictness import STRICTNESS
from referee.session.policy import Policy
from referee.store.profiles import load_profile
from referee.store.settings import Settings
from referee.tracking.layouts import Layout
from referee.tracking.rounds import RoundReader
from referee.tracking.seats import Seats
from referee.tracking.tracker import Tracker
from referee.vision.adaptation import Adaptation


def layout_for(settings: Settings, players: int) -> Layout:
    layout = Layout.parse(settings.seats)
    layout.check(players)
    return layout


def policy_for(settings: Settings, camera: bool) -> Policy:
    """A file has no delay of its own: its frames are timed as they were taken."""
    return Policy(
        settings.tempo,
        STRICTNESS[settings.strictness],
        players_lead=settings.lead == "players",
        delay=settings.delay if camera else 0.0,
    )


def round_reader_for(tracker: Tracker, seats: Seats, folder: Path) -> RoundReader:
    adaptations = {}
    for player in seats.players:
        try:
            examples = load_profile(folder, player)
        except InputError as error:
            warn(f"{error} {player} plays without it.")
            continue
        if examples:
            adaptations[player] = Adaptation(examples)
    return RoundReader(tracker, seats, adaptations)
