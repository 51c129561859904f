"""Referee a recording, as fast as possible and with no window."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from referee.cli import hints, options
from referee.cli.output import Output, Progress, warn
from referee.cli.seating import layout_for, options_for, round_reader_for
from referee.errors import InputError
from referee.match.events import Hearer
from referee.match.loop import WATCH_RECORDING, Referee
from referee.match.record import Match, fresh, from_record
from referee.match.recordings import judge_again, rounds, shown_together, unexplained
from referee.match.stage import MatchView, Phase, Stage
from referee.store.folders import data_folder
from referee.store.history import History, Scribe
from referee.store.timing import Timing, load_timing
from referee.tracking.rounds import RoundReader
from referee.tracking.row import seats_for
from referee.tracking.tracker import Tracker
from referee.video.buffer import FrameBuffer
from referee.video.files import Video, VideoWriter, read_ahead
from referee.video.frames import Frame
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
_READ_AHEAD = 12, 2  # frames; with known beats, few: which are wanted depends on the verdict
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
        beats = sorted({float(part) for part in text.replace(",", " ").split()})
    except ValueError:
        beats = []
    if not beats or not all(0 <= beat < math.inf for beat in beats):
        raise InputError(f"--beats must be seconds such as 1.9,5.1, not {text[:30]!r}.")
    return beats


def _buffer(video: Video, beats: Sequence[float] | None, whole: bool = False) -> FrameBuffer:
    """Unless it is wanted `whole`, frames that would tell nothing are not even unpacked.

    Those are the ones between a verdict and a known beat, and every other one of a large video.
    """
    last = -math.inf

    def wanted(time: float) -> bool:
        nonlocal last
        early = max(buffer.pinned or 0, beats[0]) - time if beats else 0
        every = _LANDING[0] > early > -_LANDING[1] if beats else video.pixels <= _SMALL
        if not whole and (
            early > _BEFORE or (not every and video.fps > _SMOOTH and time - last < _THINNED)
        ):
            return False
        last = time
        return True

    buffer: FrameBuffer = FrameBuffer(read_ahead(video.frames(wanted), _READ_AHEAD[bool(beats)]))
    return buffer


def run(args: Namespace) -> None:
    beats = None if args.beats is None else _beats(args.beats)
    settings, folder = options.settings_of(args), data_folder(args.data_dir)
    # The saved venue is where the live camera is, which need not be where this was filmed.
    if not (args.seats or args.settings or args.preset):
        settings = replace(settings, seats="auto")
    match, output = options.match_of(args, settings), Output(args, args.video)
    video = Video(args.video)
    timing = load_timing(args.video) if beats is None else None
    rules, people = replace(options_for(settings, False), watch=WATCH_RECORDING), match.players
    if timing:
        match, people = _as_recorded(args, match, timing)
        seats, strictness = args.seats or timing.seats, args.strictness or timing.strictness
        settings = settings.changed({"seats": seats, "strictness": strictness})
        rules = replace(options_for(settings, False), watch=timing.watch)
    layout = layout_for(settings, len(people))
    options.check_output(args.annotate, args.video)
    writer = VideoWriter(args.annotate, min(video.fps, 60)) if args.annotate else None
    with ExitStack() as stack:
        hearers: list[Hearer] = [stack.enter_context(output)]
        if args.save:
            hearers.append(
                Scribe(stack.enter_context(closing(History(folder, warn))), match.record)
            )
        stage, progress = Stage(), Progress()
        buffer = _buffer(video, beats, whole=bool(writer or timing))
        stack.callback(buffer.close)
        stack.callback(progress.clear)
        length = video.duration
        buffer.taps.append(lambda f: progress.show(f"{f.time:.0f} s", length and f.time / length))
        if writer:
            stack.callback(writer.close)
            buffer.taps.append(_annotator(stage, writer))
        tracker = Tracker(stack.enter_context(Reader()), buffer)
        round_reader = round_reader_for(tracker, seats_for(layout, people), folder)
        referee = Referee(match, round_reader, stage, rules, hearers)
        referee.begin()
        if timing:
            judge_again(referee, from_record(timing.record), timing.seen_beats)
        else:
            for _ in rounds(referee, beats):
                pass
        if writer:
            buffer.at(math.inf)
        referee.end()
        progress.clear()
        hints.leftovers(video, match, beats)
        hints.frame_rate(video, buffer.repeats.rate)
        if beats is None and not timing and not match.finished:
            moments = unexplained(referee.beat_detector.arrivals.moments, match)
            shown = _shown(referee, args.video, [round(moment, 1) for moment in moments])
            hints.without_a_count(match, shown, referee.beat_detector)
    output.finish(match.record())


def _shown(referee: Referee, path: Path, moments: Sequence[float]) -> list[float]:
    """Goes through the recording again, for the moments at which figures were shown."""
    if not moments:
        return []
    first = referee.round_reader
    with closing(_buffer(Video(path), moments)) as buffer:
        seats = seats_for(first.seats.layout, first.players)
        round_reader = RoundReader(Tracker(first.tracker.reader, buffer), seats, first.adaptations)
        return shown_together(round_reader, moments, referee.terms(0), referee.match)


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
    match = Match(args.game or old.game.name, names, target=target, tie_points=tie_points)
    return match, tuple(
        new for new, was in zip(names, old.players, strict=True) if was in timing.seated
    )


def _annotator(stage: Stage, writer: VideoWriter) -> Callable[[Frame], None]:
    from referee.screen.scenes import rendered

    def annotate(frame: Frame) -> None:
        view, (height, width) = stage.view, frame.image.shape[:2]
        if not isinstance(view, MatchView):
            return
        if view.phase is not Phase.RESULT or frame.time > view.since + _CALL_SHOWN:
            phase = Phase.WON if view.standing.winners else Phase.LISTENING
            view = replace(view, phase=phase, hands={}, notice=f"Round {view.number + 1}")
        scale = max(1, 720 / min(width, height))
        writer.write(frame.time, rendered(view, frame, (int(width * scale), int(height * scale))))

    return annotate
