"""What a touch stamps."""

from collections.abc import Mapping, Sequence

import numpy as np

from pi_life.arrays import Cells, Shape
from pi_life.engine.seeding import turned
from pi_life.patterns.pattern import Pattern, fits


class Stamps:
    """The next stamp is drawn ahead of the touch, so that its ghost can be shown."""

    def __init__(self, pool: Sequence[Pattern], named: Mapping[str, Pattern], shape: Shape) -> None:
        self._pool = pool
        self._named = {
            name: pattern
            for name, pattern in named.items()
            if fits(pattern.cells, shape) or fits(pattern.cells.T, shape)
        }
        self.names = ("random", *self._named)
        self._lot = self._heading = 0

    def upcoming(self, choice: str, shape: Shape) -> Cells:
        cells = turned(self._named.get(choice, self._pool[self._lot]).cells, self._heading)
        return cells if fits(cells, shape) else cells.T

    def draw(self, rng: np.random.Generator) -> None:
        self._lot, self._heading = rng.integers([len(self._pool), 8]).tolist()
