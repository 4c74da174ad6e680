"""What a touch stamps."""

import logging
from collections.abc import Sequence

import numpy as np

from pi_life.arrays import Cells, Shape
from pi_life.geometry import HEADINGS, fits_either_way, turned, turned_to_fit
from pi_life.patterns.library import Library
from pi_life.patterns.pattern import Pattern, PatternError

log = logging.getLogger(__name__)


class Stamps:
    """The next stamp is drawn ahead of the touch, so that its ghost can be shown."""

    def __init__(self, pool: Sequence[Pattern], library: Library, shape: Shape) -> None:
        self._pool, self._library = pool, library
        fitting = (
            name for name, card in library.cards.items() if fits_either_way(card.shape, shape)
        )
        self.names = ("random", *fitting)
        self._lot = self._heading = 0

    def upcoming(self, choice: str, shape: Shape) -> Cells:
        cells = turned(self._pattern(choice).cells, self._heading)
        fitting = turned_to_fit(cells, shape)
        return cells if fitting is None else fitting  # cut off, on a board that is too small

    def rule_of(self, choice: str) -> str | None:
        card = self._library.cards.get(choice)
        return card.plain_rule if card else None

    def draw(self, rng: np.random.Generator) -> None:
        self._lot, self._heading = rng.integers([len(self._pool), HEADINGS]).tolist()

    def _pattern(self, choice: str) -> Pattern:
        if choice != "random":
            try:
                return self._library.named(choice)[1]
            except PatternError as error:  # its file has gone since the start
                log.warning("Cannot stamp %s, so a touch picks at random. %s", choice, error)
        return self._pool[self._lot]
