"""Where the board lies in the window."""

from dataclasses import dataclass
from functools import lru_cache

from pi_life.arrays import MOST_BOARD_CELLS, Place, Shape

Size = tuple[int, int]  # width, height, in pixels

_FIT_CELLS = range(20, 3, -1)  # largest first: that wins a tie


@lru_cache(maxsize=1)
def fitted(size: Size, cell: int | None) -> Shape:
    """The board that covers most of the window."""
    width, height = size
    cells = [c for c in ([cell] if cell else []) + list(_FIT_CELLS) if _holds(size, c)]
    best = cell if cell in cells else max(cells, key=lambda c: (width // c) * (height // c) * c * c)
    return max(1, height // best), max(1, width // best)


def _holds(size: Size, cell: int) -> bool:
    return (size[0] // cell) * (size[1] // cell) <= MOST_BOARD_CELLS


@dataclass(frozen=True)
class Layout:
    """A board of `shape`, as large as it goes in whole pixels, centred in `room`."""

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
