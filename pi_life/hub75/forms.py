"""The driver's settings that are text of a special form."""

import re

from pi_life.errors import InputError

LACKED_BY_THE_BINDING = ("led_no_busy_waiting", "led_daemon")  # flags of the driver's C++ demos

_NUMBER = r"[-+]?[0-9]{1,6}"
_MAPPERS = {
    "rotate": rf"(:{_NUMBER})?",
    "mirror": r"(:[hv])?",
    "u-mapper": r"",
    "v-mapper": r"(:z)?",
    "stacktorow": r"(:[zf, ]*)?",
    "remap": rf":{_NUMBER},{_NUMBER}(\|{_NUMBER},{_NUMBER}[neswx])+\|?",
}
_EXAMPLES = (
    "Give the driver's mappers, joined by semicolons: Rotate:90 (or 180, 270), Mirror:H (or V), "
    "U-mapper, V-mapper (or V-mapper:Z), StackToRow, or Remap:128,32|0,0n|64,0s, which is the "
    "wall's size and then each panel's place and way up (n, e, s, w, or x for unused)."
)


def rgb_sequence(text: str) -> None:
    if sorted(text.upper()) != sorted("RGB"):
        raise InputError("Give R, G and B once each, as in RBG.")


def tidy_pixel_mappers(given: object) -> str:
    """Without the spaces that would make the driver pass a mapper over."""
    mappers = ["".join(mapper.split()).removesuffix(":") for mapper in str(given).split(";")]
    for mapper in filter(None, mappers):
        name, colon, argument = mapper.lower().partition(":")
        if name not in _MAPPERS or not re.fullmatch(_MAPPERS[name], colon + argument):
            raise InputError(_EXAMPLES)
        if name == "rotate" and int(argument or 0) not in range(-360, 721, 90):
            raise InputError(_EXAMPLES)
    return ";".join(filter(None, mappers))


def remapped_panels(mappers: str) -> list[int]:
    """How many panels each Remap places."""
    remaps = [mapper for mapper in mappers.lower().split(";") if mapper.startswith("remap")]
    return [remap.removesuffix("|").count("|") for remap in remaps]


def tidy_panel_type(given: object) -> str | None:
    """The driver's samples write "" for none."""
    name = str(given).upper()
    if name in ("FM6126A", "FM6127", ""):
        return name or None
    if name == "FM6126":
        raise InputError("Did you mean 'FM6126A'?")
    raise InputError("Only FM6126A and FM6127 chips need it. For any other, leave it unset.")
