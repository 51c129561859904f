import itertools
import shutil
import subprocess
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from referee import RefereeError
from referee.video import camera
from referee.video.buffer import FrameBuffer
from referee.video.camera import Camera, Health
from referee.video.files import Video
from referee.video.frames import Frame, Trouble
from tests.scenes import figures, save, watched

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg makes these files")
NOISE = np.random.default_rng(0).integers(0, 255, (8, 48, 64, 3), np.uint8)


def convert(source, target, *options, before=()):
    command = ["ffmpeg", "-v", "error", *before, "-i", source, *options, target]
    subprocess.run(list(map(str, command)), check=True)
    return target


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("10 fps.avi", "-r 10 -c:v mjpeg -q:v 4"),
        ("120.mkv", "-r 120 -preset ultrafast"),
        ("вечеринка 派对.gif", "-r 15"),
        ("browser.webm", "-c:v libvpx -deadline realtime -b:v 1M -live 1"),
        ("uneven.mp4", r"-vf select=not(between(mod(n\,9)\,1\,2))*(lt(t\,3)+mod(n\,2)) -vsync vfr"),
        ("portrait.mp4", "-vf pad=iw:1518:0:500 -preset ultrafast"),
        ("red light.mp4", "-vf colorchannelmixer=gg=0.22:bb=0.2"),
        (
            "dim.mp4",
            "-vf lutrgb=r=val/3:g=val/3:b=val/3,format=yuv420p,noise=alls=6:allf=t",
        ),
    ],
)
def test_files_as_people_have_them_give_the_clean_result(
    reader, duel_video, tmp_path, name, options
):
    video = Video(convert(duel_video, tmp_path / name, *options.split()))
    rounds = watched(reader, video.frames(), 2)
    assert [figures(played) for played in rounds] == ["paper rock", "spock scissors"]
    assert [played.time for played in rounds] == pytest.approx([2, 5.5], abs=0.15)
    assert not video.is_cut_short()


@needs_ffmpeg
def test_a_phones_rotation_tag_is_honoured(duel_video, tmp_path):
    turned = convert(duel_video, tmp_path / "turned.mp4", "-t", 0.2, "-vf", "transpose=1")
    try:
        convert(turned, tmp_path / "phone.mov", "-c", "copy", before=["-display_rotation", 90])
    except subprocess.CalledProcessError:  # before FFmpeg 6
        convert(turned, tmp_path / "phone.mov", "-c", "copy", "-metadata:s:v", "rotate=90")
    upright, shown = (next(Video(p).frames()).image for p in (duel_video, tmp_path / "phone.mov"))
    assert np.abs(upright.astype(int) - shown).mean() < 5


@needs_ffmpeg
@pytest.mark.parametrize("beats", [["--beats", "2"], ["--beats", "2,5.5"], []])
def test_a_file_cut_short_gives_its_rounds_and_a_warning(cli, duel_video, tmp_path, beats):
    path = convert(duel_video, tmp_path / "cut.avi", "-c:v", "mjpeg", "-q:v", 4)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    ran = cli("watch", path, "--json", *beats)
    assert len(ran.json["rounds"]) == 1
    assert "cut short" in ran.err


class FakeCapture:
    def __init__(self, pictures):
        self._pictures = iter(pictures)

    def read(self):
        time.sleep(0.005)
        picture = next(self._pictures, None)
        return picture is not None, picture

    def release(self):
        pass


def test_an_unplugged_camera_is_marked_and_opened_again(monkeypatch):
    monkeypatch.setattr(camera, "_SILENT", 0.1)
    monkeypatch.setattr(camera, "_RETRY", 0.15)
    plugs = iter([FakeCapture(NOISE), None, None, FakeCapture(itertools.cycle(NOISE))])
    frames = Camera(0, opener=lambda *_: next(plugs)).frames()
    good = next(frame for frame in frames if not frame.trouble)
    lost = next(frame for frame in frames if frame.trouble)
    back = next(frame for frame in frames if not frame.trouble)
    frames.close()
    assert lost.trouble is Trouble.UNPLUGGED
    assert good.time < lost.time < back.time
    assert any(np.array_equal(back.image, picture[:, ::-1]) for picture in NOISE)


@pytest.mark.parametrize(("capture", "word"), [(None, "will not open"), (FakeCapture([]), "busy")])
def test_a_missing_or_busy_camera_is_named(capture, word):
    with pytest.raises(RefereeError, match=word):
        Camera(0, opener=lambda *_: capture)


@pytest.mark.parametrize(
    ("picture", "trouble"), [(NOISE[0], Trouble.FROZEN), (NOISE[0] // 100, Trouble.COVERED)]
)
def test_a_frozen_or_covered_picture_is_noticed_and_so_is_its_end(picture, trouble):
    health = Health()
    assert [health.check(now, picture) for now in (0, 0.3, 3)] == [None, None, trouble]
    assert health.check(3.1, NOISE[1]) is None


def test_a_stream_url_gives_frames(duel_video, tmp_path):
    save(itertools.islice(Video(duel_video).frames(), 20), tmp_path / "stream.mkv")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/stream.mkv"
        frames = Camera(address).frames(patience=5)
        first = list(itertools.islice(frames, 3))
        frames.close()
        server.shutdown()
    assert [frame.image.shape for frame in first] == [(480, 854, 3)] * 3


def test_the_buffer_stays_small_but_keeps_a_pinned_moment():
    buffer = FrameBuffer(Frame(n / 120, NOISE[n % 8]) for n in range(2400))
    buffer.pin(2.0)
    buffer.at(19)
    assert buffer.at(2.0).time == pytest.approx(2.0, abs=0.1)
    assert sum(exposure.frame is not None for exposure in buffer.between(0, 20)) < 90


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


class Scripted:
    """A capture that gives pictures, stalls for so many seconds, fails or raises, and then ends."""

    def __init__(self, *steps):
        self._steps = iter([NOISE[0], *steps])

    def read(self):
        step = next(self._steps, None)
        if isinstance(step, Exception):
            raise step
        time.sleep(step if isinstance(step, float) else 0.01)
        return self.read() if isinstance(step, float) else (step is not None, step)

    def release(self):
        pass


def test_a_stream_that_stalls_is_waited_for_and_one_that_closes_ends():
    capture = Scripted(NOISE[1], 2.0, NOISE[2])
    frames = Camera("rtsp://stream", opener=lambda *_: capture).frames(patience=30)
    troubles = [trouble for trouble, _ in itertools.groupby(frame.trouble for frame in frames)]
    assert troubles == [None, Trouble.UNPLUGGED, None]


@pytest.mark.parametrize(
    ("step", "failure"), [(2.0, RefereeError), (ZeroDivisionError(), ZeroDivisionError)]
)
def test_a_source_that_fails_is_not_taken_to_have_ended(step, failure):
    capture = Scripted(NOISE[1], step)
    with pytest.raises(failure):
        list(Camera("rtsp://stream", opener=lambda *_: capture).frames(patience=1.2))
