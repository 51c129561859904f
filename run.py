#!/usr/bin/env python3
"""Runs referee on a machine that has only Python and pip.

python run.py            play with the camera, or run the demo if there is none
python run.py test       run the tests
python run.py ARGS...    the same as `referee ARGS...`
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SUPPORTED = ("3.12", "3.11")
CAMERA_PROBE = "from referee.cli.main import probe; raise SystemExit(probe())"
X64_PYTHON = "cpython-3.12-windows-x86_64-none"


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
        pip = [sys.executable, "-m", "pip"]
        if not works(*pip, "--version"):
            sys.exit(
                "This Python has no pip. On Debian or a Raspberry Pi: sudo apt install python3-pip"
            )
        # The Microsoft Store's Python is set to install for the user, which rules out --target.
        pip += ["install", "--quiet", "--upgrade", "--no-user", "--target", str(tools), "uv"]
        done = subprocess.run(pip, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode:
            say(done.stderr.strip()[-500:])
    private = shutil.which("uv", path=places)
    if private is None:
        sys.exit(
            "pip could not install uv, for the reason above. Mend that, or install uv yourself."
        )
    return private


def choose_python() -> list[str]:
    """An installed Python that MediaPipe supports. With none, uv downloads one."""
    if sysconfig.get_platform() == "win-arm64":  # MediaPipe has no wheel, but Windows emulates x64
        return ["--python", X64_PYTHON]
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
        if subprocess.call([str(python), "-c", CAMERA_PROBE]):
            say("Without a camera, here is the demo, with rendered players.")
            arguments = ["demo"]
    command = [str(python), "-m", "referee", *arguments]
    return hand_over(command)


def hand_over(command: list[str]) -> int:
    if os.name == "posix":
        os.execv(command[0], command)  # so that signals reach referee itself
    # Ctrl+C reaches both, and this one would kill referee before it had saved and printed. Unlike
    # SIG_IGN, a handler is not passed on to it.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
