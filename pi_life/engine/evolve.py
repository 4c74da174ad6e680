"""This module runs boards forward, in whichever representation is quickest for their size."""

import math
import operator
import threading
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import Edges, Rule, parse_rule
from pi_life.engine.stack import Stack, boards_at_once, unfolded
from pi_life.engine.strips import LEAST_HEIGHT, LEAST_WIDTH, StripStepper
from pi_life.errors import InputError
from pi_life.grid import Cells, Shape

_STRIPS_FROM_CELLS = 12_000  # below this, numpy's cost per call outweighs its speed
_STACK_FROM_BOARDS = 5


def evolve(
    cells: ArrayLike, generations: int = 1, *, rule: str = "B3/S23", edges: Edges = "wrap"
) -> Cells:
    """Return the board after the given number of generations, as a new bool array.

    `cells` is any 2-D array, where non-zero is alive, or a stack of them, shaped (boards, height,
    width). `rule` is a Life-like rule such as "B36/S23", "23/36" or "highlife". `edges` is "wrap",
    or "dead" for a border that is always dead.
    """
    array = np.asarray(cells)
    if array.ndim not in (2, 3) or not array.size or array.dtype.kind not in "biuf":
        raise InputError(
            "cells must be a 2-D array of numbers, at least 1x1, or a stack of them, "
            f"not {array.dtype} {array.shape}"
        )
    if operator.index(generations) < 0:
        raise InputError(f"generations must be 0 or more, not {generations}")
    if edges not in ("wrap", "dead"):
        raise InputError(f"edges must be 'wrap' or 'dead', not {edges!r}")
    boards, generations = array.astype(bool, copy=False), int(generations)
    laws = boards.shape[-2:], parse_rule(rule), edges, threading.get_ident()
    if boards.ndim == 2:
        return _stepper(*laws).evolve(boards, generations)
    if len(boards) < _STACK_FROM_BOARDS:
        return np.array([_stepper(*laws).evolve(board, generations) for board in boards])
    stackfuls = math.ceil(len(boards) / boards_at_once(boards.shape[-2:]))
    return _stack(math.ceil(len(boards) / stackfuls), *laws).evolve(boards, generations)


@lru_cache(maxsize=4)
def _stepper(shape: Shape, rule: Rule, edges: Edges, _thread: int) -> PackedStepper | StripStepper:
    height, width = shape
    if height * width >= _STRIPS_FROM_CELLS and height >= LEAST_HEIGHT and width >= LEAST_WIDTH:
        return StripStepper(shape, rule, edges)
    return PackedStepper(shape, rule, edges)


@lru_cache(maxsize=2)
def _stack(boards: int, shape: Shape, rule: Rule, edges: Edges, _thread: int) -> Stack:
    return Stack(boards, *unfolded(shape), rule, edges)
