"""This module defines the shared array types, indexed [row, column], and their geometry."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]
Numbers: TypeAlias = NDArray[np.intp]
Frame: TypeAlias = NDArray[np.uint8]  # (height, width, 3): red, green, blue
Shape: TypeAlias = tuple[int, int]  # height, width
Place: TypeAlias = tuple[int, int]  # row, column

Scalar = TypeVar("Scalar", bound=np.generic)

MOST_BOARD_CELLS = 2**20
MOST_BOARD_SIDE = 4096
MOST_TICKS = 10_000_000  # the most that a command line may ask for

HEADINGS = 8  # four turns, and the same four of the mirror image


def bordered(grid: NDArray[Scalar], wrap: bool) -> NDArray[Scalar]:
    """Add a one-cell border of zeros, or of the opposite edges. np.pad is ten times slower."""
    framed = np.zeros((grid.shape[0] + 2, grid.shape[1] + 2, *grid.shape[2:]), grid.dtype)
    framed[1:-1, 1:-1] = grid
    if wrap:
        framed[0], framed[-1] = framed[-2], framed[1]
        framed[:, 0], framed[:, -1] = framed[:, -2], framed[:, 1]
    return framed


def block_sums(grid: NDArray[Scalar], wrap: bool, passes: int = 1) -> NDArray[Scalar]:
    """Sum the 3x3 block around each cell, `passes` times over. Booleans grow by a cell a pass."""
    for _ in range(passes):
        framed: NDArray[Any] = bordered(grid, wrap)
        rows = framed[:-2] + framed[1:-1] + framed[2:]
        grid = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]
    return grid


def drawn(picture: str) -> Cells:
    """Parse a picture in text into cells, such as ".O. ..O OOO", where O is alive."""
    return np.array([[cell == "O" for cell in row] for row in picture.split()])


def centre_of(shape: Shape) -> Place:
    return shape[0] // 2, shape[1] // 2


def size_text(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}x{shape[0]}"


def turned(cells: Cells, heading: int) -> Cells:
    mirrored, quarter_turns = divmod(heading, 4)
    return np.rot90(cells.T if mirrored else cells, quarter_turns)


def turned_to_fit(cells: Cells, shape: Shape) -> Cells | None:
    """Return the cells, rotated 90 degrees if that is needed to fit, or None if they cannot."""
    if _fits(cells.shape, shape):
        return cells
    return np.rot90(cells) if fits_either_way(cells.shape, shape) else None


def fits_either_way(small: Shape, large: Shape) -> bool:
    height, width = small
    return _fits((height, width), large) or _fits((width, height), large)


def _fits(small: Shape, large: Shape) -> bool:
    return small[0] <= large[0] and small[1] <= large[1]


def placed(pattern: Cells, centre: Place, shape: Shape, wraps: bool) -> Cells:
    """Place a pattern on an empty board. If the edges do not wrap, move it to fit inside them."""
    rows = _lines_under(pattern.shape[0], centre[0], shape[0], wraps)
    columns = _lines_under(pattern.shape[1], centre[1], shape[1], wraps)
    board = np.zeros(shape, bool)
    board[np.ix_(rows, columns)] = pattern[: shape[0], : shape[1]]
    return board


def _lines_under(length: int, middle: int, side: int, wraps: bool) -> list[int]:
    first = middle - length // 2
    if not wraps:
        first = max(0, min(first, side - length))
    return [line % side for line in range(first, first + min(length, side))]
