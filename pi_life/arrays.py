"""Names for the kinds of array that pass between the parts. All are indexed [row, column]."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Frame: TypeAlias = NDArray[np.uint8]  # (height, width, 3): red, green, blue
Shape: TypeAlias = tuple[int, int]  # height, width
Place: TypeAlias = tuple[int, int]  # row, column

Scalar = TypeVar("Scalar", bound=np.generic)

MOST_BOARD_CELLS = 2**20
MOST_BOARD_SIDE = 4096


def bordered(grid: NDArray[Scalar], wrap: bool) -> NDArray[Scalar]:
    """`grid` in a one-cell border, of zeros or of its far sides. np.pad is ten times slower."""
    framed = np.zeros((grid.shape[0] + 2, grid.shape[1] + 2, *grid.shape[2:]), grid.dtype)
    framed[1:-1, 1:-1] = grid
    if wrap:
        framed[0], framed[-1] = framed[-2], framed[1]
        framed[:, 0], framed[:, -1] = framed[:, -2], framed[:, 1]
    return framed


def drawn(picture: str) -> Cells:
    """Cells from rows such as ".O. ..O OOO"."""
    return np.array([[cell == "O" for cell in row] for row in picture.split()])
