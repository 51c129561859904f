"""Check camera, light, speed, sound and install, and say how to mend each."""

import ctypes.util
import importlib
import itertools
import json
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from importlib import metadata

from referee import limits
from referee.cli import options
from referee.diagnostics import Finding, load_remedy
from referee.errors import InputError, RefereeError
from referee.store.folders import data_folder
from referee.store.settings import Settings

EXAMPLES = """
  referee doctor
  referee doctor --source 1 --json"""
_OPENCV = ("opencv-python", "opencv-contrib-python")
_LINUX_LIBRARIES = {"GL": "libgl1", "glib-2.0": "libglib2.0-0"}
_SAMPLE_FRAMES = 45
_LOOKS_A_THROW = 5  # a search counts as two
_VERDICT_BUDGET = 0.45  # seconds of reading that still give a verdict 0.7 s after the throw


def configure(parser: ArgumentParser) -> None:
    options.add_source(parser)
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")
    options.add_settings(parser)


def run(args: Namespace) -> None:
    # The vision and screen libraries are imported check by check: they may be what is broken.
    checks: dict[str, Callable[[Namespace], Iterator[Finding]]] = {
        "Install": _install,
        "Data": _data,
        "Screen": _screen,
        "Camera": _cameras,
        "Speed": _speed,
    }
    findings = []
    for topic, check in checks.items():
        try:
            found = list(check(args))
        except (ImportError, OSError, RefereeError) as error:
            cause = str(error).strip().splitlines()[0].rstrip(".")
            found = [Finding(topic, f"not checked: {cause}", "Mend that, and run this again.")]
        for finding in found if not args.json else ():
            print(f"{'FIX' if finding.remedy else 'ok ':<4} {finding.topic}: {finding.result}")
            if finding.remedy:
                print(f"     {finding.remedy}")
        findings += found
    if args.json:
        print(json.dumps({"format": 1, "findings": [asdict(finding) for finding in findings]}))


def opencv_finding(installed: dict[str, str]) -> Finding:
    """Every OpenCV package unpacks into one folder, so all must be one version and one kind."""
    listing = ", ".join(f"{name} {version}" for name, version in sorted(installed.items()))
    if len(set(installed.values())) == 1 and len({"headless" in name for name in installed}) == 1:
        return Finding("OpenCV", listing)
    remedy = f"Run `pip uninstall {' '.join(installed or _OPENCV)}`, then install referee again."
    return Finding("OpenCV", f"these clash: {listing}" if installed else "missing", remedy)


def _install(_: Namespace) -> Iterator[Finding]:
    yield Finding("Python", f"{sys.version.split()[0]} on {sys.platform}")
    packages = {
        str(d.metadata["Name"]).lower().replace("_", "-"): d.version
        for d in metadata.distributions()
    }
    yield opencv_finding({name: v for name, v in packages.items() if name.startswith("opencv-")})
    if sys.platform == "linux":
        lacking = [
            apt for name, apt in _LINUX_LIBRARIES.items() if not ctypes.util.find_library(name)
        ]
        remedy = f"On Debian or Ubuntu: sudo apt install {' '.join(lacking)}" if lacking else ""
        yield Finding(
            "System libraries", f"missing {', '.join(lacking)}" if lacking else "present", remedy
        )
    try:
        yield Finding("MediaPipe", importlib.import_module("mediapipe").__version__)
    except (ImportError, OSError) as error:
        yield Finding("MediaPipe", f"will not load: {str(error).splitlines()[0]}", load_remedy())


def _data(args: Namespace) -> Iterator[Finding]:
    folder = data_folder(args.data_dir)
    nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
    remedy = "" if os.access(nearest, os.W_OK) else "It is read-only. Choose another --data-dir."
    yield Finding("Data folder", str(folder), remedy)
    try:
        options.settings_of(args)
    except InputError as error:
        yield Finding("Settings", str(error), "Correct or remove that line.")


def _screen(_: Namespace) -> Iterator[Finding]:
    from referee.screen.lettering import joins_scripts
    from referee.screen.sound.player import open_mixer
    from referee.screen.window import display_sizes

    sizes = ", ".join(f"{n}: {w}x{h}" for n, (w, h) in enumerate(display_sizes()))
    remedy = "" if sizes else "Run it from a desktop, or add --headless."
    yield Finding("Display", sizes or "none", remedy)
    if joins_scripts():
        yield Finding("Text", "every script")
    else:
        remedy = (
            "If you have such names, install FriBiDi: apt or brew has it, and conda on Windows."
        )
        yield Finding("Text", "Arabic and Hebrew names come out backwards", remedy)
    silent = "Plug in a speaker. Until then, follow the ball on screen."
    yield Finding("Sound", "ready") if open_mixer() else Finding("Sound", "no device", silent)


def _cameras(args: Namespace) -> Iterator[Finding]:
    from referee.cli.sources import allow, open_source, webcam_of
    from referee.video.devices import PERMISSIONS, cameras
    from referee.vision.checks import frame_rate, light

    try:
        settings = options.settings_of(args)
    except InputError:
        settings = Settings()
    names = {str(camera.number): f" ({camera.name})" for camera in cameras()}
    if not (args.source or names):
        remedy = f"Plug one in, and {PERMISSIONS.get(sys.platform, 'allow it')}."
        yield Finding("Camera", "none found", remedy)
    for source in [args.source] if args.source else names:
        topic = "Source" if webcam_of(source) is None else f"Camera {source}"
        try:
            allow(source)
            with closing(
                open_source(settings.changed({"source": source}), headless=True)
            ) as stream:
                frames = [f for f in itertools.islice(stream, _SAMPLE_FRAMES) if not f.trouble]
        except RefereeError as error:
            yield Finding(topic, f"no picture{names.get(source, '')}", str(error))
            continue
        if len(frames) < 8:
            yield Finding(
                topic,
                f"no picture{names.get(source, '')}",
                "Uncover it, and close other apps using it.",
            )
            continue
        yield Finding(topic, "{}x{}".format(*frames[-1].size) + names.get(source, ""))
        yield frame_rate((len(frames) - 6) / (frames[-1].time - frames[5].time))
        yield light(frames[-1].image)


def _speed(_: Namespace) -> Iterator[Finding]:
    from referee.synthetic.scene import Scene
    from referee.vision.reader import Reader

    picture = Scene(2).picture(0)
    with Reader() as reader:
        hands = reader.photo(picture)
        if not hands:
            yield Finding("Speed", "the test hands were not found", "Install referee again.")
            return
        start, looks = time.perf_counter(), 24 * reader.threads
        list(reader.each(lambda hand: reader.follow(picture, hand.crop, 1), hands[:1] * looks))
        rate = looks / (time.perf_counter() - start)
    players = min(int(rate * _VERDICT_BUDGET / _LOOKS_A_THROW), limits.CAMERA_PLAYERS)
    slow = "More can play, but calls come later. Close other programs, and plug in the power."
    result = f"{rate:.0f} hands a second, enough for {players} players"
    yield Finding("Speed", result, slow if players < limits.CAMERA_PLAYERS else "")
