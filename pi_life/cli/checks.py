"""These checks find the usual causes of a dark or flickering wall, and say how to fix each."""

import math
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pi_life.cli import devices
from pi_life.controls.free_pins import signals
from pi_life.displays.hub75.preflight import load_driver, uses_rio
from pi_life.displays.wled_device import Info, WledClient, cannot_dim
from pi_life.errors import DeviceError, InputError, printable
from pi_life.grid import size_text
from pi_life.settings import forms
from pi_life.settings.model import Settings
from pi_life.system.account import as_owner_of
from pi_life.system.files import nearest_existing
from pi_life.system.machine import FORGETFUL_OVERLAY, BootConfig, ClaimedError, Machine

_TRIAL_WRITE_BYTES = 2**20
_UNDER_VOLTAGE_NOW, _UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16  # in vcgencmd's answer


class Finding(NamedTuple):
    level: Literal["ok", "note", "fault"]
    text: str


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
    if settings.display.display in ("matrix", "piomatter"):
        yield from _panel(settings, machine)
    if settings.display.display == "wled":
        yield from _wled(settings.display.wled_host or "", settings.life.size)
    authority = settings.remotes.mqtt_ca
    if authority and not os.path.isfile(authority):
        yield Finding("fault", f"mqtt_ca: there is no file {authority}.")
    if machine.is_pi:
        yield from _pin_clashes(signals(settings.controls, settings.panel, with_panel), machine)
        if with_panel:
            yield _power()
        yield _controls(settings, machine)


def examine_state(folder: Path, machine: Machine) -> Finding:
    """Check that the wall can be saved, by writing a test file as the folder's owner."""
    # A test as root would mislead, because root can still write to a full SD card.
    try:
        with as_owner_of(folder), tempfile.TemporaryFile(dir=nearest_existing(folder)) as file:
            file.write(bytes(_TRIAL_WRITE_BYTES))
            file.flush()
    except OSError as error:
        return Finding("fault", f"The wall cannot be saved in {folder}: {error.strerror}.")
    if machine.is_on_an_overlay_in_memory(folder):
        return Finding("fault", FORGETFUL_OVERLAY)
    return Finding("ok", f"The wall can be saved in {folder}.")


def _panel(settings: Settings, machine: Machine) -> Iterator[Finding]:
    is_matrix = settings.display.display == "matrix"
    try:
        devices.check_display(settings, machine)
    except (DeviceError, InputError) as error:
        yield from (Finding("fault", line) for line in str(error).splitlines())
    else:
        yield Finding("ok", "The panel driver imports, and can drive this panel.")
        if is_matrix and uses_rio(settings.panel, machine, load_driver()):
            yield Finding(
                "note",
                "The driver uses RIO, which keeps one core busy. For PIO, leave led_rp1_rio "
                "unset, and with a driver from June 2026 on, set led_rp1_pio = 1.",
            )
    if is_matrix and machine.is_pi:
        yield from _cores(machine)


def _controls(settings: Settings, machine: Machine) -> Finding:
    if reason := devices.why_no_controls(settings, machine):
        return Finding("note", f"No knob or touch pad: {reason}")
    try:
        with devices.controls(settings, machine, lambda _gesture: None):
            if machine.is_claimed(devices.WAITING_FOR_THE_PINS):
                cure = "Restart it: sudo systemctl restart pi-life"
                return Finding("fault", f"The running wall has no knob or touch pad. {cure}")
            return Finding("ok", "The pins of the knob and the pad open.")
    except ClaimedError:  # a wall holds this claim only while its pins are open
        return Finding("ok", "The running wall has the pins of the knob and the pad open.")
    except DeviceError as error:
        return Finding("fault", f"No knob or touch pad: {error}")


def _pin_clashes(used: dict[int, str], machine: Machine) -> list[Finding]:
    faults, boot = [], BootConfig(machine)
    for name, pins, menu_entry in _interfaces_in_use(boot):
        clashing = ", ".join(f"GPIO {pin} ({used[pin]})" for pin in pins if pin in used)
        if clashing:
            fix = f"Turn it off in sudo raspi-config, under Interface Options, {menu_entry}"
            faults.append(
                Finding("fault", f"{name} is on, and takes {clashing}. {fix}, and reboot.")
            )
    if others := printable(", ".join(boot.other_hardware()), 200):
        text = f"config.txt also turns on {others}. Check that none takes a pin listed below."
        return [*faults, Finding("note", text)]
    return faults or [Finding("ok", "Nothing in config.txt takes a pin that the wall needs.")]


def _interfaces_in_use(boot: BootConfig) -> Iterator[tuple[str, list[int], str]]:
    """Yield the name, the pins and the raspi-config menu entry of each interface that is on."""
    yield "1-wire", boot.one_wire_pins(), "1-Wire"
    if boot.is_on("spi") or boot.has_overlay("spi0"):
        yield "SPI", [7, 8, 9, 10, 11], "SPI"
    if boot.is_on("i2c", "i2c_arm", "i2c1") or boot.has_overlay("i2c1"):
        yield "I2C", [2, 3], "I2C"
    if boot.has_the_uart_on_the_header():
        yield "The UART", [14, 15], "Serial Port"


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


def _wled(host: str, size: str | None) -> Iterator[Finding]:
    device = WledClient(host)
    try:
        device.ddp_address()
    except DeviceError as error:
        yield Finding("fault", f"The WLED at {device.name}: {error}. Check wled_host.")
        return
    try:
        yield _size_of_a_wled(f"The WLED at {device.name}", info := device.info(), size)
        if cannot_dim(info, config := device.config()):
            text = "WLED 16.0.0 cannot dim a panel of this size. Upgrade it to 16.0.1 or later."
            yield Finding("fault", text)
        for cure in config.cures():
            yield Finding(
                "fault", f"This can scramble the picture. In WLED's Sync Interfaces, {cure}."
            )
    except DeviceError as error:
        if size:  # with a size given, the receiver need not be a WLED
            yield Finding("note", f"Frames of {size} go to {device.name} unchecked: {error}.")
        else:
            yield Finding("fault", f"The WLED at {device.name}: {error}.")


def _size_of_a_wled(title: str, info: Info, size: str | None) -> Finding:
    if size and not info.leds.matrix:
        if math.prod(forms.size(size)) > info.leds.count:
            return Finding("fault", f"{title} has {info.leds.count} LEDs, too few for {size}.")
        return Finding("note", f"{title} is not set up as 2D, so it shows {size} as it is wired.")
    if size and forms.size(size) != info.shape():
        cure = f"so a size of {size} scrambles it. Leave size out."
        return Finding("fault", f"{title} is {size_text(info.shape())}, {cure}")
    return Finding("ok", f"{title} is {size_text(info.shape())}.")
