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

LATEST_KEPT = 10  # of each group, so that trying out rules cannot push out a board that is gone
MOST_UNDOS = 10
_BURST_SECONDS = 10  # stamps or resizes so close together count as one

_GROUPS = (
    (Cause.GARDENER, Cause.OTHER_RUN),
    (Cause.RULE,),
    (Cause.RESEED, Cause.RESIZE, Cause.LOAD, Cause.RESTORE, Cause.UNDO),
)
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
    lived_ticks: int = (
        0  # since it began. A file or a new rule hands a generation on, but not this.
    )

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
    began_at: int = 0  # the generation at which the present board took over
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
        lived_ticks = event.before.board.generation - self.began_at
        earlier = Earlier(event.before, pace, cause, date, lived_ticks)
        if cause in _CAN_BE_UNDONE:
            history = replace(history, undos=(earlier, *self.undos)[:MOST_UNDOS])
        elif cause is Cause.UNDO:
            history = replace(history, undos=self.undos[1:])
        if cause is Cause.STAMP:
            return history
        return replace(history, began_at=event.after.board.generation).keeping([earlier])

    def keeping(self, more: Iterable[Earlier]) -> Self:
        """With `more`, less those that are neither recent, nor the longest-lived, nor an undo."""
        by_id: dict[str, Earlier] = {}
        for board in (*more, *self.boards):  # in this order, since the clock's dates may jump
            latest = by_id.setdefault(board.id, board)
            if board.lived_ticks > latest.lived_ticks:
                by_id[board.id] = replace(latest, lived_ticks=board.lived_ticks)
        boards = list(by_id.values())
        if not boards:
            return self
        kept = [
            max(boards, key=lambda board: board.world.board.generation),
            max(boards, key=lambda board: board.lived_ticks),
            *self.undos,
        ]
        for causes in _GROUPS:
            kept += [board for board in boards if board.cause in causes][:LATEST_KEPT]
        kept_ids = {board.id for board in kept}
        return replace(self, boards=tuple(board for board in boards if board.id in kept_ids))

    def find(self, board_id: str) -> Earlier:
        for board in self.boards:
            if board.id == board_id.strip().lower():
                return board
        raise InputError(f"There is no earlier board '{printable(board_id)}'.")


def _fits_inside(small: World, large: World) -> bool:
    return small.shape[0] <= large.shape[0] and small.shape[1] <= large.shape[1]
