"""What `watch` says about a recording beside its rounds."""

from collections.abc import Sequence

from referee.cli.output import note, warn
from referee.rules.record import Match
from referee.tracking.beat import BeatDetector
from referee.video.files import Video
from referee.vision.checks import SLOWEST_RATE

_MOST_LISTED = 8  # moments; the --beats that follows holds them all
_REPEATING = 0.75  # of a file's own rate, below which its true one means copies


def leftovers(video: Video, match: Match, beats: Sequence[float] | None) -> None:
    if video.is_cut_short():
        warn(f"{video.path} is cut short or damaged. These are the rounds that it holds.")
    unused = [beat for beat in beats or () if all(played.time != beat for played in match.rounds)]
    if unused:
        why = "the match had ended" if match.finished else "the video ends too soon"
        warn(f"No round was judged at {unused[0]:g} s or after: {why}.")


def frame_rate(video: Video, true_rate: float | None) -> None:
    if true_rate is None or true_rate >= SLOWEST_RATE - 1:
        return
    rate = f"The frame rate is only {true_rate:.1f} a second"
    if true_rate < _REPEATING * video.fps:
        note(f"{rate}: the rest of its {video.fps:.0f} are repeats. More light speeds a webcam up.")
    else:
        note(f"{rate}, so brisk counts and short holds can be missed.")


def without_a_count(match: Match, shown: Sequence[float], detector: BeatDetector) -> None:
    """The moments at which figures were only shown, or else why no round was found."""
    if shown:
        moments = ", ".join(f"{moment:g}" for moment in shown[:_MOST_LISTED])
        more = f" and {len(shown) - _MOST_LISTED} more" * (len(shown) > _MOST_LISTED)
        times = sorted([*shown, *(played.time or 0 for played in match.rounds)])
        note(f"Hands appeared together with no count at {moments} s{more}. Those were not scored.")
        beats = ",".join(f"{round(time, 2):g}" for time in times)
        note(f"If they were throws, run this again with --beats {beats}")
    elif not match.rounds:
        why = "nobody pumped a fist and then held a figure"
        if not detector.arrivals.moved:
            why = "hardly anything moves in it"
        elif detector.unconfirmed:
            why = "something moved in a rhythm, but it was no hand, or one too small or too dark"
        note(f"No round was found: {why}. If you know when the throws are, give --beats.")
