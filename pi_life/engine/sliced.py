"""A board as a numpy array of bytes: the quickest plane for large boards.

The board is cut into eight strips, laid on top of each other, one in each bit of a byte. A
cell's neighbours are then in neighbouring bytes, so a shift moves no data: it is the same
array, read from another start. A generation is a list of numpy calls, prepared once.
"""

import operator
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import accumulate

import numpy as np

from pi_life.arrays import Bytes, Cells, Shape
from pi_life.engine.rule import Edges, Rule
from pi_life.engine.wiring import BOARD, INSIDE, Gate, buffer_numbers, gates_of

Call = Callable[[], object]

_STRIPS = 8
_BITS = (1 << np.arange(_STRIPS)).astype(np.uint8).reshape(-1, 1, 1)
_MARGIN = 4  # cells copied from around each strip. A generation spoils one ring of them.
_CACHE_LINE = 64
# The least that can fill a margin, even where the last strip is short.
LEAST_HEIGHT, LEAST_WIDTH = _STRIPS * (_STRIPS + _MARGIN - 1), _MARGIN


class SlicedStepper:
    """Steps boards of one shape under one rule, in buffers of its own: one thread at a time."""

    def __init__(self, shape: Shape, rule: Rule, edges: Edges) -> None:
        self._height, self._width = shape
        self._rows = -(-self._height // _STRIPS)
        self._row = self._width + 2 * _MARGIN
        self._length = (self._rows + 2 * _MARGIN) * self._row
        board, inside = self._buffer(), self._buffer()
        self._grid = board[_CACHE_LINE:-_CACHE_LINE].reshape(-1, self._row)
        self._strips = self._grid[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
        refill = self._refill_between_strips()
        if edges == "wrap":
            refill += self._refill_far_sides()
        self._load(np.ones(shape, bool))
        _make(refill)
        inside[:] = board
        generations = self._calls(gates_of(rule, edges, self._row), board, inside)
        self._calls_for = list(accumulate(generations, initial=refill))  # 0 to _MARGIN of them

    def evolve(self, cells: Cells, generations: int) -> Cells:
        self._load(cells)
        rounds, rest = divmod(generations, _MARGIN)
        for _ in range(rounds):
            _make(self._calls_for[_MARGIN])
        _make(self._calls_for[rest])
        stacked: Cells = (self._strips.copy() & _BITS) != 0
        return stacked.reshape(-1, self._width)[: self._height]

    def _load(self, cells: Cells) -> None:
        stacked = np.zeros((_STRIPS, *self._strips.shape), np.uint8)
        stacked.reshape(-1, self._width)[: self._height] = cells
        stacked *= _BITS
        self._strips[:] = np.bitwise_or.reduce(stacked)

    def _buffer(self) -> Bytes:
        """Room for a plane that starts on a cache line, with a spare line at each end."""
        memory = np.zeros(self._length + 3 * _CACHE_LINE, np.uint8)
        skip = -memory.ctypes.data % _CACHE_LINE
        return memory[skip : skip - _CACHE_LINE]

    def _calls(self, gates: list[Gate], board: Bytes, inside: Bytes) -> list[list[Call]]:
        """The calls of each generation from one refill to the next, skipping what is spoilt."""
        buffer_of = buffer_numbers(gates)
        buffers = {n: self._buffer() for n in buffer_of.values()} | {BOARD: board, INSIDE: inside}

        @cache  # numpy is quicker when what it reads and writes is the very same object
        def plane(buffer: int, first: int, end: int) -> Bytes:
            return buffers[buffer][_CACHE_LINE + first : _CACHE_LINE + end]

        def call(n: int, generation: int) -> Call:
            skip = generation * (self._row + 1) + gates[n].spoilt
            first, end = skip, self._length - skip
            first, end = first - first % _CACHE_LINE, end + -end % _CACHE_LINE
            wires = [*((wire.source, wire.start) for wire in gates[n].inputs), (n, 0)]
            planes = (plane(buffer_of[source], first + at, end + at) for source, at in wires)
            return partial(gates[n].operation, *planes)

        return [[call(n, generation) for n in range(len(gates))] for generation in range(_MARGIN)]

    def _band(self, first_row: int) -> Bytes:
        return self._grid[first_row : first_row + _MARGIN].reshape(-1)

    def _refill_between_strips(self) -> list[Call]:
        """Above each strip goes the end of the one before, a bit away; below, the next's start."""
        above, first = self._band(0), self._band(_MARGIN)
        last, below = self._band(self._rows), self._band(self._rows + _MARGIN)
        return [partial(np.add, last, last, above), _with(np.right_shift, first, 1, below)]

    def _refill_far_sides(self) -> list[Call]:
        """Join the first strip to the last, which may end early, and the west to the east."""
        end = self._height - (_STRIPS - 1) * self._rows
        above, first = self._band(0), self._band(_MARGIN)
        last, beyond = self._band(end), self._band(end + _MARGIN)
        spare = np.empty_like(first)
        west_margin, west, east, east_margin = (
            self._grid[:, column : column + _MARGIN].view(f"V{_MARGIN}")[:, 0]  # a row at a go
            for column in (0, _MARGIN, self._width, self._row - _MARGIN)
        )
        return [
            _with(np.right_shift, last, _STRIPS - 1, spare),
            partial(np.bitwise_or, above, spare, above),
            _with(np.bitwise_and, beyond, 0b01111111, beyond),
            _with(np.multiply, first, 0b10000000, spare),
            partial(np.bitwise_or, beyond, spare, beyond),
            partial(operator.setitem, west_margin, ..., east),
            partial(operator.setitem, east_margin, ..., west),
        ]


def _with(operation: np.ufunc, source: Bytes, number: int, target: Bytes) -> Call:
    return partial(operation, source, np.array(number, np.uint8), target)


def _make(calls: Iterable[Call]) -> None:
    deque(map(operator.call, calls), maxlen=0)  # a `for` loop, without the interpreter's toll
