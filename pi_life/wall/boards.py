"""This module decides which board is on the wall: a saved one, a new one or an earlier one."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import structs

from pi_life.grid import Cells, Shape
from pi_life.life.seeding import bud, seeded
from pi_life.life.timeline import Cause, Moment, Timeline
from pi_life.life.world import Board, Laws, World
from pi_life.settings.model import Settings
from pi_life.wall.history import (
    Hanging,
    History,
    KeptBoard,
    PackedWorld,
    Undoable,
    find_board,
    new_board_id,
    with_one_more,
)

_BURST_SECONDS = 10  # stamps within this time of each other are undone together
_TRIAL_SECONDS = 600  # rule changes within this time of each other are undone together
_BY_A_PERSON = (Cause.RESEED, Cause.RULE, Cause.LOAD, Cause.RESTORE)


class Opening(NamedTuple):
    """The information needed to choose the first board at startup, either new or saved."""

    shape: Shape
    beginning: str = ""
    pattern: Cells | None = None  # the same size as the board
    boards: tuple[KeptBoard, ...] = ()
    undos: tuple[Undoable, ...] = ()
    world: World | None = None  # if given, start from this and ignore the rest


class Boards:
    def __init__(
        self,
        settings: Settings,
        opening: Opening,
        seeding: np.random.Generator,
        colouring: np.random.Generator,
    ) -> None:
        self._seeding, self._colouring, self._beginning = seeding, colouring, opening.beginning
        self._style, self._density = settings.life.seeding, settings.life.density
        self._fills_a_window = settings.display.fit and opening.pattern is None
        self._burst_until = -math.inf

        shape, laws = opening.shape, Laws(settings.life.rule, settings.life.edges)
        alike = [board for board in opening.boards if self._beginning in board.beginnings]
        taken_up = self._last_shown(opening.boards, shape, laws)
        if opening.world:
            world = opening.world
        elif taken_up:
            world = replace(taken_up.world.unpacked(), rule=laws.rule)
        elif alike:
            world = self._resized(World(alike[0].world.unpacked().board, *laws), shape)
        elif opening.pattern is not None:
            world = World(Board.of(opening.pattern, colouring), *laws)
        else:
            world = World(self._seeded(shape, laws.rule), *laws)
        earlier = tuple(board for board in opening.boards if board is not taken_up)
        if earlier and not taken_up:
            earlier = with_one_more(earlier[1:], earlier[0])
        self.history = History(self._hanging(taken_up, now=0), earlier, opening.undos)
        self.timeline = Timeline(world, colouring)

    def stamp(self, cells: Cells, when: Moment) -> None:
        history = self.history
        if not self.timeline.showing:
            undo = history.undo_at(when.date)
            if undo and undo.cause is Cause.STAMP and when.now <= self._burst_until:
                history, undo = _without(history, undo), structs.replace(undo, date=when.date)
            else:
                before = PackedWorld.of(self.timeline.world)
                undo = Undoable(Cause.STAMP, when.date, history.hanging.id, before)
            self.history, self._burst_until = history.with_undo(undo), when.now + _BURST_SECONDS
        self.timeline.stamp(cells, when)

    def reseed(self, cause: Cause, when: Moment, in_bloom: bool = False) -> None:
        world = self.timeline.world
        if in_bloom:
            board = Board.of(bud(world.shape, world.rule, None, self._seeding), self._colouring)
        else:
            board = self._seeded(world.shape, world.rule)
        self.begin(world.with_board(board), cause, when)

    def begin(self, world: World, cause: Cause, when: Moment) -> None:
        self._hang(self._resized(world, self.timeline.world.shape), None, cause, when)

    def restore(self, board_id: str, when: Moment) -> None:
        """Bring back an earlier board. If its size differs, copy what fits into a new board."""
        board = next((board for board in self.history.earlier if board.id == board_id), None)
        if board and board.world.shape == self.timeline.world.shape:
            self._hang(board.world.unpacked(), board, Cause.RESTORE, when)
        elif board:
            self.begin(board.world.unpacked(), Cause.RESTORE, when)

    def undo(self, when: Moment) -> None:
        undo = self.history.undo_at(when.date)
        if undo is None:
            return
        self.history, self._burst_until = _without(self.history, undo), -math.inf
        if isinstance(undo.back_to, PackedWorld):
            self.timeline.replace(undo.back_to.unpacked(), Cause.UNDO, when)
        else:
            board = find_board(self.history.earlier, undo.back_to)
            self._hang(board.world.unpacked(), board, Cause.UNDO, when)

    def resize(self, shape: Shape, when: Moment) -> None:
        world = self.timeline.world
        if shape == world.shape:
            return
        board = self._last_shown(self.history.earlier, shape, world.laws)
        if self.timeline.showing:
            self.timeline.replace(world.resized(shape), Cause.RESIZE, when)
        elif board:
            self._hang(replace(board.world.unpacked(), rule=world.rule), board, Cause.RESIZE, when)
        else:
            self._hang(self._resized(world, shape), None, Cause.RESIZE, when)

    def show(self, name: str, world: World, when: Moment) -> None:
        shape = self.timeline.world.shape
        self.timeline.show(name, world.resized(shape), when)

    def end_show(self, when: Moment) -> None:
        shape = self.timeline.world.shape
        self.timeline.end_show(when)
        self.resize(shape, when)

    def _hang(self, world: World, kept: KeptBoard | None, cause: Cause, when: Moment) -> None:
        """Put a different board on the wall, and add the previous one to the history."""
        if not self.timeline.showing:  # a pattern that is only being watched has no history
            old, new = self.history.hanging, self._hanging(kept, when.now)
            taken_down = old.kept(self.timeline.world, cause, *when)
            if kept:
                earlier = (taken_down, *(b for b in self.history.earlier if b.id != kept.id))
            else:
                earlier = with_one_more(self.history.earlier, taken_down)
            undos = self.history.undos
            if cause is Cause.GARDENER:  # a gardener's reseed must not cancel a person's undo
                undos = tuple(
                    structs.replace(undo, led_to=new.id) if undo.led_to == old.id else undo
                    for undo in undos
                    if undo.cause is not Cause.STAMP
                )
            undo, last = Undoable(cause, when.date, new.id, old.id), self.history.undo_at(when.date)
            self.history = History(new, earlier, undos)
            if (
                last
                and cause is last.cause is Cause.RULE
                and when.date - last.date < _TRIAL_SECONDS
            ):
                self.history = _without(self.history, last)
                undo = structs.replace(undo, back_to=last.back_to)
            if cause in _BY_A_PERSON:
                self.history = self.history.with_undo(undo)
        self.timeline.replace(world, cause, when)

    def _hanging(self, kept: KeptBoard | None, now: float) -> Hanging:
        if kept is None:
            return Hanging(new_board_id(), (self._beginning,), now)
        beginnings = tuple(dict.fromkeys([*kept.beginnings, self._beginning]))
        return Hanging(kept.id, beginnings, now - kept.hung_seconds)

    def _last_shown(
        self, boards: tuple[KeptBoard, ...], shape: Shape, laws: Laws
    ) -> KeptBoard | None:
        for board in boards:
            is_alike = self._beginning in board.beginnings and board.world.shape == shape
            if is_alike and laws.mean_the_same_as(Laws(board.world.rule, board.world.edges)):
                return board
        return None

    def _seeded(self, shape: Shape, rule: str) -> Board:
        cells = seeded(shape, rule, self._style, self._density, self._seeding)
        return Board.of(cells, self._colouring)

    def _resized(self, world: World, shape: Shape) -> World:
        """Resize a board. Any added area is empty, or random if the board must fill a window."""
        if world.shape != shape and self._fills_a_window:
            return world.with_board(world.board.laid_over(self._seeded(shape, world.rule), shape))
        return world.resized(shape)


def _without(history: History, undo: Undoable) -> History:
    return replace(history, undos=tuple(other for other in history.undos if other is not undo))
