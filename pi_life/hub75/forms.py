"""The driver's settings that are text of a special form."""

import re

from pi_life.errors import InputError

_MAPPERS = (
    r"rotate:-?(0|90|180|270|360)",
    r"mirror(:[hv])?",
    r"u-mapper",
    r"v-mapper(:z)?",
    r"stacktorow(:[zf, ]*)?",
    r"remap:[0-9a-z,|]+",
)


def rgb_sequence(text: str) -> None:
    if sorted(text.upper()) != sorted("RGB"):
        raise InputError("Give R, G and B once each, as in RBG.")


def pixel_mappers(text: str) -> None:
    for mapper in filter(None, text.lower().split(";")):
        if not any(re.fullmatch(form, mapper) for form in _MAPPERS):
            raise InputError(
                "Give the driver's mappers, joined by semicolons: Rotate:90 (or 180, 270), "
                "Mirror:H (or V), U-mapper, V-mapper (or V-mapper:Z), StackToRow, Remap:..."
            )
