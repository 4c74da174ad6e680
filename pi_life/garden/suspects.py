"""This module scans many boards at once for cells that may belong to a rare object.

The scan goes by behaviour, not shape. An oscillator has a cell that was dead two ticks ago, in an
area that is just as it was some periods ago. A spaceship has a line of live cells that, with all
that touches it, has moved on at half a cell a tick. A slower check then identifies each find.

The boards share one array, shaped (height, width, bytes), with a board in each bit. The scan treats
each row's end as joined to the next row's start, so it may miss an object at a side edge.
"""

from collections.abc import Mapping

import numpy as np

from pi_life.grid import Bytes

ROUND_TICKS = 30
_SHIP_TICKS = 12
# These find every period up to 8, and 10, 12, 14, 15 and 30.
LOOKS_BACK_TICKS = (30, 28, 24, _SHIP_TICKS, 2, 0)
_FLIGHT_CELLS = _SHIP_TICKS // 2
_SHIP_LINE_CELLS = 4  # every phase of every common ship has such a line, along its way
PATCH_REACH_CELLS = 3


def suspects(by_ticks_ago: Mapping[int, Bytes]) -> list[Bytes]:
    """Return three masks of likely rare objects: periods dividing 30, other periods, spaceships.

    The masks are separate because pulsars (period 3) are so common that they would hide the rest.
    """
    now = by_ticks_ago[0]
    _, width, east = now.shape
    south, size = width * east, now.size

    def changed_since(ticks: int) -> Bytes:
        side, reach = 2 * PATCH_REACH_CELLS + 1, PATCH_REACH_CELLS * (south + east)
        differs = _wrapped(now ^ by_ticks_ago[ticks], -reach, size + 2 * reach)
        return _any_in_box(differs, (side, east), (side, south))

    # A ship's box starts one row and one column before its line, and has a cell to spare all round.
    corner, flight = south + east, _FLIGHT_CELLS * south
    length = size + (_SHIP_LINE_CELLS + 1) * corner + south
    present = _wrapped(now, -corner, length)
    earlier = _wrapped(by_ticks_ago[_SHIP_TICKS], -corner - flight, length + 2 * flight)
    ships = np.zeros(size, np.uint8)
    for along, across in ((east, south), (south, east)):
        lines = _combined(np.bitwise_and, present[corner:], _SHIP_LINE_CELLS, along)
        box = (_SHIP_LINE_CELLS + 2, along), (3, across)
        one_way, other_way = (
            _any_in_box(present ^ earlier[flight + moved :][:length], *box)[:size]
            for moved in (_FLIGHT_CELLS * along, -_FLIGHT_CELLS * along)
        )
        ships |= lines[:size] & ~(one_way & other_way)

    beating = (now & ~by_ticks_ago[2]).ravel()  # a blinker would have been there then, too
    usual = beating & ~changed_since(30)
    unusual = beating & ~(usual | changed_since(28) & changed_since(24))
    return [stack.reshape(now.shape) for stack in (usual, unusual, ships)]


def _any_in_box(plane: Bytes, *sides: tuple[int, int]) -> Bytes:
    """Mark each place at which a box with a set bit begins. Each side is (cells, step)."""
    for cells, step in sides:
        plane = _combined(np.bitwise_or, plane, cells, step)
    return plane


def _wrapped(stack: Bytes, start: int, length: int) -> Bytes:
    flat = stack.ravel()
    first = flat[start % flat.size :][:length]
    whole_times, rest = divmod(length - first.size, flat.size)
    return np.concatenate([first, *[flat] * whole_times, flat[:rest]])


def _combined(operation: np.ufunc, plane: Bytes, cells: int, step: int) -> Bytes:
    """Reduce each sliding window of an array with `operation`, such as bitwise or."""
    # A window holds `cells` items, spaced `step` apart.
    covered = 1
    while covered < cells:
        more = min(covered, cells - covered)
        plane = operation(plane[: -more * step], plane[more * step :])
        covered += more
    return plane
