"""The wall is saved in one file, with a spare copy to repair it from."""

import contextlib
import itertools
import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pi_life.objects.diary import in_order
from pi_life.settings.precedence import Sources
from pi_life.storage.state import Damage, State, UnusableError, read_state, write_state
from pi_life.system.files import state_folder, sweep_drafts

STAGED_PREFIX = "restoring-"  # see restore.py

log = logging.getLogger(__name__)


class Store:
    def __init__(self, sources: Sources, migrated: Callable[[Path], State]) -> None:
        """Locate the files. `migrated` must return the state that an older version saved."""
        self.folder, self._migrated = state_folder(), migrated
        self.path, self.spare = self.folder / "wall.db", self.folder / "wall.spare.db"
        self.board_request = self.folder / "wanted-board"  # left by `pi-life boards --restore`
        name = os.path.basename(sources.file.get("patterns_folder") or "")
        self._staged = self.folder / f"{name}.db" if name.startswith(STAGED_PREFIX) else None

    def read(self) -> State:
        """Return the saved wall, mended from the spare. Raise OSError if a file cannot be read."""
        try:
            state = (self._staged and read_state(self._staged)) or read_state(self.path)
        except UnusableError as why:
            state = self.read_the_spare()
            damage = Damage("files", self.path.name, bool(state.boards), fault=str(why))
            return replace(state, damage=(damage, *state.damage))
        if state and state.damage:
            with contextlib.suppress(OSError):
                return _mended(state, self.read_the_spare())
        return state or self.read_the_spare()

    def read_the_spare(self) -> State:
        with contextlib.suppress(UnusableError):
            if state := read_state(self.spare):
                return state
        return self._migrated(self.folder)

    def save(self, state: State, checks_the_file: bool) -> None:
        self._write(self.path, state, checks_the_file)
        if self._staged:
            self._staged.unlink(missing_ok=True)

    def save_the_spare(self, state: State, date: float) -> None:
        sweep_drafts(self.spare)
        self._write(self.spare, state, checks_the_file=True)
        os.utime(self.spare, (date, date))

    def _write(self, path: Path, state: State, checks_the_file: bool) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            write_state(path, state, checks_the_file=checks_the_file)
        except UnusableError as why:
            word = "newer" if "newer" in str(why) else "damaged"
            names = (path.with_suffix(f".{word}-{number}.db") for number in itertools.count(1))
            aside = path.rename(next(name for name in names if not os.path.lexists(name)))
            log.warning("%s is %s. It is kept as %s, and written anew.", path, why, aside.name)
            write_state(path, state)


def _mended(state: State, spare: State) -> State:
    """Repair a damaged save by adding every entry that is found only in the spare copy."""
    ids = {board.id for board in state.boards}
    missing = [board for board in spare.boards if board.id not in ids]
    was_up = [b for b in missing[:1] if all(b.until >= other.until for other in state.boards[:1])]
    boards = (*was_up, *state.boards, *missing[len(was_up) :])
    guide, choices = {**spare.guide, **state.guide}, spare.choices | state.choices
    diary = in_order(state.diary + spare.diary)
    names = {*(board.id for board in boards), *(entry.id for entry in diary), *guide, *choices}
    damage = tuple(one._replace(is_mended=one.key in names) for one in state.damage)
    return State(boards, state.undos, guide, choices, damage, diary)
