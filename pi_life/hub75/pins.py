"""Which pins a panel takes."""

import math

from pi_life.errors import SettingError
from pi_life.hub75.mappings import MAPPINGS
from pi_life.hub75.settings import PanelSettings


def address_lines(panel: PanelSettings) -> int:
    """Each address lights two rows, one in each half of the panel."""
    return math.ceil(math.log2(panel.led_rows // 2))


def panel_pins(panel: PanelSettings) -> dict[int, str]:
    """The GPIO numbers that the driver takes, each with its signal."""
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
