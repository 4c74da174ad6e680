"""List the GPIO (BCM) pins that a panel uses, for each way of wiring it."""

import math
from typing import NamedTuple

from pi_life.errors import SettingError
from pi_life.settings.model import PanelSettings


class Chain(NamedTuple):
    R1: int
    G1: int
    B1: int
    R2: int
    G2: int
    B2: int


class PinMapping(NamedTuple):
    output_enable: int
    clock: int
    latch: int
    address: tuple[int, ...]  # A, B, C, D, E
    chains: tuple[Chain, ...]
    reserved: tuple[int, ...] = ()  # the driver sets these too, even if they are not wired


_FIRST = Chain(11, 27, 7, 8, 9, 10)
_SECOND = Chain(12, 5, 6, 19, 13, 20)
_THIRD = Chain(14, 2, 3, 26, 16, 21)
_ADAFRUIT = Chain(5, 13, 6, 12, 16, 23)
_CLASSIC_FIRST = Chain(17, 18, 22, 23, 24, 25)
_CLASSIC_THIRD = Chain(14, 2, 3, 15, 26, 21)

MAPPINGS = {
    "regular": PinMapping(18, 17, 4, (22, 23, 24, 25, 15), (_FIRST, _SECOND, _THIRD)),
    "adafruit-hat": PinMapping(4, 17, 21, (22, 26, 27, 20, 24), (_ADAFRUIT,), reserved=(18,)),
    "adafruit-hat-pwm": PinMapping(18, 17, 21, (22, 26, 27, 20, 24), (_ADAFRUIT,), reserved=(4,)),
    "regular-pi1": PinMapping(18, 17, 4, (22, 23, 24, 25, 15), (_FIRST,), reserved=(21,)),
    "classic": PinMapping(27, 11, 4, (7, 8, 9, 10), (_CLASSIC_FIRST, _SECOND, _CLASSIC_THIRD)),
    "classic-pi1": PinMapping(2, 3, 4, (7, 8, 9, 10), (_CLASSIC_FIRST,), reserved=(0, 1)),
}


def address_lines(panel: PanelSettings) -> int:
    """Return how many address lines the panel needs. Each address selects two rows."""
    return math.ceil(math.log2(panel.led_rows // 2))


def panel_pins(panel: PanelSettings) -> dict[int, str]:
    """Return the name of the signal on each GPIO pin that the panel driver uses."""
    name, mapping = panel.led_gpio_mapping, MAPPINGS[panel.led_gpio_mapping]
    if panel.led_parallel > len(mapping.chains):
        cause = f"the mapping {name} has one chain. Use led_chain, or the mapping regular."
        raise SettingError("led_parallel", cause)
    lines = address_lines(panel)
    if panel.led_row_addr_type:  # the other types use the lines in their own ways
        lines = len(mapping.address)
    elif lines > len(mapping.address):
        raise SettingError("led_rows", f"the mapping {name} has no E line: 32 rows at most.")

    pins = {mapping.output_enable: "OE", mapping.clock: "CLK", mapping.latch: "LAT"}
    pins.update(zip(mapping.address[:lines], "ABCDE", strict=False))
    for number, chain in enumerate(mapping.chains[: panel.led_parallel], 1):
        for signal, pin in chain._asdict().items():
            pins[pin] = f"{signal} of chain {number}" if panel.led_parallel > 1 else signal
    return pins | dict.fromkeys(mapping.reserved, "reserved")
