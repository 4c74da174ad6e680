"""This module speeds up a large board by running eight horizontal slices of it at once."""

import math
from functools import partial
from itertools import accumulate

import numpy as np

from pi_life.engine.rule import Edges, Rule
from pi_life.engine.sliced import SLICES_A_BYTE as _STRIPS
from pi_life.engine.sliced import Call, SlicedPlane, make, sliced_apart, sliced_together
from pi_life.grid import Bytes, Cells, Shape

_MARGIN_CELLS = 4
# A smaller board could not fill the margins, since its last strip may be short.
LEAST_HEIGHT, LEAST_WIDTH = _STRIPS * (_STRIPS + _MARGIN_CELLS - 1), _MARGIN_CELLS


class StripStepper:
    """A Life simulator for large boards. Each byte holds eight cells. It is not thread-safe."""

    def __init__(self, shape: Shape, rule: Rule, edges: Edges) -> None:
        self._height, self._width = shape
        self._rows = math.ceil(self._height / _STRIPS)
        self._plane = SlicedPlane((self._rows, self._width), _MARGIN_CELLS, cell_bytes=1)
        self._strips = self._plane.cells[..., 0]
        refill = self._joining_the_strips()
        if edges == "wrap":
            refill += self._joining_top_to_bottom() + self._plane.joining_west_to_east()
        self._load(np.ones(shape, bool))
        make(refill)
        generations = self._plane.generations(rule, masked=edges == "dead")
        self._calls_for = list(accumulate(generations, initial=refill))  # by how many generations

    def evolve(self, cells: Cells, generations: int) -> Cells:
        self._load(cells)
        rounds, rest = divmod(generations, _MARGIN_CELLS)
        for _ in range(rounds):
            make(self._calls_for[_MARGIN_CELLS])
        make(self._calls_for[rest])
        return sliced_apart(self._strips.copy()).reshape(-1, self._width)[: self._height]

    def _load(self, cells: Cells) -> None:
        strips = np.zeros((_STRIPS, self._rows, self._width), np.uint8)
        strips.reshape(-1, self._width)[: self._height] = cells
        self._strips[:] = sliced_together(strips)

    def _band(self, first_row: int) -> Bytes:
        return self._plane.grid[first_row : first_row + _MARGIN_CELLS].reshape(-1)

    def _joining_the_strips(self) -> list[Call]:
        above, first = self._band(0), self._band(_MARGIN_CELLS)
        last, below = self._band(self._rows), self._band(self._rows + _MARGIN_CELLS)
        return [partial(np.add, last, last, above), _with(np.right_shift, first, 1, below)]

    def _joining_top_to_bottom(self) -> list[Call]:
        """Return the numpy operations that make the board's top edge wrap round to its bottom."""
        end = self._height - (_STRIPS - 1) * self._rows
        above, first = self._band(0), self._band(_MARGIN_CELLS)
        last, beyond = self._band(end), self._band(end + _MARGIN_CELLS)
        spare = np.empty_like(first)
        calls: list[Call] = [
            _with(np.right_shift, last, _STRIPS - 1, spare),
            partial(np.bitwise_or, above, spare, above),
            _with(np.multiply, first, 0b10000000, spare),
        ]
        if end < self._rows:  # what lies beyond the last strip is then not a fresh margin
            calls.append(_with(np.bitwise_and, beyond, 0b01111111, beyond))
        return [*calls, partial(np.bitwise_or, beyond, spare, beyond)]


def _with(operation: np.ufunc, source: Bytes, number: int, target: Bytes) -> Call:
    return partial(operation, source, np.array(number, np.uint8), target)
