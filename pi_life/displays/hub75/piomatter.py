"""Drive HUB75 LED panels on a Pi 5 with a Bonnet or HAT, using Adafruit's Piomatter driver.

Piomatter sees one row of panels, so this module applies the layout, colour order and brightness.
"""

import contextlib
import importlib
import math
import sys
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from pi_life.displays.curve import Curve, duty
from pi_life.displays.hub75.arrangement import places_in_chain
from pi_life.displays.hub75.pins import address_lines
from pi_life.displays.hub75.preflight import check_device, is_compiled
from pi_life.errors import DeviceError, InputError, SettingError
from pi_life.grid import Bytes, Frame
from pi_life.settings.model import PanelSettings
from pi_life.system.machine import Machine

MODULE = "adafruit_blinka_raspberry_pi5_piomatter"
PACKAGE = "Adafruit-Blinka-Raspberry-Pi5-Piomatter"

_MOST_PLANES = 10  # of PWM bits
_FULL_DUTY = 1023
_OTHER_FULL_DUTY = 2047  # of rpi-rgb-led-matrix
_GAMMA = 2.2
_PULSE_OVERRUN_CLOCKS = 3  # the LEDs stay on while the PIO reads its next command
_QUEUED_FRAMES = 3  # the driver's show() blocks once this many are queued
_ROWS = (8, 16, 32, 64)  # powers of two, since the driver scans every possible address
_REFRESHES_FOR_DITHER_BITS = (0, 2, 4)  # refreshes over which the lowest planes are spread

# Piomatter cannot change these settings. Each has a reason, and the one value that is allowed.
_FIXED = {
    "led_parallel": ("drives one chain", 1),
    "led_multiplexing": ("has no multiplexing", 0),
    "led_row_addr_type": ("has only direct row addresses", 0),
    "led_panel_type": ("cannot wake such a panel's chips", None),
    "led_scan_mode": ("cannot interlace", 0),
    "led_inverse": ("cannot drive an inverse panel", False),
    "led_slowdown_gpio": ("has a fixed clock", 0),
    "led_pwm_lsb_nanoseconds": ("has a fixed clock", None),
    "led_limit_refresh": ("cannot limit its refresh rate", 0),
    "led_show_refresh": ("does not print its refresh rate", False),
    "led_rp1_rio": ("always uses PIO", 0),
    "led_rp1_pio": ("always uses PIO", 1),
}


class Piomatter:
    frame_rate = 25.0

    def __init__(self, driver: ModuleType, panel: PanelSettings) -> None:
        self._places = places_in_chain(panel)
        self._channels = ["RGB".index(colour) for colour in _rgb_sequence(panel)]
        self._input_for_value, self.curve = _levels(panel)
        self.shape = self._places.shape[0], self._places.shape[1]

        columns = panel.led_cols * panel.led_chain
        # The driver keeps this array's address, so it is only ever written in place.
        self._pixels = np.zeros((panel.led_rows * columns, 3), np.uint8)
        try:
            self._matrix = driver.PioMatter(
                colorspace=driver.Colorspace.RGB888Packed,
                pinout=driver.Pinout.AdafruitMatrixBonnet,
                framebuffer=self._pixels,
                geometry=driver.Geometry(
                    width=columns,
                    height=panel.led_rows,
                    n_addr_lines=address_lines(panel),
                    n_planes=_planes(panel),
                    n_temporal_planes=_temporal_planes(panel),
                ),
            )
        except RuntimeError as error:
            raise DeviceError(
                f"Piomatter did not start ({error}). Stop any other program that uses /dev/pio0, "
                "and bring the Pi's kernel and firmware up to date."
            ) from None

    def show(self, frame: Frame, background: object) -> None:
        self._pixels[self._places] = self._input_for_value[frame[..., self._channels]]
        try:
            self._matrix.show()
        except OSError as error:
            raise DeviceError(
                f"Piomatter could not send a frame to the panel ({error.strerror}). "
                "If that goes on, bring the Pi's kernel and firmware up to date and reboot."
            ) from None

    def close(self) -> None:
        self._pixels[:] = 0
        # show() only queues. One frame more than the queue holds, and the first has been sent.
        with contextlib.suppress(OSError):
            for _ in range(_QUEUED_FRAMES + 1):
                self._matrix.show()
        del self._matrix  # the destructor stops the refresh and lets go of the pins


def checked_piomatter(panel: PanelSettings, machine: Machine) -> ModuleType:
    """Return the Piomatter module without starting it, or raise if it is not safe to start."""
    if machine.is_pi and not machine.is_pi_5:
        raise SettingError(
            "display", f"piomatter needs a Pi 5, and this is a {machine.model}. Use matrix."
        )
    if not machine.is_pi and not (
        machine.has_mock_pins and not is_compiled(_load_driver().PioMatter)
    ):
        raise InputError(
            "This is not a Raspberry Pi, and Piomatter needs a Pi 5. "
            "Use --display window or --display terminal here."
        )
    _check_settings(panel)
    driver = _load_driver()
    if machine.is_pi:
        check_device(["/dev/pio0"], machine)  # without it the driver exits, from C
    return driver


def _check_settings(panel: PanelSettings) -> None:
    if panel.led_gpio_mapping != "adafruit-hat":
        raise SettingError(
            "led_gpio_mapping",
            f"the display piomatter takes only adafruit-hat, not {panel.led_gpio_mapping}. Set "
            "that for an unmodified Adafruit Bonnet or HAT. Other wiring needs the display matrix.",
        )
    for key, (lack, harmless) in _FIXED.items():
        if getattr(panel, key) not in (None, harmless):
            cause = f"Piomatter {lack}. Leave this unset, or use the display matrix."
            raise SettingError(key, cause)
    if panel.led_rows not in _ROWS:
        cause = "Piomatter takes 8, 16, 32 or 64 rows. Other panels need the display matrix."
        raise SettingError("led_rows", cause)
    if _temporal_planes(panel) >= _planes(panel):
        cause = f"Piomatter needs led_pwm_bits above {_temporal_planes(panel)} for that."
        raise SettingError("led_pwm_dither_bits", cause)
    _, curve = _levels(panel)
    if len(curve.steps) == 1:
        cause = "so low a value lights nothing. Raise it, or led_pwm_bits if that is set."
        raise SettingError("led_brightness", cause)
    places_in_chain(panel)


def _levels(panel: PanelSettings) -> tuple[Bytes, Curve]:
    """Return a table of pixel values for the Piomatter LED driver, and the light that each gives.

    The table matches our other driver's brightness. Without it, night is several times as bright.
    """
    clocks = _lit_clocks(panel)
    duties = [duty(value, panel.led_brightness, panel.led_pwm_bits) for value in range(256)]
    wanted_clocks = np.array(duties) * clocks[255] / _OTHER_FULL_DUTY
    nearest = np.abs(np.subtract.outer(wanted_clocks, clocks)).argmin(axis=1)
    return nearest.astype(np.uint8), Curve.of(clocks[nearest].tolist())


def _lit_clocks(panel: PanelSettings) -> NDArray[np.int_]:
    """Return how long the Piomatter driver lights an LED for each pixel value, in clock cycles.

    Each 1 bit is sent as a pulse that lasts slightly too long, so 3 is brighter than 4.
    """
    inputs = np.arange(256)
    duties = np.maximum(inputs, np.rint(_FULL_DUTY * (inputs / 255) ** _GAMMA).astype(int))
    planes, dithered = _planes(panel), _temporal_planes(panel)
    refreshes = max(dithered, 1)
    # It stretches all pulses until the longest lasts as long as a row takes to send.
    longest = max(2 ** (planes - 1) // refreshes, 2 ** (refreshes - 1))
    stretch = math.ceil(panel.led_cols * panel.led_chain / longest)
    clocks = np.zeros(256, np.int_)
    for plane in range(planes):
        is_lit = (duties >> (_MOST_PLANES - planes + plane)) & 1
        pulses = 1 if plane < dithered else refreshes
        clocks += is_lit * (stretch * 2**plane + pulses * _PULSE_OVERRUN_CLOCKS)
    return clocks


def _planes(panel: PanelSettings) -> int:
    return min(panel.led_pwm_bits, _MOST_PLANES)


def _temporal_planes(panel: PanelSettings) -> int:
    """Return how many low brightness bits to dither: none by default, as dim light needs them."""
    return _REFRESHES_FOR_DITHER_BITS[panel.led_pwm_dither_bits or 0]


def _rgb_sequence(panel: PanelSettings) -> str:
    """Return the colours that the red, green and blue wires really light, such as "RBG"."""
    return (panel.led_rgb_sequence or "RGB").upper()


def _load_driver() -> ModuleType:
    try:
        driver = importlib.import_module(MODULE)
        driver.PioMatter, driver.Geometry  # noqa: B018 - a folder of that name imports too
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"Piomatter does not import ({error}). On 64-bit Pi OS, install pi-life's extra "
            f"'piomatter', or run: {sys.executable} -m pip install {PACKAGE}. "
            "For the service, run install.sh again."
        ) from None
    return driver
