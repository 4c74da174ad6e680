"""This module makes every change to the board, and reports each change with its cause."""

import dataclasses
from collections.abc import Callable
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from pi_life.grid import Cells
from pi_life.life.world import World


class Cause(StrEnum):
    """The reason for a change to the board. Saved files and the API rely on the exact strings."""

    STEP = "step"
    PLANTING = "planting"  # the gardener's stamp
    GARDENER = "gardener"  # the gardener's new seeding, where no stamp can help
    STAMP = "stamp"
    RESEED = "reseed"
    RULE = "rule"  # a change of rule or of edges
    RESIZE = "resize"
    LOAD = "load"
    RESTORE = "restore"
    UNDO = "undo"
    SHOW = "show"
    RETURN = "return"
    OTHER_RUN = "other run"  # a later run asked for another board


ENDINGS = {  # why an earlier board ended, in words that follow "ended by"
    Cause.GARDENER: "the gardener's new seeding",
    Cause.RESEED: "a new seeding",
    Cause.RULE: "a change of rule or edges",
    Cause.RESIZE: "another size",
    Cause.LOAD: "a loaded board",
    Cause.RESTORE: "a restored board",
    Cause.UNDO: "an undo",
    Cause.OTHER_RUN: "a start with other settings",
}


class Moment(NamedTuple):
    now: float  # seconds from the wall's start
    date: float  # Unix time, which may jump


class Event(NamedTuple):
    cause: Cause
    before: World
    after: World
    when: Moment
    is_on_show: bool  # `after` is a pattern that is watched alone
    stamp: Cells | None = None  # a mask the size of the board


class Timeline:
    def __init__(self, world: World, colouring: np.random.Generator) -> None:
        self.followers: list[Callable[[Event], None]] = []
        self.world = self.own_world = world  # `own_world` waits while a pattern is on show
        self.showing: str | None = None  # that pattern's name
        self._colouring = colouring

    def step(self, when: Moment) -> None:
        self.replace(self.world.stepped(self._colouring), Cause.STEP, when)

    def plant(self, cells: Cells, when: Moment) -> None:
        board = self.world.board.stamped(cells, self._colouring)
        self.replace(dataclasses.replace(self.world, board=board), Cause.PLANTING, when, cells)

    def stamp(self, cells: Cells, when: Moment) -> None:
        board = self.world.board.stamped(cells, self._colouring).marked_fresh(cells)
        self.replace(
            dataclasses.replace(self.world, board=board, plan=None), Cause.STAMP, when, cells
        )

    def note(self, **notes: Any) -> None:
        """Store the gardener's plan or replay data with the board, without announcing a change."""
        self._set(dataclasses.replace(self.world, **notes))

    def show(self, name: str, world: World, when: Moment) -> None:
        self.showing = name or "a pattern"
        self.replace(world, Cause.SHOW, when)

    def end_show(self, when: Moment) -> None:
        self.showing = None
        self.replace(self.own_world, Cause.RETURN, when)

    def replace(self, world: World, cause: Cause, when: Moment, stamp: Cells | None = None) -> None:
        event = Event(cause, self.world, world, when, is_on_show=bool(self.showing), stamp=stamp)
        self._set(world)
        for follow in self.followers:
            follow(event)

    def _set(self, world: World) -> None:
        self.world = world
        if not self.showing:
            self.own_world = world
