"""The usual causes of a dark or flickering wall, each with its fix."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pi_life.controls.free_pins import signals
from pi_life.displays.hub75.preflight import (
    check_device,
    driver_devices,
    load_driver,
    obstacles,
    uses_rio,
)
from pi_life.displays.wled import WledClient
from pi_life.errors import DeviceError, InputError
from pi_life.grid import size_text
from pi_life.settings.model import PanelSettings, Settings
from pi_life.system.files import nearest_existing
from pi_life.system.machine import BootConfig, Machine

_UNDER_VOLTAGE_NOW, _UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16  # in vcgencmd's answer


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "fault"]
    text: str


class _Interface(NamedTuple):
    name: str
    pins: list[int]
    menu_entry: str  # in raspi-config


def has_panel(settings: Settings) -> bool:
    return settings.display.display in ("auto", "matrix", "piomatter")


def examine(settings: Settings, machine: Machine) -> Iterator[Finding]:
    with_panel = has_panel(settings)
    if machine.is_pi:
        yield Finding("ok", f"This is a {machine.model}.")
    elif with_panel:
        yield Finding(
            "note", "This is not a Raspberry Pi: the window, the terminal and WLED work here."
        )
    if settings.display.display == "piomatter":
        yield _piomatter(settings.panel, machine)
    elif with_panel:
        yield from _matrix(settings.panel, machine)
    authority = settings.remotes.mqtt_ca
    if authority and not os.path.isfile(authority):
        yield Finding("fault", f"mqtt_ca: there is no file {authority}.")
    if machine.is_pi:
        yield from _pin_clashes(signals(settings.controls, settings.panel, with_panel), machine)
        if with_panel:
            yield _power()
        if settings.controls.controls:
            yield from _gpio_access(machine)


def examine_state(folder: Path) -> Finding:
    if os.access(nearest_existing(folder), os.W_OK):
        return Finding("ok", f"The wall can be saved in {folder}.")
    return Finding("fault", f"{folder} is read-only or not yours, so nothing will be remembered.")


def _matrix(panel: PanelSettings, machine: Machine) -> Iterator[Finding]:
    try:
        driver = load_driver()
        yield Finding("ok", "The panel driver imports.")
    except InputError as error:
        driver = None
        yield Finding("fault", str(error))
    for obstacle in obstacles(panel, machine, driver):
        yield Finding("fault", obstacle)
    if not machine.is_pi:
        return
    try:
        check_device(driver_devices(panel, machine, driver), machine)
    except (DeviceError, InputError) as error:
        yield Finding("fault", str(error))
    if uses_rio(panel, machine, driver):
        yield Finding(
            "note",
            "The driver uses RIO, which keeps one core busy. For PIO, leave led_rp1_rio unset, "
            "and with a driver from June 2026 on, set led_rp1_pio = 1.",
        )
    yield from _cores(machine)


def _piomatter(panel: PanelSettings, machine: Machine) -> Finding:
    from pi_life.displays.hub75.piomatter import checked_piomatter

    try:
        checked_piomatter(panel, machine)
    except (DeviceError, InputError) as error:
        return Finding("fault", str(error))
    return Finding("ok", "Piomatter imports, and can drive this panel.")


def _gpio_access(machine: Machine) -> Iterator[Finding]:
    """Of any chip: the header's number varies on a Pi 5, and Pi OS gives all the same rights."""
    if not machine.gpio_chips:
        yield Finding("fault", "There is no /dev/gpiochip device, which the controls need.")
    elif not any(machine.may_write(chip) for chip in machine.gpio_chips):
        yield Finding("fault", "The controls may not open the pins. Use sudo, or the group gpio.")


def _pin_clashes(used: dict[int, str], machine: Machine) -> list[Finding]:
    faults = []
    for name, pins, menu_entry in _interfaces_in_use(BootConfig(machine)):
        clashing = ", ".join(f"GPIO {pin} ({used[pin]})" for pin in pins if pin in used)
        if clashing:
            fix = f"Turn it off in sudo raspi-config, under Interface Options, {menu_entry}"
            faults.append(
                Finding("fault", f"{name} is on, and takes {clashing}. {fix}, and reboot.")
            )
    return faults or [Finding("ok", "1-wire, SPI, I2C and the UART leave the needed pins alone.")]


def _interfaces_in_use(boot: BootConfig) -> Iterator[_Interface]:
    yield _Interface("1-wire", boot.one_wire_pins(), "1-Wire")
    if boot.is_on("spi"):
        yield _Interface("SPI", [7, 8, 9, 10, 11], "SPI")
    if boot.is_on("i2c", "i2c_arm", "i2c1"):
        yield _Interface("I2C", [2, 3], "I2C")
    if boot.is_on("enable_uart"):
        yield _Interface("The UART", [14, 15], "Serial Port")


def _cores(machine: Machine) -> Iterator[Finding]:
    if "3" in machine.read("/sys/devices/system/cpu/isolated"):
        yield Finding("ok", "Core 3 is kept for the panel.")
    elif "3" in machine.read("/sys/devices/system/cpu/present"):
        yield Finding(
            "note",
            "No core is isolated, so other work can make the panel flicker. Add isolcpus=3 to "
            "/boot/firmware/cmdline.txt ('install.sh --tune-boot' does), and reboot.",
        )


def _power() -> Finding:
    try:
        reply = subprocess.check_output(["vcgencmd", "get_throttled"], text=True, timeout=5)
        flags = int(reply.removeprefix("throttled="), 16)
    except (OSError, subprocess.SubprocessError, ValueError):
        return Finding("note", "The supply was not checked: 'vcgencmd get_throttled' did not run.")
    if not flags & (_UNDER_VOLTAGE_NOW | _UNDER_VOLTAGE_SINCE_BOOT):
        return Finding("ok", "The supply has held since boot.")
    when = "now" if flags & _UNDER_VOLTAGE_NOW else "since boot"
    return Finding(
        "fault",
        f"Under-voltage, {when}. Give the panels a 5 V supply of their own, with short thick "
        "wires, and the Pi its official one.",
    )


def examine_wled(host: str, size: str | None) -> Finding:
    device = WledClient(host)
    try:
        device.ddp_address()
        if size:
            return Finding("ok", f"Frames of {size} go to {device.name}, which sends no answer.")
        return Finding("ok", f"The WLED at {device.name} is {size_text(device.shape())}.")
    except DeviceError as error:
        return Finding("fault", f"The WLED at {device.name}: {error}. Check wled_host.")
