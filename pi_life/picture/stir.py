"""Where things are happening on a board, and where they lately were. It is read off the board."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import bordered
from pi_life.engine.evolve import evolve
from pi_life.life.board import OLDEST_TICKS
from pi_life.life.world import World

Field = NDArray[np.float32]  # 0 to 1 for each cell

_AGES = np.arange(OLDEST_TICKS + 1, dtype=np.float32)
_SETTLING_TICKS = 7  # in which a cell that has come to rest loses most of its brightness
_YOUTH_OF_AGE = np.exp(-_AGES / _SETTLING_TICKS)
_WARMTH_OF_AGE = 0.65 * (1 - _AGES / OLDEST_TICKS) ** 1.5 + 0.35 * np.exp(-_AGES / 12)
_FULL_STIR_SHARE = 0.22  # of the cells around, changing


class Stir(NamedTuple):
    now: Field
    lately: Field


def stir_of(world: World) -> Stir:
    board, next_cells = world.board, world.next_cells()
    changing = board.cells ^ evolve(next_cells, rule=world.rule, edges=world.edges)
    blinking = (board.cells ^ next_cells) & ~changing
    ages = np.where(blinking, OLDEST_TICKS, board.ages)  # for ever young, but nothing is happening
    around = blurred(changing.astype(np.float32), world.wraps, passes=1) / _FULL_STIR_SHARE
    now = np.maximum(np.minimum(around, 1), 0.7 * _YOUTH_OF_AGE.take(ages))
    return Stir(now, blurred(_WARMTH_OF_AGE.take(ages).astype(np.float32), world.wraps, passes=3))


def blurred(field: Field, wraps: bool, passes: int) -> Field:
    """Each pass is the mean of a 3x3 block."""
    for _ in range(passes):
        framed = bordered(field, wraps)
        rows = framed[:-2] + framed[1:-1] + framed[2:]
        field = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
    return field * np.float32(1 / 9**passes)
