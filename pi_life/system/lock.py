"""These locks ensure that only one program at a time writes the saved wall."""

import contextlib
import sqlite3
from pathlib import Path

from pi_life.system.files import state_folder


class Lock:
    """A lock that is freed when its process ends. It is an empty SQLite file, for portability."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._held: sqlite3.Connection | None = None

    def take(self, wait_seconds: float = 0) -> bool:
        """Take the lock, or return False if another program has it. A bad disk raises OSError."""
        if self._held is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._held = self._unless_busy("BEGIN EXCLUSIVE", wait_seconds)
        return self._held is not None

    def release(self) -> None:
        if self._held:
            self._held.close()
        self._held = None

    def is_held_by_another(self) -> bool:
        with contextlib.suppress(OSError):
            if self.path.exists():
                reader = self._unless_busy("PRAGMA schema_version", wait_seconds=0)
                if reader is None:
                    return True
                reader.close()
        return False

    def _unless_busy(self, statement: str, wait_seconds: float) -> sqlite3.Connection | None:
        with contextlib.ExitStack() as on_failure:
            try:
                database = sqlite3.connect(self.path, timeout=wait_seconds, check_same_thread=False)
                on_failure.callback(database.close)
                database.execute("PRAGMA journal_mode = MEMORY")
                database.execute(statement)
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    return None
                raise OSError(None, str(error), str(self.path)) from None
            on_failure.pop_all()
        return database


def wall_lock() -> Lock:
    """Return the lock that a program must hold to save the wall."""
    return Lock(state_folder() / "wall.lock")


def restore_lock() -> Lock:
    """Return the lock held while restoring a backup. It tells a running wall to save and wait."""
    return Lock(state_folder() / "restore.lock")
