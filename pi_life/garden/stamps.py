"""What the gardener may plant, and where.

A planting is a row of flat indices into the board. It repeats some, so that all are as long.
"""

from typing import Literal

import numpy as np

from pi_life.grid import HEADINGS, Cells, Numbers, block_sums, drawn, turned
from pi_life.life.symmetry import Symmetry

MOST_CELLS = 24  # in all the copies of a stamp
_GAP_CELLS = 2  # empty all round it, so that it is born on its own
_REACH_CELLS = 11  # from the debris that it is to eat
_STAMP_CELLS, _SCRAP_CELLS = 7, 9

StampKind = Literal["any", "spark", "glider", "scrap"]


def _every_way(*pictures: str) -> Numbers:
    """Shaped (ways, cells, 2): rows and columns, from the centre."""
    ways = (turned(drawn(picture), heading) for picture in pictures for heading in range(HEADINGS))
    different = {way.tobytes(): way for way in ways}.values()
    return np.array([np.resize(np.argwhere(way) - 1, (_STAMP_CELLS, 2)) for way in different])


_GLIDERS = _every_way(".O. ..O OOO", "O.O .OO .O.")
# Each of these grows for hundreds of ticks, as the R-pentomino or the pi-heptomino does.
_SPARKS = _every_way(".OO OO. .O.", "OOO .O. O..", "OOO O.O O..", "O.O OOO .O.", "OOO .O. O.O")
_PIS = _every_way("OOO O.O O.O")  # with seven cells, too many to be copied four times


class Plantings:
    """Stamps of one kind in the clearings of a board, drawn by lot.

    A scrap is a few cells in any order. On an empty board the usual stamps would soon repeat.
    """

    def __init__(
        self,
        cells: Cells,
        wraps: bool,
        kind: StampKind,
        symmetry: Symmetry | None,
        rng: np.random.Generator,
    ) -> None:
        self._shape, self._kind, self._symmetry, self._rng = cells.shape, kind, symmetry, rng
        self._copies = symmetry.copies if symmetry else 1
        sparks = _SPARKS if self._copies == 4 else np.concatenate([_SPARKS, _PIS])
        stamps = {"glider": _GLIDERS, "spark": sparks}
        self._stamps = stamps.get(kind, np.concatenate([sparks, _GLIDERS]))

        half_side = 2 if kind == "scrap" else 1
        is_clear = ~_grown(cells, half_side + _GAP_CELLS, wraps)
        self._centres = (
            np.argwhere(is_clear[half_side:-half_side, half_side:-half_side]) + half_side
        )

    @property
    def ways(self) -> int:
        return len(self._centres) * len(self._stamps) // self._copies

    def keep_near(self, debris: Cells, wraps: bool, clear_of_the_edges: bool) -> None:
        """The edges are those of a window, beyond which there may be live cells."""
        is_near = _grown(debris, _REACH_CELLS, wraps)
        if clear_of_the_edges:
            is_near[: _GAP_CELLS + 1] = is_near[-_GAP_CELLS - 1 :] = False
            is_near[:, : _GAP_CELLS + 1] = is_near[:, -_GAP_CELLS - 1 :] = False
        self._centres = self._centres[is_near[tuple(self._centres.T)]]

    def take(self, count: int) -> Numbers:
        rng = self._rng
        if self._kind == "scrap":
            cells = min(_SCRAP_CELLS, MOST_CELLS // self._copies)
            stamps = rng.integers(-2, (1, 2), size=(count, cells, 2))
        else:
            stamps = self._stamps[rng.integers(len(self._stamps), size=count)]
        places = stamps + self._centres[rng.integers(len(self._centres), size=(count, 1))]
        images = [(places[..., 0], places[..., 1])]
        if self._symmetry:
            images = self._symmetry.images(*images[0], self._shape)
        return np.hstack([rows * self._shape[1] + columns for rows, columns in images])


def _grown(cells: Cells, distance: int, wraps: bool) -> Cells:
    for _ in range(distance):
        cells = block_sums(cells, wraps)
    return cells
