"""What the gardener may plant, and where."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.grid import HEADINGS, Cells, drawn, turned
from pi_life.life.world import World

SIDE_CELLS = 3  # of every stamp, so none has more than 9 cells
_GAP_CELLS = 2  # empty all round it, so that it is born on its own
_CLEARING_CELLS = SIDE_CELLS + 2 * _GAP_CELLS


def _every_way(*pictures: str) -> Cells:
    ways = [turned(drawn(picture), heading) for picture in pictures for heading in range(HEADINGS)]
    by_bytes = {way.tobytes(): way for way in ways}  # np.unique would load numpy.ma: 1 MB
    return np.array([by_bytes[key] for key in sorted(by_bytes)])


_GLIDERS = _every_way(".O. ..O OOO", "O.O .OO .O.")
# Each of these grows for hundreds of ticks, as the R-pentomino or the pi-heptomino does.
_SPARKS = _every_way(
    ".OO OO. .O.", "OOO .O. O..", "OOO O.O O..", "OOO O.O O.O", "O.O OOO .O.", "OOO .O. O.O"
)
STAMPS = np.concatenate([_SPARKS, _GLIDERS])


class Planting(NamedTuple):
    stamp: int  # which of STAMPS
    top: int
    left: int

    def on(self, world: World) -> Cells:
        centre = self.top + SIDE_CELLS // 2, self.left + SIDE_CELLS // 2
        return world.placed(STAMPS[self.stamp], centre)


class Plantings:
    """Every stamp in every clearing of a board, each once, in a random order."""

    def __init__(self, cells: Cells, rng: np.random.Generator, most: int) -> None:
        self._corners = _clearings(cells) + _GAP_CELLS
        ways = len(self._corners) * len(STAMPS)
        self._left = rng.choice(ways, min(ways, most), replace=False)

    def take(self, count: int) -> NDArray[np.intp]:
        """So many or fewer, as rows with the fields of a `Planting`."""
        taken, self._left = self._left[:count], self._left[count:]
        clearing, stamp = np.divmod(taken, len(STAMPS))
        return np.column_stack([stamp, self._corners[clearing]])


def any_spark(cells: Cells, rng: np.random.Generator) -> Planting | None:
    """For when there was no time to try any. None where there is no room."""
    clearings = _clearings(cells)
    if not len(clearings):
        return None
    top, left = (clearings[rng.integers(len(clearings))] + _GAP_CELLS).tolist()
    return Planting(int(rng.integers(len(_SPARKS))), top, left)


def _clearings(cells: Cells) -> NDArray[np.intp]:
    """The top left corner of each empty square."""
    crowded = cells
    for _ in range(_CLEARING_CELLS - 1):
        crowded = crowded[1:] | crowded[:-1]
        crowded = crowded[:, 1:] | crowded[:, :-1]
    return np.argwhere(~crowded)
