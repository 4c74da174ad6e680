"""The one place where the world changes. Each change is reported, with its cause."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from pi_life.arrays import Cells
from pi_life.life.world import World


class Cause(StrEnum):
    """Saved with each earlier board, and shown by the API, so the words must stay."""

    STEP = "step"
    PLANTING = "planting"  # the gardener's stamp
    GARDENER = "gardener"  # its new seeding, where no stamp can help
    STAMP = "stamp"
    RESEED = "reseed"
    RULE = "rule"  # or edges
    RESIZE = "resize"
    LOAD = "load"
    RESTORE = "restore"
    UNDO = "undo"
    SHOW = "show"
    RETURN = "return"
    OTHER_RUN = "other run"  # which started afresh, or saved over it


ENDINGS = {  # of an earlier board, in words that follow "ended by"
    Cause.GARDENER: "the gardener's new seeding",
    Cause.RESEED: "a new seeding",
    Cause.RULE: "a change of rule or edges",
    Cause.RESIZE: "a smaller size",
    Cause.LOAD: "a loaded board",
    Cause.RESTORE: "a restored board",
    Cause.UNDO: "an undo",
    Cause.OTHER_RUN: "another run",
}


class Event(NamedTuple):
    cause: Cause
    before: World
    after: World
    now: float


class Timeline:
    def __init__(self, world: World, colouring: np.random.Generator) -> None:
        self.followers: list[Callable[[Event], None]] = []
        self._world, self._colouring = world, colouring
        self._set_aside: World | None = None

    @property
    def world(self) -> World:
        return self._world

    @property
    def own_world(self) -> World:
        """The wall's own, also while it waits behind one that is on show."""
        return self._set_aside or self._world

    def step(self, now: float) -> None:
        self.replace(self._world.stepped(self._colouring), Cause.STEP, now)

    def plant(self, cells: Cells, now: float) -> None:
        board = self._world.board.stamped(cells, self._colouring)
        self.replace(self._world.with_board(board), Cause.PLANTING, now)

    def stamp(self, cells: Cells, now: float) -> None:
        board = self._world.board.stamped(cells, self._colouring).marked_fresh(cells)
        self.replace(self._world.with_board(board), Cause.STAMP, now)

    def show(self, world: World, now: float) -> None:
        self._set_aside = self.own_world
        self.replace(world, Cause.SHOW, now)

    def end_show(self, now: float) -> None:
        world, self._set_aside = self.own_world, None
        self.replace(world, Cause.RETURN, now)

    def replace(self, world: World, cause: Cause, now: float) -> None:
        event = Event(cause, self._world, world, now)
        self._world = world
        for follow in self.followers:
            follow(event)
