#!/usr/bin/env python3
"""Runs referee on a machine that has only Python and pip.

python run.py            play with the camera, or run the demo if there is none
python run.py test       run the tests
python run.py ARGS...    the same as `referee ARGS...`
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SUPPORTED = ("3.12", "3.11")
CAMERA_PROBE = """
import sys
from referee.video.camera import Camera
try:
    Camera(0)
except Exception:
    sys.exit(3)
"""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def works(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def find_uv() -> str:
    """The machine's own uv, or else a private copy inside this folder."""
    own = shutil.which("uv")
    if own and works(own, "--version"):
        return own
    tools = ROOT / ".tools"
    places = os.pathsep.join(str(tools / name) for name in ("bin", "Scripts"))
    if not shutil.which("uv", path=places):
        say("Getting uv, which installs the rest into this folder...")
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--upgrade",
            "--target",
            str(tools),
        ]
        done = subprocess.run([*pip, "uv"], capture_output=True, text=True, check=False)
        if done.returncode:
            say(done.stderr.strip()[-500:])
    private = shutil.which("uv", path=places)
    if private is None:
        sys.exit("uv could not be installed with pip. Check the network, and try again.")
    return private


def choose_python() -> list[str]:
    """An installed Python that MediaPipe supports. With none, uv downloads one."""
    if "{}.{}".format(*sys.version_info) in SUPPORTED:
        return ["--python", getattr(sys, "_base_executable", sys.executable)]
    # uv looks on the PATH, where pyenv shows only the selected version.
    versions = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    found = [path for minor in SUPPORTED for path in sorted(versions.glob(f"{minor}.*/bin/python"))]
    return ["--python", str(found[0])] if found else []


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    environment = {key: value for key, value in os.environ.items() if key != "VIRTUAL_ENV"}
    venv = ROOT / environment.get("UV_PROJECT_ENVIRONMENT", ".venv")
    python = venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    sync = [find_uv(), "sync", "--quiet", "--inexact", "--project", str(ROOT)]
    if not python.exists():
        say("Installing referee's libraries. This happens once, and takes a minute...")
        sync += choose_python()
    sync += [] if testing else ["--no-dev"]
    if subprocess.call(sync, stdout=sys.stderr, stdin=subprocess.DEVNULL, env=environment):
        say("The libraries could not be installed. They need Python 3.11 or 3.12, and a network.")
        return 1
    if testing:
        return subprocess.call([str(python), "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if not arguments:
        arguments = ["play"]
        if not works(str(python), "-c", CAMERA_PROBE):
            say("No camera was found, so here is the demo, with rendered players.")
            arguments = ["demo"]
    command = [str(python), "-m", "referee", *arguments]
    if os.name == "posix":
        os.execv(python, command)  # so that signals reach referee itself
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
