"""This module reads facts about the machine from Linux, and from the Pi's boot file, config.txt."""

import contextlib
import os
import re
import socket
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pi_life.errors import DeviceError

_PATH = "/boot/firmware/config.txt"
_USUAL_ONE_WIRE_PIN = 4
# These overlays use either no header pins, or pins that the doctor knows about.
_KNOWN_OVERLAYS = (
    *("vc4-kms-v3d", "vc4-fkms-v3d", "dwc2", "nospi10", "disable-", "miniuart-bt"),
    *("w1-gpio", "spi0", "i2c1", "uart0"),
)
_CLAIMS = "\0pi-life "  # the prefix of abstract socket names, which need no file
_ON = ("", "on", "1", "true", "yes", "y", "enable")

FORGETFUL_OVERLAY = (
    "The wall is saved only in memory, and a reboot will lose all that is new. Turn the overlay "
    "file system off in 'sudo raspi-config', under Performance Options."
)


class ClaimedError(DeviceError):
    """Another pi-life process is using this hardware."""


@dataclass(frozen=True)
class Machine:
    root: Path = Path("/")

    @property
    def model(self) -> str:
        return self.read("/proc/device-tree/model").strip("\0\n")

    @property
    def is_pi(self) -> bool:
        return self.model.startswith("Raspberry Pi")

    @property
    def is_pi_5(self) -> bool:
        return self.model.startswith(("Raspberry Pi 5", "Raspberry Pi Compute Module 5"))

    @property
    def has_mock_pins(self) -> bool:
        return os.environ.get("GPIOZERO_PIN_FACTORY", "").lower() == "mock"

    @property
    def modules(self) -> list[str]:
        return [line.partition(" ")[0] for line in self.read("/proc/modules").splitlines()]

    @property
    def gpio_chips(self) -> list[str]:
        return sorted(f"/dev/{chip.name}" for chip in self._at("/dev").glob("gpiochip*"))

    def has(self, path: str) -> bool:
        return os.path.exists(self._at(path))

    def read(self, path: str) -> str:
        """Return the file's text, or "" if it cannot be read."""
        try:
            return self._at(path).read_text(errors="replace")
        except OSError:
            return ""

    def may_write(self, path: str) -> bool:
        return os.access(self._at(path), os.R_OK | os.W_OK)

    def is_on_an_overlay_in_memory(self, folder: Path) -> bool:
        kind, options = self._mount_of(os.path.realpath(folder))
        upper = re.search(r"upperdir=([^,]+)", options) if kind == "overlay" else None
        return upper is not None and self._mount_of(upper[1])[0] == "tmpfs"

    def _mount_of(self, path: str) -> tuple[str, str]:
        """Return the type and the options of the file system that holds `path`."""
        mounts = [line.split() for line in reversed(self.read("/proc/mounts").splitlines())]
        around = [mount for mount in mounts if Path(path).is_relative_to(mount[1])]
        innermost = max(around, key=lambda mount: len(mount[1]), default=[""] * 4)
        return innermost[2], innermost[3]

    @contextlib.contextmanager
    def claim(self, what: str) -> Iterator[None]:
        """Reserve Pi hardware so that two walls cannot share it. It is freed even on a crash."""
        if not self.is_pi:
            yield
            return
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as claim:
            try:
                claim.bind(_CLAIMS + what)
            except OSError:
                raise ClaimedError(
                    f"Another pi-life has the {what}. Stop it first: sudo systemctl stop pi-life"
                ) from None
            yield

    def is_claimed(self, what: str) -> bool:
        with contextlib.suppress(ClaimedError), self.claim(what):
            return False
        return True

    def _at(self, path: str) -> Path:
        return self.root / path.lstrip("/")


class BootConfig:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._lines = list(_lines_that_apply(machine))

    def is_on(self, *names: str) -> bool:
        """Return whether an option is switched on in the Pi's boot file, config.txt."""
        on = False
        for line in self._lines:
            parameters = line.removeprefix("dtparam=").removeprefix("device_tree_param=")
            for parameter in parameters.split(","):
                name, _, value = parameter.partition("=")
                if name in names:
                    on = value in _ON
        return on

    def has_the_uart_on_the_header(self) -> bool:
        if self.is_on("enable_uart"):
            return True
        # On earlier models, uart0 is Bluetooth's.
        has_uart0 = self.is_on("uart0", "uart0_console") or self.has_overlay("uart0")
        return self._machine.is_pi_5 and has_uart0

    def has_overlay(self, start: str) -> bool:
        return any(name.startswith(start) for name in self._overlays())

    def other_hardware(self) -> list[str]:
        """Return the hardware enabled in the Pi's boot config whose GPIO pins we do not know."""
        others = [name for name in self._overlays() if not name.startswith(_KNOWN_OVERLAYS)]
        return [*others, "i2s"] if self.is_on("i2s") else others

    def _overlays(self) -> list[str]:
        return re.findall(r"^dtoverlay=([\w.-]+)", "\n".join(self._lines), re.MULTILINE)

    def one_wire_pins(self) -> list[int]:
        pins = []
        for line in self._lines:
            if line.startswith("dtoverlay=w1-gpio"):
                given = re.search(r"gpiopin=(\d+)", line)
                pins.append(int(given[1]) if given else _USUAL_ONE_WIRE_PIN)
        if not pins and "w1_gpio" in self._machine.modules:
            return [_USUAL_ONE_WIRE_PIN]
        return pins


def _lines_that_apply(machine: Machine) -> Iterator[str]:
    """Yield the boot config lines that apply to this model of Pi, without comments or spaces."""
    applies = True
    for line in machine.read(_PATH).lower().splitlines():
        line = "".join(line.partition("#")[0].split())
        if line in ("[all]", "[none]"):
            applies = line == "[all]"
        elif line.startswith("[pi0"):
            applies = "Pi Zero" in machine.model
        elif heading := re.match(r"\[(pi|cm)(\d+)", line):
            # [pi4] covers the Pi 400 and the Compute Module 4 too.
            family = "Module" if heading[1] == "cm" else "(Pi|Module)"
            applies = bool(re.search(f"{family} {heading[2]}", machine.model))
        elif applies:
            yield line
