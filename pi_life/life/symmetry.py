"""This module lists the ways in which a board can be its own mirror image about its centre."""

import itertools
from typing import Literal, NamedTuple

import numpy as np

from pi_life.engine.stack import Fold
from pi_life.grid import Cells, Numbers, Shape

# No bloom begins as a half turn, which looks like wild Life, but 0.3.0 may have saved one.
SymmetryKind = Literal["eightfold", "both axes", "left and right", "half turn"]


class Symmetry(NamedTuple):
    kind: SymmetryKind
    # A shift of 1 moves that axis on by half a cell, which only works on a torus.
    row_shift: int = 0
    column_shift: int = 0

    def images(
        self, rows: Numbers, columns: Numbers, shape: Shape
    ) -> list[tuple[Numbers, Numbers]]:
        """Return the given cell positions, followed by each of their mirror images."""
        other_rows = (self.row_shift - 1 - rows) % shape[0]
        other_columns = (self.column_shift - 1 - columns) % shape[1]
        if self.kind == "half turn":
            return [(rows, columns), (other_rows, other_columns)]
        images = [(rows, columns), (rows, other_columns)]
        if self.kind != "left and right":
            images += [(other_rows, columns), (other_rows, other_columns)]
        if self.kind == "eightfold":
            images += [(across, down) for down, across in images]
        return images

    def folds(self, shape: Shape) -> tuple[Fold, Fold]:
        """Map each row and column to its mirror twin, so only part of a board need be run."""
        rows, columns = map(np.arange, shape)
        if self.kind != "half turn":
            other_rows, other_columns = self.images(rows, columns, shape)[:4][-1]
            rows, columns = np.minimum(rows, other_rows), np.minimum(columns, other_columns)
        return Fold(rows), Fold(columns)

    def mirrored(self, cells: Cells) -> Cells:
        """Return the cells together with all their mirror images."""
        rows, columns = np.nonzero(cells)
        whole = np.zeros_like(cells)
        for image in self.images(rows, columns, cells.shape):
            whole[image] = True
        return whole

    def holds_for(self, cells: Cells) -> bool:
        return np.array_equal(self.mirrored(cells), cells)


def symmetries(shape: Shape, wraps: bool) -> list[Symmetry]:
    """Return the symmetries that a bloom can have on such a board, the strongest first."""
    shifts = (0, 1) if wraps else (0,)
    every = [Symmetry("eightfold", shift, shift) for shift in shifts if shape[0] == shape[1]]
    every += [Symmetry("both axes", *both) for both in itertools.product(shifts, shifts)]
    return every + [Symmetry("left and right", 0, shift) for shift in shifts]


def symmetry_of(cells: Cells, wraps: bool) -> Symmetry | None:
    every = symmetries(cells.shape, wraps) if cells.any() else []
    return next((symmetry for symmetry in every if symmetry.holds_for(cells)), None)
