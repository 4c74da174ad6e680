"""A board as one Python integer, a bit for each cell: the quickest plane for small boards."""

import numpy as np

from pi_life.arrays import Cells, Place, Shape
from pi_life.engine.circuit import next_generation
from pi_life.engine.formula import verdict_of
from pi_life.engine.rule import Edges, Rule


class PackedWorld:
    """Steps boards of one shape under one rule.

    The board lies inside a margin. Where edges wrap, the margin gets a copy of the far side.
    Each generation spoils one more ring of it, so a margin of three lasts three generations.
    """

    def __init__(self, shape: Shape, rule: Rule, edges: Edges, margin: int = 1) -> None:
        self.shape = height, width = shape
        self._verdict = verdict_of(rule)
        self._wraps = edges == "wrap"
        self._margin = margin = min(margin, height, width) if self._wraps else 1
        self._row = width + 2 * margin
        self._inside = self.pack(np.ones(shape, bool))
        self._west = self.pack(np.ones((height, margin), bool))
        self._east = self._west << (width - margin)
        self._north = (1 << 2 * margin * self._row) - 1

    def pack(self, cells: Cells) -> int:
        """A plane with `cells` in the board's top left corner."""
        (height, width), margin = cells.shape, self._margin
        bits = np.zeros((margin + height, self._row), bool)
        bits[margin:, margin : margin + width] = cells
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")

    def unpack(self, plane: int) -> Cells:
        (height, width), margin = self.shape, self._margin
        count = (margin + height) * self._row
        octets = np.frombuffer(plane.to_bytes(-(-count // 8), "little"), np.uint8)
        bits = np.unpackbits(octets, count=count, bitorder="little").view(bool)
        return bits.reshape(-1, self._row)[margin:, margin : margin + width].copy()

    def moved(self, plane: int, place: Place) -> int:
        """`plane` with its top left corner moved to `place`."""
        return plane << (place[0] * self._row + place[1])

    def step(self, plane: int) -> int:
        if self._wraps:
            plane = self._wrapped(plane)
        return next_generation(plane, self._row, self._verdict) & self._inside

    def evolve(self, cells: Cells, generations: int) -> Cells:
        plane, row, verdict = self.pack(cells), self._row, self._verdict
        rounds, rest = divmod(generations, self._margin) if self._wraps else (0, generations)
        for _ in range(rounds):
            plane = self._wrapped(plane)
            for _ in range(self._margin):
                plane = next_generation(plane, row, verdict)
            plane &= self._inside
        for _ in range(rest):
            plane = self.step(plane)
        return self.unpack(plane)

    def _wrapped(self, plane: int) -> int:
        height, width = self.shape
        plane |= (plane & self._west) << width | (plane & self._east) >> width
        whole = height * self._row
        return plane | plane >> whole | (plane & self._north) << whole
