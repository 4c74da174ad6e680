"""Work out the board's size and position in the window."""

from dataclasses import dataclass
from functools import lru_cache

from pi_life.grid import MOST_BOARD_CELLS, Place, Shape

Size = tuple[int, int]  # width, height, in pixels

_FIT_CELLS = range(4, 21)
_AS_GOOD = 0.98  # of the best coverage. Without this, one pixel more could turn 20 px into 4.


@lru_cache(maxsize=1)
def fitted(size: Size, cell: int | None) -> Shape:
    """Return the board shape that fills the window, with cells of `cell` pixels if possible."""
    shapes = {c: (max(1, size[1] // c), max(1, size[0] // c)) for c in (*_FIT_CELLS, cell) if c}
    covered = {c: h * w * c * c for c, (h, w) in shapes.items() if h * w <= MOST_BOARD_CELLS}
    if cell not in covered:
        cell = max(c for c, area in covered.items() if area >= _AS_GOOD * max(covered.values()))
    return shapes[cell]


@dataclass(frozen=True)
class BoardInWindow:
    """The layout of a board centred in an area, with the largest whole-pixel cells that fit."""

    shape: Shape
    room: Size

    @property
    def cell(self) -> int:
        return max(1, min(self.room[0] // self.shape[1], self.room[1] // self.shape[0]))

    @property
    def corner(self) -> tuple[int, int]:
        (height, width), cell = self.shape, self.cell
        return (self.room[0] - width * cell) // 2, (self.room[1] - height * cell) // 2

    def place_at(self, point: tuple[int, int]) -> Place | None:
        column, row = (
            (at - edge) // self.cell for at, edge in zip(point, self.corner, strict=True)
        )
        return (row, column) if 0 <= row < self.shape[0] and 0 <= column < self.shape[1] else None
