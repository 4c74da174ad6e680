"""Which pins the panel takes, and which are left for the controls. All are GPIO (BCM) numbers."""

from typing import NamedTuple

from pi_life.settings.check import SettingError
from pi_life.settings.model import Settings


class _Mapping(NamedTuple):
    control: tuple[int, ...]  # OE, CLK, LAT
    address: tuple[int, ...]  # A, B, C, D, E
    chains: tuple[tuple[int, ...], ...]  # R1, G1, B1, R2, G2, B2
    also: tuple[int, ...] = ()  # driven or reset, though no wire of the panel need be on them


_FIRST, _SECOND, _THIRD = (11, 27, 7, 8, 9, 10), (12, 5, 6, 19, 13, 20), (14, 2, 3, 26, 16, 21)
_CLASSIC, _HAT = (17, 18, 22, 23, 24, 25), (5, 13, 6, 12, 16, 23)
MAPPINGS = {
    "regular": _Mapping((18, 17, 4), (22, 23, 24, 25, 15), (_FIRST, _SECOND, _THIRD)),
    "regular-pi1": _Mapping((18, 17, 4), (22, 23, 24, 25, 15), (_FIRST,), (21,)),
    "adafruit-hat": _Mapping((4, 17, 21), (22, 26, 27, 20, 24), (_HAT,), (18,)),
    "adafruit-hat-pwm": _Mapping((18, 17, 21), (22, 26, 27, 20, 24), (_HAT,), (4,)),
    "classic": _Mapping((27, 11, 4), (7, 8, 9, 10), (_CLASSIC, _SECOND, (14, 2, 3, 15, 26, 21))),
    "classic-pi1": _Mapping((2, 3, 4), (7, 8, 9, 10), (_CLASSIC,), (0, 1)),
}  # fmt: skip

# The header pin of each GPIO number, from 0 to 27.
HEADER = (27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15,
          16, 18, 22, 37, 13)  # fmt: skip
_USABLE = range(2, 28)  # 0 and 1 identify a HAT
_ALWAYS_PULLED_UP = (2, 3)


class Wiring(NamedTuple):
    pin_a: int
    pin_b: int
    pin_push: int
    pin_touch: int


USUAL = Wiring(16, 26, 21, 19)


def panel_pins(settings: Settings) -> dict[int, str]:
    """The pins that the driver takes, each with its signal."""
    name, mapping = settings.led_gpio_mapping, MAPPINGS[settings.led_gpio_mapping]
    if settings.led_parallel > len(mapping.chains):
        cause = f"the mapping {name} has one chain. Use led_chain, or the mapping regular."
        raise SettingError("led_parallel", cause)
    lines = max(2, (settings.led_rows // 2 - 1).bit_length())
    if settings.led_row_addr_type:  # the other types use the lines in their own ways
        lines = len(mapping.address)
    elif lines > len(mapping.address):
        raise SettingError("led_rows", f"the mapping {name} has no E line: 32 rows at most.")
    pins = dict(zip(mapping.control, ("OE", "CLK", "LAT"), strict=True))
    pins |= zip(mapping.address[:lines], "ABCDE", strict=False)
    for number, chain in enumerate(mapping.chains[: settings.led_parallel], 1):
        which = f" of chain {number}" * (settings.led_parallel > 1)
        pins |= zip(chain, (c + which for c in ("R1", "G1", "B1", "R2", "G2", "B2")), strict=True)
    return pins | dict.fromkeys(mapping.also, "reserved")


def control_pins(settings: Settings) -> Wiring | None:
    """The owner's pins, else the mapping's usual ones. None where the panel leaves no room."""
    taken = panel_pins(settings)
    free = [pin for pin in _USABLE if pin not in taken]
    given = {key: pin for key in Wiring._fields if (pin := getattr(settings, key)) is not None}
    if len(free) < len(USUAL) and not given:
        return None
    wiring = _usual(settings)._replace(**given)
    for key in sorted(Wiring._fields, key=lambda key: key not in given):
        pin = getattr(wiring, key)
        others = {p: other for other, p in wiring._asdict().items() if other != key}
        if pin in taken:
            fault = f"is the panel's ({taken[pin]}, mapping {settings.led_gpio_mapping})"
        elif pin in others:
            fault = f"is {others[pin]} as well"
        elif pin not in free:
            fault = "is kept for identifying a HAT"
        elif key == "pin_touch" and settings.touch_active_high and pin in _ALWAYS_PULLED_UP:
            fault = "is always pulled up, so it would read as a touch"
        else:
            continue
        spare = ", ".join(str(p) for p in free if p not in others and p != pin) or "none"
        raise SettingError(key, f"GPIO {pin} {fault}. Free pins: {spare}.")
    return wiring


def _usual(settings: Settings) -> Wiring:
    if settings.led_gpio_mapping.startswith("adafruit"):
        return Wiring(9, 11, 25, 19)
    if settings.led_gpio_mapping == "regular-pi1":
        return USUAL._replace(pin_push=20)
    return Wiring(16, 26, 3, 21) if settings.led_parallel > 1 else USUAL
