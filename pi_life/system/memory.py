"""Remembers the wall through restarts and power cuts, and is easy on the SD card."""

import itertools
import logging
import math
import os
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from pi_life.arrays import Frame
from pi_life.board import Board
from pi_life.settings.check import Values
from pi_life.system.files import replacing, sweep_drafts
from pi_life.system.state import Choice, StateError, decoded, encoded
from pi_life.wall import Snapshot

_ROUTINE = 900.0  # seconds: 96 saves a day
_SETTLE, _LATEST = 1.5, 10.0  # seconds after a person's last change, and after their first

log = logging.getLogger(__name__)


class Memory:
    """`config` reads the config file as it is now: it may be edited while the wall runs."""

    def __init__(self, folder: Path, config: Callable[[], Values]) -> None:
        self._path, self._config = folder / "state.json", config
        self._choices: dict[str, Choice] = {}
        self._chosen: Mapping[str, int] = {}
        self._saved: Snapshot | None = None
        self._changes = 0
        self._due = self._deadline = math.inf
        self._writer: threading.Thread | None = None
        self._failing = self._in_the_way = False

    def recall(self) -> tuple[Board | None, Values]:
        """The saved board and choices. A file that cannot be used is set aside."""
        sweep_drafts(self._path)
        try:
            return self.peek()
        except (StateError, OSError) as error:
            self._set_aside(str(error) if isinstance(error, StateError) else "unreadable")
            return None, {}

    def peek(self) -> tuple[Board | None, Values]:
        """Where the config file has been edited since a choice was made, that choice lapses."""
        try:
            board, choices = decoded(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None, {}
        file = self._config()
        self._choices = {k: choice for k, choice in choices.items() if choice.over == file.get(k)}
        if "tick" in choices and "tick" not in self._choices:
            self._choices.pop("paused", None)  # the pause was a speed too
        if self._choices != choices:
            self._deadline = -math.inf  # or undoing the edit would bring the choice back
        return board, {key: choice.value for key, choice in self._choices.items()}

    def __call__(self, wall: Snapshot, _frame: Frame, now: float) -> float:
        if wall.changes != self._changes:
            self._changes = wall.changes
            self._due, self._deadline = now + _SETTLE, min(self._deadline, now + _LATEST)
        if self._due == math.inf:
            self._due = now + _ROUTINE
        if now >= min(self._due, self._deadline):
            self._due, self._deadline = now + _ROUTINE, math.inf
            if self._writer and self._writer.is_alive():
                self._due = now + _SETTLE
            else:
                self._writer = threading.Thread(target=self._save, args=(wall,), name="save")
                self._writer.start()
        return min(self._due, self._deadline)

    def wait(self) -> None:
        if self._writer:
            self._writer.join()

    def close(self, wall: Snapshot) -> None:
        self.wait()
        self._save(wall)

    def _save(self, wall: Snapshot) -> None:
        saved = self._saved
        if self._in_the_way or (
            saved and (saved.board, saved.changes) == (wall.board, wall.changes)
        ):
            return
        if new := [key for key, when in wall.chosen.items() if self._chosen.get(key) != when]:
            file = self._config()
            self._choices |= {
                key: Choice(getattr(wall.settings, key), file.get(key)) for key in new
            }
            self._chosen = wall.chosen
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as draft:
                draft.write(encoded(wall.board, self._choices))
        except OSError as error:
            if not self._failing:
                log.warning("Cannot save to %s: %s. The wall goes on.", self._path, error.strerror)
            self._failing = True
        else:
            self._saved, self._failing = wall, False

    def _set_aside(self, why: str) -> None:
        names = (self._path.with_name(f"state.{why}-{n}.json") for n in itertools.count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            self._path.rename(aside)
            log.warning("The saved state is %s. It is kept as %s.", why, aside)
        except OSError as error:
            self._in_the_way = True
            log.warning("%s is %s and cannot be moved: %s. Nothing will be saved.",
                        self._path, why, error.strerror)  # fmt: skip
