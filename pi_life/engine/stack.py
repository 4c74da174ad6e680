"""Many boards on a sliced plane, one in each bit: a few bytes a cell."""

import math

import numpy as np

from pi_life.engine.rule import Edges, Rule
from pi_life.engine.sliced import (
    SLICES_A_BYTE,
    SlicedPlane,
    copying,
    make,
    sliced_apart,
    sliced_together,
)
from pi_life.grid import Cells, Shape

# The circuit works on six such planes, which leaves room in a Zero 2 W's 512 KB of cache.
_PLANE_BYTES = 36 * 1024
_MOST_CELL_BYTES = 64


def boards_at_once(shape: Shape) -> int:
    height, width = shape
    cell_bytes = _PLANE_BYTES // ((height + 2) * (width + 2))
    return SLICES_A_BYTE * min(max(cell_bytes, 1), _MOST_CELL_BYTES)


class Stack:
    """Board n is bit n % 8 of `cells[row, column, n // 8]`. One thread at a time."""

    def __init__(self, boards: int, shape: Shape, rule: Rule, edges: Edges) -> None:
        cell_bytes = math.ceil(boards / SLICES_A_BYTE)
        plane = SlicedPlane(shape, margin=1, cell_bytes=cell_bytes)
        self.boards, self.cells, grid = SLICES_A_BYTE * cell_bytes, plane.cells, plane.grid
        if edges == "wrap":
            refill = [copying(grid[-2], grid[0]), copying(grid[1], grid[-1])]
            refill += plane.joining_west_to_east()
        else:
            margins = grid[0], grid[-1], *plane.side_margins()
            refill = [copying(np.zeros_like(margin), margin) for margin in margins]
        (generation,) = plane.generations(rule, masked=False)
        self._calls = refill + generation

    def advance(self, generations: int) -> None:
        for _ in range(generations):
            make(self._calls)

    def evolve(self, boards: Cells, generations: int) -> Cells:
        """Any number of boards, a stackful at a time."""
        _, height, width = boards.shape
        evolved = np.empty(boards.shape, bool)
        by_byte = self.cells.transpose(2, 0, 1)
        for first in range(0, len(boards), self.boards):
            some = boards[first : first + self.boards]
            padded = np.zeros((self.boards, height, width), np.uint8)
            padded[: len(some)] = some
            by_byte[:] = sliced_together(padded.reshape(-1, SLICES_A_BYTE, height, width))
            self.advance(generations)
            apart = sliced_apart(by_byte.copy()).reshape(-1, height, width)
            evolved[first : first + self.boards] = apart[: len(some)]
        return evolved
