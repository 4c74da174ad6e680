"""Remembers the wall through restarts and power cuts, and is easy on the SD card."""

import itertools
import logging
import math
import os
import threading
from collections.abc import Mapping
from pathlib import Path

from pi_life.arrays import MOST_BOARD_CELLS
from pi_life.life.board import Board
from pi_life.settings.precedence import Choices, Sources
from pi_life.storage.format import State, StateError, decoded, encoded
from pi_life.system.files import replacing, sweep_drafts
from pi_life.wall import Snapshot

_ROUTINE_SECONDS = 900.0  # 96 saves a day
_SETTLE_SECONDS, _LATEST_SECONDS = 1.5, 10.0  # after a person's last change, and after their first

log = logging.getLogger(__name__)


class Saver:
    def __init__(self, folder: Path, sources: Sources) -> None:
        self._path, self._sources = folder / "state.json", sources
        self._recalled: State | None = None
        self._choices: Choices = {}
        self._chosen: Mapping[str, int] = {}
        self._saved: tuple[Board, int] | None = None
        self._changes = 0
        self._due = self._deadline = math.inf
        self._writer: threading.Thread | None = None
        self._failing = self._in_the_way = False

    def recall(self) -> tuple[Board | None, Choices]:
        """The board to go on with, and the choices. A file that cannot be used is set aside."""
        sweep_drafts(self._path)
        try:
            return self._read()
        except (StateError, OSError) as error:
            self._set_aside(str(error) if isinstance(error, StateError) else "unreadable")
            return None, {}

    def peek(self) -> tuple[Board | None, Choices]:
        """As `recall`, for a process that may change nothing."""
        try:
            return self._read()
        except (StateError, OSError):
            return None, {}

    def save_if_due(self, wall: Snapshot, now: float) -> float:
        if wall.changes != self._changes:
            self._changes = wall.changes
            self._due, self._deadline = (
                now + _SETTLE_SECONDS,
                min(self._deadline, now + _LATEST_SECONDS),
            )
        if self._due == math.inf:
            self._due = now + _ROUTINE_SECONDS
        if now >= min(self._due, self._deadline):
            self._due, self._deadline = now + _ROUTINE_SECONDS, math.inf
            if self._writer and self._writer.is_alive():
                self._due = now + _SETTLE_SECONDS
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

    def _read(self) -> tuple[Board | None, Choices]:
        try:
            self._recalled = state = decoded(self._path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None, {}
        self._choices = self._sources.standing(state.choices)
        if self._choices != state.choices:
            self._deadline = -math.inf  # or undoing the edit would bring the choice back
        return state.board if self._resumes(state) else None, self._choices

    def _resumes(self, state: State) -> bool:
        """Unless the settings ask for a board that started in another way."""
        return "pattern" not in self._sources.flags and self._sources.origin in ({}, state.origin)

    def _state(self, board: Board) -> State:
        old, origin = self._recalled, self._sources.origin
        if old and self._resumes(old):
            # Cells beyond a smaller board are kept, for the day when it is large again.
            height, width = map(max, board.shape, old.board.shape)
            if height * width <= MOST_BOARD_CELLS:
                board = board.laid_over(old.board, (height, width))
            origin = old.origin
        elif old and origin.keys() & self._sources.flags:  # a flag is for one run only
            board, origin = old.board, old.origin
        return State(board, origin, self._choices)

    def _save(self, wall: Snapshot) -> None:
        if self._in_the_way or self._saved == (wall.world.board, wall.changes):
            return
        if new := [key for key, when in wall.chosen.items() if self._chosen.get(key) != when]:
            self._choices |= self._sources.chosen_now({k: wall.settings.value(k) for k in new})
            self._chosen = wall.chosen
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as draft:
                draft.write(encoded(self._state(wall.world.board)))
        except OSError as error:
            if not self._failing:
                log.warning("Cannot save to %s: %s. The wall goes on.", self._path, error.strerror)
            self._failing = True
        else:
            self._saved, self._failing = (wall.world.board, wall.changes), False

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
