"""This module splits a board into islands: sets of live cells that touch, even across an edge.

An island is traced only when first asked for, so looking at one spot is quick. Coordinates may run
past the board's edge, so that an island lying across a wrapped edge stays in one piece.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pi_life.engine.rule import Edges
from pi_life.grid import Cells, Place
from pi_life.objects.isolation import Work
from pi_life.objects.patch import MOST_SIDE, ROW_BITS, Patch, first_bit, places_in, plane_of, spread

MOST_DISTANCE = (ROW_BITS - MOST_SIDE) // 2  # cells; a plane has no room to look further
_CELLS_A_SLICE = 64


class Island(NamedTuple):
    number: int
    patch: Patch | None  # None if it is larger than an object may be


class Islands:
    def __init__(self, cells: Cells, edges: Edges) -> None:
        # Dead edges are a torus with a strip of empty cells too wide to see across.
        strip = MOST_DISTANCE if edges == "dead" else 0
        height, width = cells.shape
        self._height, self._width = height + strip, width + strip
        self._cells = np.zeros((self._height, self._width), bool)
        self._cells[:height, :width] = cells.view(np.uint8)  # Pillow's True is a byte of 255
        self._untraced = bytearray(self._cells.data)
        self._numbers = np.zeros(self._cells.size, np.int32).data
        self._patches: list[Patch | None] = []

    def on_board(self, row: int, column: int) -> Place:
        """Wrap coordinates onto the board. Those just outside a non-wrapping edge stay off it."""
        return row % self._height, column % self._width

    def untraced(self) -> Iterator[Place]:
        """Yield one cell from each clump of touching cells that has not been explored yet."""
        index = -1
        while (index := self._untraced.find(1, index + 1)) >= 0:
            yield divmod(index, self._width)

    def at(self, row: int, column: int) -> Work[Island]:
        """Return the clump of touching cells that includes the live cell at this row and column."""
        index = row % self._height * self._width + column % self._width
        if self._untraced[index]:
            yield from self._trace(row, column)
        number = self._numbers[index]
        patch = self._patches[number]
        if patch:
            down, across = row - patch.top, column - patch.left
            if not (0 <= down < self._height and 0 <= across < self._width):
                patch = patch.moved(down - down % self._height, across - across % self._width)
        return Island(number, patch)

    def near(self, patch: Patch, distance: int) -> Work[list[Island]]:
        """Return the other clumps of live cells that come within `distance` of the given cells."""
        own = patch.framed(distance)
        others = self._window(patch, distance) & spread(own, distance) & ~own
        islands: dict[int, Island] = {}
        for count, (down, across) in enumerate(places_in(others), 1):
            row, column = patch.top - distance + down, patch.left - distance + across
            index = row % self._height * self._width + column % self._width
            if self._untraced[index] or self._numbers[index] not in islands:
                island = yield from self.at(row, column)
                islands[island.number] = island
                yield None
            elif count % _CELLS_A_SLICE == 0:
                yield None
        return list(islands.values())

    def hold(self, patch: Patch) -> bool:
        """Return whether the given cells are all alive, with no other live cell touching them."""
        for bit in (first_bit(patch.plane), patch.plane.bit_length() - 1):  # a quick check
            row, column = patch.top + bit // ROW_BITS, patch.left + bit % ROW_BITS
            if not self._cells[row % self._height, column % self._width]:
                return False
        own = patch.framed(1)
        return self._window(patch, 1) & spread(own) == own

    def _window(self, patch: Patch, margin: int) -> int:
        top, bottom = patch.top - margin, patch.top + patch.height + margin
        left, right = patch.left - margin, patch.left + patch.width + margin
        if min(top, left) >= 0 and bottom <= self._height and right <= self._width:
            return plane_of(self._cells[top:bottom, left:right])
        rows = self._cells.take(np.arange(top, bottom), axis=0, mode="wrap")
        return plane_of(rows.take(np.arange(left, right), axis=1, mode="wrap"))

    def _trace(self, row: int, column: int) -> Work[None]:
        height, width, untraced, numbers = self._height, self._width, self._untraced, self._numbers
        number = len(self._patches)
        rows: list[int] = []
        columns: list[int] = []
        index = row % height * width + column % width
        untraced[index], numbers[index] = 0, number
        queue = deque([(row, column)])
        count = 0
        while queue:
            row, column = queue.popleft()
            for r in (row - 1, row, row + 1):
                start = r % height * width
                for c in (column - 1, column, column + 1):
                    if untraced[start + c % width]:
                        index = start + c % width
                        untraced[index], numbers[index] = 0, number
                        queue.append((r, c))
            if count <= MOST_SIDE**2:  # more than that cannot fit, and a maze has far more
                rows.append(row)
                columns.append(column)
            count += 1
            if count % _CELLS_A_SLICE == 0:
                yield None
        self._patches.append(_patch_of(rows, columns))


def _patch_of(rows: list[int], columns: list[int]) -> Patch | None:
    top, left = min(rows), min(columns)
    height, width = max(rows) + 1 - top, max(columns) + 1 - left
    if max(height, width) > MOST_SIDE:
        return None
    plane = 0
    for row, column in zip(rows, columns, strict=True):
        plane |= 1 << (row - top) * ROW_BITS + column - left
    return Patch(top, left, height, width, plane)
