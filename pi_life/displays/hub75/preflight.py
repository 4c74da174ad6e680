"""Find what would make the panel driver crash, abort or harm the machine, before it starts."""

import importlib
import importlib.machinery
import sys
from collections.abc import Iterator
from types import ModuleType

from pi_life.displays.curve import duty
from pi_life.displays.hub75.pins import panel_pins
from pi_life.errors import DeviceError, InputError
from pi_life.settings.forms import remapped_panels
from pi_life.settings.model import PanelSettings
from pi_life.system.machine import Machine

DRIVER_PAGE = "https://github.com/hzeller/rpi-rgb-led-matrix"
_PULSING_PIN = 18
_MOST_SLOWDOWN_OF_OLDER_DRIVERS = 10
_PIO_DEVICE = "/dev/pio0"
_SOUND_BLACKLIST = "/etc/modprobe.d/pi-life.conf"  # from install.sh --tune-boot


def load_driver() -> ModuleType:
    try:
        driver = importlib.import_module("rgbmatrix")
        driver.RGBMatrix, driver.RGBMatrixOptions  # noqa: B018 - a folder of that name imports too
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"The panel driver, rgbmatrix, does not import in {sys.executable} ({error}). "
            f"Install it by its own README, {DRIVER_PAGE}, with '{sys.executable} -m pip' "
            "for pip. For the service, then run install.sh again."
        ) from None
    return driver


def checked_driver(settings: PanelSettings, machine: Machine) -> ModuleType:
    """Return the panel driver's module, or raise if it is not safe to start."""
    panel_pins(settings)
    if not machine.is_pi and not (
        machine.has_mock_pins and not is_compiled(load_driver().RGBMatrix)
    ):
        raise InputError(
            "This is not a Raspberry Pi, and the panel driver would write to memory as if it "
            "were. Use --display window or --display terminal here."
        )
    driver = load_driver()
    if faults := list(_obstacles(settings, machine, driver)):
        raise InputError("\n".join(faults))
    if machine.is_pi:
        check_device(_driver_devices(settings, machine, driver), machine)
    return driver


def _obstacles(settings: PanelSettings, machine: Machine, driver: ModuleType) -> Iterator[str]:
    if _uses_pulses(settings, machine) and "snd_bcm2835" in machine.modules:
        yield (
            "The sound module snd_bcm2835 is loaded, and holds the timer that the panel needs. "
            + _sound_fix(machine)
        )
    if duty(255, settings.led_brightness, settings.led_pwm_bits) == 0:
        yield "So low a led_brightness with so few led_pwm_bits lights nothing. Raise either."
    if not _is_newer(driver):
        yield from _limits_of_older_drivers(settings, machine)
    if uses_rio(settings, machine, driver) and settings.led_gpio_mapping == "regular-pi1":
        yield "On a Pi 5 the mapping regular-pi1 lights nothing through RIO. Use regular."
    if "u-mapper" in (settings.led_pixel_mapper or "").lower() and settings.led_chain % 2:
        yield "The U-mapper folds a chain in two, so led_chain must be an even number."
    panels = settings.led_chain * settings.led_parallel
    for placed in remapped_panels(settings.led_pixel_mapper or ""):
        if placed != panels:
            yield f"Remap places {placed} panels, and led_chain and led_parallel make {panels}."


def check_device(paths: list[str], machine: Machine) -> None:
    """Raise an error unless the LED driver can write to at least one of these device files."""
    # A missing file may appear later, so it raises DeviceError, which makes systemd retry.
    present = [path for path in paths if machine.has(path)]
    if not present:
        advice = "Its kernel module may not have loaded yet."
        if _PIO_DEVICE in paths:
            advice += (
                " If it stays away, the kernel or the firmware is too old: run "
                "'sudo apt update', 'sudo apt full-upgrade' and 'sudo rpi-eeprom-update -a', "
                "and reboot."
            )
        raise DeviceError(f"There is no {' or '.join(paths)}, which the panel needs. {advice}")
    if not any(machine.may_write(path) for path in present):
        fix = "Run it with sudo" if present == ["/dev/mem"] else "Join the group gpio, or use sudo"
        raise InputError(
            f"The panel driver may not write to {' or '.join(present)}. {fix}. "
            "For the service, run install.sh again: it gives each display the rights it needs."
        )


def _driver_devices(settings: PanelSettings, machine: Machine, driver: ModuleType) -> list[str]:
    if uses_rio(settings, machine, driver):
        return ["/dev/gpiomem0", "/dev/mem"]
    if machine.is_pi_5:
        return [_PIO_DEVICE]
    return ["/dev/mem"] if _uses_pulses(settings, machine) else ["/dev/mem", "/dev/gpiomem"]


def uses_rio(settings: PanelSettings, machine: Machine, driver: ModuleType) -> bool:
    """Return whether the LED driver will use the Pi 5's RIO (direct pin access), as new ones do."""
    if not machine.is_pi_5:
        return False
    if _is_newer(driver):
        return not settings.led_rp1_pio
    return bool(settings.led_rp1_rio)


def _uses_pulses(settings: PanelSettings, machine: Machine) -> bool:
    return (
        panel_pins(settings).get(_PULSING_PIN) == "OE"
        and not settings.led_no_hardware_pulse
        and not machine.is_pi_5
    )


def _sound_fix(machine: Machine) -> str:
    if machine.has(_SOUND_BLACKLIST):
        return "It is turned off from the next boot, so reboot."
    return (
        "Set dtparam=audio=off in /boot/firmware/config.txt, blacklist the module and reboot "
        "('install.sh --tune-boot' does the first two), or set led_no_hardware_pulse."
    )


def _limits_of_older_drivers(settings: PanelSettings, machine: Machine) -> Iterator[str]:
    if machine.is_pi_5 and settings.led_row_addr_type not in (None, 0, 2):
        yield "On a Pi 5 this driver takes only led_row_addr_type 0 or 2. Install a newer one."
    if (settings.led_slowdown_gpio or 0) > _MOST_SLOWDOWN_OF_OLDER_DRIVERS:
        yield (
            f"This driver takes a led_slowdown_gpio of {_MOST_SLOWDOWN_OF_OLDER_DRIVERS} at most. "
            "Lower it, or install a newer driver."
        )


def _is_newer(driver: ModuleType) -> bool:
    """Return whether the LED driver, which has no version number, is from June 2026 or later."""
    return hasattr(driver.RGBMatrixOptions, "rp1_pio")


def is_compiled(driver_class: type) -> bool:
    """Return whether the LED driver is the real, compiled one, not an imitation in Python."""
    file = getattr(sys.modules.get(driver_class.__module__), "__file__", None) or ""
    return file.endswith(tuple(importlib.machinery.EXTENSION_SUFFIXES))
