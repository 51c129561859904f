"""The public API, its examples, and the direction of the imports behind it."""

import ast
import doctest
import json
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import referee
from referee.video.given import frames_from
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


ODD = [None, 1.5, -1, 2.0, True, "x", b"x", [], [None], [[1], [2, 3]], {}, object(), np.int64(2)]
ODD += [float("nan"), float("inf"), np.zeros((4, 4, 3)), [("a", 1)], [(0, None)], [1, "a"]]
CALLS = {
    **{
        key: lambda odd, key=key: json.dumps(referee.Match(**{key: odd}).record())
        for key in ("game", "players", "target", "figures")
    },
    "play": lambda odd: referee.Match().play(odd),
    "register": referee.register_game,
    "match": lambda odd: referee.watch([], odd),
    **{
        key: lambda odd, key=key: referee.watch([], referee.Match(), **{key: odd})
        for key in ("beats", "seats", "strictness", "fps")
    },
    "frames": lambda odd: list(frames_from(odd, 30)),
    "hands": lambda odd: referee.hands([], figures=odd),
    "picture": referee.classify,
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.filterwarnings("ignore")
def test_an_odd_argument_works_or_is_an_input_error(call):
    refused = 0
    for odd in ODD:
        try:
            CALLS[call](odd)
        except referee.InputError:
            refused += 1
    assert refused > len(ODD) / 2


def test_a_target_is_a_whole_number():
    assert type(referee.Match(target=2.0).record()["target"]) is int
    with pytest.raises(referee.InputError, match="whole number"):
        referee.Match(target=1.5)


@pytest.mark.parametrize("beat", [-0.1, float("nan"), float("inf")])
def test_a_beat_that_is_no_time_is_refused(beat):
    with pytest.raises(referee.InputError, match="beat"):
        referee.watch([], referee.Match(), beats=[1, beat])


def test_beats_close_together_are_one_round(duel_video):
    match = referee.Match("rpsls", 2)
    with pytest.warns(UserWarning, match="2 and 2.1 s"):
        list(referee.watch(duel_video, match, beats=[2.1, 2.0]))
    assert list(match.standing.scores.values()) == [1, 0]


def test_every_package_imports_only_what_the_architecture_page_allows():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \|[^|]*\|([^|]*)\|$", page)
    allowed = {part: set(re.findall(r"`(\w+)`", uses)) for part, uses in rows}
    order, everywhere = list(allowed), {"errors", "limits", "resources", "diagnostics", "language"}
    for part, uses in allowed.items():
        assert not uses & set(order[order.index(part) :]), f"{part} points back"
    allowed |= dict.fromkeys(everywhere, frozenset())
    allowed |= {"__init__": {"api", "rules"}, "__main__": {"cli"}}
    parts = set()
    for path in (ROOT / "referee").rglob("*.py"):
        parts.add(part := path.relative_to(ROOT / "referee").parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                inside = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in (inside + alias.name for alias in node.names):
                    used = name.removeprefix("referee.").split(".")[0]
                    known = {part, *allowed[part], *everywhere, *sys.stdlib_module_names}
                    assert used in known, f"{path} imports {name}"
    assert parts == set(allowed)
