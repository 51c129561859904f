import numpy as np
import pytest

from referee.video.buffer import FrameBuffer
from referee.video.frames import Frame
from referee.video.geometry import Box

NOISE = np.random.default_rng(0).integers(0, 255, (8, 48, 64, 3), np.uint8)


def test_the_buffer_stays_small_but_keeps_a_pinned_moment():
    buffer = FrameBuffer(Frame(n / 120, NOISE[n % 8]) for n in range(2400))
    buffer.pin(2.0)
    buffer.at(19)
    assert buffer.at(2.0).time == pytest.approx(2.0, abs=0.1)
    assert sum(buffered.frame is not None for buffered in buffer.between(0, 20)) < 90


@pytest.mark.parametrize("true_rate", [7, 7.5, 10, 15, 30])
def test_repeated_frames_are_dropped_and_a_still_picture_keeps_coming(true_rate):
    def frame(n):
        picture = np.zeros((90, 160, 3), np.uint8)
        x = 5 * int(min(n, 60) / 30 * true_rate) % 140
        picture[30:60, x : x + 20] = 200
        return Frame(n / 30, picture)

    buffer = FrameBuffer(map(frame, range(100)))
    buffer.at(9)
    assert buffer.repeats.rate == pytest.approx(true_rate, rel=0.05)
    for start in (0.9, 2.25):
        assert len(buffer.between(start, start + 1)) == pytest.approx(true_rate, abs=1.5)


@pytest.mark.parametrize(("rate", "kept"), [(30, 30), (60, 30), (120, 30)])
def test_jitter_loses_no_frame_and_a_fast_source_is_thinned(rate, kept):
    rng = np.random.default_rng(1)
    times = (n / rate + rng.normal(0, 0.004 * (rate == 30)) for n in range(3 * rate))
    buffer = FrameBuffer(Frame(time, NOISE[n % 7]) for n, time in enumerate(times))
    buffer.at(9)
    assert len(buffer.between(0.516, 2.516)) == 2 * kept


@pytest.mark.parametrize(
    ("later", "pinned", "size"),
    [
        ((32, 24), None, (64, 48)),
        ((30, 48), None, (64, 48)),
        ((128, 96), None, (128, 96)),
        ((128, 96), 1.0, (64, 48)),
    ],
)
def test_the_size_changes_only_for_a_much_sharper_picture_between_rounds(later, pinned, size):
    buffer = FrameBuffer([Frame(0, NOISE[0]), Frame(1, np.full((*later[::-1], 3), 99, np.uint8))])
    buffer.pin(pinned)
    frame = buffer.at(1)
    assert frame.size == size
    rows, columns = np.nonzero(frame.image[..., 0])
    lit = Box(columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)
    assert frame.source_box(lit) == (0, 0, *later)
