"""From edges on the pins to gestures. The callbacks only enqueue: an exception would end them."""

import contextlib
import os
import tempfile
from collections.abc import Callable
from typing import Any

from gpiozero import Device, DigitalInputDevice

from pi_life.commands import Gesture, Push, Touch, Turn
from pi_life.controls.pins import Wiring
from pi_life.errors import DeviceError
from pi_life.settings.model import Settings

_BOUNCE = 0.01  # seconds; lgpio reports an edge only after this long, so it is all lag
_CLOCKWISE = [(False, False), (True, False), (True, True), (False, True)]  # A, B closed


class Quadrature:
    """Counts detents. gpiozero's own RotaryEncoder cannot count half steps."""

    def __init__(self, half_step: bool) -> None:
        self._period = 2 if half_step else 4
        self._phase = self._travel = 0

    def detents(self, a_closed: bool, b_closed: bool) -> int:
        """+1 or -1 on coming to rest in a new detent, else 0. Chatter cancels itself out."""
        phase = _CLOCKWISE.index((a_closed, b_closed))
        self._travel += (0, 1, 0, -1)[phase - self._phase]
        self._phase = phase
        if phase % self._period:
            return 0
        travel, self._travel = self._travel, 0
        return (travel > 0) - (travel < 0) if abs(travel) >= 2 else 0


class Controls:
    """Holds the pins' devices, which fall silent if nothing refers to them."""

    def __init__(
        self, factory: Any, wiring: Wiring, settings: Settings, send: Callable[[Gesture], None]
    ) -> None:
        self._send = send
        self._quadrature = Quadrature(settings.half_step)
        self._direction = -1 if settings.reverse_knob else 1

        with contextlib.ExitStack() as opened:

            def watch(pin: int, changed: Callable[[bool], None], **options: Any) -> bool:
                device = DigitalInputDevice(pin, pin_factory=factory, **options)
                opened.callback(device.close)
                device.when_activated = lambda: changed(True)
                device.when_deactivated = lambda: changed(False)
                return bool(device.is_active)

            # Each edge brings its own level. Reading the pins instead would be too late in a spin.
            self._closed = [False, False]
            self._closed[0] = watch(wiring.pin_a, lambda on: self._edge(0, on), pull_up=True)
            self._closed[1] = watch(wiring.pin_b, lambda on: self._edge(1, on), pull_up=True)
            self._quadrature.detents(*self._closed)
            watch(wiring.pin_push, lambda on: send(Push(on)), pull_up=True, bounce_time=_BOUNCE)
            pull_up = not settings.touch_active_high
            watch(
                wiring.pin_touch, lambda on: send(Touch(on)), pull_up=pull_up, bounce_time=_BOUNCE
            )
            self.close = opened.pop_all().close

    def _edge(self, line: int, closed: bool) -> None:
        self._closed[line] = closed
        if detents := self._quadrature.detents(*self._closed):
            self._send(Turn(detents * self._direction))


def open_controls(wiring: Wiring, settings: Settings, send: Callable[[Gesture], None]) -> Controls:
    try:
        return Controls(_pin_factory(), wiring, settings, send)
    except ImportError:
        raise
    except Exception as error:  # lgpio and gpiozero share no narrower class
        raise DeviceError(f"the pins did not open: {error}") from None


def _pin_factory() -> Any:
    """The one that the environment names, else lgpio: gpiozero's own search hides faults."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        Device.ensure_pin_factory()
        return Device.pin_factory
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        import lgpio  # which makes a pipe in the working directory
    from gpiozero.pins.lgpio import LGPIOFactory

    for chip in range(32):  # a Pi 5's header has moved from one number to another
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(chip)
            label = lgpio.gpio_get_chip_info(handle)[3]
            lgpio.gpiochip_close(handle)
            if label == "pinctrl-rp1":
                return LGPIOFactory(chip=chip)
    return LGPIOFactory()
