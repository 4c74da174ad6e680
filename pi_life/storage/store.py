"""Which saved board a run goes on with, and how its own is saved beside those of other runs."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pi_life.arrays import Shape
from pi_life.life.history import Earlier, History, Pace
from pi_life.life.timeline import Cause
from pi_life.life.world import World
from pi_life.settings.model import Values
from pi_life.settings.precedence import MAKE_ANOTHER_BOARD, Choices, Sources
from pi_life.storage.folder import Folder
from pi_life.storage.format import State
from pi_life.system.files import locked, state_folder


class Store:
    """A config file has a *home* file, with the wall's choices and the board of a plain run.

    A run with flags has a file of its own, unless it is the first of all. When a plain run finds
    a board at home that other settings asked for, that board moves out to a file of its own.
    """

    def __init__(self, sources: Sources, shape: Shape | None = None) -> None:
        """With no `shape`, it is for the size that the wall last had."""
        self._sources, self._folder = sources, Folder(state_folder())
        config, flags = sources.other_config, sources.trial_flags
        self._home = self._folder.other(config, None) if config else self._folder.wall
        home = self._folder.peek(self._home)
        if shape is None and home.world:
            shape = home.world.shape
        self._plain = sources.asked_of_the_board(shape)
        self._asked, self.path = self._plain, self._home
        if flags:
            self._asked = sources.asked_of_the_board(None) | {"flags": flags}
            may_be_the_wall = not home.world and flags.keys().isdisjoint(MAKE_ANOTHER_BOARD)
            if home.asked != self._asked and not may_be_the_wall:
                self.path = self._away(self._asked)
        self._on_disk: World | None = None  # the board that this run last found or left there
        self._ids_on_disk: set[str] = set()  # and the earlier boards
        self._from_other_runs = History()

    def peek(self) -> State:
        """What a run would start from. Nothing is changed."""
        return self._start(self._folder.peek)

    def open(self) -> State:
        """What this run starts from."""
        try:
            with locked(self._folder.path):
                return self._open(self._folder.read)
        except OSError:  # saving will fail too, and say why
            return self._open(self._folder.peek)

    def save(self, state: State, date: float) -> None:
        """Of the wall's choices, `state` need have only the new ones."""
        with locked(self._folder.path):
            found = self._folder.read(self.path)
            if found.world and found.asked != self._asked:
                self._folder.write(self._away(found.asked), replace(found, wall_choices={}))
            elif found.world and not _same_board(found.world, self._on_disk):
                theirs = [b for b in found.history.boards if b.id not in self._ids_on_disk]
                boards = [self._as_earlier(found, found.world, date), *theirs]
                self._from_other_runs = self._from_other_runs.keeping(boards)
            history = state.history.keeping(self._from_other_runs.boards)
            own = replace(state, asked=self._asked, history=history, wall_choices={})
            if self.path == self._home:
                own = replace(own, wall_choices=self._wall_choices(found) | state.wall_choices)
            elif state.wall_choices:
                home = self._folder.read(self._home)
                choices = self._wall_choices(home) | state.wall_choices
                self._folder.write(self._home, replace(home, wall_choices=choices))
            self._folder.write(self.path, own)
            self._on_disk, self._ids_on_disk = own.world, {b.id for b in history.boards}

    def _open(self, read: Callable[[Path], State]) -> State:
        state, own = self._start(read), read(self.path)
        self._on_disk = own.world if state.world else None  # else the save keeps it as earlier
        self._ids_on_disk = {board.id for board in own.history.boards}
        return state

    def _start(self, read: Callable[[Path], State]) -> State:
        """The run's own board, or else a copy of the nearest one that began as it asks."""
        home, origin = read(self._home), self._sources.origin
        own = home if home.asked == self._asked else read(self._away(self._asked))
        plain = home if home.asked == self._plain else read(self._away(self._plain))
        usual = self._folder.peek(self._folder.wall) if self._sources.other_config else home
        start = State(origin=origin, history=own.history, guide=own.guide)
        if "pattern" not in self._sources.flags:
            states = (own, plain, home, usual)
            start = next((s for s in states if s.world and origin in ({}, s.origin)), start)
        return replace(
            start, wall_choices=(home if os.path.exists(self._home) else usual).wall_choices
        )

    def _wall_choices(self, home: State) -> Choices:
        """Those that still stand. A new config file starts with the usual one's."""
        if not os.path.exists(self._home):
            home = self._folder.peek(self._folder.wall)
        return self._sources.standing_now(home.wall_choices)

    def _away(self, asked: Values) -> Path:
        return self._folder.other(self._sources.other_config, asked)

    def _as_earlier(self, state: State, world: World, date: float) -> Earlier:
        life = self._sources.in_force(state.board_choices, {}, None).life
        return Earlier(world, Pace(life.tick, life.paused, life.gardener), Cause.OTHER_RUN, date)


def _same_board(one: World, other: World | None) -> bool:
    if other is None or one.board.generation != other.board.generation:
        return False
    return one.board.cells.tobytes() == other.board.cells.tobytes()
