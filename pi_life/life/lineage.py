"""This module passes hues from parents to new cells, on a colour wheel of 256 hues."""

import math

import numpy as np
from numpy.typing import NDArray

from pi_life.grid import Bytes, Cells, Shape, bordered

_HUES, _FAMILIES = 256, 16
_HUES_A_FAMILY = _HUES // _FAMILIES
_FAMILY_OF_HUE = np.arange(_HUES) // _HUES_A_FAMILY
_RADIANS_A_HUE = 2 * np.pi / _HUES
_ARROW_OF_HUE = np.exp(1j * _RADIANS_A_HUE * np.arange(_HUES))  # unit vectors never mix to grey

# How much one family crowds another: 1 for itself, 0.6 next door, and next to nothing opposite.
_FAMILIES_APART = np.subtract.outer(np.arange(_FAMILIES), np.arange(_FAMILIES))
_NEARNESS = np.exp(6 * np.cos(2 * np.pi / _FAMILIES * _FAMILIES_APART) - 6)

_PATCH_CELLS = 16  # the side of each patch of one hue on a new board
_RARITY_POWER = 3  # a parent half as common has 2**3 times the weight
_MOST_STRAYING_HUES = 30


def founding_hues(shape: Shape, rng: np.random.Generator) -> Bytes:
    """Return a new board's hues: wavy patches, spread evenly round the colour wheel."""
    height, width = shape
    down, across = math.ceil(height / _PATCH_CELLS), math.ceil(width / _PATCH_CELLS)
    patch_numbers = rng.permutation(down * across).reshape(down, across)
    patch_hues = (patch_numbers + rng.random()) * _HUES / patch_numbers.size
    rows, columns = np.ogrid[:height, :width]
    patch_rows = (rows + _wave(columns)) // _PATCH_CELLS % down
    patch_columns = (columns + _wave(rows)) // _PATCH_CELLS % across
    return np.asarray(patch_hues[patch_rows, patch_columns], np.uint8)


def fresh_hue(cells: Cells, hues: Bytes, rng: np.random.Generator) -> int:
    """Return a hue from the part of the colour wheel that the board has least of."""
    tie_breakers = rng.random(_FAMILIES) / 2
    family = int(np.argmin(_crowding(hues[cells]) + tie_breakers))
    return family * _HUES_A_FAMILY + _HUES_A_FAMILY // 2


def inherited_hues(
    cells: Cells, hues: Bytes, births: NDArray[np.intp], wraps: bool, lots: NDArray[np.float64]
) -> Bytes:
    """Return each newborn cell's hue, blended from its parents'. `lots` are random, from 0 to 1.

    A plain average would end in one colour within hours. So a parent of a rare hue counts for more,
    and children stray from the blend: slightly, or further as one hue takes over.
    """
    living = hues[cells]
    crowding = 1 + _crowding(living)
    say_of_family = crowding**-_RARITY_POWER
    arrow_of_hue = _ARROW_OF_HUE * say_of_family[_FAMILY_OF_HUE]

    around = _places_around(births, cells.shape[1])
    arrows = arrow_of_hue.take(bordered(hues, wraps).take(around))
    blend = arrows.sum(axis=0, where=bordered(cells, wraps).take(around))

    largest_share = crowding.max() / (1 + living.size)
    straying = 1 + _MOST_STRAYING_HUES * largest_share**3
    strayed = np.arctan2(blend.imag, blend.real) / _RADIANS_A_HUE + straying * (2 * lots - 1)
    children: Bytes = np.rint(strayed).astype(np.intp).astype(np.uint8)  # wraps round the wheel
    return children


def _places_around(places: NDArray[np.intp], width: int) -> NDArray[np.intp]:
    row = width + 2
    north_west = places + 2 * (places // width)  # each row above has gained two border cells
    offsets = np.array([0, 1, 2, row, row + 2, 2 * row, 2 * row + 1, 2 * row + 2])
    around: NDArray[np.intp] = offsets[:, np.newaxis] + north_west
    return around


def _wave(lines: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.asarray(_PATCH_CELLS / 3 * np.sin(lines / 4), np.intp)


def _crowding(hues: Bytes) -> NDArray[np.float64]:
    """Return, for each sixteenth of the colour wheel, how many of `hues` are in it or near it."""
    counts = np.bincount(hues // _HUES_A_FAMILY, minlength=_FAMILIES)
    crowding: NDArray[np.float64] = _NEARNESS @ counts
    return crowding
