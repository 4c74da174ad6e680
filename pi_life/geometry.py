"""Turning cells, and putting them on a board."""

import numpy as np

from pi_life.arrays import Cells, Place, Shape

HEADINGS = 8  # four turns, and the same four of the mirror image


def centre_of(shape: Shape) -> Place:
    return shape[0] // 2, shape[1] // 2


def size_text(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}x{shape[0]}"


def turned(cells: Cells, heading: int) -> Cells:
    mirrored, quarter_turns = divmod(heading, 4)
    return np.rot90(cells.T if mirrored else cells, quarter_turns)


def turned_to_fit(cells: Cells, shape: Shape) -> Cells | None:
    """The cells, turned a quarter if only then they fit. None if they fit neither way."""
    if _fits(cells.shape, shape):
        return cells
    return np.rot90(cells) if fits_either_way(cells.shape, shape) else None


def fits_either_way(small: Shape, large: Shape) -> bool:
    height, width = small
    return _fits((height, width), large) or _fits((width, height), large)


def _fits(small: Shape, large: Shape) -> bool:
    return small[0] <= large[0] and small[1] <= large[1]


def placed(pattern: Cells, centre: Place, shape: Shape, wraps: bool) -> Cells:
    """An empty board with `pattern` around `centre`: wrapped over an edge, or kept inside it."""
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
