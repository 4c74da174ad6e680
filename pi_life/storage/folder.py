"""The files in the state folder.

`state.json` is the wall: the usual config file, with no flags. Every other way to run it has a
file of its own in `others/`, so that trying something never touches the wall.
"""

import hashlib
import itertools
import json
import logging
import os
from pathlib import Path

from pi_life.settings.model import Values
from pi_life.storage.format import State, StateError, decoded, encoded
from pi_life.system.files import replacing, sweep_drafts
from pi_life.system.wall_id import keep_an_old_walls_id

LATEST_OTHERS = 20  # for runs with flags, and as many for config files

log = logging.getLogger(__name__)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.wall = path / "state.json"
        self._others = path / "others"

    def other(self, config: str | None, asked: Values | None) -> Path:
        name = json.dumps([config, asked], sort_keys=True)
        kind = "flags" if asked and "flags" in asked else "config"
        digest = hashlib.blake2b(name.encode(), digest_size=8).hexdigest()
        return self._others / f"{kind}-{digest}.json"

    def peek(self, path: Path) -> State:
        """Changes nothing. The state is empty where there is none that can be used."""
        try:
            return decoded(path.read_bytes())
        except (StateError, OSError):
            return State()

    def read(self, path: Path) -> State:
        """As `peek`, but a file that cannot be used is set aside, never to be saved over."""
        if path == self.wall:
            keep_an_old_walls_id(self.path)
        try:
            return decoded(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return State()
        except (StateError, OSError) as error:
            why = str(error) if isinstance(error, StateError) else "unreadable"
        names = (self.path / f"{path.stem}.{why}-{n}.json" for n in itertools.count(1))
        aside = path.rename(next(name for name in names if not os.path.lexists(name)))
        log.warning("The saved state is %s. It is kept as %s.", why, aside)
        return State()

    def write(self, path: Path, state: State) -> None:
        is_new = not path.exists()
        path.parent.mkdir(exist_ok=True)
        sweep_drafts(path)
        with replacing(path) as draft:
            draft.write(encoded(state))
        if is_new:
            self._thin_out("flags")
            self._thin_out("config")

    def _thin_out(self, kind: str) -> None:
        """Of those past the latest, only the longest-lived stays."""
        paths = self._others.glob(f"{kind}-*.json")
        paths_by_age = sorted(paths, key=os.path.getmtime, reverse=True)
        for path in sorted(paths_by_age[LATEST_OTHERS:], key=self._generation)[:-1]:
            path.unlink()

    def _generation(self, path: Path) -> int:
        world = self.peek(path).world
        return world.board.generation if world else 0
