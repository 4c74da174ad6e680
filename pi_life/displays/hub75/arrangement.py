"""Work out where each chained LED panel sits on the wall, as the rpi-rgb-led-matrix driver does."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pi_life.errors import SettingError
from pi_life.grid import Shape
from pi_life.settings.model import PanelSettings

PixelNumbers: TypeAlias = NDArray[np.intp]

_FOLD_STEP_COLUMNS = 32  # the U-mapper rounds each arm down to a multiple of this


def wall_shape(panel: PanelSettings) -> Shape:
    """Return the wall's height and width in pixels, without starting the LED panel driver."""
    chain, parallel = panel.led_chain, panel.led_parallel
    height, width = panel.led_rows * parallel, panel.led_cols * chain
    for mapper in (panel.led_pixel_mapper or "").split(";"):
        match mapper.lower().split(":"):
            case ["rotate", degrees] if int(degrees) % 180:
                height, width = width, height
            case ["u-mapper"]:
                height, width = 2 * height, width // 2 - width // 2 % _FOLD_STEP_COLUMNS
            case ["v-mapper", *_]:
                height, width = height * chain // parallel, width * parallel // chain
            case ["stacktorow", *_]:
                height, width = height // parallel, width * parallel
            case ["remap", places]:
                width, height = map(int, places.partition("|")[0].split(","))
    return height, width


def places_in_chain(panel: PanelSettings) -> PixelNumbers:
    """Return where each wall pixel falls along the chain of panels, if laid out in one row."""
    columns = panel.led_cols * panel.led_chain
    places: PixelNumbers = np.arange(panel.led_rows * columns).reshape(panel.led_rows, columns)
    for mapper in filter(None, (panel.led_pixel_mapper or "").split(";")):
        match mapper.lower().split(":"):
            case ["rotate"]:
                pass
            case ["rotate", degrees]:
                places = np.rot90(places, int(degrees) // 90)
            case ["mirror"] | ["mirror", "h"]:
                places = np.fliplr(places)
            case ["mirror", "v"]:
                places = np.flipud(places)
            case ["u-mapper"]:
                places = _folded(places, panel.led_chain)
            case ["v-mapper"]:
                places = _stacked(places, panel.led_chain, zigzag=False)
            case ["v-mapper", "z"]:
                places = _stacked(places, panel.led_chain, zigzag=True)
            case _:
                raise _refusal(
                    f"{mapper.partition(':')[0]} needs the display matrix. "
                    "Here there are Rotate, Mirror, U-mapper and V-mapper."
                )
    return np.ascontiguousarray(places)


def _folded(places: PixelNumbers, chain: int) -> PixelNumbers:
    """Fold a row of panels into a U: the half nearer the Pi on top, the rest upside down."""
    if chain % 2:
        raise _refusal("the U-mapper folds a chain in two, so led_chain must be an even number.")
    middle = places.shape[1] // 2
    arm = middle - middle % _FOLD_STEP_COLUMNS
    if arm == 0:
        raise _refusal(
            f"the U-mapper needs {2 * _FOLD_STEP_COLUMNS} columns to fold. Put it before any other."
        )
    return np.vstack([places[:, middle : middle + arm], np.rot90(places[:, :arm], 2)])


def _stacked(places: PixelNumbers, chain: int, zigzag: bool) -> PixelNumbers:
    """Stack the panels, with the one nearest the Pi at the bottom and the right way up."""
    if places.shape[1] % chain:
        raise _refusal(
            f"the V-mapper cannot share {places.shape[1]} columns among {chain} panels. "
            "Put it before any other."
        )
    panels = np.hsplit(places, chain)
    if zigzag:
        for number in range(chain - 2, -1, -2):
            panels[number] = np.rot90(panels[number], 2)
    return np.vstack(panels)


def _refusal(cause: str) -> SettingError:
    return SettingError("led_pixel_mapper", cause)
