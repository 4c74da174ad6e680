"""What a touch stamps, and where it lands."""

import logging
import math
from collections.abc import Sequence

import numpy as np

from pi_life.grid import (
    HEADINGS,
    Bytes,
    Cells,
    Place,
    Shape,
    centre_of,
    fits_either_way,
    turned,
    turned_to_fit,
)
from pi_life.objects.apgcode import cells_of_apgcode, is_apgcode
from pi_life.patterns.library import Library
from pi_life.patterns.pattern import Pattern, PatternError

_DRIFT_CELLS_A_SECOND = (0.31, 0.53)  # down and across
_REST_SECONDS = 60.0  # that it stays where a person has put it
_INSET_CELLS = 2  # it drifts clear of the edges, so that a small stamp shows whole
# Shares of the board, from the plastic number. However many hops are made, they fall evenly.
_HOP_SHARES = (0.5698, 0.7549)

log = logging.getLogger(__name__)


def stamp_names(library: Library, shape: Shape) -> tuple[str, ...]:
    cards = library.cards.items()
    return ("random", *(name for name, card in cards if fits_either_way(card.shape, shape)))


class Stamps:
    """The next stamp is drawn ahead of the touch, so that its ghost can be shown."""

    def __init__(self, pool: Sequence[Pattern], library: Library, shape: Shape) -> None:
        """Reads every pattern that fits, so that no touch waits for a file."""
        self.names = stamp_names(library, shape)
        self._pool, self._cards = pool, library.cards
        self._packed: dict[str, tuple[Bytes, int]] = {}  # a bit a cell, and the width
        for name in self.names[1:]:
            try:
                cells = library.named(name)[1].cells
                self._packed[name] = np.packbits(cells, axis=1), cells.shape[1]
            except PatternError as error:
                log.warning("Cannot stamp %s, so a touch picks at random. %s", name, error)
        self._lot = self._heading = 0

    def upcoming(self, choice: str, shape: Shape) -> Cells:
        cells = turned(self._cells_of(choice), self._heading)
        fitting = turned_to_fit(cells, shape)
        return cells if fitting is None else fitting  # cut off, on a board that is too small

    def rule_of(self, choice: str) -> str | None:
        card = self._cards.get(choice)
        return card.plain_rule if card else None

    def draw(self, rng: np.random.Generator) -> None:
        self._lot, self._heading = rng.integers([len(self._pool), HEADINGS]).tolist()

    def _cells_of(self, choice: str) -> Cells:
        if choice in self._packed:
            bits, width = self._packed[choice]
            return np.unpackbits(bits, axis=1, count=width).view(bool)
        return cells_of_apgcode(choice) if is_apgcode(choice) else self._pool[self._lot].cells


class Cursor:
    """Drifts slowly, bouncing off the sides, until someone places it."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._place, self._drifts_from = centre_of(shape), 0.0
        self._placed_until = -math.inf

    def at(self, now: float) -> Place:
        seconds = now - self._drifts_from
        row, column = (
            _bounced(start + int(speed * seconds), side) if seconds > 0 else start % side
            for start, speed, side in zip(
                self._place, _DRIFT_CELLS_A_SECOND, self.shape, strict=True
            )
        )
        return row, column

    def place(self, now: float, down: int = 0, across: int = 0) -> None:
        row, column = self.at(now)
        self._place = row + down, column + across
        self._drifts_from = self._placed_until = now + _REST_SECONDS

    def hold(self, now: float, until: float) -> None:
        self._place, self._drifts_from = self.at(now), max(self._drifts_from, until)

    def take_for_a_stamp(self, now: float) -> Place:
        """Where it is. Unless someone has placed it, it hops on, so that stamps do not pile up."""
        place = self.at(now)
        if now >= self._placed_until:
            row, column = map(_hopped, place, _HOP_SHARES, self.shape)
            self._place, self._drifts_from = (row, column), max(self._drifts_from, now)
        return place


def _hopped(position: int, share: float, side: int) -> int:
    room = side - 2 * _INSET_CELLS
    if room <= 0:
        return side // 2
    return _INSET_CELLS + (position - _INSET_CELLS + round(share * room)) % room


def _bounced(position: int, side: int) -> int:
    span = side - 1 - 2 * _INSET_CELLS
    if span <= 0:
        return side // 2
    there_and_back = (position - _INSET_CELLS) % (2 * span)
    return _INSET_CELLS + span - abs(there_and_back - span)
