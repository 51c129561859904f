"""Only one running referee at a time may write to a match or a championship."""

import hashlib
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from referee.store.folders import CLAIMS_FOLDER


class Claims:
    def __init__(self, folder: Path) -> None:
        self._folder, self._locks = folder / CLAIMS_FOLDER, dict[str, BaseFileLock]()

    def take(self, key: str) -> bool:
        """False if another referee has it."""
        if key not in self._locks:
            name = hashlib.sha256(key.encode()).hexdigest()[:32]
            lock = FileLock(self._folder / name, timeout=0, thread_local=False)
            try:
                lock.acquire()
            except Timeout:
                return False
            except OSError:  # where no lock can be written, nor can the history
                return True
            self._locks[key] = lock
        return True

    def is_free(self, key: str) -> bool:
        mine, free = key in self._locks, self.take(key)
        if not mine:
            self.release(key)
        return free

    def release(self, key: str) -> None:
        if lock := self._locks.pop(key, None):
            with suppress(OSError):  # Windows removes it on release, and cannot before
                Path(lock.lock_file).unlink()
            lock.release()

    def close(self) -> None:
        for key in list(self._locks):
            self.release(key)
