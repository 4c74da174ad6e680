"""This module turns stretches of live cells into an array, in pieces to save memory."""

import io
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.grid import Cells, Place

MOST_CELLS = 16_000_000
_PIECE_BYTES = 32 * 1024
_MOST_DIGITS = 12
_LONGEST_SHORT_RUN = 32

# Formats that draw their cells are translated to RLE's code: these signs, each after any count.
DEAD = b"b"
ALIVE = b"o"
NEXT_ROW = b"$"
NEXT_BLOCK = b"@"  # not in RLE itself: start again at the next origin

_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_SIGN = re.compile(rb"[^0-9]")

Int64Array = NDArray[np.int64]


class Runs(NamedTuple):
    """Stretches of live cells along rows: where each starts, and how long it is."""

    rows: Int64Array
    columns: Int64Array
    lengths: Int64Array


class BoxError(Exception):
    """An error for a pattern that has no live cells, or that spans too large a box."""


def cells_of(read_pieces: Callable[[], Iterator[Runs]]) -> tuple[Cells, Place]:
    """Return the live cells cropped to their bounding box, and that box's top left corner.

    The input is read twice, so that an oversized pattern is refused before its array is allocated.
    """
    boxes = [
        (rows.min(), columns.min(), rows.max() + 1, (columns + lengths).max())
        for rows, columns, lengths in read_pieces()
        if rows.size > 0
    ]
    if not boxes:
        raise BoxError("It has no live cells")
    top, left, _, _ = np.min(boxes, axis=0).tolist()
    _, _, bottom, right = np.max(boxes, axis=0).tolist()
    height, width = bottom - top, right - left
    if height * width > MOST_CELLS:
        raise BoxError(
            f"It is too large: it spans {width:,} x {height:,} cells, and the limit is a box of "
            f"{MOST_CELLS // 10**6} million"
        )
    return _fill(read_pieces(), top, left, height, width), (top, left)


def _fill(pieces: Iterator[Runs], top: int, left: int, height: int, width: int) -> Cells:
    alive = np.zeros(height * width, bool)
    for rows, columns, lengths in pieces:
        starts = (rows - top) * width + (columns - left)
        is_long = lengths > _LONGEST_SHORT_RUN
        for start, length in zip(starts[is_long].tolist(), lengths[is_long].tolist(), strict=True):
            alive[start : start + length] = True
        starts, lengths = starts[~is_long], lengths[~is_long]
        while starts.size:
            alive[starts] = True
            goes_on = lengths > 1
            starts, lengths = starts[goes_on] + 1, lengths[goes_on] - 1
    return alive.reshape(height, width)


def translation_to_code(dead: bytes, alive: bytes, next_row: bytes = b"") -> bytes:
    """Return a `bytes.translate` table that turns another pattern format's letters into RLE's."""
    signs = DEAD * len(dead) + ALIVE * len(alive) + NEXT_ROW * len(next_row)
    return bytes.maketrans(dead + alive + next_row, signs)


def coded_runs(code: bytes, origins: bytes = b"") -> Iterator[Runs]:
    """Yield stretches of live cells from RLE text. `origins` has "column row" for each block."""
    row = column = 0  # where the last piece ended
    origin_lines, origin = io.BytesIO(origins), b"0 0\n"
    for piece in _cut_after_signs(code):
        if b"0" * (_MOST_DIGITS + 1) in piece.translate(_DIGITS_TO_ZEROS):
            raise BoxError(f"It is too large: a count has more than {_MOST_DIGITS} digits")
        signs, counts = _signs_and_counts(piece)
        if signs.size == 0:
            continue
        is_next_block = signs == ord(NEXT_BLOCK)
        is_next_row = signs == ord(NEXT_ROW)
        returns_to_left = is_next_block | is_next_row
        steps_down = np.where(is_next_row, counts, 0)
        steps_right = np.where(returns_to_left, 0, counts)
        row_after = _running_total(steps_down, start=row, resets=is_next_block)
        column_after = _running_total(steps_right, start=column, resets=returns_to_left)
        row, column = row_after[-1], column_after[-1]

        alive = np.flatnonzero(signs == ord(ALIVE))
        lengths = counts[alive]
        rows = row_after[alive]
        columns = column_after[alive] - lengths
        if origins:
            block_after = np.cumsum(is_next_block)
            lines = [origin, *itertools.islice(origin_lines, int(block_after[-1]))]
            origin = lines[-1]
            lefts, tops = _pairs(b"".join(lines))[block_after[alive]].T
            rows, columns = rows + tops, columns + lefts
        yield Runs(rows, columns, lengths)


def listed_runs(lines: str) -> Runs:
    """Parse lines of "column row" into live cells, each given as a stretch of length one."""
    columns, rows = _pairs(lines.strip()).T
    return Runs(rows, columns, np.ones_like(rows))


def _pairs(lines: str | bytes) -> Int64Array:
    return np.fromstring(lines, np.int64, sep=" ").reshape(-1, 2)


def _cut_after_signs(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        boundary = _SIGN.search(text, start + _PIECE_BYTES)
        end = boundary.end() if boundary else len(text)
        yield text[start:end]
        start = end


def _signs_and_counts(piece: bytes) -> tuple[NDArray[np.uint8], Int64Array]:
    """Split RLE into its signs and their counts: `12bo` gives b and o, with 12 and 1."""
    letters = np.frombuffer(piece, np.uint8)
    sign_indexes = np.flatnonzero((letters < ord("0")) | (letters > ord("9")))
    digits_before = np.diff(sign_indexes, prepend=-1) - 1
    counts = np.zeros(sign_indexes.size, np.int64)
    for power in range(digits_before.max(initial=0)):  # all the units, then all the tens, ...
        long_enough = np.flatnonzero(digits_before > power)
        digit_indexes = sign_indexes[long_enough] - 1 - power
        digits = letters[digit_indexes].astype(np.int64) - ord("0")
        counts[long_enough] += digits * 10**power
    return letters[sign_indexes], np.maximum(counts, 1)


def _running_total(steps: Int64Array, start: int, resets: NDArray[np.bool_]) -> Int64Array:
    """Return the total after each step, counted from `start`, and from zero after each reset."""
    totals = start + np.cumsum(steps)
    # Totals never fall, so the largest total at a reset so far is the latest one.
    total_at_last_reset = np.maximum.accumulate(np.where(resets, totals, 0))
    since_reset: Int64Array = totals - total_at_last_reset
    return since_reset
