"""Keep quick generations from flashing the whole wall.

Some rules fill and empty the board on every other tick. Over three flashes a second can bring on a
seizure, so the wall's mean colour may only move slowly: a frame that would jump is blended with
the one before it. Ordinary Life changes too little to need this, and is shown as it is.
"""

import numpy as np
from numpy.typing import NDArray

from pi_life.grid import Frame

SLOWEST_FLASHING_TICK_SECONDS = 0.2  # any slower, and two ticks make fewer than three flashes
_SLACK_LEVELS = 2.5  # of 255
_LEVELS_A_SECOND = 40


def mixed(old: Frame, new: Frame, progress: float) -> Frame:
    weight = round(256 * progress)
    mix = old.astype(np.uint16) * (256 - weight)
    mix += new.astype(np.uint16) * weight
    return (mix >> 8).astype(np.uint8)


class FlashLimiter:
    def __init__(self, frame: Frame, now: float) -> None:
        self.is_behind = False
        self._shown, self._shown_at = frame, now
        self._trend = _mean_colour(frame)

    def limited(self, frame: Frame, now: float) -> Frame:
        wanted, shown = _mean_colour(frame), _mean_colour(self._shown)
        most_move = _LEVELS_A_SECOND * max(0, now - self._shown_at)
        self._trend += np.clip(wanted - self._trend, -most_move, most_move)
        allowed = np.clip(wanted, self._trend - _SLACK_LEVELS, self._trend + _SLACK_LEVELS)
        held_back = (allowed != wanted) & (shown != wanted)
        self.is_behind = bool(held_back.any())
        if self.is_behind:
            shares = (allowed - shown)[held_back] / (wanted - shown)[held_back]
            frame = mixed(self._shown, frame, min(max(shares.min(), 0), 1))
        self._shown, self._shown_at = frame, now
        return frame


def _mean_colour(frame: Frame) -> NDArray[np.float64]:
    sums = [frame[..., channel].sum(dtype=np.uint32) for channel in range(3)]
    return np.array([total / frame[..., 0].size for total in sums])
