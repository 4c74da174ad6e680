"""Finds what would make the panel driver crash, abort or harm the machine, before it starts."""

import importlib
import importlib.machinery
import socket
import sys
from collections.abc import Iterator
from types import ModuleType

from pi_life.errors import DeviceError, InputError
from pi_life.hub75.luminance import duty
from pi_life.hub75.pins import panel_pins
from pi_life.hub75.settings import PanelSettings
from pi_life.system.machine import Machine

DRIVER_PAGE = "https://github.com/hzeller/rpi-rgb-led-matrix"
_PULSING_PIN = 18
_CLAIM = "\0pi-life panel"  # a socket name that is in no folder


def load_driver() -> ModuleType:
    try:
        driver = importlib.import_module("rgbmatrix")
        driver.RGBMatrix, driver.RGBMatrixOptions  # noqa: B018 - a folder of that name imports too
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"The panel driver, rgbmatrix, does not import in {sys.executable} ({error}). "
            f"Install it for that Python, by its own README: {DRIVER_PAGE}"
        ) from None
    return driver


def cleared_driver(settings: PanelSettings, machine: Machine) -> ModuleType:
    """The driver, provided that it is safe to start."""
    panel_pins(settings)
    if not machine.is_pi and not (machine.has_mock_pins and not _is_compiled(load_driver())):
        raise InputError(
            "This is not a Raspberry Pi, and the panel driver would write to memory as if it "
            "were. Use --display window or --display terminal here."
        )
    driver = load_driver()
    if faults := list(obstacles(settings, machine, driver)):
        raise InputError("\n".join(faults))
    return driver


def obstacles(
    settings: PanelSettings, machine: Machine, driver: ModuleType | None
) -> Iterator[str]:
    """Each with its fix."""
    pulsing = (
        panel_pins(settings).get(_PULSING_PIN) == "OE"
        and not settings.led_no_hardware_pulse
        and not machine.is_pi_5
    )
    if pulsing and "snd_bcm2835" in machine.modules:
        yield (
            "The sound module snd_bcm2835 is loaded, and holds the timer that the panel needs. "
            "Set dtparam=audio=off in /boot/firmware/config.txt, blacklist the module and reboot "
            "('install.sh --tune-boot' does the first two), or set led_no_hardware_pulse."
        )
    if duty(255, settings.led_brightness, settings.led_pwm_bits) == 0:
        yield "So low a led_brightness with so few led_pwm_bits lights nothing. Raise either."
    if machine.is_pi_5 and settings.led_row_addr_type not in (None, 0, 2):
        yield "On a Pi 5 the driver takes only led_row_addr_type 0 or 2."
    if "u-mapper" in (settings.led_pixel_mapper or "").lower() and settings.led_chain % 2:
        yield "The U-mapper folds a chain in two, so led_chain must be an even number."
    devices = _devices(settings, machine, driver, pulsing)
    if machine.is_pi and not any(map(machine.may_write, devices)):
        yield f"The panel driver needs to write to {' or '.join(devices)}. Run it with sudo."


def claim_panel() -> socket.socket:
    """Two drivers would fight over the pins. The claim ends with the process, however it ends."""
    claim = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    try:
        claim.bind(_CLAIM)
    except OSError:
        claim.close()
        raise DeviceError(
            "Another pi-life has the panel. Stop it first: sudo systemctl stop pi-life"
        ) from None
    return claim


def _devices(
    settings: PanelSettings, machine: Machine, driver: ModuleType | None, pulsing: bool
) -> list[str]:
    if not machine.is_pi_5:
        return ["/dev/mem"] if pulsing else ["/dev/mem", "/dev/gpiomem"]
    rio_by_default = driver is not None and hasattr(driver.RGBMatrixOptions, "rp1_pio")
    rio = not settings.led_rp1_pio if rio_by_default else settings.led_rp1_rio
    return ["/dev/gpiomem0", "/dev/mem"] if rio else ["/dev/pio0"]


def _is_compiled(driver: ModuleType) -> bool:
    """The real driver is; a stand-in is plain Python."""
    file = getattr(sys.modules.get(driver.RGBMatrix.__module__), "__file__", None) or ""
    return file.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))
