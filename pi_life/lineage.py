"""How hues are handed down. A hue is a place on a wheel of 256."""

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Bytes, Cells, Shape, bordered

_HUES = 256
_TURN = 2 * np.pi / _HUES
_ARROWS = np.exp(1j * _TURN * np.arange(_HUES))  # hues blend as arrows add: never to grey
_FAMILIES = 16  # slices of the wheel
_FAMILY_OF = np.arange(_HUES) * _FAMILIES // _HUES
_NEARNESS = np.exp(
    6 * np.cos(2 * np.pi / _FAMILIES * np.subtract(*np.indices((_FAMILIES,) * 2))) - 6
)
_PATCH = 16  # cells a side, of each family in a new board
_RARITY = 3  # a parent half as common has 2**3 times the say
_MOST_STRAYING = 30


def founding_hues(shape: Shape, rng: np.random.Generator) -> Bytes:
    """Families in patches with wavy borders, their hues spread evenly round the wheel."""
    down, across = (-(-side // _PATCH) for side in shape)
    patches = rng.permutation(down * across).reshape(down, across)
    hues = (patches + rng.random()) * _HUES / patches.size
    rows, columns = np.arange(shape[0])[:, None], np.arange(shape[1])
    sway_down, sway_across = ((_PATCH / 3 * np.sin(n / 4)).astype(int) for n in (columns, rows))
    patch = (rows + sway_down) // _PATCH % down, (columns + sway_across) // _PATCH % across
    return np.asarray(hues[patch], np.uint8)


def fresh_hue(cells: Cells, hues: Bytes, rng: np.random.Generator) -> int:
    """A hue from the part of the wheel that the board has least of."""
    family = np.argmin(_crowding(hues[cells]) + rng.random(_FAMILIES) / 2)
    return int((family + 0.5) * _HUES / _FAMILIES)


def inherited_hues(
    cells: Cells, hues: Bytes, births: NDArray[np.intp], wrap: bool, luck: NDArray[np.float64]
) -> Bytes:
    """The hues of the cells born at the flat indices `births`, each with a `luck` from 0 to 1.

    A plain average would end in one colour within hours. So a parent of a rare hue counts for
    more, and children stray from the blend: by a hair, or further as one hue nears a monopoly.
    """
    living = hues[cells]
    crowding = 1 + _crowding(living)
    weights = crowding**-_RARITY
    arrows = np.zeros(2 * _HUES, complex)  # the lower half is for the dead, who have no say
    arrows[_HUES:] = _ARROWS * weights[_FAMILY_OF]
    parents = bordered(hues + cells * np.uint16(_HUES), wrap)
    row = parents.shape[1]
    corners = births + 2 * (births // cells.shape[1])
    around = np.array([[0], [1], [2], [row], [row + 2], [2 * row], [2 * row + 1], [2 * row + 2]])
    blend = arrows.take(parents.take(around + corners)).sum(axis=0)
    straying = 1 + _MOST_STRAYING * (crowding.max() / (1 + living.size)) ** 3
    strayed = np.arctan2(blend.imag, blend.real) / _TURN + straying * (2 * luck - 1)
    children: Bytes = (strayed + (_HUES + 0.5)).astype(np.intp).astype(np.uint8)
    return children


def _crowding(hues: Bytes) -> NDArray[np.float64]:
    """For each family, how many of `hues` are in it or near it."""
    counts = np.bincount(hues // (_HUES // _FAMILIES), minlength=_FAMILIES)
    crowding: NDArray[np.float64] = _NEARNESS @ counts
    return crowding
