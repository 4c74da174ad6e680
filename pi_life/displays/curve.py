"""Model how much light a display gives for each pixel value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

_HEADROOM_LEVELS = 3  # above the first lit level, so that a colour's weaker channels light too

_PWM_BITS = 11
_FULL_DUTY = 2047


@dataclass(frozen=True)
class Curve:
    steps: tuple[int, ...]  # the least value, of 255, for each amount of light that it can give
    is_a_screen: bool = False  # on a screen in a lit room, a dim picture looks switched off

    @classmethod
    def of(cls, light_of_value: Sequence[int]) -> Self:
        brighter = (v for v in range(1, 256) if light_of_value[v] > light_of_value[v - 1])
        return cls((0, *brighter))

    @property
    def first_lit(self) -> int:
        """The lowest pixel value that gives any light, or 256 if none does."""
        return self.steps[1] if len(self.steps) > 1 else 256

    @property
    def faintest(self) -> int:
        """The lowest value to which a live cell's strongest colour channel may be dimmed."""
        return min(self.first_lit + _HEADROOM_LEVELS, 255)


SCREEN = Curve(tuple(range(256)), is_a_screen=True)


def share_of_full_light(lightness_percent: float) -> float:
    """Convert lightness to a fraction of full light by CIE 1931, as the panel driver does."""
    if lightness_percent <= 8:
        return lightness_percent / 902.3
    return ((lightness_percent + 16) / 116) ** 3


def duty(value: int, brightness_percent: int, pwm_bits: int) -> int:
    """Return how long an LED is on for a pixel value, out of 2047, at `pwm_bits` precision."""
    exact = round(_FULL_DUTY * share_of_full_light(value * brightness_percent / 255))
    smallest_step = 1 << (_PWM_BITS - pwm_bits)
    return exact - exact % smallest_step


def driver_curve(brightness_percent: int, pwm_bits: int) -> Curve:
    return Curve.of([duty(value, brightness_percent, pwm_bits) for value in range(256)])
