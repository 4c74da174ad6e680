"""The usual causes of a dark or flickering wall, each with its fix."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pi_life.controls.pins import HEADER, control_pins, panel_pins
from pi_life.displays.preflight import load_driver, obstacles
from pi_life.errors import InputError
from pi_life.settings.model import Settings
from pi_life.system.files import nearest_existing
from pi_life.system.machine import Machine

_BOOT_CONFIG = "/boot/firmware/config.txt"
_MODEL_FILTERS = {"pi0": "Pi Zero", "pi": "Pi ", "cm": "Compute Module "}
_CONTROLS = ("knob A (CLK)", "knob B (DT)", "knob switch (SW)", "touch pad")


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "fault"]
    text: str


def examine(settings: Settings, machine: Machine) -> Iterator[Finding]:
    if machine.is_pi:
        yield Finding("ok", f"This is a {machine.model}.")
    else:
        yield Finding("note", "This is not a Raspberry Pi: the window and the terminal work here.")
    try:
        driver = load_driver()
        yield Finding("ok", "The panel driver imports.")
    except InputError as error:
        driver = None
        yield Finding("fault", str(error))
    yield from (Finding("fault", text) for text in obstacles(settings, machine, driver))
    if settings.mqtt_ca and not os.path.isfile(settings.mqtt_ca):
        yield Finding("fault", f"mqtt_ca: there is no file {settings.mqtt_ca}.")
    yield from _interfaces(_signals(settings), machine)
    if machine.is_pi:
        yield from _cores(machine)
        yield from _power()
        if settings.controls and not machine.may_write("/dev/gpiochip0"):
            yield Finding("fault", "The controls need /dev/gpiochip0. Use sudo, or the group gpio.")


def examine_state(folder: Path) -> Finding:
    if os.access(nearest_existing(folder), os.W_OK):
        return Finding("ok", f"The wall can be saved in {folder}.")
    return Finding("fault", f"{folder} is read-only or not yours, so nothing will be remembered.")


def _signals(settings: Settings) -> dict[int, str]:
    """What is on each pin in use."""
    pins = {pin: f"panel {name}" for pin, name in panel_pins(settings).items()}
    wiring = control_pins(settings) if settings.controls else None
    return pins | dict(zip(wiring or (), _CONTROLS, strict=False))


def wiring_table(settings: Settings) -> str:
    rows = [f"  {name:<20} {pin:>4} {HEADER[pin]:>11}" for pin, name in _signals(settings).items()]
    return "\n".join([
        f"Wiring for the mapping {settings.led_gpio_mapping}:",
        f"  {'':<20} GPIO  header pin",
        *rows,
        "  Ground is on header pins 6, 9, 14, 20, 25, 30, 34 and 39.",
        "  Feed the knob and the pad 3.3 V, from header pin 1 or 17. Never 5 V.",
    ])  # fmt: skip


def _interfaces(used: dict[int, str], machine: Machine) -> Iterator[Finding]:
    boot = "\n".join(_boot_lines(machine))
    one_wire = re.findall(r"(?m)^dtoverlay=w1-gpio(?:.*gpiopin=(\d+))?", boot)
    if not one_wire and "w1_gpio" in machine.modules:
        one_wire = [""]

    def switched_on(name: str) -> bool:
        values = re.findall(rf"(?m)(?:^|^dtparam=|^dtparam=.*,){name}(?:=(\w+))?(?:,|$)", boot)
        return bool(values) and values[-1] in ("", "on", "1", "true", "yes")

    clashes = 0
    for name, on, pins, menu in [
        ("1-wire", one_wire, [int(pin or 4) for pin in one_wire], "1-Wire"),
        ("SPI", switched_on("spi"), [7, 8, 9, 10, 11], "SPI"),
        ("I2C", switched_on("i2c(?:_arm|1)?"), [2, 3], "I2C"),
        ("The UART", switched_on("enable_uart"), [14, 15], "Serial Port"),
    ]:
        if on and (needed := [f"GPIO {pin} ({used[pin]})" for pin in pins if pin in used]):
            clashes += 1
            yield Finding(
                "fault",
                f"{name} is on, and takes {', '.join(needed)}. Turn it off in sudo raspi-config, "
                f"under Interface Options, {menu}, and reboot.",
            )
    if not clashes:
        yield Finding("ok", "1-wire, SPI, I2C and the UART leave the needed pins alone.")


def _boot_lines(machine: Machine) -> Iterator[str]:
    """The lines of config.txt, less those under a heading for another model."""
    applies = True
    for line in machine.read(_BOOT_CONFIG).lower().splitlines():
        line = "".join(line.partition("#")[0].split())
        if heading := re.fullmatch(r"\[(pi0|pi|cm)(\d?).*\]", line):
            applies = (
                _MODEL_FILTERS[heading[1]] + heading[2] * (heading[1] != "pi0") in machine.model
            )
        elif line in ("[all]", "[none]"):
            applies = line == "[all]"
        elif applies:
            yield line


def _cores(machine: Machine) -> Iterator[Finding]:
    if "3" in machine.read("/sys/devices/system/cpu/isolated"):
        yield Finding("ok", "Core 3 is kept for the panel.")
    elif "3" in machine.read("/sys/devices/system/cpu/present"):
        yield Finding(
            "note",
            "No core is isolated, so other work can make the panel flicker. Add isolcpus=3 to "
            "/boot/firmware/cmdline.txt ('install.sh --tune-boot' does), and reboot.",
        )


def _power() -> Iterator[Finding]:
    try:
        reply = subprocess.check_output(["vcgencmd", "get_throttled"], text=True, timeout=5)
        flags = int(reply.partition("=")[2], 16)
    except (OSError, subprocess.SubprocessError, ValueError):
        yield Finding("note", "The supply was not checked: 'vcgencmd get_throttled' did not run.")
        return
    if flags & (1 << 0 | 1 << 16):
        yield Finding(
            "fault",
            f"Under-voltage, {'now' if flags & 1 else 'since boot'}. Give the panels a 5 V supply "
            "of their own, with short thick wires, and the Pi its official one.",
        )
    else:
        yield Finding("ok", "The supply has held since boot.")
