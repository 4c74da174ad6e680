"""What is on each pin, for these settings."""

from pi_life.controls.wiring import control_pins
from pi_life.hub75.pins import panel_pins
from pi_life.hub75.settings import PanelSettings
from pi_life.settings.model import ControlSettings

HEADER_PIN_OF_GPIO = {
    0: 27, 1: 28, 2: 3, 3: 5, 4: 7, 5: 29, 6: 31, 7: 26, 8: 24, 9: 21, 10: 19, 11: 23, 12: 32,
    13: 33, 14: 8, 15: 10, 16: 36, 17: 11, 18: 12, 19: 35, 20: 38, 21: 40, 22: 15, 23: 16, 24: 18,
    25: 22, 26: 37, 27: 13,
}  # fmt: skip
_CONTROL_NAMES = ("knob A (CLK)", "knob B (DT)", "knob switch (SW)", "touch pad")
_ADAFRUIT_LABEL_OF_GPIO = {
    2: "SDA", 3: "SCL", 7: "CE1", 8: "CE0", 9: "MISO", 10: "MOSI", 11: "SCLK", 14: "TX", 15: "RX",
    19: "#19", 24: "#24", 25: "#25",
}  # fmt: skip


def signals(
    controls: ControlSettings, panel: PanelSettings, with_panel: bool = True
) -> dict[int, str]:
    """By GPIO number."""
    pins = {pin: f"panel {name}" for pin, name in panel_pins(panel).items()} if with_panel else {}
    wiring = control_pins(controls, panel) if controls.controls else None
    if wiring:
        pins.update(zip(wiring, _CONTROL_NAMES, strict=True))
    return pins


def wiring_table(controls: ControlSettings, panel: PanelSettings, with_panel: bool = True) -> str:
    on_adafruit_board = with_panel and panel.led_gpio_mapping.startswith("adafruit")
    labels = _ADAFRUIT_LABEL_OF_GPIO if on_adafruit_board else {}
    lines = [
        f"Wiring for the mapping {panel.led_gpio_mapping}:" if with_panel else "Wiring on a Pi:",
        f"  {'':<20} GPIO  header pin" + ("  on the Bonnet or HAT" if labels else ""),
    ]
    for pin, name in signals(controls, panel, with_panel).items():
        label = labels.get(pin, "") if name in _CONTROL_NAMES else ""
        lines.append(f"  {name:<20} {pin:>4} {HEADER_PIN_OF_GPIO[pin]:>11}  {label}".rstrip())
    lines.append("  Ground is on header pins 6, 9, 14, 20, 25, 30, 34 and 39.")
    lines.append("  Feed the knob and the pad 3.3 V, from header pin 1 or 17. Never 5 V.")
    if on_adafruit_board and panel.led_rows > 32:
        lines.append("  For 64 rows, solder the pad E under the board to the pad 8 (rarely 16).")
    return "\n".join(lines)
