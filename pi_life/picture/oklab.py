"""Convert colours to and from Björn Ottosson's Oklab, in which equal steps look equal."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colours: TypeAlias = NDArray[np.float64]  # the last axis holds a colour's three channels

_CONES_OF_LINEAR_RGB = np.array([
    [0.4122214708, 0.5363325363, 0.0514459929],
    [0.2119034982, 0.6806995451, 0.1073969566],
    [0.0883024619, 0.2817188376, 0.6299787005],
])  # fmt: skip
_LAB_OF_CONES = np.array([
    [0.2104542553, 0.7936177850, -0.0040720468],
    [1.9779984951, -2.4285922050, 0.4505937099],
    [0.0259040371, 0.7827717662, -0.8086757660],
])  # fmt: skip
# Their inverses, written out because LAPACK would stay in memory.
_CONES_OF_LAB = np.array([
    [0.9999999985, 0.3963377922, 0.2158037581],
    [1.0000000089, -0.1055613423, -0.0638541748],
    [1.0000000547, -0.0894841821, -1.2914855379],
])  # fmt: skip
_LINEAR_RGB_OF_CONES = np.array([
    [4.0767416613, -3.3077115904, 0.2309699287],
    [-1.2684380041, 2.6097574007, -0.3413193963],
    [-0.0041960865, -0.7034186145, 1.7076147009],
])  # fmt: skip
_LIGHT_FROM_LIGHTNESS = 0.65


def lab_of(rgb: ArrayLike) -> Colours:
    """Convert sRGB colours, from 0 to 255, to Oklab."""
    share = np.asarray(rgb) / 255
    linear = np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)
    lab: Colours = np.cbrt(linear @ _CONES_OF_LINEAR_RGB.T) @ _LAB_OF_CONES.T
    return lab


def rgb_of(lab: Colours) -> Colours:
    """Convert Oklab to sRGB. Make a colour paler if need be, keeping its hue and lightness."""
    for _ in range(12):
        linear = (lab @ _CONES_OF_LAB.T) ** 3 @ _LINEAR_RGB_OF_CONES.T
        too_vivid = ((linear < -0.001) | (linear > 1.001)).any(axis=-1, keepdims=True)
        if not too_vivid.any():
            break
        lab = np.where(too_vivid, lab * [1, 0.93, 0.93], lab)
    linear = np.clip(linear, 0, 1)
    share = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(255 * share)


def lab_from(lightness: float, chroma: float, hue_degrees: NDArray[np.float64]) -> Colours:
    hue = np.radians(hue_degrees)
    a, b = chroma * np.cos(hue), chroma * np.sin(hue)
    return np.stack(np.broadcast_arrays(lightness, a, b), axis=-1)


def is_light(rgb: ArrayLike) -> bool:
    """Return whether this background is so light that cells must be drawn darker than it."""
    return bool(lab_of(rgb)[0] > _LIGHT_FROM_LIGHTNESS)
