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

_STRIDE = 1_000_003  # a prime, so that steps of it reach every planting before any comes again
_SQUARE = np.argwhere(np.ones((3, 3))) - 1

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
    """Stamps of one kind in the clearings of a board, each once, in a scattered order.

    A scrap is a few cells drawn by lot. Those are for an empty board, and for a mirrored one once
    the usual stamps have run out: both have few places that differ.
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

        if symmetry:  # or each planting would come again from the place of each twin
            images = symmetry.images(self._centres[:, 0], self._centres[:, 1], self._shape)
            indices = np.array([rows * self._shape[1] + columns for rows, columns in images])
            self._centres = self._centres[indices.argmin(axis=0) == 0]
        self._taken, self._first = 0, int(rng.integers(_STRIDE))

    @property
    def ways(self) -> int:
        return len(self._centres) * len(self._stamps)

    def keep_near(self, debris: Cells, wraps: bool, clear_of_the_edges: bool) -> None:
        """The edges are those of a window, beyond which there may be live cells."""
        is_near = _grown(debris, _REACH_CELLS, wraps)
        if clear_of_the_edges:
            is_near[: _GAP_CELLS + 1] = is_near[-_GAP_CELLS - 1 :] = False
            is_near[:, : _GAP_CELLS + 1] = is_near[:, -_GAP_CELLS - 1 :] = False
        self._centres = self._centres[is_near[tuple(self._centres.T)]]

    def take(self, count: int) -> Numbers:
        numbers = self._first + _STRIDE * np.arange(self._taken, self._taken + count)
        centre, stamp = np.divmod(numbers % self.ways, len(self._stamps))
        stamps, self._taken = self._stamps[stamp], self._taken + count
        if self._kind == "scrap":
            cells = min(_SCRAP_CELLS, MOST_CELLS // self._copies)
            stamps = self._rng.integers(-2, (1, 2), size=(count, cells, 2))
        elif self._kind == "any" and self._symmetry and self._taken > self.ways:
            cells = min(_STAMP_CELLS, MOST_CELLS // self._copies)
            scraps = _SQUARE[self._rng.random((count, len(_SQUARE))).argsort()[:, :cells]]
            stamps = scraps[:, np.arange(_STAMP_CELLS) % cells]
        places = stamps + self._centres[centre, np.newaxis]
        images = [(places[..., 0], places[..., 1])]
        if self._symmetry:
            images = self._symmetry.images(*images[0], self._shape)
        return np.hstack([rows * self._shape[1] + columns for rows, columns in images])


def _grown(cells: Cells, distance: int, wraps: bool) -> Cells:
    for _ in range(distance):
        cells = block_sums(cells, wraps)
    return cells
