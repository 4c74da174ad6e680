"""This module steps many boards at once, by giving each board one bit of every cell's bytes."""

import math
from typing import NamedTuple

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
from pi_life.grid import Cells, Numbers, Shape

# The circuit works on six such planes, which leaves room in a Zero 2 W's 512 KB of cache.
_PLANE_BYTES = 36 * 1024
_MOST_CELL_BYTES = 64


def unfolded(shape: Shape) -> "tuple[Fold, Fold]":
    return Fold(np.arange(shape[0])), Fold(np.arange(shape[1]))


def boards_at_once(shape: Shape) -> int:
    height, width = shape
    cell_bytes = min(max(_PLANE_BYTES / ((height + 2) * (width + 2)), 1), _MOST_CELL_BYTES)
    return SLICES_A_BYTE << round(math.log2(cell_bytes))  # numpy is quickest at powers of two


class Fold(NamedTuple):
    """A lookup table that rebuilds a symmetric board's rows (or columns) from half of them."""

    sources: Numbers  # for each line of the board, the kept line that it equals

    @property
    def size(self) -> int:
        return int(self.sources.max()) + 1

    def beyond(self, edges: Edges) -> tuple[int | None, int | None]:
        """Return the stored rows (or columns) that lie just past each end; None at a dead edge."""
        if edges == "wrap":
            return int(self.sources[-1]), int(self.sources[self.size % len(self.sources)])
        return None, int(self.sources[self.size]) if self.size < len(self.sources) else None


class Stack:
    """A batch of boards for one thread. Board n is bit n % 8 of `cells[row, column, n // 8]`."""

    def __init__(self, boards: int, rows: Fold, columns: Fold, rule: Rule, edges: Edges) -> None:
        cell_bytes = math.ceil(boards / SLICES_A_BYTE)
        plane = SlicedPlane((rows.size, columns.size), margin=1, cell_bytes=cell_bytes)
        self.boards, self.cells, refill = SLICES_A_BYTE * cell_bytes, plane.cells, []
        for fold, line_at in ((rows, plane.grid.__getitem__), (columns, plane.columns)):
            for at, source in zip((0, fold.size + 1), fold.beyond(edges), strict=True):
                margin = line_at(at)
                line = np.zeros_like(margin) if source is None else line_at(source + 1)
                refill.append(copying(line, margin))
        (generation,) = plane.generations(rule, masked=False)
        self._calls = refill + generation

    def advance(self, generations: int) -> None:
        for _ in range(generations):
            make(self._calls)

    def evolve(self, boards: Cells, generations: int) -> Cells:
        """Return any number of boards run forward by `generations`, working a batch at a time."""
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
