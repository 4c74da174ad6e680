"""The ways in which a board can be its own mirror image, about the centre of the wall."""

import itertools
from typing import Literal, NamedTuple, get_args

import numpy as np

from pi_life.grid import Cells, Numbers, Shape

SymmetryKind = Literal["both axes", "left and right", "half turn"]


class Symmetry(NamedTuple):
    kind: SymmetryKind
    # With 1, that axis lies half a cell further on. Only a torus can lose its first line so.
    row_shift: int = 0
    column_shift: int = 0

    @property
    def copies(self) -> int:
        return 4 if self.kind == "both axes" else 2

    def images(
        self, rows: Numbers, columns: Numbers, shape: Shape
    ) -> list[tuple[Numbers, Numbers]]:
        """The places themselves, and then each of their twins."""
        other_rows = (self.row_shift - 1 - rows) % shape[0]
        other_columns = (self.column_shift - 1 - columns) % shape[1]
        if self.kind == "half turn":
            return [(rows, columns), (other_rows, other_columns)]
        images = [(rows, columns), (rows, other_columns)]
        if self.kind == "both axes":
            images += [(other_rows, columns), (other_rows, other_columns)]
        return images


def symmetries(wraps: bool) -> list[Symmetry]:
    """Those that Life keeps, the strongest first."""
    shifts = (0, 1) if wraps else (0,)
    every = itertools.product(get_args(SymmetryKind), shifts, shifts)
    return list(itertools.starmap(Symmetry, every))


def symmetry_of(cells: Cells, wraps: bool) -> Symmetry | None:
    rows, columns = np.nonzero(cells)
    for symmetry in symmetries(wraps) if len(rows) else ():
        if all(cells[image].all() for image in symmetry.images(rows, columns, cells.shape)):
            return symmetry
    return None
