"""This module holds a few cells as one Python integer, which is quick to step, compare and look up.

Each integer (a *plane*) has 80 bits to a row, so a shift moves a pattern and `|` joins two.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pi_life.grid import Cells, Place

ROW_BITS = 80
MOST_SIDE = 48  # cells, of an object. The rest of a row is room to move and to look around.
_ROW = (1 << ROW_BITS) - 1


class Patch(NamedTuple):
    """A small set of live cells, cropped to its bounding box, with that box's place."""

    top: int
    left: int
    height: int
    width: int
    plane: int

    def moved(self, rows: int, columns: int) -> "Patch":
        return Patch(self.top + rows, self.left + columns, self.height, self.width, self.plane)

    def framed(self, margin: int) -> int:
        """Return the cells as an integer, with `margin` empty cells above and to the left."""
        return self.plane << margin * (ROW_BITS + 1)

    def cells(self) -> Cells:
        octets = self.plane.to_bytes(self.height * ROW_BITS // 8, "little")
        bits = np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little").view(bool)
        return bits.reshape(self.height, ROW_BITS)[:, : self.width].copy()


def plane_of(cells: Cells) -> int:
    rows = np.zeros((len(cells), ROW_BITS), bool)
    rows[:, : cells.shape[1]] = cells
    return int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")


def cropped(plane: int, margin: int = 0) -> Patch:
    """Trim the empty rows and columns from around a pattern that is stored as an integer."""
    top = first_bit(plane) // ROW_BITS
    plane >>= top * ROW_BITS
    height = columns = 0
    while row_onwards := plane >> height * ROW_BITS:
        columns |= row_onwards & _ROW
        height += 1
    left = first_bit(columns)
    return Patch(top - margin, left - margin, height, columns.bit_length() - left, plane >> left)


def joined(patches: Sequence[Patch]) -> Patch | None:
    """Merge several groups of cells into one, or return None if it is too large for an object."""
    top = min([patch.top for patch in patches])
    left = min([patch.left for patch in patches])
    height = max([patch.top + patch.height for patch in patches]) - top
    width = max([patch.left + patch.width for patch in patches]) - left
    if max(height, width) > MOST_SIDE:
        return None
    plane = 0
    for patch in patches:
        plane |= patch.plane << (patch.top - top) * ROW_BITS + patch.left - left
    return Patch(top, left, height, width, plane)


def first_bit(plane: int) -> int:
    return (plane ^ (plane - 1)).bit_length() - 1


def shifted(plane: int, bits: int) -> int:
    return plane << bits if bits >= 0 else plane >> -bits


def spread(plane: int, distance: int = 1) -> int:
    """Return every cell within `distance` of a live one. The input needs that much empty border."""
    for _ in range(distance):
        plane |= plane << 1 | plane >> 1
        plane |= plane << ROW_BITS | plane >> ROW_BITS
    return plane


def places_in(plane: int) -> Iterator[Place]:
    while plane:
        last = plane.bit_length() - 1
        plane ^= 1 << last
        yield divmod(last, ROW_BITS)


def islands_in(plane: int) -> Iterator[int]:
    """Yield each set of live cells that touch. The input must have an empty border."""
    while plane:
        island = 1 << first_bit(plane)
        while (grown := spread(island) & plane) != island:
            island = grown
        plane ^= island
        yield island
