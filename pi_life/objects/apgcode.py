"""This module reads and writes apgcodes, Catagolue's codes for objects, such as xs4_33 (block).

The prefix is xs and a still life's population, xp and an oscillator's period, or xq and a
spaceship's. The rest is a picture, cut into strips of five rows with a z between them. Each column
of a strip is one digit in base 32, with its top cell as the lowest bit. Runs of empty columns are
shortened: w is two, x is three, and y0 to yz are 4 to 39.
"""

import re
from collections.abc import Iterable

import numpy as np

from pi_life.errors import InputError, printable
from pi_life.grid import MOST_BOARD_CELLS, MOST_BOARD_SIDE, Cells

_CODE = re.compile(r"x([spq])([1-9][0-9]{0,8})_([0-9a-z]+)", re.ASCII | re.IGNORECASE)
_MOST_LETTERS = 2000
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP_ROWS = 5
_ROW_VALUES = 1 << np.arange(_STRIP_ROWS)

_GAPS = {"w": "00", "x": "000"} | {f"y{digit}": "0" * (4 + n) for n, digit in enumerate(_DIGITS)}
_SHORT_FOR = {gap: short for short, gap in _GAPS.items()}
_SHORT_GAP, _LONG_GAP = re.compile("[wx]|y."), re.compile("0{2,39}")


def is_apgcode(text: str) -> bool:
    """Return whether text looks like an object code such as xs4_33. It may still be invalid."""
    return _CODE.fullmatch(text) is not None


def cells_of_apgcode(code: str) -> Cells:
    """Return the pattern that an object code such as xs4_33 describes, cropped to live cells."""
    match = _CODE.fullmatch(code)
    if not match:
        raise _refusal(code, "one looks like xs4_33, xp2_7 or xq4_153")
    if len(code) > _MOST_LETTERS:
        raise _refusal(code, f"it has more than {_MOST_LETTERS} letters")
    kind, number, picture = (part.lower() for part in match.groups())
    picture = _SHORT_GAP.sub(lambda short: _GAPS[short[0]], picture)
    if "y" in picture:
        raise _refusal(code, "its last y needs a letter or a digit after it")

    strips = picture.split("z")
    height, width = len(strips) * _STRIP_ROWS, max(map(len, strips))
    if max(height, width) > MOST_BOARD_SIDE or height * width > MOST_BOARD_CELLS:
        raise _refusal(code, "it is larger than any board")
    cells = np.zeros((len(strips), _STRIP_ROWS, width), bool)
    for block, strip in zip(cells, strips, strict=True):
        digits = np.array([_DIGITS.index(digit) for digit in strip], int)
        block[:, : len(strip)] = _ROW_VALUES[:, np.newaxis] & digits
    whole = cells.reshape(height, width)

    rows, columns = np.nonzero(whole)
    if not len(rows):
        raise _refusal(code, "it has no live cells")
    if kind == "s" and len(rows) != int(number):
        raise _refusal(code, f"it starts with xs{number} but has {len(rows)} live cells")
    return whole[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def picture_of(cells: Cells) -> str:
    """Encode a cropped pattern as the letters of its Catagolue code, such as the 33 in xs4_33."""
    height, width = cells.shape
    padded = np.zeros((height + -height % _STRIP_ROWS, width), int)
    padded[:height] = cells
    strips = (_ROW_VALUES @ padded.reshape(-1, _STRIP_ROWS, width)).tolist()
    picture = "z".join("".join([_DIGITS[n] for n in strip]).rstrip("0") for strip in strips)
    return _LONG_GAP.sub(lambda gap: _SHORT_FOR[gap[0]], picture)


def canonical(pictures: Iterable[str]) -> str:
    """Pick an object's standard code from all its encodings: the shortest, then alphabetical."""
    return min(pictures, key=lambda picture: (len(picture), picture))


def _refusal(code: str, cause: str) -> InputError:
    return InputError(f"'{printable(code)}' cannot be used as an apgcode: {cause}.")
