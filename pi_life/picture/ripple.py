"""A soft ring that spreads from where a touch has landed."""

import numpy as np

from pi_life.arrays import Frame, Place
from pi_life.curve import Curve
from pi_life.picture.light import Light

RIPPLE_SECONDS = 1.1
_FIRST_RADIUS_CELLS, _LAST_RADIUS_CELLS = 2.0, 11.0
_HALF_WIDTH_CELLS = 1.6
_INK = np.array([120.0, 165, 220])
_OPACITY = 0.55


def with_ripple(art: Frame, centre: Place, progress: float, light: Light, curve: Curve) -> Frame:
    spread = 1 - (1 - progress) ** 2
    radius = _FIRST_RADIUS_CELLS + (_LAST_RADIUS_CELLS - _FIRST_RADIUS_CELLS) * spread
    opacity = _OPACITY * min(1, 8 * progress) * (1 - progress)
    reach = int(radius + _HALF_WIDTH_CELLS) + 1
    row, column = centre
    top, left = max(0, row - reach), max(0, column - reach)
    frame = art.copy()
    area = frame[top : row + reach + 1, left : column + reach + 1]
    rows, columns = np.ogrid[top : top + area.shape[0], left : left + area.shape[1]]
    off_the_ring = np.abs(np.hypot(rows - row, columns - column) - radius)
    cover = opacity * np.clip(1 - off_the_ring / _HALF_WIDTH_CELLS, 0, 1)
    area[:] = np.rint(area + (light.dimmed(_INK, curve) - area) * cover[..., np.newaxis])
    return frame
