"""The one place where a generation is computed, for every cell at once.

A *plane* holds one bit for each cell, row after row. So `plane >> 1` puts each cell's east
neighbour in its place, `plane >> row` its south neighbour, and `a & b` asks one question of
all cells together.

A count needs more than one bit, so it takes several planes, as a written number takes several
digits: `ones` and `twos`. They are added as on paper, a column at a time, with a carry. Of two
bits, `a ^ b` is the digit that stays and `a & b` is the digit that is carried.
"""

from typing import Protocol, Self, TypeVar


class Plane(Protocol):
    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...
    def __lshift__(self, cells: int, /) -> Self: ...
    def __rshift__(self, cells: int, /) -> Self: ...


P = TypeVar("P", bound=Plane)


class Verdict(Protocol):
    """A rule as a formula: who lives on, given the digits of the count. See `formula`."""

    def __call__(self, alive: P, ones: P, a: P, b: P, c: P, d: P, /) -> P: ...


def next_generation(alive: P, row: int, verdict: Verdict) -> P:
    """The plane after `alive`, whose rows are `row` bits long. Its outermost cells are spoilt."""
    # Count the two cells beside each cell: 0 to 2.
    west, east = alive << 1, alive >> 1
    beside_ones, beside_twos = west ^ east, west & east

    # Add the cell itself, for the count of three in a row: 0 to 3.
    trio_ones = beside_ones ^ alive
    trio_twos = beside_twos | (beside_ones & alive)

    # The eight neighbours are the trio above, the trio below and the two beside. Add their ones.
    above, below = trio_ones << row, trio_ones >> row
    just_one = above ^ below
    ones = just_one ^ beside_ones
    carried_twos = (above & below) | (just_one & beside_ones)

    # The count is now `ones`, and two more for each of these four planes that is set.
    return verdict(alive, ones, trio_twos << row, trio_twos >> row, beside_twos, carried_twos)
