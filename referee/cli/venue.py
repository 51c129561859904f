"""What makes the show the host's own: language, title, logo, voice and souvenirs."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import cv2

from referee.cli.output import errors_in, warn
from referee.errors import RefereeError
from referee.language import _, use_language
from referee.resources import resource_path
from referee.rules.catalogue import find_game
from referee.screen.sound.voice import recordings_in, unplayable
from referee.screen.souvenir import CLIP_FPS, CLIP_WIDTH, PICTURE_WIDTH, Framed
from referee.screen.theme import Brand
from referee.screen.window import Window
from referee.session.log import MatchLog
from referee.store.settings import (
    CHAMPIONSHIP,
    KIOSK_GAMES,
    Settings,
    update_settings,
    with_paths_from,
)
from referee.store.souvenirs import Souvenir, keep_souvenir
from referee.store.translations import LANGUAGES, Language, load_language
from referee.video.pictures import load_logo
from referee.video.writing import VideoWriter

_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Assets:
    """All that the settings name, read and checked."""

    language: Language
    brand: Brand
    own_voice: dict[str, Path]

    @classmethod
    def of(cls, settings: Settings) -> "Assets":
        with errors_in("The setting logo"):
            logo = load_logo(Path(settings.logo)) if settings.logo else None
        with errors_in("The setting language"):
            language = load_language(settings.language)
        voice = settings.voice
        own_voice = recordings_in(Path(voice)) if isinstance(voice, str) and voice else {}
        return cls(language, Brand(settings.title, logo), own_voice)


class Venue:
    """The settings as they stand. In the kiosk, the host can change them on screen."""

    def __init__(self, settings: Settings, window: Window, folder: Path, file: Path) -> None:
        """Changes are saved in `file`."""
        self._window, self._folder, self._file = window, folder, file
        self._apply(settings, Assets.of(settings))

    @property
    def values(self) -> Mapping[str, Any]:
        return asdict(self.settings)

    @property
    def choices(self) -> Mapping[str, Mapping[Any, str]]:
        language, voice, (on, off) = (
            self.settings.language,
            self.settings.voice,
            (_("on"), _("off")),
        )
        titles = {name: _(find_game(name).title) for name in KIOSK_GAMES if name != CHAMPIONSHIP}
        return {
            "language": {language: Path(language).name} | LANGUAGES,
            "voice": {voice: Path(str(voice)).name} | {True: on, False: _("beeps")},
            "figures": {5: _("all five"), 3: _("only three")},
            "souvenirs": {False: off, True: on},
            "games": titles | {CHAMPIONSHIP: _("Championship")},
        }

    def change(self, values: Mapping[str, Any]) -> None:
        settings = with_paths_from(self._file.parent, self.settings.changed(dict(values)), values)
        settings.check_games()
        assets = Assets.of(settings)
        if values:
            update_settings(self._file, values)
        self._apply(settings, assets)

    def keep(self, log: MatchLog, agreed: Sequence[str]) -> bool:
        """Save a souvenir of this match's last round. A failure never ends the party."""
        shown, match, brand = log.shown(), log.match, self._window.brand
        if not (shown and (evidence := shown.evidence) and self.settings.souvenirs):
            return False
        # A player who has dropped out was not asked, and is hidden like any onlooker.
        heads = {name: head for name, head in evidence.places.heads.items() if name in agreed}
        evidence = replace(evidence, places=replace(evidence.places, heads=heads))

        def write(souvenir: Souvenir) -> None:
            picture = Framed(match.game, shown, evidence, brand, PICTURE_WIDTH).picture()
            souvenir.picture.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
            with closing(VideoWriter(souvenir.clip, CLIP_FPS)) as writer:
                for time, image in Framed(match.game, shown, evidence, brand, CLIP_WIDTH).clip():
                    writer.write(time, image)

        most = self.settings.souvenir_megabytes * 2**20
        try:
            keep_souvenir(self._folder, match.players, match.winners, write, most)
        except RefereeError as error:
            warn(str(error))
            return False
        return True

    def _apply(self, settings: Settings, assets: Assets) -> None:
        self.settings, sound = settings, self._window.sound
        use_language(assets.language.translations)
        for line in assets.language.unknown[:_MOST_WARNINGS]:
            warn(f"{settings.language}: the screen has no line {line[:60]!r}. Copy it from de.po.")
        self._window.brand = assets.brand
        for path in unplayable(assets.own_voice) if sound.working else ():
            warn(f"{path} cannot be played. Save it as WAV, Ogg, FLAC or MP3.")
        speaks = settings.voice is not False and assets.language.code == "en"
        shipped = [recordings_in(resource_path("models", "voice"))] if speaks else []
        sound.use_voice([assets.own_voice, *shipped], settings.tempo)
