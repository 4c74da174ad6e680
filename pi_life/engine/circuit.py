"""This module computes the next generation for every cell at once. Nothing else does so.

A *plane* holds one bit for each cell, row after row. So `plane >> 1` puts each cell's east
neighbour in its place, `plane >> row` its south neighbour, and `a & b` asks one question of
all cells together.

The circuit counts the nine cells of each 3x3 block: first along the rows, then down the columns.
A count of three bits takes two planes, which answer two questions:

    how many are set    0    1    2    3
    odd                 no   yes  no   yes
    mixed               no   yes  yes  no

Written in binary, the count's ones digit is `odd`, and its twos digit is `odd ^ mixed`.
"""

from typing import Protocol, Self, TypeVar


class Plane(Protocol):
    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...
    def __lshift__(self, cells: int, /) -> Self: ...
    def __rshift__(self, cells: int, /) -> Self: ...


P = TypeVar("P", bound=Plane)


class RuleFunction(Protocol):
    """A function that says which cells are alive next, from the live count of each 3x3 block."""

    def __call__(
        self, alive: P, ones_odd: P, ones_mixed: P, twos_odd: P, twos_mixed: P, /
    ) -> P: ...


def next_generation(alive: P, row: int, rule_function: RuleFunction) -> P:
    """Return the next generation of a board held as bits, `row` to a row. Its border is invalid."""
    # Count each three in a row. One cell's "differs from my east" is the next one's "from my west".
    east = alive >> 1
    differs_east = alive ^ east
    differs_west = differs_east << 1
    ones = differs_west ^ east
    twos = ones ^ (differs_west | differs_east)

    # A block is three such rows. Count their ones digits in the same way,
    south = ones >> row
    differs_south = ones ^ south
    differs_north = differs_south << row
    ones_odd, ones_mixed = differs_north ^ south, differs_north | differs_south

    # and their twos digits.
    south = twos >> row
    differs_south = twos ^ south
    differs_north = differs_south << row
    twos_odd, twos_mixed = differs_north ^ south, differs_north | differs_south

    return rule_function(alive, ones_odd, ones_mixed, twos_odd, twos_mixed)
