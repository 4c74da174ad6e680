"""The boards that were replaced, and what an undo goes back to."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from pi_life.errors import InputError, printable
from pi_life.life.timeline import Cause, Event
from pi_life.life.world import World

LATEST_KEPT = 10  # of those that people replaced, and as many of those that the wall did
MOST_UNDOS = 10
_BURST_SECONDS = 10  # stamps or resizes so close together count as one

_BY_THE_WALL = (Cause.GARDENER, Cause.OTHER_RUN)
_CAN_BE_UNDONE = (Cause.STAMP, Cause.RESEED, Cause.RULE, Cause.LOAD, Cause.RESTORE)
_COME_IN_BURSTS = (Cause.STAMP, Cause.RESIZE)


class Pace(NamedTuple):
    """The settings that belong to a board, besides its rule and its edges."""

    tick: float
    paused: bool
    gardener: bool | None


@dataclass(frozen=True)
class Earlier:
    world: World
    pace: Pace
    cause: Cause  # of its end
    date: float  # of its end, in Unix time

    @cached_property
    def id(self) -> str:
        """Made from the board, so that every process gives it the same one."""
        world, board = self.world, self.world.board
        facts = f"{board.shape} {board.generation} {world.rule} {world.edges}"
        return hashlib.blake2b(facts.encode() + board.cells.tobytes(), digest_size=4).hexdigest()


@dataclass(frozen=True)
class History:
    boards: tuple[Earlier, ...] = ()  # the latest first
    undos: tuple[Earlier, ...] = ()  # the next first
    _burst: tuple[Cause, float] = (Cause.STEP, -math.inf)  # its kind, and when it will be over

    def after(self, event: Event, pace: Pace, date: float) -> Self:
        cause = event.cause
        if cause in (Cause.STEP, Cause.PLANTING, Cause.SHOW, Cause.RETURN):
            return self
        if cause is Cause.RESIZE and _fits_inside(event.before, event.after):
            return self
        history = replace(self, _burst=(cause, event.now + _BURST_SECONDS))
        burst_cause, burst_end = self._burst
        if cause in _COME_IN_BURSTS and cause is burst_cause and event.now <= burst_end:
            return history
        earlier = Earlier(event.before, pace, cause, date)
        if cause in _CAN_BE_UNDONE:
            history = replace(history, undos=(earlier, *self.undos)[:MOST_UNDOS])
        elif cause is Cause.UNDO:
            history = replace(history, undos=self.undos[1:])
        return history if cause is Cause.STAMP else history.keeping([earlier])

    def keeping(self, more: Iterable[Earlier]) -> Self:
        """With `more`, less those that are neither recent, nor the longest-lived, nor an undo."""
        by_id: dict[str, Earlier] = {}
        for board in (*more, *self.boards):  # in this order, since the clock's dates may jump
            by_id.setdefault(board.id, board)
        boards = list(by_id.values())
        if not boards:
            return self
        by_the_wall = [board for board in boards if board.cause in _BY_THE_WALL]
        by_people = [board for board in boards if board.cause not in _BY_THE_WALL]
        longest_lived = max(boards, key=lambda board: board.world.board.generation)
        kept = [*by_the_wall[:LATEST_KEPT], *by_people[:LATEST_KEPT], longest_lived, *self.undos]
        kept_ids = {board.id for board in kept}
        return replace(self, boards=tuple(board for board in boards if board.id in kept_ids))

    def find(self, board_id: str) -> Earlier:
        for board in self.boards:
            if board.id == board_id.strip().lower():
                return board
        raise InputError(f"There is no earlier board '{printable(board_id)}'.")


def _fits_inside(small: World, large: World) -> bool:
    return small.shape[0] <= large.shape[0] and small.shape[1] <= large.shape[1]
