"""How much light rpi-rgb-led-matrix gives for each value in a frame."""

from pi_life.curve import Curve

_PWM_BITS = 11
_FULL_DUTY = 2047


def share_of_full_light(lightness_percent: float) -> float:
    """CIE 1931, with the driver's own constant for the straight part."""
    if lightness_percent <= 8:
        return lightness_percent / 902.3
    return ((lightness_percent + 16) / 116) ** 3


def duty(value: int, brightness_percent: int, pwm_bits: int) -> int:
    """Out of 2047. Fewer PWM bits drop the low ones."""
    exact = round(_FULL_DUTY * share_of_full_light(value * brightness_percent / 255))
    smallest_step = 1 << (_PWM_BITS - pwm_bits)
    return exact - exact % smallest_step


def driver_curve(brightness_percent: int, pwm_bits: int) -> Curve:
    return Curve.of([duty(value, brightness_percent, pwm_bits) for value in range(256)])
