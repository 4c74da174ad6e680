"""This module runs Life on eight grids at once. Each byte of an array holds one cell of each.

A cell's neighbours are then in neighbouring bytes, so reaching them moves no data: the same array
is read from another offset. One generation is thus a fixed list of numpy calls, prepared once.
"""

import operator
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np

from pi_life.engine.gates import BOARD, INSIDE, buffer_numbers, gates_of
from pi_life.engine.rule import Rule
from pi_life.grid import Bytes, Cells, Shape

Call = Callable[[], object]

SLICES_A_BYTE = 8
_BITS = (1 << np.arange(SLICES_A_BYTE)).astype(np.uint8).reshape(-1, 1, 1)
_CACHE_LINE_BYTES = 64


class SlicedPlane:
    """A grid padded with copies of its neighbouring cells, so edges need no special handling."""

    # A margin n cells wide must be copied afresh every n generations.

    def __init__(self, shape: Shape, margin: int, cell_bytes: int) -> None:
        height, width = shape
        self._margin, self._cell_bytes, self._row = margin, cell_bytes, width + 2 * margin
        self._bytes = (height + 2 * margin) * self._row * cell_bytes
        self._board = self._buffer()
        self.grid = self._board[_CACHE_LINE_BYTES:-_CACHE_LINE_BYTES].reshape(
            -1, self._row, cell_bytes
        )
        self.cells = self.grid[margin:-margin, margin:-margin]

    def generations(self, rule: Rule, masked: bool) -> list[list[Call]]:
        """Prepare the numpy operations that compute the next few generations, in a list for each.

        If `masked`, only the bits that are set in the grid at this moment can ever be alive.
        """
        gates = gates_of(rule, self._row, masked)
        buffer_of = buffer_numbers(gates)
        buffers = {n: self._buffer() for n in set(buffer_of.values()) - {BOARD, INSIDE}}
        buffers[BOARD] = self._board
        if masked:
            buffers[INSIDE] = self._buffer()
            buffers[INSIDE][:] = self._board

        @cache  # numpy is quicker when what it reads and writes is the very same object
        def part(buffer: int, first: int, end: int) -> Bytes:
            return buffers[buffer][_CACHE_LINE_BYTES + first : _CACHE_LINE_BYTES + end]

        def call(n: int, generation: int) -> Call:
            gate, spoilt = gates[n], generation * (self._row + 1)
            first = (spoilt + gate.spoilt_at_start) * self._cell_bytes
            end = self._bytes - (spoilt + gate.spoilt_at_end) * self._cell_bytes
            first, end = first - first % _CACHE_LINE_BYTES, end + -end % _CACHE_LINE_BYTES
            planes = []
            for wire in gate.inputs:
                shift = wire.start * self._cell_bytes
                planes.append(part(buffer_of[wire.source], first + shift, end + shift))
            return partial(gate.operation, *planes, part(buffer_of[n], first, end))

        return [
            [call(n, generation) for n in range(len(gates))] for generation in range(self._margin)
        ]

    def joining_west_to_east(self) -> list[Call]:
        west_margin, east_margin = self.columns(0), self.columns(self._row - self._margin)
        west, east = self.columns(self._margin), self.columns(self._row - 2 * self._margin)
        return [copying(east, west_margin), copying(west, east_margin)]

    def columns(self, first: int) -> Bytes:
        """Return a view of a few adjacent columns, with each row as one item for quick copying."""
        columns = self.grid[:, first : first + self._margin].reshape(len(self.grid), -1)
        return columns.view(f"V{columns.shape[1]}")[:, 0]

    def _buffer(self) -> Bytes:
        """Allocate an array that starts on a CPU cache line and has a spare line at each end."""
        memory = np.zeros(self._bytes + 3 * _CACHE_LINE_BYTES, np.uint8)
        skip = -memory.ctypes.data % _CACHE_LINE_BYTES
        return memory[skip : skip - _CACHE_LINE_BYTES]


def sliced_together(boards: Bytes) -> Bytes:
    """Pack 0/1 boards shaped (..., 8, height, width) eight to a byte, overwriting the input."""
    boards *= _BITS
    together: Bytes = np.bitwise_or.reduce(boards, axis=-3)
    return together


def sliced_apart(together: Bytes) -> Cells:
    boards: Cells = (together[..., np.newaxis, :, :] & _BITS) != 0
    return boards


def copying(source: Bytes, target: Bytes) -> Call:
    return partial(operator.setitem, target, ..., source)


def make(calls: Iterable[Call]) -> None:
    deque(map(operator.call, calls), maxlen=0)  # quicker than a `for` loop
