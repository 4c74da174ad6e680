"""A quick look, at a whole stack of boards, for what may be a spaceship or a pulsar.

It goes by behaviour. After a round of 12 ticks, a spaceship is the same as before but 6 cells on,
and a pulsar is the same in the same place. So it looks for a short line of live cells that, with
all that touches it, has done one or the other. The census then says what is really there.

A stack is shaped (height, width, bytes), with a board in each bit. It is worked on as one flat
array, where a row's end meets the next row's start, so a ship is missed as it crosses a side edge.
"""

from typing import NamedTuple

import numpy as np

from pi_life.grid import Bytes

ROUND_TICKS = 12
_FLIGHT_CELLS = ROUND_TICKS // 2
_SHIP_LINE_CELLS = 4  # every phase of every ship has such a line, along its way
_PULSAR_LINE_CELLS = 3


class Suspects(NamedTuple):
    """Stacks, with a bit set at the first cell of each line that was found."""

    ships: Bytes
    pulsars: Bytes


def suspects(now: Bytes, two_ticks_ago: Bytes, a_round_ago: Bytes) -> Suspects:
    _, width, east = now.shape
    south, size = width * east, now.size
    # Each cell's window starts one cell to its north-west, and is as long as a ship's at most.
    length = size + (_SHIP_LINE_CELLS + 2) * south
    corner, flight = south + east, _FLIGHT_CELLS * south
    from_corner = _wrapped(now, -corner, length)
    before = _wrapped(a_round_ago, -corner - flight, length + 2 * flight)

    def line(plane: Bytes, cells: int, along: int) -> Bytes:
        return _combined(np.bitwise_and, plane[corner:], cells, along)[:size]

    def unchanged(cells: int, along: int, across: int, moved: int) -> Bytes:
        differs = from_corner ^ before[flight - moved :][:length]
        differs = _combined(np.bitwise_or, differs, cells + 2, along)
        return ~_combined(np.bitwise_or, differs, 3, across)[:size]

    ships = np.zeros(size, np.uint8)
    for along, across in ((east, south), (south, east)):
        one_way = unchanged(_SHIP_LINE_CELLS, along, across, _FLIGHT_CELLS * along)
        one_way |= unchanged(_SHIP_LINE_CELLS, along, across, -_FLIGHT_CELLS * along)
        ships |= one_way & line(from_corner, _SHIP_LINE_CELLS, along)

    pulsars = unchanged(_PULSAR_LINE_CELLS, east, south, 0)
    pulsars &= line(from_corner, _PULSAR_LINE_CELLS, east)
    pulsars &= ~two_ticks_ago.ravel()  # a blinker would have been there then, too
    return Suspects(ships.reshape(now.shape), pulsars.reshape(now.shape))


def _wrapped(stack: Bytes, start: int, length: int) -> Bytes:
    """So many bytes of the flat stack from `start`, going round its end as often as it takes."""
    flat = stack.ravel()
    first = flat[start % flat.size :]
    whole_times, rest = divmod(length - first.size, flat.size)
    return np.concatenate([first, *(flat for _ in range(whole_times)), flat[:rest]])


def _combined(operation: np.ufunc, plane: Bytes, cells: int, step: int) -> Bytes:
    """Each cell with the next ones, so many in all. Each pass doubles how many it has."""
    covered = 1
    while covered < cells:
        more = min(covered, cells - covered)
        plane = operation(plane[: -more * step], plane[more * step :])
        covered += more
    return plane
