"""Draw a test card that reveals wrong colours, a wrong way up and panels in the wrong order."""

import numpy as np
from numpy.typing import ArrayLike

from pi_life.displays.curve import Curve
from pi_life.grid import Frame, Shape, drawn

# What to look for, and what to do if it is not so: on a HUB75 panel, and on a WLED.
_SIGNS = [
    (
        "R in red, G in green and B in blue, at the bottom right",
        "set led_rgb_sequence",
        "set the colour order in WLED's LED Preferences",
    ),
    (
        "A white arrow that points up, at the top left",
        "put Rotate or Mirror in led_pixel_mapper",
        "set the first LED in WLED's 2D Configuration",
    ),
    (
        "A grey frame, and one unbroken yellow line from the bottom left to the top right",
        "check led_rows, led_cols, led_chain, led_parallel and led_pixel_mapper",
        "check WLED's 2D Configuration, and run 'pi-life doctor'",
    ),
    (
        "A very dim square beside the arrow, which is the least light that a live cell gets",
        "raise night_brightness until cells show at night",
        "raise WLED's own brightness, or else night_brightness until cells show at night",
    ),
]

_LIT = 110  # about an eighth of full light: easy on the eyes, and on a weak supply
_LETTERS = ("OO. O.O OO. O.O O.O", ".OO O.. O.O O.O .OO", "OO. O.O OO. O.O OO.")
_ARROW = "..O.. .OOO. O.O.O ..O.. ..O.."


def reading(is_wled: bool) -> str:
    lines = [f"- {sign}.\n  If not, {wled if is_wled else panel}." for sign, panel, wled in _SIGNS]
    return "\n".join(["The panel should show:", *lines])


def card(shape: Shape, curve: Curve) -> Frame:
    height, width = shape
    frame = np.full((height, width, 3), max(_LIT // 2, curve.faintest), np.uint8)
    frame[1:-1, 1:-1] = 0
    along = np.linspace(0, 1, max(shape))
    line = np.rint((1 - along) * (height - 1)).astype(int), np.rint(along * (width - 1)).astype(int)
    frame[line] = _LIT, _LIT, 0

    def write(picture: str, top: int, left: int, colour: ArrayLike, scale: int = 1) -> None:
        mask = np.kron(drawn(picture), np.ones((scale, scale), bool))
        area = frame[top : top + mask.shape[0], left : left + mask.shape[1]]
        area[:] = 0
        area[mask[: area.shape[0], : area.shape[1]]] = colour

    write(_ARROW, 2, 2, _LIT)
    write("OOO OOO OOO", 2, 8, curve.faintest)
    scale = max(1, min(height // 16, width // 32))
    for n, letter in enumerate(_LETTERS):
        top, left = max(0, height - 2 - 5 * scale), max(0, width - 1 - (3 - n) * 4 * scale)
        write(letter, top, left, _LIT * np.eye(3)[n], scale)
    return frame
