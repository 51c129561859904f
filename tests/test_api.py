"""The public API, its examples, and the direction of the imports behind it."""

import ast
import doctest
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import referee
from tests.scenes import scripted

ROOT = Path(__file__).resolve().parents[1]


def example(name, *arguments):
    command = [sys.executable, ROOT / "examples" / f"{name}.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def test_the_new_game_example():
    assert example("odd_one_out") == ["Nobody stands out", "Abe stands out", "winners: Abe"]


def test_the_events_example(duel_video):
    lines = example("party_lights", duel_video)
    assert lines[1:] == ["green: Spock smashes scissors! Sam gains 1", "winners: Sam"]


def test_the_photo_example():
    cv2.imwrite("two.png", scripted({2.0: "spock scissors"}).picture(2.5))
    lines = example("name_the_figure", "two.png")
    assert sorted(line.split()[0] for line in lines) == ["scissors", "spock"]


def test_the_manuals_python_runs():
    result = doctest.testfile(str(ROOT / "docs" / "python-api.md"), module_relative=False)
    assert result.attempted > 3
    assert not result.failed


def test_watch_takes_bare_arrays_even_from_one_reused_buffer():
    scene, buffer = scripted({2.0: "rock paper"}, (640, 360)), np.zeros((360, 640, 3), np.uint8)

    def frames():
        for frame in scene.frames(3, 20):
            buffer[:] = frame.image
            yield buffer

    match = referee.Match("classic", 2, target=1)
    assert [e.kind for e in referee.watch(frames(), match, beats=[2], fps=20)] == [
        "start",
        "round",
        "end",
    ]
    assert match.winners == ("Player 2",)


def test_mistakes_are_input_errors():
    with pytest.raises(referee.InputError, match="no picture"):
        referee.classify(np.zeros(5))
    with pytest.raises(referee.InputError, match="too few"):
        referee.watch([], referee.Match(players=3), seats="1x2")
    with pytest.raises(referee.InputError, match="already"):
        referee.register_game(referee.Match().game)


def test_every_package_imports_only_what_the_architecture_page_allows():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \|[^|]*\|([^|]*)\|$", page)
    allowed = {package: set(re.findall(r"`(\w+)`", uses)) for package, uses in rows}
    assert set(allowed) == {path.parent.name for path in ROOT.glob("referee/*/__init__.py")}
    order, libraries = list(allowed), {"numpy", "cv2", "pygame", "mediapipe"}
    for package, uses in allowed.items():
        assert uses - libraries <= set(order[: order.index(package)])
        for path in (ROOT / "referee" / package).glob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    name = getattr(node, "module", None) or node.names[0].name
                    used = name.removeprefix("referee.").split(".")[0]
                    assert used in {package, *uses} or used not in {*order, *libraries}, path
