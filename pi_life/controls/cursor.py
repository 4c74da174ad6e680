"""Where a touch lands."""

from pi_life.arrays import Place, Shape
from pi_life.geometry import centre_of

_DRIFT_CELLS_A_SECOND = (0.31, 0.53)  # down and across
_REST_SECONDS = 60.0  # that it stays where a person left it
_INSET_CELLS = 2  # it drifts clear of the edges, so that a small stamp shows whole


class Cursor:
    """Drifts slowly, bouncing off the sides, until someone takes it."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self._place, self._drifts_from = centre_of(shape), 0.0

    def at(self, now: float) -> Place:
        seconds = now - self._drifts_from
        row, column = (
            _bounced(start + int(speed * seconds), side) if seconds > 0 else start % side
            for start, speed, side in zip(
                self._place, _DRIFT_CELLS_A_SECOND, self.shape, strict=True
            )
        )
        return row, column

    def take(self, now: float, down: int = 0, across: int = 0) -> None:
        row, column = self.at(now)
        self._place, self._drifts_from = (row + down, column + across), now + _REST_SECONDS


def _bounced(position: int, side: int) -> int:
    span = side - 1 - 2 * _INSET_CELLS
    return (
        _INSET_CELLS + span - abs((position - _INSET_CELLS) % (2 * span) - span)
        if span > 0
        else side // 2
    )
