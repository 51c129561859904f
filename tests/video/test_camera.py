"""Cameras and streams, with stand-ins for each platform's own parts."""

import itertools
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from referee import InputError, RefereeError
from referee.errors import without_passwords
from referee.video import camera, devices
from referee.video.camera import Camera, Health
from referee.video.devices import Listed, Stream, Webcam
from referee.video.files import Video
from referee.video.frames import Trouble
from tests.scenes import save

NOISE = np.random.default_rng(0).integers(0, 255, (8, 48, 64, 3), np.uint8)
BLANK = np.zeros_like(NOISE[0])


@pytest.fixture
def plugged(monkeypatch):
    """Names to what each camera gives: a number to paint in its corner, a picture, or None."""
    state = {"Built-in": 1, "Logitech C920": 2}

    class DirectShow:
        def __init__(self, number, _backend):
            self.name, self.count = dict(enumerate(state)).get(number), itertools.count()
            self.held = state.get(self.name)  # one that was taken stays so until it is reopened

        def isOpened(self):
            return self.name is not None

        def grab(self):
            time.sleep(0.005)
            return self.name in state

        def retrieve(self):
            if not isinstance(self.held, int):
                return self.held is not None, BLANK
            picture = NOISE[next(self.count) % 8].copy()
            picture[0, 0] = self.held
            return True, picture

        set = release = lambda *_: None

    monkeypatch.setattr(cv2, "VideoCapture", DirectShow)
    listed = lambda: [Listed(n, name.rstrip("'"), name) for n, name in enumerate(state)]  # noqa: E731
    monkeypatch.setattr(devices, "cameras", listed)
    for name, seconds in {"_SILENT": 0.1, "_RETRY": 0.15, "_STUCK": 0.2, "_BLANK": 0.1}.items():
        monkeypatch.setattr(camera, name, seconds)
    return state


def first(frames, trouble=None):
    return next(frame for frame in frames if frame.trouble is trouble or frame.time > 20)


@pytest.mark.parametrize("wanted", [1, "Logitech C920", "logitech", " c920 "])
def test_a_camera_is_chosen_by_number_or_name(plugged, wanted):
    frames = Camera(Webcam(wanted)).frames()
    assert first(frames).image[0, -1, 0] == 2
    frames.close()


@pytest.mark.parametrize("other", ["Logitech C920", "Built-in'"])
def test_an_unplugged_camera_is_waited_for_though_another_has_its_number(plugged, other):
    plugged[other] = plugged.pop("Logitech C920")
    frames = Camera(Webcam(0), mirror=False).frames()
    first(frames)
    del plugged["Built-in"]
    lost = first(frames, Trouble.UNPLUGGED)
    assert all(f.trouble for f in itertools.takewhile(lambda f: f.time < lost.time + 0.6, frames))
    plugged["Built-in"] = 1
    assert first(frames).image[0, 0, 0] == 1
    frames.close()


@pytest.mark.parametrize("given", [None, BLANK], ids=["nothing", "a blank"])
def test_a_camera_that_a_call_holds_is_in_use_until_it_is_let_go(plugged, given):
    plugged["Built-in"] = given
    frames = Camera(Webcam(0), patient=True).frames()
    assert first(frames, Trouble.IN_USE).trouble is Trouble.IN_USE
    plugged["Built-in"] = 1
    assert next(f for f in frames if f.image.any() or f.time > 20).trouble is None
    frames.close()


@pytest.mark.parametrize(
    ("wanted", "error", "words"),
    [
        (0, RefereeError, "Built-in is in use"),
        (5, RefereeError, r"none. Choose from 0 \(Built-in\), 1"),
        ("Razer", InputError, "Razer does not exist"),
        ("i", InputError, "More than one"),
    ],
)
def test_why_there_is_no_picture_is_said(plugged, wanted, error, words):
    plugged["Built-in"] = None
    with pytest.raises(error, match=words):
        Camera(Webcam(wanted))


def test_doctor_lists_the_cameras_by_name(plugged, cli, monkeypatch):
    plugged["Built-in"] = None
    monkeypatch.setattr("referee.cli.doctor._speed", lambda _: iter(()))
    monkeypatch.setattr("PIL.features.check", lambda _: False)
    found = {each["topic"]: each for each in cli("doctor", "--json").json["findings"]}
    assert "in use" in found["Camera 0"]["remedy"]
    assert found["Camera 1"]["result"] == "64x48 (Logitech C920)"
    assert "FriBiDi" in found["Text"]["remedy"]


@pytest.mark.parametrize(("after", "answer", "waited"), [(20, 3, 20), (4, 2, 4), (99, 3, 30)])
def test_a_mac_is_given_time_to_allow_the_camera(plugged, monkeypatch, after, answer, waited):
    slept, said = [], []
    device = SimpleNamespace(
        authorizationStatusForMediaType_=lambda _: answer * (sum(slept) >= after)
    )
    system = SimpleNamespace(AVCaptureDevice=device, AVMediaTypeVideo="vide")
    monkeypatch.setitem(sys.modules, "AVFoundation", system)
    monkeypatch.setattr(devices, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(devices, "time", SimpleNamespace(sleep=slept.append))
    if after == 20:
        devices.ask_permission(said.append)
    else:
        with pytest.raises(RefereeError, match="Privacy & Security"):
            devices.ask_permission(said.append)
    assert (sum(slept), len(said)) == (waited, 1)


@pytest.mark.parametrize(
    ("pictures", "trouble"),
    [(NOISE[[0, 0, 0]], Trouble.FROZEN), (NOISE[:3] // 100, Trouble.COVERED)],
)
def test_a_frozen_or_covered_picture_is_noticed_and_so_is_its_end(pictures, trouble):
    health = Health()
    assert list(map(health.check, (0, 0.3, 3), pictures)) == [None, None, trouble]
    assert health.check(3.1, NOISE[4]) is None


@pytest.fixture
def served(duel_video, tmp_path):
    save(itertools.islice(Video(duel_video).frames(), 20), tmp_path / "stream.mkv")
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_served_video_comes_at_its_own_pace_and_ends(served):
    frames = list(Camera(Stream(f"http://{served}/stream.mkv")).frames(patience=5))
    assert {frame.image.shape for frame in frames} == {(480, 854, 3)}
    assert frames[-1].time > 0.4


@pytest.mark.parametrize(
    "command",
    [
        "mirror --headless --source {}",
        "doctor --source {}",
        "watch {}",
        "classify {}",
        "score {}",
        "play {}",
        "play --settings broken.toml",
        "play --settings list.toml",
    ],
)
@pytest.mark.parametrize("address", ["http://sam:s3cr@t@{}/none", "http://{}/none?user=a&pwd=s3cr"])
def test_no_message_shows_a_streams_password(cli, served, monkeypatch, command, address):
    monkeypatch.setattr("referee.cli.doctor._speed", lambda _: iter(()))
    address = address.format(served)
    Path("broken.toml").write_text(f"source = {address}")
    Path("list.toml").write_text(f"source = ['{address}']")
    ran = cli(*command.format(address).split())
    assert "127.0" in ran.out + ran.err or "stream's address" in ran.err
    assert "s3" not in ran.out + ran.err


def test_a_password_is_hidden_though_its_address_is_cut_short_and_a_port_is_not():
    assert without_passwords("at 'rtsp://admin:hunt': no") == "at 'rtsp://admin:***': no"
    for address in ("rtsp://me@x.com:s3c@host/a", "admin:s3c@host/live", "rtsp://a:b s3c@host/"):
        assert "s3c" not in repr(InputError(f"{address} does not exist."))
    assert "at cam will" in str(Stream("http://cam/a?user=me@home&pwd=se@cret").failure())
    for plain in ("rtsp://camera:554/one", r"C:\Users\a@b.mp4"):
        assert without_passwords(plain) == plain


class Scripted(Stream):
    """Gives pictures, stalls for so many seconds or raises, and then ends."""

    starts_over = False

    def __init__(self, *steps):
        self._steps = iter([NOISE[0], *steps])

    def open(self, size):
        return self

    def read(self):
        step = next(self._steps, None)
        if isinstance(step, Exception):
            raise step
        time.sleep(step if isinstance(step, float) else 0.01)
        return self.read() if isinstance(step, float) else step

    def release(self):
        pass


def test_a_stream_that_stalls_is_waited_for_and_one_that_closes_ends():
    capture = Scripted(NOISE[1], 2.0, NOISE[2])
    frames = Camera(capture).frames(patience=30)
    troubles = [trouble for trouble, _ in itertools.groupby(frame.trouble for frame in frames)]
    assert troubles == [None, Trouble.UNPLUGGED, None]


@pytest.mark.parametrize(
    ("step", "failure"), [(2.0, RefereeError), (ZeroDivisionError(), ZeroDivisionError)]
)
def test_a_source_that_fails_is_not_taken_to_have_ended(step, failure):
    capture = Scripted(NOISE[1], step)
    with pytest.raises(failure):
        list(Camera(capture).frames(patience=1.2))
