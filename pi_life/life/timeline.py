"""The one place where the world changes. Each change is reported, with its cause."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from pi_life.arrays import Cells
from pi_life.life.world import World


class Cause(StrEnum):
    STEP = "step"
    PLANTING = "planting"  # the gardener's stamp
    GARDENER = "gardener"  # its new seeding, where no stamp can help
    STAMP = "stamp"
    RESEED = "reseed"
    RULE = "rule"  # or edges
    RESIZE = "resize"


class Event(NamedTuple):
    cause: Cause
    before: World
    after: World
    now: float


class Timeline:
    def __init__(self, world: World, colouring: np.random.Generator) -> None:
        self.followers: list[Callable[[Event], None]] = []
        self._world, self._colouring = world, colouring

    @property
    def world(self) -> World:
        return self._world

    def step(self, now: float) -> None:
        self._become(self._world.stepped(self._colouring), Cause.STEP, now)

    def plant(self, cells: Cells, now: float) -> None:
        board = self._world.board.stamped(cells, self._colouring)
        self._become(self._world.with_board(board), Cause.PLANTING, now)

    def stamp(self, cells: Cells, now: float) -> None:
        board = self._world.board.stamped(cells, self._colouring).marked_fresh(cells)
        self._become(self._world.with_board(board), Cause.STAMP, now)

    def replace(self, world: World, cause: Cause, now: float) -> None:
        self._become(world, cause, now)

    def _become(self, world: World, cause: Cause, now: float) -> None:
        event = Event(cause, self._world, world, now)
        self._world = world
        for follow in self.followers:
            follow(event)
