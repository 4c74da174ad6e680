"""What a touch stamps."""

from collections.abc import Mapping, Sequence

import numpy as np

from pi_life.arrays import Cells, Shape
from pi_life.engine.apgcode import cells_of_apgcode, is_apgcode
from pi_life.geometry import HEADINGS, turned, turned_to_fit
from pi_life.patterns.pattern import Pattern


class Stamps:
    """The next stamp is drawn ahead of the touch, so that its ghost can be shown."""

    def __init__(self, pool: Sequence[Pattern], named: Mapping[str, Pattern], shape: Shape) -> None:
        self._pool = pool
        self._named = {
            name: pattern
            for name, pattern in named.items()
            if turned_to_fit(pattern.cells, shape) is not None
        }
        self.names = ("random", *self._named)
        self._lot = self._heading = 0

    def upcoming(self, choice: str, shape: Shape) -> Cells:
        if choice not in self._named and is_apgcode(choice):
            chosen = cells_of_apgcode(choice)
        else:
            chosen = self._named.get(choice, self._pool[self._lot]).cells
        cells = turned(chosen, self._heading)
        fitting = turned_to_fit(cells, shape)
        return cells if fitting is None else fitting  # cut off, on a board that is too small

    def draw(self, rng: np.random.Generator) -> None:
        self._lot, self._heading = rng.integers([len(self._pool), HEADINGS]).tolist()
