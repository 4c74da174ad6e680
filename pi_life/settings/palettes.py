"""This module defines the built-in palettes, and checks those that an owner writes."""

from typing import Literal, TypeAlias

from msgspec import Struct

from pi_life.errors import InputError, printable
from pi_life.settings import forms

StyleName: TypeAlias = Literal["shades", "fate", "age", "lineage", "aurora"]

_MOST_COLOURS = 64


class Palette(Struct, frozen=True, forbid_unknown_fields=True):
    colours: tuple[str, ...]
    style: StyleName = "shades"
    trail: str | None = None


BUILT_IN = {
    "mist": Palette(("#8c8c8c", "#a0a0a0", "#b4b4b4")),
    "fate": Palette(("#006652", "#258800", "#9f8500", "#9f6300"), "fate"),
    "ember": Palette(("#ffd9a0", "#ffa03c", "#e66a1e", "#b43c1a", "#84281c"), "age", "#4a1a24"),
    "lineage": Palette(
        ("#e8705a", "#e0a03c", "#b0c044", "#52c070", "#2cbcb4", "#48a0e8", "#9484f0", "#d870c0"),
        "lineage",
    ),
    "aurora": Palette(
        ("#a98cff", "#6fa4ff", "#22ccee", "#2fe6b0", "#2cc4f5", "#c58cff", "#ff7d9c", "#f780d0"),
        "aurora",
    ),
}


def check_palette(palette: Palette) -> None:
    if not 1 <= len(palette.colours) <= _MOST_COLOURS:
        raise InputError(f"Give 1 to {_MOST_COLOURS} colours.")
    if palette.style == "fate" and len(palette.colours) != 4:
        raise InputError("The style 'fate' takes 4 colours: born, living, lonely, crowded.")
    if palette.trail and palette.style != "age":
        raise InputError("Only the style 'age' has a trail.")
    for text in (*palette.colours, palette.trail or "black"):
        try:
            forms.colour(text)
        except InputError as error:
            raise InputError(f"'{printable(text)}' is not a colour. {error}") from None
