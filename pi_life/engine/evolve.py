"""Runs a board forward, on whichever kind of plane is quicker at its size."""

import operator
import threading
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pi_life.arrays import Cells, Shape
from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import Edges, Rule, parse_rule
from pi_life.engine.sliced import LEAST_HEIGHT, LEAST_WIDTH, SlicedStepper
from pi_life.errors import InputError

_SLICED_FROM = 16_000  # cells; below this, numpy's cost per call outweighs its speed


def evolve(
    cells: ArrayLike, generations: int = 1, *, rule: str = "B3/S23", edges: Edges = "wrap"
) -> Cells:
    """The board after so many generations, as a new bool array.

    `cells` is any 2-D array, where non-zero is alive. `rule` is a Life-like rule such as
    "B36/S23", "23/36" or "highlife". `edges` is "wrap", or "dead" for a border that is always dead.
    """
    board = np.asarray(cells)
    if board.ndim != 2 or not board.size or board.dtype.kind not in "biuf":
        raise InputError(
            f"cells must be a 2-D array of numbers, at least 1x1, not {board.dtype} {board.shape}"
        )
    if operator.index(generations) < 0:
        raise InputError(f"generations must be 0 or more, not {generations}")
    if edges not in ("wrap", "dead"):
        raise InputError(f"edges must be 'wrap' or 'dead', not {edges!r}")
    stepper = _stepper(board.shape, parse_rule(rule), edges, threading.get_ident())
    return stepper.evolve(board.astype(bool, copy=False), int(generations))


@lru_cache(maxsize=4)
def _stepper(shape: Shape, rule: Rule, edges: Edges, _thread: int) -> PackedStepper | SlicedStepper:
    height, width = shape
    if height * width >= _SLICED_FROM and height >= LEAST_HEIGHT and width >= LEAST_WIDTH:
        return SlicedStepper(shape, rule, edges)
    return PackedStepper(shape, rule, edges)
