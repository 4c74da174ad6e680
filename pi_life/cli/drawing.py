"""Cells as text: each character is two of them, one above the other."""

import numpy as np

from pi_life.arrays import Cells

_BLOCK_OF_UPPER_AND_LOWER = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def half_block_lines(cells: Cells) -> list[str]:
    rows = np.pad(cells, [(0, len(cells) % 2), (0, 0)]).tolist()
    return [
        "".join(_BLOCK_OF_UPPER_AND_LOWER[pair] for pair in zip(upper, lower, strict=True)).rstrip()
        for upper, lower in zip(rows[0::2], rows[1::2], strict=True)
    ]
