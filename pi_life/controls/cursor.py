"""Where a touch lands."""

import math

from pi_life.arrays import Place, Shape
from pi_life.geometry import centre_of

_DRIFT_CELLS_A_SECOND = (0.31, 0.53)  # down and across
_REST_SECONDS = 60.0  # that it stays where a person has put it
_INSET_CELLS = 2  # it drifts clear of the edges, so that a small stamp shows whole
# Shares of the board, from the plastic number. However many hops are made, they fall evenly.
_HOP_SHARES = (0.5698, 0.7549)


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
