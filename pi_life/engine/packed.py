"""A board as one Python integer, a bit for each cell: the quickest plane for small boards."""

import numpy as np

from pi_life.arrays import Cells, Place, Shape
from pi_life.engine.circuit import next_generation
from pi_life.engine.formula import verdict_of
from pi_life.engine.rule import Edges, Rule


class PackedWorld:
    """Steps boards of one shape under one rule.

    Two spare bits end each row. With dead edges they stay empty. On a torus they get a copy of
    the first two columns, and two rows below get the first two rows. A generation spoils the
    outermost cells, which leaves a whole torus again, but starting one cell down and across.
    Copying its last two rows and columns to the front does the same in the other direction.
    """

    def __init__(self, shape: Shape, rule: Rule, edges: Edges) -> None:
        self.shape, self._verdict, self._wraps = shape, verdict_of(rule), edges == "wrap"
        # A torus one cell wide behaves as two such, side by side.
        self._sides = height, self._width = tuple(max(side, 1 + self._wraps) for side in shape)
        self._row = self._width + 2
        self._whole = height * self._row
        self._inside = self.pack(np.ones(shape, bool))
        self._inside_moved = self.moved(self._inside, (1, 1))
        self._first_columns = self.pack(np.ones((height, 2), bool))
        self._last_columns = self.moved(self._first_columns, (1, self._width - 1))
        self._first_rows = self.moved(1, (3, 1)) - 1

    def pack(self, cells: Cells) -> int:
        """A plane with `cells` in the board's top left corner."""
        height, width = self._sides if cells.shape == self.shape else cells.shape
        bits = np.zeros((1 + height, self._row), bool)
        bits[1:, 1 : 1 + width] = cells
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def unpack(self, plane: int) -> Cells:
        count = self._row + self._whole
        octets = np.frombuffer(plane.to_bytes(-(-count // 8), "little"), np.uint8)
        bits = np.unpackbits(octets, count=count, bitorder="little").view(bool)
        return bits.reshape(-1, self._row)[1 : 1 + self.shape[0], 1 : 1 + self.shape[1]].copy()

    def moved(self, plane: int, place: Place) -> int:
        """`plane` with its top left corner moved to `place`."""
        return plane << (place[0] * self._row + place[1])

    def step(self, plane: int) -> int:
        if self._wraps:
            return self._there_and_back(plane) & self._inside
        return next_generation(plane, self._row, self._verdict) & self._inside

    def evolve(self, cells: Cells, generations: int) -> Cells:
        plane, row, verdict, inside = self.pack(cells), self._row, self._verdict, self._inside
        pairs = generations // 2 if self._wraps else 0
        for _ in range(pairs):  # the way back has room for a second generation
            plane = next_generation(self._there_and_back(plane), row, verdict) & inside
        for _ in range(generations - 2 * pairs):
            plane = self.step(plane)
        return self.unpack(plane)

    def _there_and_back(self, plane: int) -> int:
        """The next generation of a torus, with a copy of its far sides all round it."""
        plane |= (plane & self._first_columns) << self._width
        plane |= (plane & self._first_rows) << self._whole
        plane = next_generation(plane, self._row, self._verdict) & self._inside_moved
        plane |= (plane & self._last_columns) >> self._width
        return plane | plane >> self._whole
