"""What Windows, macOS and a Raspberry Pi do differently, shown with stand-ins."""

import importlib.util
import os
import signal
import sqlite3
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest
from packaging.requirements import Requirement
from PIL import Image
from pillow_heif import from_pillow

from referee import diagnostics
from referee.cli.main import probe
from referee.screen.dialogs import Composition
from referee.screen.window import display_sizes, size_for
from referee.store.database import Database
from tests.scenes import scripted

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture
def launcher(tmp_path):
    spec = importlib.util.spec_from_file_location("launcher", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT, module.shutil = tmp_path, SimpleNamespace(which=lambda *_, **__: None)
    return module


@pytest.mark.parametrize(
    ("system", "machine", "mediapipe"),
    [
        ("linux", "x86_64", "0.10.21"),
        ("linux", "aarch64", "0.10.18"),
        ("darwin", "arm64", "0.10.21"),
        ("win32", "AMD64", "0.10.21"),
    ],
)
def test_each_platform_gets_one_pin_of_each_library(system, machine, mediapipe):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    platform, wanted = (
        {"sys_platform": system, "platform_machine": machine},
        [*map(Requirement, listed)],
    )
    pins = [each for each in wanted if not each.marker or each.marker.evaluate(platform)]
    assert sorted(each.name for each in pins) == sorted({each.name for each in wanted})
    versions = {each.name: each.specifier for each in pins}
    assert mediapipe in versions["mediapipe"]
    assert versions["opencv-python"] == versions["opencv-contrib-python"]


@pytest.mark.parametrize(("has_pip", "words"), [(False, "python3-pip"), (True, "reason above")])
def test_the_launcher_names_why_it_cannot_install(launcher, capsys, has_pip, words):
    commands = []

    def run(command, **_):
        commands.append(command)
        return SimpleNamespace(
            returncode=int("install" in command or not has_pip), stderr="No room"
        )

    launcher.subprocess = SimpleNamespace(run=run)
    with pytest.raises(SystemExit, match=words):
        launcher.find_uv()
    assert ("--no-user" in commands[-1], "No room" in capsys.readouterr().err) == (has_pip, has_pip)


def test_windows_on_arm_gets_an_x64_python(launcher):
    launcher.sysconfig = SimpleNamespace(get_platform=lambda: "win-arm64")
    assert "x86_64" in launcher.choose_python()[1]


def test_on_windows_the_launcher_outlasts_ctrl_c(launcher):
    launcher.os, handler = SimpleNamespace(name="nt"), signal.getsignal(signal.SIGINT)
    launcher.subprocess = SimpleNamespace(call=lambda _: signal.raise_signal(signal.SIGINT) or 7)
    try:
        assert launcher.hand_over(["referee"]) == 7
    finally:
        signal.signal(signal.SIGINT, handler)


def test_a_library_that_will_not_load_gets_its_platforms_remedy(monkeypatch, capsys):
    def fail(_settings):
        raise ImportError("DLL load failed")

    monkeypatch.setattr("referee.cli.sources.try_camera", fail)
    monkeypatch.setattr("referee.cli.main._silence_libraries", lambda: None)
    monkeypatch.setattr(diagnostics, "sys", SimpleNamespace(platform="win32"))
    assert probe() == 1
    cause, remedy = capsys.readouterr().err.splitlines()
    assert ("DLL load failed" in cause, "Visual C++" in remedy) == (True, True)


def test_the_window_stays_up_without_focus_and_suits_a_dense_screen():
    display_sizes()
    assert os.environ["SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS"] == "0"
    sizes = [size_for(desktop) for desktop in ((1366, 768), (3840, 2160), (3440, 1080))]
    assert sizes == [(1280, 720), (2560, 1440), (1280, 720)]


def test_an_input_method_has_the_keys_until_its_text_is_done():
    enter, composition = pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RETURN), Composition()
    editing, done = (
        pygame.event.Event(k, text="さ") for k in (pygame.TEXTEDITING, pygame.TEXTINPUT)
    )
    assert [*map(composition.takes, (enter, editing, enter, done, enter))] == [0, 1, 1, 0, 0]


@pytest.mark.skipif(sys.platform != "linux", reason="it counts open files in /proc")
def test_a_damaged_history_is_closed_before_it_is_set_aside(folder, monkeypatch):
    database, rename, warnings = (
        Database(folder, lambda line: warnings.append(line)),
        Path.rename,
        [],
    )

    def as_on_windows(path, target):
        if any(link.resolve() == path for link in Path("/proc/self/fd").iterdir()):
            raise PermissionError
        return rename(path, target)

    def job(db):
        cursor = db.execute("SELECT * FROM sqlite_master")
        if not warnings:
            raise type("Damage", (sqlite3.Error,), {"sqlite_errorcode": sqlite3.SQLITE_CORRUPT})
        return bool(cursor.fetchall())

    monkeypatch.setattr(Path, "rename", as_on_windows)
    assert database.run(job, writes=True)
    database.close()
    assert "kept as" in warnings[0]


def test_redirected_output_is_utf8_whatever_the_code_page():
    command = [sys.executable, "-m", "referee", "score", "-", "--players", "李,Zoë"]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run(command, input=b"rock,paper", capture_output=True, env=environment)
    assert "李, Zoë" in ran.stdout.decode()


def test_a_pattern_is_expanded_and_a_phones_heic_is_read(cli):
    picture = Image.fromarray(scripted({2.0: "spock scissors"}, (640, 360)).picture(2.5)[..., ::-1])
    from_pillow(picture).save("IMG [1].HEIC")
    for name in ("*.HEIC", "IMG [1].HEIC", "."):
        hands = cli("classify", name, "--json").json["hands"]
        assert sorted(hand["figure"] for hand in hands if hand["figure"]) == ["scissors", "spock"]
