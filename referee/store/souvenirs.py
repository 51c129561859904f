"""The souvenirs in the data folder: a picture, a clip, and a note of who is in them."""

import json
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from referee import limits
from referee.errors import InputError, RefereeError
from referee.rules.catalogue import name_key
from referee.store.folders import SOUVENIRS_FOLDER
from referee.store.rows import UNREADABLE, now
from referee.store.text import read_text, write_whole

SOUVENIR_FORMAT = 1


@dataclass(frozen=True)
class Souvenir:
    note: Path
    taken: str
    players: Sequence[str]
    winners: Sequence[str]

    @property
    def picture(self) -> Path:
        return self.note.with_suffix(".jpg")

    @property
    def clip(self) -> Path:
        return self.note.with_suffix(".mp4")

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in (self.picture, self.clip) if path.is_file())

    def has(self, player: str) -> bool:
        return name_key(player) in map(name_key, self.players)

    def delete(self) -> None:
        """The note goes last, so that no picture is ever left without one."""
        for path in (self.picture, self.clip, self.note):
            path.unlink(missing_ok=True)


def souvenirs_in(folder: Path) -> list[Souvenir]:
    """Oldest first. Whatever else lies there is left alone."""
    found = []
    for path in (folder / SOUVENIRS_FOLDER).glob("*.json"):
        with suppress(InputError, *UNREADABLE):
            note = json.loads(read_text(path, limits.SETTINGS_BYTES))
            names = [list(map(str, note[key])) for key in ("players", "winners")]
            taken = datetime.fromisoformat(note["taken"]).astimezone()
            if note["format"] <= SOUVENIR_FORMAT:
                found.append((taken, Souvenir(path, note["taken"], *names)))
    return [souvenir for _, souvenir in sorted(found, key=lambda pair: pair[0])]


def keep_souvenir(
    folder: Path,
    players: Sequence[str],
    winners: Sequence[str],
    write: Callable[[Souvenir], None],
    most_bytes: int,
) -> None:
    """`write` makes the picture and the clip. The oldest ones make room for them."""
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}-{uuid.uuid4().hex[:4]}.json"
    new = Souvenir(folder / SOUVENIRS_FOLDER / name, now(), players, winners)
    _write_note(new)
    try:
        write(new)
        older = [souvenir for souvenir in souvenirs_in(folder) if souvenir.note != new.note]
        used = new.size + sum(souvenir.size for souvenir in older)
        while older and used > most_bytes:
            used -= older[0].size
            older.pop(0).delete()
    except (RefereeError, OSError) as error:
        with suppress(OSError):
            new.delete()
        raise RefereeError(f"The souvenir cannot be saved: {error}") from None


def rename_in_souvenirs(folder: Path, old: str, new: str, since: str = "") -> None:
    """In all, or in those taken `since` a date and time."""
    start = datetime.fromisoformat(since).timestamp() if since else 0
    later = (
        s for s in souvenirs_in(folder) if datetime.fromisoformat(s.taken).timestamp() >= start
    )
    for souvenir in [souvenir for souvenir in later if souvenir.has(old)]:
        players, winners = (
            [new if name_key(name) == name_key(old) else name for name in names]
            for names in (souvenir.players, souvenir.winners)
        )
        _write_note(Souvenir(souvenir.note, souvenir.taken, players, winners))


def _write_note(souvenir: Souvenir) -> None:
    names = {"players": list(souvenir.players), "winners": list(souvenir.winners)}
    note = {"format": SOUVENIR_FORMAT, "taken": souvenir.taken, **names}
    write_whole(souvenir.note, json.dumps(note))
