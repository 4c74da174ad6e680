"""Brightness and the warm tint of night, as the panel's driver will show them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Bytes
from pi_life.settings.model import Settings

_WARM = np.array([1.0, 0.8, 0.55])
_HEADROOM = 3  # above the first lit level, so that a colour is more than its strongest channel


@dataclass(frozen=True)
class Light:
    level: float  # 0 to 1
    warmth: float  # 0 to 1
    faintest: int  # what a live cell's strongest channel is held to

    @classmethod
    def of(cls, settings: Settings, night: float) -> "Light":
        """`night` runs from 0 by day to 1 at night."""
        by_night = min(settings.brightness, settings.night_brightness)
        percent = settings.brightness + (by_night - settings.brightness) * night
        faintest = first_lit(settings.led_brightness, settings.led_pwm_bits) + _HEADROOM
        return cls(percent / 100 * settings.on, night, min(faintest, 255))

    def on(self, colours: NDArray[np.float64], *, stay_lit: bool = True) -> Bytes:
        """`colours` in this light. The driver applies its own luminance curve: add no gamma."""
        lit = colours * (1 + (_WARM - 1) * self.warmth) * self.level
        if stay_lit:
            strongest = np.maximum(lit.max(axis=-1, keepdims=True), 1e-9)
            lit *= np.maximum(1, self.faintest / strongest)
        return np.asarray(np.rint(lit), np.uint8)


@cache
def first_lit(driver_brightness: int, pwm_bits: int) -> int:
    """The least value that lights an LED, by the driver's CIE 1931 curve. 256 if none does."""
    for value in range(256):
        lightness = value * driver_brightness / 255
        share = lightness / 902.3 if lightness <= 8 else ((lightness + 16) / 116) ** 3
        if round(2047 * share) >> (11 - pwm_bits):
            return value
    return 256
