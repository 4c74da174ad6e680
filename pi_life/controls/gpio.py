"""Read the knob and the pad. Pin callbacks only queue events, as an error there stops all input."""

import contextlib
import os
import tempfile
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from gpiozero import Device, DigitalInputDevice

from pi_life.controls.free_pins import Wiring
from pi_life.controls.intents import Gesture, Push, Touch, Turn
from pi_life.errors import DeviceError
from pi_life.settings.model import ControlSettings
from pi_life.system.files import MEMORY_FOLDER
from pi_life.system.machine import Machine

_BOUNCE_SECONDS = 0.01  # keep it short: lgpio delays each edge by this long

SendGesture = Callable[[Gesture], None]

_PHASES_CLOCKWISE = [(False, False), (True, False), (True, True), (False, True)]  # A, B closed


class Controls:
    """The open pins of the knob and the pad. Their events stop if this is garbage collected."""

    def __init__(
        self, factory: Any, wiring: Wiring, settings: ControlSettings, send: SendGesture
    ) -> None:
        self._send, self._reversed = send, settings.reverse_knob
        with contextlib.ExitStack() as devices:

            def opened(pin: int, **options: Any) -> Any:
                factory.pin(pin)  # a device that fails half made would keep its pin reserved
                device = DigitalInputDevice(pin, pin_factory=factory, **options)
                return devices.enter_context(device)

            a, b = opened(wiring.pin_a, pull_up=True), opened(wiring.pin_b, pull_up=True)
            switch = opened(wiring.pin_push, pull_up=True, bounce_time=_BOUNCE_SECONDS)
            pad_pulls_up = not settings.touch_active_high
            pad = opened(wiring.pin_touch, pull_up=pad_pulls_up, bounce_time=_BOUNCE_SECONDS)
            self._devices = devices.pop_all()

        self._quadrature = Quadrature(settings.edges_a_detent, a.is_active, b.is_active)
        _on_each_edge(a, partial(self._contact_changed, "a"))
        _on_each_edge(b, partial(self._contact_changed, "b"))
        _on_each_edge(switch, lambda down: send(Push(down)))
        _on_each_edge(pad, lambda down: send(Touch(down)))

    def close(self) -> None:
        self._devices.close()

    def _contact_changed(self, contact: str, closed: bool) -> None:
        detents = self._quadrature.detents(contact, closed)
        if detents:
            self._send(Turn(-detents if self._reversed else detents))


def _on_each_edge(device: Any, changed: Callable[[bool], None]) -> None:
    """Pass every change of a GPIO pin to a callback, so that fast knob turns are not missed."""
    device.when_activated = lambda: changed(True)
    device.when_deactivated = lambda: changed(False)


def open_controls(
    wiring: Wiring, settings: ControlSettings, machine: Machine, send: SendGesture
) -> Controls:
    try:
        return Controls(_pin_factory(), wiring, settings, send)
    except ImportError:
        raise
    except Exception as error:  # lgpio and gpiozero share no narrower class
        raise DeviceError(_cause_and_cure(str(error), wiring, machine)) from None


def _cause_and_cure(complaint: str, wiring: Wiring, machine: Machine) -> str:
    if "busy" in complaint:
        return (
            f"Another program, or an interface such as SPI, holds one of GPIO "
            f"{', '.join(map(str, wiring))}. Stop it: 'sudo gpioinfo' shows its name."
        )
    if not machine.gpio_chips:
        return "There is no /dev/gpiochip device, which the controls need."
    # Any chip will do: the header's varies on a Pi 5, and Pi OS gives all the same permissions.
    if not any(map(machine.may_write, machine.gpio_chips)):
        return (
            "This user may not open the pins. Use sudo, or run 'sudo adduser $USER gpio' and log "
            "in again. For the service: sudo systemctl restart pi-life"
        )
    return f"The pins did not open: {complaint}"


def _pin_factory() -> Any:
    """Return the GPIO backend that an environment variable names, or by default lgpio."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        Device.ensure_pin_factory()
        return Device.pin_factory
    return _lgpio_factory()  # gpiozero's own search would hide why a factory failed


@cache  # so that a second try needs no root: the chip is open already
def _lgpio_factory() -> Any:
    with tempfile.TemporaryDirectory(dir=MEMORY_FOLDER) as scratch, contextlib.chdir(scratch):
        import lgpio  # which makes a pipe in the working directory
    from gpiozero.pins.lgpio import LGPIOFactory

    for chip in range(32):  # the chip number of a Pi 5's header varies
        with contextlib.suppress(lgpio.error):
            handle = lgpio.gpiochip_open(chip)
            _status, _lines, _name, label = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
            if label == "pinctrl-rp1":
                return LGPIOFactory(chip=chip)
    return LGPIOFactory()


class Quadrature:
    def __init__(self, edges_a_detent: int, a_closed: bool, b_closed: bool) -> None:
        self._edges_a_detent = edges_a_detent
        self._closed = {"a": a_closed, "b": b_closed}
        self._edges_clockwise = 0  # since it last came to rest

    def detents(self, contact: str, closed: bool) -> int:
        """Return +1 or -1 when the knob has turned one notch, else 0, ignoring switch bounce."""
        before = self._phase()
        self._closed[contact] = closed
        phase = self._phase()
        if phase == (before + 1) % 4:
            self._edges_clockwise += 1
        elif phase == (before - 1) % 4:
            self._edges_clockwise -= 1
        if phase % self._edges_a_detent != 0:
            return 0
        edges, self._edges_clockwise = self._edges_clockwise, 0
        if edges == 0:
            return 0
        return 1 if edges > 0 else -1

    def _phase(self) -> int:
        return _PHASES_CLOCKWISE.index((self._closed["a"], self._closed["b"]))
