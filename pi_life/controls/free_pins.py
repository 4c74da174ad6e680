"""Choose GPIO pins for the knob and the pad from those that the LED panel does not use."""

from typing import NamedTuple

from pi_life.displays.hub75.pins import panel_pins
from pi_life.errors import SettingError
from pi_life.settings.model import ControlSettings, PanelSettings

_USABLE_PINS = range(2, 28)  # 0 and 1 identify a HAT
_ALWAYS_PULLED_UP_PINS = (2, 3)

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


class Wiring(NamedTuple):
    pin_a: int
    pin_b: int
    pin_push: int
    pin_touch: int


USUAL = Wiring(16, 26, 21, 19)


def control_pins(controls: ControlSettings, panel: PanelSettings) -> Wiring | None:
    """Return the pins for the knob and the pad, or None if the LED panel leaves too few free."""
    taken = panel_pins(panel)
    free = [pin for pin in _USABLE_PINS if pin not in taken]
    asked = Wiring._make(getattr(controls, key) for key in Wiring._fields)
    given = {key: pin for key, pin in asked._asdict().items() if pin is not None}
    if len(free) < len(USUAL) and not given:
        return None
    wiring = _usual(panel)._replace(**given)
    for key, pin in (given | wiring._asdict()).items():  # check the configured pins first
        others = {p: other for other, p in wiring._asdict().items() if other != key}
        if pin in taken:
            fault = f"is the panel's ({taken[pin]}, mapping {panel.led_gpio_mapping})"
        elif pin in others:
            fault = f"is {others[pin]} as well"
        elif pin not in free:
            fault = "is kept for identifying a HAT"
        elif key == "pin_touch" and controls.touch_active_high and pin in _ALWAYS_PULLED_UP_PINS:
            fault = "is always pulled up, so it would read as a touch"
        else:
            continue
        spare = ", ".join(str(p) for p in free if p not in others and p != pin) or "none"
        raise SettingError(key, f"GPIO {pin} {fault}. Free pins: {spare}.")
    return wiring


def _usual(panel: PanelSettings) -> Wiring:
    if panel.led_gpio_mapping.startswith("adafruit"):
        return Wiring(9, 11, 25, 19)
    if panel.led_gpio_mapping == "regular-pi1":
        return USUAL._replace(pin_push=20)
    return Wiring(16, 26, 3, 21) if panel.led_parallel > 1 else USUAL


def signals(
    controls: ControlSettings, panel: PanelSettings, with_panel: bool = True
) -> dict[int, str]:
    """Return what each GPIO pin is used for by the panel, knob or pad, by pin number."""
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
        lines.append("  For 64 rows, bridge E to 8 (rarely 16) with solder, under the board.")
    return "\n".join(lines)
