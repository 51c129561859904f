import random
from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from benchmarks import broken, people, tables
from benchmarks.copies import Copy
from benchmarks.pumps import stalled
from benchmarks.tiles import THROW, Tile, beats, deal, table_frames
from referee.judging.naming import name
from referee.rules.figures import FIVE
from referee.video.files import Video
from referee.video.frames import Frame
from referee.video.pictures import load_picture
from tests.scenes import faults, figures, watched

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize("known", [True, False])
def test_tiled_clips_are_read_right(reader, clips, known):
    dealt = deal(clips("pump"), 4, 4)
    rounds = watched(
        reader, table_frames(dealt, (1280, 720)), 4, beats(4) if known else None, "2x2"
    )
    assert [figures(played) for played in rounds] == [
        " ".join(t.clip.figure for t in r) for r in dealt
    ]
    assert [played.time for played in rounds] == pytest.approx(beats(4), abs=0.15)


def test_a_compressed_table_of_three_loses_no_round(clips, tmp_path):
    dealt = deal(clips("pump"), 3, 7, seed=3)
    video = tables.write(table_frames(dealt, tables.SIZES["1080p"]), tmp_path / "table.mp4")
    assert tables.marks(dealt, tables.watch(video, 3, None))["rounds"] == 7


def test_a_delayed_clip_is_late(reader, clips):
    # The GIF has under 7 frames a second, which blurs its timing by as much as this is over.
    timed = [clip for clip in clips("pump") if clip.path.suffix != ".gif"]
    dealt = [[one, replace(other, delay=0.45)] for one, other in deal(timed, 2, 4)]
    rounds = watched(reader, table_frames(dealt, (1280, 720)), 2, beats(4), "1x2")
    assert [faults(played) for played in rounds] == [{"Player 2": "late"}] * 4


@pytest.mark.parametrize("early", [-0.1, 0.05, 0.25])
def test_a_cut_in_the_last_stroke_or_just_after_it_is_void(reader, clips, early):
    (after,) = (clip for clip in clips("neg") if clip.path.stem == "neg-talking")
    statuses = []
    for clip in clips("pump"):
        shots = (table_frames([[Tile(c), Tile(c, True)]], (1280, 720)) for c in (clip, after))
        frames = (b if a.time > THROW - early else a for a, b in zip(*shots, strict=True))
        statuses += [played.status for played in watched(reader, frames, 2)]
    assert statuses == ["void"] * len(clips("pump"))


def test_a_figure_that_is_taken_away_at_once_is_void(reader, clips):
    def withdrawn(clip):
        """From 0.1 s after the landing, the picture slides down and out."""
        for frame in table_frames([[Tile(clip), Tile(clip, True)]], (1280, 720)):
            if frame.time <= THROW + 0.1:
                last = frame
            image, slide = last.image.copy(), [[1, 0, 0], [0, 1, 2700 * (frame.time - last.time)]]
            shown = image[180:540]
            shown[:] = cv2.warpAffine(shown, np.float32(slide), (1280, 360), borderValue=(180,) * 3)
            yield Frame(frame.time, image)

    advice = set()
    for clip in (clip for clip in clips("pump") if clip.path.suffix != ".gif"):
        (played,) = watched(reader, withdrawn(clip), 2)
        assert played.status == "void"
        advice |= {fault.advice for fault in played.faults}
    assert "hold your figure for half a second" in advice


@pytest.mark.parametrize(
    ("name", "when", "outcome"),
    [("pump-scissors", -0.9, "right"), ("pump-paper-0209", -0.5, "void")],
)
def test_a_count_with_a_freeze_in_it_does_not_vanish(clips, name, when, outcome):
    (clip,) = clips(name)
    film = partial(broken.frozen, clip, when)
    assert broken.outcome(clip, film, film) == outcome


def test_a_rock_whose_rebound_passes_for_a_stroke_is_found(clips):
    (clip,) = clips("pump-rock-0026")
    assert Copy(clip, angle=25).outcome() == "right"


def test_a_pause_before_a_long_last_stroke_is_not_rock(reader, clips):
    (clip,) = clips("pump-paper-0209")
    copy = Copy(clip, angle=25, slower=1.5, fps=15, stall=(-0.3, 0.8))
    (played,) = watched(reader, (Frame(*each) for each in copy.frames()), 2)
    assert played.status == "void"


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("pump-rock-0026", (-66, 0.73, 1.24, 10)),
        ("pump-rock-0026", (100, 0.72, 1.17, 30, (-1.1, 0.43))),
        ("pump-scissors-0028", (70, 0.8, 1.25, 10, (-0.3, 0.8))),
    ],
)
def test_a_last_stroke_may_change_more_than_the_count_did(clips, name, style):
    assert Copy(*clips(name), *style).outcome() == "right"


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("pump-rock-0026", (70, 0.8, 1.25, 10)),
        ("pump-paper-0027", (176, 0.82, 1.8, 15, (-0.38, 0.67))),
        ("pump-scissors-0028", (9.33, 0.845, 1.454, 30, (-0.371, 0.609))),
        ("pump-rock-0026", (65.1302, 0.77586, 1.02452, 10, (-0.54725, 0.68683))),
    ],
)
def test_a_count_that_cannot_be_followed_out_of_the_picture_does_not_vanish(clips, name, style):
    assert Copy(*clips(name), *style).outcome() == "void"


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("pump-rock-0026", (-117.26, 0.7952, 0.6701, 15)),
        ("pump-rock-0026", (107.653, 0.79395, 1.19565, 7.5)),
        ("pump-rock-0026", (108.812, 0.89955, 0.74605, 7.5, (-0.43315, 0.78361))),
        ("pump-scissors-0028", (127.858, 0.77956, 1.6745, 7.5, (-0.51946, 0.72912))),
    ],
)
def test_a_count_of_which_only_glimpses_of_a_blur_are_in_view_does_not_vanish(clips, name, style):
    assert Copy(*clips(name), *style).outcome() in ("right", "void")


@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("pump-paper-0043", (-115, 0.66, 1.61, 30, (-0.5, 0.66))),
        ("pump-paper-0043", (-61, 0.72, 0.89, 7.5, (-0.5, 0.52))),
        ("pump-paper-0209", (16, 0.79, 1.78, 30, (-0.84, 0.59))),
    ],
)
def test_a_pause_is_not_rock_though_the_fist_stirs_or_then_throws_further(clips, name, style):
    assert Copy(*clips(name), *style).outcome() == "right"


def test_a_count_whose_hands_are_found_only_after_the_beat_does_not_vanish(clips):
    style = 90.35905, 0.899232, 0.937171, 10
    assert Copy(*clips("pump-rock-0026"), *style).outcome() in ("right", "void")


def test_a_count_whose_fists_are_only_glimpsed_as_they_settle_does_not_vanish(clips):
    style = 61.618, 0.76283, 0.67957, 7.5
    assert Copy(*clips("pump-rock-0026"), *style).outcome() in ("right", "void")


def test_blurred_fists_that_are_lost_after_a_pause_are_not_rocks(clips):
    style = -60.39807, 0.627194, 1.29411, 7.5, (-0.39334, 0.42984)
    assert Copy(*clips("pump-paper-0209"), *style).outcome() == "void"


def test_a_throw_far_beyond_strokes_whose_far_end_was_a_blur_is_not_rocks(clips):
    style = -53.07377, 0.745795, 1.475947, 7.5, (-0.380966, 0.59654)
    assert Copy(*clips("pump-paper-0209"), *style).outcome() in ("right", "void")


def test_a_sharp_fist_that_draws_back_counts_though_its_blur_was_fitted_larger(clips):
    style = 128.16388, 0.705694, 0.716122, 10, (-0.714941, 0.618693)
    assert Copy(*clips("pump-paper-0043"), *style).outcome() == "right"


@pytest.mark.parametrize("digits", [2, 4, 6, 16])
def test_a_pause_is_followed_up_though_a_blurred_fist_is_fitted_as_open(clips, digits):
    """The last digits decide whether the blur is fitted as half open, or as a lizard."""
    turned = [round(n, digits) for n in (-7.605018626718305, 0.9465425310849453, 1.341953733242425)]
    stall = tuple(round(n, digits) for n in (-0.4307310588545262, 0.6942157709552511))
    copy = Copy(*clips("pump-rock-0208"), *turned, 10, stall)
    assert copy.outcome() in ("right", "void")


@pytest.mark.parametrize(
    ("name", "stall"), [("pump-paper-0043", (-0.44, 0.79)), ("pump-paper-0122", (-0.45, 0.67))]
)
def test_a_stroke_that_one_player_holds_back_is_not_rock(reader, clips, name, stall):
    (late,), (honest,) = clips(name), clips("pump-paper-0043")

    def frames():
        for time in np.arange(-3, 4, 1 / 15):
            left = broken.picture_at(late, stalled(time, *stall) / 1.17)
            right = broken.picture_at(honest, time / 1.17)
            yield Frame(time + 3, np.hstack([left, right[:, ::-1]]))

    (played,) = watched(reader, frames(), 2)
    assert played.status == "void"
    assert faults(played).get("Player 2") in (None, "unreadable")


def test_a_whole_count_of_rocks_stands_when_the_next_follows_at_once(reader, clips):
    """The first stroke of this one is shallow, which must not make the rest a false start."""
    rocks, paper = (
        Copy(*clips(name), 47, 0.79, 1.18, 15) for name in ("pump-rock-0208", "pump-paper-0209")
    )
    held = rocks.clip.throw * rocks.slower + 0.9
    frames = [Frame(t, image) for t, image in rocks.frames() if t < held]
    frames += [Frame(frames[-1].time + 1 / 15 + t, image) for t, image in paper.frames()]
    assert [figures(played) for played in watched(reader, frames, 2)] == [
        "rock rock",
        "paper paper",
    ]


def test_a_brisk_count_whose_rebound_passes_for_a_stroke_everywhere_is_found(clips):
    assert Copy(*clips("pump-rock-0026"), 99, 0.71, 0.65, 10).outcome() == "right"


def test_players_who_change_places_after_rocks_are_not_counting_on(portraits):
    rng = random.Random("swap-turned-away 5 28")
    assert people.outcome(people.swap_turned_away(rng), portraits, rng) in ("right", "void")


def test_clips_without_a_throw_score_nothing(reader, clips):
    dealt = [[Tile(clip), Tile(clip, mirrored=True)] for clip in clips("neg")]
    rounds = watched(reader, table_frames(dealt, (1280, 720)), 2)
    assert [played.status for played in rounds] in ([], ["void"])  # a dancer pumps her fists


@pytest.mark.parametrize(("slower", "last"), [(1.3, 99), (1.3, 89), (1.7, 83), (1.8, 77)])
def test_a_dancer_who_stops_dead_scores_nothing(reader, clips, slower, last):
    (clip,) = clips("neg-dance")
    video = list(Video(clip.path).frames())[: last + 1]

    def frames():
        for n in range(round(30 * (video[-1].time * slower + 1.5))):
            image = [frame for frame in video if frame.time * slower <= n / 30][-1].image
            image = cv2.resize(image, (540, 540), interpolation=cv2.INTER_AREA)
            yield Frame(n / 30, np.hstack([image, image[:, ::-1]]))

    assert "scored" not in [played.status for played in watched(reader, frames(), 2)]


@pytest.mark.parametrize("label", ["rock", "paper", "scissors", "spock"])
def test_the_shipped_model_fits_the_networks_that_it_was_trained_with(reader, photos, label):
    paths = sorted(photos.glob(f"*/{label}/*.jpg"))
    paths = paths[:: len(paths) // 12]
    found = reader.each(lambda path: reader.photo(load_picture(path)[0]), paths)
    right = sum(bool(hands) and name(hands[0].odds, FIVE)[0] == label for hands in found)
    assert right >= len(paths) - 1
