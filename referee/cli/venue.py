"""What makes the show the host's own: language, title, logo, voice and souvenirs."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import cv2

from referee.cli.output import warn
from referee.errors import RefereeError
from referee.language import _, use_language
from referee.resources import resource_path
from referee.rules.catalogue import find_game
from referee.screen.sound.voice import recordings_in, unplayable
from referee.screen.souvenir import CLIP_FPS, CLIP_WIDTH, PICTURE_WIDTH, Framed
from referee.screen.theme import Brand
from referee.screen.window import Window
from referee.session.log import MatchLog
from referee.store.settings import CHAMPIONSHIP, KIOSK_GAMES, Settings, beside, update_settings
from referee.store.souvenirs import Souvenir, keep_souvenir
from referee.store.translations import LANGUAGES, Language, load_language
from referee.video.pictures import load_logo
from referee.video.writing import FOR_BROWSERS, VideoWriter


@dataclass(frozen=True)
class Dressing:
    """All that the settings name, read and checked."""

    language: Language
    brand: Brand
    own_voice: dict[str, Path]

    @classmethod
    def of(cls, settings: Settings) -> "Dressing":
        logo, voice = load_logo(Path(settings.logo)) if settings.logo else None, settings.voice
        own_voice = recordings_in(Path(voice)) if isinstance(voice, str) and voice else {}
        return cls(load_language(settings.language), Brand(settings.title, logo), own_voice)


class Venue:
    """The settings as they stand. In the kiosk, the host can change them on screen."""

    def __init__(self, settings: Settings, window: Window, folder: Path, file: Path) -> None:
        """Changes are saved in `file`."""
        self._window, self._folder, self._file = window, folder, file
        self._dress(settings, Dressing.of(settings))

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
        settings = beside(self._file, self.settings.changed(dict(values)), values)
        dressing = Dressing.of(settings)
        if values:
            update_settings(self._file, values)
        self._dress(settings, dressing)

    def keep(self, log: MatchLog) -> bool:
        """Save a souvenir of this match's last round. A failure never ends the party."""
        shown, match, brand = log.shown(), log.match, self._window.brand
        if not (shown and (evidence := shown.evidence) and self.settings.souvenirs):
            return False

        def write(souvenir: Souvenir) -> None:
            picture = Framed(match.game, shown, evidence, brand, PICTURE_WIDTH).picture()
            souvenir.picture.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
            with closing(VideoWriter(souvenir.clip, CLIP_FPS, FOR_BROWSERS)) as writer:
                for time, image in Framed(match.game, shown, evidence, brand, CLIP_WIDTH).clip():
                    writer.write(time, image)

        most = self.settings.souvenir_megabytes * 2**20
        try:
            keep_souvenir(self._folder, match.players, match.winners, write, most)
        except RefereeError as error:
            warn(str(error))
            return False
        return True

    def _dress(self, settings: Settings, dressing: Dressing) -> None:
        self.settings, sound = settings, self._window.sound
        use_language(dressing.language.translations)
        self._window.brand = dressing.brand
        for path in unplayable(dressing.own_voice) if sound.working else ():
            warn(f"{path} cannot be played. Save it as WAV, Ogg, FLAC or MP3.")
        speaks = settings.voice is not False and dressing.language.code == "en"
        shipped = [recordings_in(resource_path("models", "voice"))] if speaks else []
        sound.use_voice([dressing.own_voice, *shipped], settings.tempo)
