"""Set up a venue or, with --player, teach the referee one player's way of making the figures."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee import limits
from referee.cli import options
from referee.cli.classify import read_photos
from referee.cli.live import LiveSession
from referee.cli.output import warn
from referee.cli.sources import is_live, webcam_of
from referee.diagnostics import Finding
from referee.errors import InputError, RefereeError
from referee.language import _
from referee.rules.catalogue import check_name
from referee.rules.figures import Figure, figures_of
from referee.session.calibration import VenueCalibration, learn_player, show_result
from referee.store.folders import SETTINGS_FILE, data_folder
from referee.store.profiles import MOST_EXAMPLES, save_profile
from referee.store.settings import Settings, save_settings
from referee.tracking.hands import HandTracker
from referee.tracking.layouts import Layout
from referee.tracking.tracker import Tracker
from referee.video.arrays import Floats
from referee.video.devices import Webcam, cameras, label_of
from referee.video.pictures import pictures_in
from referee.views import GuideView
from referee.vision.adaptation import Adaptation
from referee.vision.reader import Reader

EXAMPLES = """
  referee calibrate --preset party --players 6
  referee calibrate --player Julie
  referee calibrate --player Julie --photos julie/    (julie/rock/, julie/paper/, ...)"""
_RESULT_SECONDS = 8.0


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--player", metavar="NAME", help="learn this player's figures")
    parser.add_argument("--photos", metavar="DIR", type=Path, help="from a folder for each figure")
    parser.add_argument(
        "--figures", dest="learned", type=int, choices=(3, 5), help="how many to learn"
    )
    parser.add_argument("--players", metavar="N", default="2", help="seats to place in a venue")
    parser.add_argument("--seats", metavar="S", help="the seats to offer first")
    options.add_source(parser)
    options.add_screen(parser)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    folder = data_folder(args.data_dir)
    options.check_outputs(args, [], [args.source])
    if args.player is None and args.photos:
        raise InputError("--photos needs --player NAME, to say whose hands they show.")
    if args.player is None:
        _venue(args, options.settings_of(args), args.settings or folder / SETTINGS_FILE)
        return
    check_name(args.player)
    if args.photos:
        _keep(folder, args.player, _from_photos(args.photos))
    else:
        _from_camera(args, options.settings_of(args), folder)


def _keep(folder: Path, player: str, examples: Mapping[Figure, Floats]) -> list[Finding]:
    spread = {
        f: np.linspace(0, len(r) - 1, min(len(r), MOST_EXAMPLES)) for f, r in examples.items()
    }
    kept = {figure: examples[figure][rows.astype(int)].tolist() for figure, rows in spread.items()}
    path = save_profile(folder, player, kept)
    print(f"Learned {player}'s {', '.join(figure.label for figure in kept)}. Saved as {path}")
    alike = [
        Finding(
            _("Careful"),
            _("{one} and {other} look alike", one=_(one.label), other=_(other.label)),
            _("Make them differ more."),
        )
        for one, other in Adaptation(kept).alike()
    ]
    for finding in alike:
        warn(f"{player}'s {finding.result}. {finding.remedy}")
    return alike


def _from_photos(folder: Path) -> dict[Figure, Floats]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name one that holds rock/, paper/ and so on.")
    labelled = {
        str(path): figure
        for path in pictures_in(folder)
        for figure in Figure
        if path.relative_to(folder).parts[0].lower().startswith(figure)
    }
    if not labelled:
        raise InputError(f"{folder} holds no labelled photos. Put them in rock/, paper/ and so on.")
    rows: dict[Figure, list[Floats]] = {}
    with Reader() as reader:
        for file, result in read_photos(reader, list(labelled)):
            if isinstance(result, InputError) or not result[2]:
                warn(str(result) if isinstance(result, InputError) else f"{file} shows no hand.")
            else:
                rows.setdefault(labelled[file], []).extend(result[2][0].features[:2])
    if not rows:
        raise InputError(f"No hand was found in {folder}. Use photos that show the whole hand.")
    return {figure: np.array(rows[figure]) for figure in Figure if figure in rows}


def _from_camera(args: Namespace, settings: Settings, folder: Path) -> None:
    figures, saved = figures_of(args.learned), []
    with LiveSession(args, settings) as live:
        buffer = live.buffer(settings)
        sessions, tracker = live.sessions(buffer, settings), HandTracker(live.reader, buffer)

        def job() -> None:
            alike = _keep(
                folder, args.player, learn_player(sessions, tracker, args.player, figures)
            )
            saved.append(True)
            findings = alike[:5] or [Finding(_("Figures"), _("all distinct"))]
            view = GuideView(
                _("Thank you, {name}", name=args.player), (), findings, go_on=_("finish")
            )
            show_result(sessions, view, 0 if live.window.headless else _RESULT_SECONDS)

        live.run(buffer, job)
    if not saved:
        raise RefereeError("It ended before every figure had been shown, so nothing was saved.")


def _venue(args: Namespace, settings: Settings, path: Path) -> None:
    players = len(options.players_of(args.players, limits.CAMERA_PLAYERS) or ())
    sources = [settings.source]
    if (wanted := webcam_of(settings.source)) is not None:
        listed, own = cameras(), Webcam(wanted).find()
        others = [camera for camera in listed if camera != own and args.source is None]
        sources = [label_of(camera, listed) for camera in (own, *others) if camera] or sources
    with LiveSession(args, settings) as live:
        outcome = "next"
        while outcome == "next":
            outcome = _try_camera(
                live, replace(settings, source=sources[0]), sources, players, path
            )
            sources.append(sources.pop(0))
    if outcome != "saved":
        raise RefereeError("It ended before the seats had been placed, so nothing was saved.")


def _try_camera(
    live: LiveSession, settings: Settings, sources: list[str], players: int, path: Path
) -> str:
    """Gives "saved", "next" if the host wants another camera, or "quit"."""
    attended, is_camera = not live.window.headless, is_live(settings.source)
    buffer, outcome = live.buffer(settings), ["quit"]
    # What is measured must not lean on the delay or the lead that were saved before.
    sessions = live.sessions(buffer, replace(settings, lead="referee"), camera=False)
    venue = VenueCalibration(sessions, Tracker(live.reader, buffer))
    # A video stands in for the camera only this once.
    chosen = settings if is_camera else replace(settings, source=Settings.source)

    def job() -> None:
        label = (
            _("camera {number}", number=settings.source)
            if webcam_of(settings.source) is not None
            else _("the picture")
        )
        if not venue.check_picture(label, others=len(sources) > 1):
            outcome[0] = "next"
            return
        placed = replace(chosen, seats=str(venue.place_seats(players, Layout.parse(chosen.seats))))
        findings = [*venue.findings, Finding(_("Seats"), placed.seats)]
        try:
            delay = venue.measure_delay()
            if delay is None:
                findings.append(
                    Finding(_("Delay"), _("not measured"), _("Pump and land on the beat."))
                )
            else:
                placed = replace(placed, delay=delay)
                findings.append(
                    Finding(
                        _("Delay"), _("{count} ms from beat to picture", count=round(delay * 1000))
                    )
                )
        finally:
            save_settings(placed, path)
            outcome[0] = "saved"
            for finding in findings:
                print(f"{finding.topic}: {finding.result}. {finding.remedy}".strip())
            print(f"Saved as {path}")
        view = GuideView(_("The venue is set up"), (), findings, go_on=_("finish"))
        show_result(sessions, view, _RESULT_SECONDS * attended)

    live.channel.closing.clear()
    live.run(buffer, job)
    return outcome[0]
