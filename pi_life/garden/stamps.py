"""This module says which small patterns the gardener may add to the board, and where.

A placed pattern is listed as indices into the flattened board, repeated to fill a fixed length.
"""

from typing import Literal

import numpy as np

from pi_life.grid import HEADINGS, Cells, Numbers, block_sums, drawn, turned
from pi_life.life.symmetry import Symmetry

_STAMP_CELLS = 6  # at most, and so 48 in an eightfold bloom
_CLEARING_CELLS = 3  # from a stamp's centre, which leaves two empty cells all round it
_REACH_CELLS = 6  # from the debris that a stamp is to clear away
_STRIDE = 1_000_003  # a prime, so that steps of it reach every planting before any comes again
_SQUARE = np.argwhere(np.ones((3, 3))) - 1
_TRIES_A_WAY = 4

StampKind = Literal["any", "near the debris", "spark", "glider", "bud"]


def _every_way(*pictures: str) -> Numbers:
    """Return every rotation and reflection of each 3x3 shape, as cell offsets from its centre."""
    ways = (turned(drawn(picture), heading) for picture in pictures for heading in range(HEADINGS))
    different = {way.tobytes(): way for way in ways}.values()
    return np.array([np.resize(np.argwhere(way) - 1, (_STAMP_CELLS, 2)) for way in different])


_GLIDERS = _every_way(".O. ..O OOO", "O.O .OO .O.")
# Each of these grows for hundreds of ticks, as the R-pentomino or the pi-heptomino does.
_SPARKS = _every_way(".OO OO. .O.", "OOO .O. O..", "OOO O.O O..", "O.O OOO .O.", "OOO .O. O.O")
_ANY = np.concatenate([_SPARKS, _GLIDERS])


class Plantings:
    """A supply of stamps of one kind, placed in a board's empty spaces in a scattered order.

    Stamps of the kind "bud", which start a bloom, are random cells in the board's middle half.
    """

    def __init__(
        self,
        cells: Cells,
        wraps: bool,
        kind: StampKind,
        mirror: Symmetry | None,
        rng: np.random.Generator,
    ) -> None:
        self._shape, self._kind, self.mirror, self._rng = cells.shape, kind, mirror, rng
        self._stamps = {"glider": _GLIDERS, "spark": _SPARKS}.get(kind, _ANY)
        is_clear = clearings(cells, wraps)
        if kind == "near the debris":
            is_clear &= block_sums(cells, wraps, _REACH_CELLS)
        self._centres = np.argwhere(is_clear)
        if kind == "bud":
            margin = np.floor_divide(self._shape, 4) + 2
            is_inside = (self._centres >= margin) & (self._centres < self._shape - margin)
            self._centres = self._centres[is_inside.all(axis=1)]
        if mirror:  # keep one centre of each mirrored set, or plantings would be tried twice
            indices = self._indices(self._centres[:, np.newaxis])
            self._centres = self._centres[indices.argmin(axis=1) == 0]
        self.ways = len(self._centres) * len(self._stamps)
        self.most_tries = self.ways * (_TRIES_A_WAY if mirror else 1)
        self._taken, self._first = 0, int(rng.integers(_STRIDE))

    def take(self, count: int) -> Numbers:
        numbers = self._first + _STRIDE * np.arange(self._taken, self._taken + count)
        centre, stamp = np.divmod(numbers % self.ways, len(self._stamps))
        stamps, self._taken = self._stamps[stamp], self._taken + count
        if self._kind == "bud":
            stamps = self._rng.integers(-2, (1, 2), size=(count, _STAMP_CELLS, 2))
        elif self.mirror and self._taken > self.ways:
            stamps = _SQUARE[self._rng.random((count, len(_SQUARE))).argsort()[:, :_STAMP_CELLS]]
        return self._indices(stamps + self._centres[centre, np.newaxis])

    def _indices(self, places: Numbers) -> Numbers:
        images = [(places[..., 0], places[..., 1])]
        if self.mirror:
            images = self.mirror.images(*images[0], self._shape)
        return np.hstack([rows * self._shape[1] + columns for rows, columns in images])


def clearings(cells: Cells, wraps: bool) -> Cells:
    """Return a mask of where a stamp may be centred: clear of live cells and of the edges."""
    is_clear = ~block_sums(cells, wraps, _CLEARING_CELLS)
    is_clear[[0, -1]] = is_clear[:, [0, -1]] = False
    return is_clear
