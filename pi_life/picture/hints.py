"""Draw over the board: the knob's icons and gauges, a QR code, and a ripple where a stamp lands."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pi_life.displays.curve import Curve
from pi_life.grid import Cells, Frame, Place, Shape, centre_of, drawn, placed
from pi_life.picture.light import Light, as_bytes
from pi_life.settings.model import KnobMode

_DIMMEST_LEVEL = 0.4  # however dim the wall is

# From faint to strong. A cool blue, which sets them apart from the cells.
_INKS = np.array([[26.0, 36, 52], [58, 84, 120], [150, 200, 255]])
_SWATCHES = np.array([[255.0, 110, 90], [110, 220, 110], [110, 150, 255]])
_ICONS = {
    "speed": drawn("O...O.. OO..OO. OOO.OOO OO..OO. O...O.."),
    "paused": drawn(".OO.OO. .OO.OO. .OO.OO. .OO.OO. .OO.OO."),
    "brightness": drawn("...O... .O...O. ..OOO.. O.OOO.O ..OOO.. .O...O. ...O..."),
    "palette": drawn("OO.OO.OO OO.OO.OO OO.OO.OO OO.OO.OO OO.OO.OO"),
    "pattern": drawn("..OO.. ..OO.. ....OO ....OO OOOOOO OOOOOO"),
    "phone": drawn("OOOOO O...O O...O O...O O...O OOOOO OO.OO"),
    "across": drawn("..O...O.. .O.....O. OOOOOOOOO .O.....O. ..O...O.."),
    "down": drawn("..O.. .OOO. O.O.O ..O.. O.O.O .OOO. ..O.."),
}
_BOARD_SIDE_CELLS_FOR_EACH_ICON_PIXEL = 64

_CODE_MARGIN_CELLS = 4
_CODE_LEVEL = 140  # about a fifth of a panel's light, for the sake of eyes and of a weak supply

RIPPLE_SECONDS = 1.1
_FIRST_RADIUS_CELLS, _LAST_RADIUS_CELLS = 2.0, 11.0
_HALF_WIDTH_CELLS = 1.6
_INK = np.array([120.0, 165, 220])
_OPACITY = 0.55


@dataclass(frozen=True, eq=False)
class Hint:
    kind: KnobMode | Literal["paused", "phone"]
    value: int = 0  # for a gauge: from 0 to `most`
    most: int = 1
    cursor: Place = (0, 0)
    ghost: Cells | None = None


def with_hint(art: Frame, hint: Hint, light: Light, curve: Curve) -> Frame:
    light = Light(max(light.level, _DIMMEST_LEVEL), light.warmth)
    faint, soft, strong = as_bytes(light.keeping_lit(_INKS, curve))
    if hint.kind in ("across", "down"):
        frame = art - art // np.uint8(4)
        _draw_icon(frame, hint, light, curve)
        row, column = frame[hint.cursor[0]], frame[:, hint.cursor[1]]
        moving, still = (column, row) if hint.kind == "across" else (row, column)
        still[:] = still // np.uint8(2) + faint
        moving[:] = moving // np.uint8(3) + soft
        frame[hint.cursor] = strong
        return frame

    frame = art.copy() if hint.ghost is None else art // np.uint8(3)
    _draw_icon(frame, hint, light, curve)
    if hint.ghost is not None:
        frame[hint.ghost] = strong
    gauge = frame[::-1, -1] if hint.kind == "brightness" else frame[-1]
    gauge[:] = faint
    if hint.kind in ("palette", "pattern"):
        first, end = (n * len(gauge) // (hint.most + 1) for n in (hint.value, hint.value + 1))
        gauge[first : max(end, first + 1)] = strong
    else:
        tip = round(hint.value / hint.most * (len(gauge) - 1))
        gauge[:tip], gauge[tip] = soft, strong
    return frame


def _draw_icon(frame: Frame, hint: Hint, light: Light, curve: Curve) -> None:
    """Draw the icon for the knob's setting at top left, on black to set it apart from the cells."""
    icon = _ICONS[hint.kind]
    plate = np.zeros((*icon.shape, 3))
    plate[:] = _INKS[-1]
    if hint.kind == "palette":
        plate[:] = _SWATCHES[np.arange(icon.shape[1]) // 3]
    pixels = as_bytes(light.keeping_lit(plate, curve))
    pixels[~icon] = 0
    pixels = np.pad(pixels, [(1, 1), (1, 1), (0, 0)])
    scale = max(1, min(frame.shape[:2]) // _BOARD_SIDE_CELLS_FOR_EACH_ICON_PIXEL)
    pixels = pixels.repeat(scale, axis=0).repeat(scale, axis=1)
    corner = frame[: pixels.shape[0], : pixels.shape[1]]
    corner[:] = pixels[: corner.shape[0], : corner.shape[1]]


def code_frame(dark: Cells, shape: Shape) -> Frame:
    """Return a frame that shows a QR code, at a fixed brightness so that a camera can read it."""
    scale = max(1, min(shape) // (len(dark) + 2 * _CODE_MARGIN_CELLS))
    plate = (
        np.pad(~dark, _CODE_MARGIN_CELLS, constant_values=True).repeat(scale, 0).repeat(scale, 1)
    )
    cut_down, cut_across = np.maximum(np.subtract(plate.shape, shape), 0) // 2
    lit = placed(plate[cut_down:, cut_across:], centre_of(shape), shape, wraps=False)
    frame = np.zeros((*shape, 3), np.uint8)
    frame[lit] = _CODE_LEVEL
    return frame


def with_ripple(art: Frame, centre: Place, progress: float, light: Light, curve: Curve) -> Frame:
    spread = 1 - (1 - progress) ** 2
    radius = _FIRST_RADIUS_CELLS + (_LAST_RADIUS_CELLS - _FIRST_RADIUS_CELLS) * spread
    opacity = _OPACITY * min(1, 8 * progress) * (1 - progress)
    reach = int(radius + _HALF_WIDTH_CELLS) + 1
    row, column = centre
    top, left = max(0, row - reach), max(0, column - reach)
    frame = art.copy()
    area = frame[top : row + reach + 1, left : column + reach + 1]
    rows, columns = np.ogrid[top : top + area.shape[0], left : left + area.shape[1]]
    off_the_ring = np.abs(np.hypot(rows - row, columns - column) - radius)
    cover = opacity * np.clip(1 - off_the_ring / _HALF_WIDTH_CELLS, 0, 1)
    area[:] = np.rint(area + (light.dimmed(_INK, curve) - area) * cover[..., np.newaxis])
    return frame
