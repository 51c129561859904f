"""Referee live matches. Without --game and --players, a lobby asks for them."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from referee.cli import options
from referee.cli.hosting import hosted_play
from referee.cli.live import LiveSession
from referee.cli.output import Output, note, warn
from referee.cli.recording import MatchRecorder
from referee.cli.seating import layout_for
from referee.cli.sources import sound_of
from referee.rules.catalogue import find_game
from referee.rules.computer import COMPUTER
from referee.rules.game import listed
from referee.rules.record import Match, fresh
from referee.session.sessions import people_among
from referee.store.folders import data_folder
from referee.store.history import History
from referee.store.settings import Settings
from referee.store.timing import timing_path
from referee.video.writing import VideoWriter

EXAMPLES = """
  referee play
  referee play --players Sam,Julie,Abe --game trinity
  referee play --players Sam --computer
  referee play --players 4 --lead players --record party.mp4"""


def configure(parser: ArgumentParser) -> None:
    options.add_match(parser)
    parser.add_argument("--computer", action="store_true", help="add a computer player")
    parser.add_argument("--resume", action="store_true", help="go on with the unfinished match")
    parser.add_argument("--record", metavar="F.mp4", type=Path, help="save footage and timing")
    options.add_hosted(parser)


def _asked_for(args: Namespace, settings: Settings) -> Match:
    if args.computer:
        people = (args.players or str(find_game(args.game).min_players - 1)).strip()
        if people.isascii() and people.isdigit():
            people = ",".join(f"Player {n + 1}" for n in range(min(int(people), 99)))
        args.players = f"{people},{COMPUTER}"
    return options.match_of(args, settings)


def run(args: Namespace) -> None:
    settings, folder = options.settings_of(args), data_folder(args.data_dir)
    timing = timing_path(args.record) if args.record else None
    options.check_outputs(args, [args.record, timing], [settings.source])
    output, asked = Output(args), _asked_for(args, settings)
    writer = VideoWriter(args.record, sound=sound_of(settings.source)) if args.record else None
    with closing(History(folder, warn)) as history, LiveSession(args, settings) as live:
        key, match = history.resume() if args.resume else (None, asked)
        in_the_lobby = live.channel.watched and not (args.game or args.players or args.resume)
        if not in_the_lobby:
            layout_for(settings, len(people_among(match.players)))
            _say_what_is_left(args, history, match, asked)
        buffer = live.buffer(settings)
        hosted = hosted_play(live, buffer, settings, history, live.enter_context(output))
        if writer:
            recorder = live.enter_context(
                closing(MatchRecorder(writer, hosted.sessions, settings.seats))
            )
            buffer.taps.append(recorder.take)
            hosted.sessions.listeners.append(recorder)

        def job() -> None:
            if not in_the_lobby:
                hosted.play(match, key)
            hosted.lobby(asked.game if args.figures else None)

        live.run(buffer, job)
    if hosted.sessions.latest:
        output.finish(hosted.sessions.latest.match.record())


def _say_what_is_left(args: Namespace, history: History, match: Match, asked: Match) -> None:
    if not args.resume and history.unfinished(crashed_only=True):
        note("The last match was cut short. `referee play --resume` goes on with it.")
    told = args.game or args.players or args.target or args.figures
    if args.resume and told and fresh(match).record() != asked.record():
        kept = f"{match.game.name} between {listed(match.players)}"
        warn(f"--resume goes on with {kept}. Leave it out for other players or another game.")
