"""From runs of live cells to an array, a piece at a time so that a huge file stays cheap."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Cells, Place

MOST_CELLS = 16_000_000
_PIECE = 1 << 17  # bytes; `_fill` counts overlaps in 8 bits, so 8 MB may be 127 pieces at most
_MOST_DIGITS = 12

Numbers = NDArray[np.int64]


class Runs(NamedTuple):
    rows: Numbers
    columns: Numbers
    lengths: Numbers


class BoxError(Exception):
    """The live cells make no box, or too large a one."""


def cells_of(pieces: Callable[[], Iterator[Runs]]) -> tuple[Cells, Place]:
    """The live cells' box and its top left corner. The box is measured before it is made."""
    corners = [
        (rows.min(), columns.min(), rows.max() + 1, (columns + lengths).max())
        for rows, columns, lengths in pieces()
        if rows.size
    ]
    if not corners:
        raise BoxError("no live cells")
    top, left, _, _ = np.min(corners, axis=0).tolist()
    _, _, bottom, right = np.max(corners, axis=0).tolist()
    height, width = bottom - top, right - left
    if height * width > MOST_CELLS:
        raise BoxError(
            f"too large: it spans {width:,} x {height:,} cells, and the limit is a box of "
            f"{MOST_CELLS // 10**6} million"
        )
    return _fill(pieces(), top, left, height, width), (top, left)


def _fill(pieces: Iterator[Runs], top: int, left: int, height: int, width: int) -> Cells:
    steps = np.zeros(height * width + 1, np.int8)  # up where a run starts, down where it ends
    for rows, columns, lengths in pieces:
        starts = (rows - top) * width + (columns - left)
        steps[starts] += 1
        steps[starts + lengths] -= 1
    alive: Cells = np.cumsum(steps, dtype=np.int8, out=steps)[:-1] > 0
    return alive.reshape(height, width)


def coded_runs(code: bytes, origins: Numbers | None = None) -> Iterator[Runs]:
    """The runs in RLE's own code: `b` dead, `o` alive, `$` next row, each after any count.

    One sign is ours: `@` starts again at the next (column, row) of `origins`.
    """
    if b"0" * (_MOST_DIGITS + 1) in code.translate(bytes.maketrans(b"123456789", b"0" * 9)):
        raise BoxError(f"too large: a count has more than {_MOST_DIGITS} digits")
    row = column = block = 0
    for piece in _cut(code, rb"[^0-9]"):
        signs, counts = _signs_and_counts(piece)
        if not signs.size:
            continue
        jumps, new_rows = signs == ord("@"), signs == ord("$")
        across = np.where(jumps | new_rows, 0, counts)
        rows = _totals(counts * new_rows, jumps, row)
        ends = _totals(across, jumps | new_rows, column)
        row, column = rows[-1], ends[-1]
        alive = np.flatnonzero(signs == ord("o"))
        rows, columns = rows[alive], ends[alive] - across[alive]
        if origins is not None:
            blocks = block + np.cumsum(jumps)
            block = blocks[-1]
            left, top = origins[blocks[alive]].T
            rows, columns = rows + top, columns + left
        yield Runs(rows, columns, counts[alive])


def listed_runs(pairs: bytes) -> Iterator[Runs]:
    """The cells in lines of "column row"."""
    for piece in _cut(pairs, rb"\n"):
        if not piece.isspace():
            columns, rows = np.fromstring(piece, np.int64, sep=" ").reshape(-1, 2).T
            yield Runs(rows, columns, np.ones_like(rows))


def _cut(text: bytes, boundary: bytes) -> Iterator[bytes]:
    start, find = 0, re.compile(boundary).search
    while start < len(text):
        end = found.end() if (found := find(text, start + _PIECE)) else len(text)
        yield text[start:end]
        start = end


def _signs_and_counts(piece: bytes) -> tuple[NDArray[np.uint8], Numbers]:
    letters = np.frombuffer(piece, np.uint8)
    places = np.flatnonzero((letters < ord("0")) | (letters > ord("9")))
    digits = np.diff(places, prepend=-1) - 1
    counts = np.zeros(places.size, np.int64)
    for power in range(digits.max(initial=0)):
        long = np.flatnonzero(digits > power)
        counts[long] += (letters[places[long] - 1 - power].astype(np.int64) - ord("0")) * 10**power
    return letters[places], np.maximum(counts, 1)


def _totals(amounts: Numbers, resets: Cells, start: int) -> Numbers:
    """A running total from `start`, which goes back to nothing at each reset."""
    totals = start + np.cumsum(amounts)
    since_reset: Numbers = totals - np.maximum.accumulate(totals * resets)
    return since_reset
