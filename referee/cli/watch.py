"""Referee a recording, as fast as possible and with no window."""

import math
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from referee.channel import ViewChannel
from referee.cli import hints, options
from referee.cli.output import Output, Progress, note, warn
from referee.cli.score import NOT_SAVED
from referee.cli.seating import layout_for, policy_for, round_reader_for
from referee.errors import InputError, RefereeError
from referee.language import _, use_language
from referee.rules.events import Listener
from referee.rules.record import Match, fresh, from_record
from referee.session.clock import FrameClock
from referee.session.driver import Driver
from referee.session.log import MatchLog
from referee.session.match import MatchSession
from referee.session.policy import WATCH_RECORDING
from referee.session.reading import CameraRounds
from referee.session.recordings import (
    checked_beats,
    judge_again,
    play_through,
    shown_together,
    unexplained,
)
from referee.store.folders import data_folder
from referee.store.history import History
from referee.store.timing import Timing, keep_earlier, load_timing, timing_path
from referee.store.translations import load_language
from referee.store.writers import MatchWriter
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.files import ReadAhead, Video
from referee.video.frames import Frame
from referee.video.writing import VideoWriter
from referee.views import MatchView, Phase
from referee.vision.reader import Reader

EXAMPLES = """
  referee watch party.mp4 --players Sam,Julie,Abe
  referee watch table.mp4 --players 8 --seats 2x4 --beats 1.9,5.1 --json
  referee watch party.mp4 --annotate called.mp4"""
_BEFORE = 0.6  # seconds before a known beat that hold its last stroke
_LANDING = 0.15, 0.6  # seconds before and after it in which every frame is needed, for timing
_SMALL = 1280 * 720  # pixels; above that, unpacking takes longer than reading hands
_SMOOTH = 28  # frames a second, from which some can be left out
_THINNED = 0.045  # seconds between those that are kept, which leaves 15 a second or more
_READ_AHEAD = 14, 4  # frames; with known beats, few: which are wanted depends on the verdict
_CALL_SHOWN = 1.5  # seconds, in an annotated video


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("video", metavar="VIDEO", type=Path)
    options.add_match(parser)
    parser.add_argument("--beats", metavar="T,T", help="the second of each throw, if it is known")
    options.add_judging(parser)
    parser.add_argument("--annotate", metavar="OUT.mp4", type=Path, help="save it with the overlay")
    parser.add_argument("--save", action="store_true", help="keep the match in the history")
    options.add_output(parser)
    options.add_settings(parser)


def _beats(text: str) -> list[float]:
    try:
        beats = [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        beats = []
    if not beats or not all(0 <= beat < math.inf for beat in beats):
        raise InputError(f"--beats must be seconds such as 1.9,5.1, not {text[:30]!r}.")
    return checked_beats(beats, warn)


def _buffer(video: Video, beats: Sequence[float] | None, whole: bool = False) -> FrameBuffer:
    """Unless it is wanted `whole`, frames that would tell nothing are not even unpacked.

    Those are the ones between a verdict and a known beat, and every other one of a large video.
    """
    last = -math.inf
    buffer: FrameBuffer | None = None

    def next_beat() -> float:
        return max((buffer and buffer.pinned) or 0, beats[0]) if beats else -math.inf

    def wanted(time: float) -> bool:
        nonlocal last
        early = next_beat() - time
        every = _LANDING[0] > early > -_LANDING[1] if beats else video.pixels <= _SMALL
        if not every and video.fps > _SMOOTH and time - last < _THINNED:
            return False
        last = time
        return True

    frames = video.frames() if whole else video.frames(wanted, lambda: next_beat() - _BEFORE)
    buffer = FrameBuffer(ReadAhead(frames, _READ_AHEAD[bool(beats)]))
    return buffer


def run(args: Namespace) -> None:
    beats = None if args.beats is None else _beats(args.beats)
    settings, folder = options.settings_of(args), data_folder(args.data_dir)
    # The saved venue is where the live camera is, which need not be where this was filmed.
    if not (args.seats or args.settings or args.preset):
        settings = replace(settings, seats="auto")
    match, output = options.match_of(args, settings), Output(args)
    options.check_outputs(args, [args.annotate], [args.video])
    video, people, watch = Video(args.video), match.players, WATCH_RECORDING
    timing = load_timing(args.video) if beats is None else None
    if timing:
        (match, people), watch = _as_recorded(args, match, timing), timing.watch
        seats, strictness = args.seats or timing.seats, args.strictness or timing.strictness
        settings = settings.changed({"seats": seats, "strictness": strictness})
    own_beat, layout = beats is None and not timing, layout_for(settings, len(people))
    policy = replace(policy_for(settings, False), players_lead=own_beat, watch=watch)
    writer = VideoWriter(args.annotate, min(video.fps, 60), video.path) if args.annotate else None
    with ExitStack() as stack:
        listeners: list[Listener] = [stack.enter_context(output)]
        history = stack.enter_context(closing(History(folder, warn))) if args.save else None
        if history:
            listeners.insert(0, stack.enter_context(MatchWriter(history, match)))
        channel, progress = ViewChannel(), Progress()
        buffer = stack.enter_context(closing(_buffer(video, beats, whole=bool(writer or timing))))
        stack.callback(progress.clear)
        length = video.duration
        buffer.taps.append(lambda f: progress.show(f"{f.time:.0f} s", length and f.time / length))
        if writer:
            if timing_path(writer.path).exists():  # a recording, which cannot be made again
                note(f"The recording {writer.path} is kept as {keep_earlier(writer.path)}.")
            stack.callback(writer.close)
            stack.callback(use_language, None)
            use_language(load_language(settings.language).translations)
            buffer.taps.append(_annotator(channel, writer))
        tracker, clock = Tracker(stack.enter_context(Reader()), buffer), FrameClock(buffer)
        rounds = CameraRounds(round_reader_for(tracker, seats_for(layout, people), folder))
        session = MatchSession(MatchLog(match), rounds, clock, policy)
        driver = Driver(session, clock, channel, listeners)
        if timing:
            judge_again(driver, rounds, from_record(timing.record), timing.seen_beats)
        else:
            deque(play_through(driver, beats), maxlen=0)
        if writer:
            buffer.at(math.inf)
        driver.close()
        progress.clear()
        hints.leftovers(video, match, beats)
        hints.frame_rate(video, buffer.repeats.rate)
        if own_beat and not match.finished:
            hints.without_a_count(match, _shown(session, rounds, args.video), rounds.beat_detector)
    output.finish(match.record())
    if history and history.database.failing:
        raise RefereeError(NOT_SAVED)


def _shown(session: MatchSession, rounds: CameraRounds, path: Path) -> list[float]:
    """Goes through the recording again, for the moments at which figures were shown."""
    match, first = session.match, rounds.round_reader
    moments = [round(m, 1) for m in unexplained(rounds.beat_detector.arrivals.moments, match)]
    if not moments:
        return []
    with closing(_buffer(Video(path), moments)) as buffer:
        seats = seats_for(first.seats.layout, first.players)
        round_reader = RoundReader(Tracker(first.tracker.reader, buffer), seats, first.adaptations)
        return shown_together(round_reader, moments, session.policy.terms(match.game, 0), match)


def _as_recorded(args: Namespace, asked: Match, timing: Timing) -> tuple[Match, tuple[str, ...]]:
    """The recorded match's game and players, where the command line names no others."""
    old = fresh(from_record(timing.record))
    names = asked.players if args.players and not args.players.isdigit() else old.players
    if len(names) != len(old.players) or (args.players and len(asked.players) != len(names)):
        raise InputError(
            f"{args.video} was recorded with {len(old.players)} players. Name as many."
        )
    same_game = args.game in (None, old.game.name)
    target = args.target or (old.standing.target if same_game else None)
    tie_points = old.standing.tie_points and args.tie_points is None
    figures = args.figures or (len(old.game.figures) if same_game else None)
    match = Match(
        args.game or old.game.name, names, target=target, tie_points=tie_points, figures=figures
    )
    return match, tuple(
        new for new, was in zip(names, old.players, strict=True) if was in timing.seated
    )


def _annotator(channel: ViewChannel, writer: VideoWriter) -> Callable[[Frame], None]:
    from referee.screen.scenes import off_screen, rendered

    canvas_of = cache(off_screen)

    def annotate(frame: Frame) -> None:
        view, (height, width) = channel.view, frame.image.shape[:2]
        if not isinstance(view, MatchView):
            return
        if view.phase is not Phase.RESULT or frame.time > view.since + _CALL_SHOWN:
            phase = Phase.WON if view.standing.winners else Phase.LISTENING
            notice = _("Round {number}", number=view.number + 1) * (phase is Phase.LISTENING)
            since = view.since + _CALL_SHOWN * (view.phase is Phase.RESULT)
            view = replace(view, since=since, phase=phase, hands={}, notice=notice)
        scale = max(1, 720 / min(width, height))
        writer.write(
            frame.time, rendered(view, frame, canvas_of((int(width * scale), int(height * scale))))
        )

    return annotate
