"""Brightness and the warm tint of night."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Bytes
from pi_life.curve import Curve
from pi_life.settings.model import NightSettings, PictureSettings

_WARM = np.array([1.0, 0.8, 0.55])
_WOKEN_PERCENT = 40  # kind to eyes that are used to the dark


@dataclass(frozen=True)
class Light:
    level: float  # 0 to 1
    warmth: float  # 0 to 1
    woken: bool = False

    @classmethod
    def of(
        cls, picture: PictureSettings, night: NightSettings, darkness: float, woken: bool
    ) -> "Light":
        """`darkness` runs from 0 by day to 1 at night."""
        by_day = picture.brightness if picture.on else 0
        by_night = min(by_day, night.night_brightness)
        percent = by_day + (by_night - by_day) * darkness
        if woken:
            percent = max(percent, min(by_day, _WOKEN_PERCENT))
        return cls(percent / 100, darkness, woken)

    def on(self, colours: NDArray[np.float64]) -> Bytes:
        """`colours` in this light. A display applies its own luminance curve: add no gamma."""
        return np.asarray(np.rint(self._dimmed(colours)), np.uint8)

    def keeping_lit(self, colours: NDArray[np.float64], curve: Curve) -> Bytes:
        """As `on`, but none so dim that a display with this curve would show nothing."""
        lit = self._dimmed(colours)
        strongest = np.maximum(lit.max(axis=-1, keepdims=True), 1e-9)
        return np.asarray(np.rint(lit * np.maximum(1, curve.faintest / strongest)), np.uint8)

    def _dimmed(self, colours: NDArray[np.float64]) -> NDArray[np.float64]:
        dimmed: NDArray[np.float64] = colours * (1 + (_WARM - 1) * self.warmth) * self.level
        return dimmed
