"""This module holds a board as one Python integer, which is quickest for small boards."""

import math

import numpy as np

from pi_life.engine.circuit import next_generation
from pi_life.engine.formula import rule_function_of
from pi_life.engine.rule import Edges, Rule
from pi_life.grid import Cells, Place, Shape


class PackedStepper:
    """A Life simulator for small boards, which stores all the cells as bits of one integer.

    Two spare bits end each row, and stay empty if edges are dead. If edges wrap, the first two
    columns are copied into them, and the first two rows are copied below the board. A step gets
    the outer cells wrong, but the rest is a complete board, shifted one cell down and right.
    Its last two rows and columns are then copied to the front, to undo that shift.
    """

    def __init__(self, shape: Shape, rule: Rule, edges: Edges) -> None:
        self.shape = shape
        self._rule_function = rule_function_of(rule)
        self._wraps = edges == "wrap"
        self._height, self._width = shape
        if self._wraps:  # a torus one cell wide behaves as two such, side by side
            self._height, self._width = max(self._height, 2), max(self._width, 2)
        self._row_bits = self._width + 2
        self._board_bits = self._height * self._row_bits

        self._inside = self.pack(np.ones(shape, bool))
        self._inside_moved = self._moved(self._inside, (1, 1))
        self._first_columns = self._packed_corner(np.ones((self._height, 2), bool))
        self._last_columns = self._moved(self._first_columns, (1, self._width - 1))
        self._first_rows = self._moved(1, (3, 1)) - 1  # every bit before the third row's cells

    def pack(self, cells: Cells) -> int:
        if cells.shape != (self._height, self._width):
            cells = np.broadcast_to(cells, (self._height, self._width))
        return self._packed_corner(cells)

    def unpack(self, plane: int) -> Cells:
        count = self._row_bits + self._board_bits
        octets = np.frombuffer(plane.to_bytes(math.ceil(count / 8), "little"), np.uint8)
        bits = np.unpackbits(octets, count=count, bitorder="little").view(bool)
        height, width = self.shape
        return bits.reshape(-1, self._row_bits)[1 : 1 + height, 1 : 1 + width].copy()

    def step(self, plane: int) -> int:
        return self.advanced(plane, 1)

    def evolve(self, cells: Cells, generations: int) -> Cells:
        return self.unpack(self.advanced(self.pack(cells), generations))

    def advanced(self, plane: int, generations: int) -> int:
        row, rule_function, inside = self._row_bits, self._rule_function, self._inside
        if not self._wraps:
            for _ in range(generations):
                plane = next_generation(plane, row, rule_function) & inside
            return plane
        for still_to_go in range(generations, 0, -2):
            plane |= (plane & self._first_columns) << self._width
            plane |= (plane & self._first_rows) << self._board_bits
            plane = next_generation(plane, row, rule_function) & self._inside_moved
            plane |= (plane & self._last_columns) >> self._width
            plane |= plane >> self._board_bits
            if still_to_go > 1:  # it now has a border all round, which lasts for one more
                plane = next_generation(plane, row, rule_function)
            plane &= inside
        return plane

    def _packed_corner(self, cells: Cells) -> int:
        height, width = cells.shape
        bits = np.zeros((1 + height, self._row_bits), bool)
        bits[1:, 1 : 1 + width] = cells
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def _moved(self, plane: int, by: Place) -> int:
        rows, columns = by
        return plane << (rows * self._row_bits + columns)
