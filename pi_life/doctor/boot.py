"""What the Pi's config.txt switches on."""

import re
from collections.abc import Iterator

from pi_life.system.machine import Machine

_PATH = "/boot/firmware/config.txt"
_USUAL_ONE_WIRE_PIN = 4
_ON = ("", "on", "1", "true", "yes", "y", "enable")


class BootConfig:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._lines = list(_lines_that_apply(machine))

    def is_on(self, *names: str) -> bool:
        """By the last line that sets any of `names`: "dtparam=spi=on", or "enable_uart=1"."""
        on = False
        for line in self._lines:
            parameters = line.removeprefix("dtparam=").removeprefix("device_tree_param=")
            for parameter in parameters.split(","):
                name, _, value = parameter.partition("=")
                if name in names:
                    on = value in _ON
        return on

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
    """Without comments and spaces, and less those under a heading for another model."""
    applies = True
    for line in machine.read(_PATH).lower().splitlines():
        line = "".join(line.partition("#")[0].split())
        if line in ("[all]", "[none]"):
            applies = line == "[all]"
        elif line.startswith("[pi0"):
            applies = "Pi Zero" in machine.model
        elif line.startswith("[pi"):
            applies = f"Pi {_first_digit(line)}" in machine.model
        elif line.startswith("[cm"):
            applies = f"Compute Module {_first_digit(line)}" in machine.model
        elif applies:
            yield line


def _first_digit(heading: str) -> str:
    return next(filter(str.isdigit, heading), "")
