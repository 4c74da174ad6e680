"""The pins of the knob and the pad, among those that the panel leaves. All are GPIO numbers."""

from typing import NamedTuple

from pi_life.errors import SettingError
from pi_life.hub75.pins import panel_pins
from pi_life.hub75.settings import PanelSettings
from pi_life.settings.model import ControlSettings

_USABLE_PINS = range(2, 28)  # 0 and 1 identify a HAT
_ALWAYS_PULLED_UP_PINS = (2, 3)


class Wiring(NamedTuple):
    pin_a: int
    pin_b: int
    pin_push: int
    pin_touch: int


USUAL = Wiring(16, 26, 21, 19)


def control_pins(controls: ControlSettings, panel: PanelSettings) -> Wiring | None:
    """The owner's pins, else the mapping's usual ones. None where the panel leaves no room."""
    taken = panel_pins(panel)
    free = [pin for pin in _USABLE_PINS if pin not in taken]
    asked = Wiring._make(getattr(controls, key) for key in Wiring._fields)
    given = {key: pin for key, pin in asked._asdict().items() if pin is not None}
    if len(free) < len(USUAL) and not given:
        return None
    wiring = _usual(panel)._replace(**given)
    for key, pin in (given | wiring._asdict()).items():  # the owner's own are named first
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
