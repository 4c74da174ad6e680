"""What the knob is set to, shown without words."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pi_life.arrays import Cells, Frame, Place
from pi_life.curve import Curve
from pi_life.picture.light import Light

# From faint to strong. A cool blue, which sets them apart from the cells.
_INKS = np.array([[26.0, 36, 52], [58, 84, 120], [150, 200, 255]])


@dataclass(frozen=True, eq=False)
class Hint:
    kind: Literal["level", "upright level", "choice", "across", "down"]
    value: int = 0  # for a gauge: from 0 to `most`
    most: int = 1
    cursor: Place = (0, 0)
    ghost: Cells | None = None


def with_hint(frame: Frame, hint: Hint, light: Light, curve: Curve) -> Frame:
    faint, soft, strong = light.keeping_lit(_INKS, curve)
    if hint.kind in ("across", "down"):
        frame = frame - frame // np.uint8(4)
        row, column = frame[hint.cursor[0]], frame[:, hint.cursor[1]]
        moving, still = (column, row) if hint.kind == "across" else (row, column)
        np.maximum(still, faint, out=still)
        np.maximum(moving, soft, out=moving)
        frame[hint.cursor] = strong
        return frame

    if hint.ghost is None:
        frame = frame.copy()
    else:
        frame = frame // np.uint8(2)
        frame[hint.ghost] = strong
    gauge = frame[::-1, -1] if hint.kind == "upright level" else frame[-1]
    gauge[:] = faint
    if hint.kind == "choice":
        first, end = (n * len(gauge) // (hint.most + 1) for n in (hint.value, hint.value + 1))
        gauge[first : max(end, first + 1)] = strong
    else:
        tip = round(hint.value / hint.most * (len(gauge) - 1))
        gauge[:tip], gauge[tip] = soft, strong
    return frame
