"""Choose which pattern a touch of the pad adds to the board, and where that pattern lands."""

import logging
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pi_life.engine.evolve import evolve
from pi_life.grid import (
    HEADINGS,
    Bytes,
    Cells,
    Numbers,
    Place,
    Shape,
    block_sums,
    centre_of,
    fits_either_way,
    turned,
    turned_to_fit,
)
from pi_life.life.world import Laws, World
from pi_life.objects.apgcode import cells_of_apgcode, is_apgcode
from pi_life.objects.names import apgcode_named
from pi_life.patterns.library import Library
from pi_life.patterns.pattern import Pattern, PatternError

# The knob offers only patterns that are small enough to find room on a busy board.
_ON_THE_DIAL = (
    "random",
    "glider",
    "lightweight spaceship",
    "blinker",
    "beacon",
    "r-pentomino",
    "pi-heptomino",
    "acorn",
)
_REST_SECONDS = 60.0  # how long the cursor stays where a person has put it
# These fractions of the board (the R2 sequence) spread any number of hops evenly.
_HOP_SHARES = (0.5698, 0.7549)

_WHOLE_TICKS, _ROOMY_TICKS = 14, 36  # how long a stamp must, and ideally should, go untouched
_GAP_CELLS = 2  # any nearer, and two things act on each other
_CELLS_FURTHER_FOR_MORE_ROOM = 30

log = logging.getLogger(__name__)


def stamp_names(library: Library, shape: Shape) -> tuple[str, ...]:
    cards = library.cards.items()
    return ("random", *(name for name, card in cards if fits_either_way(card.shape, shape)))


class Stamps:
    """The patterns that the pad can add to the board. The next is picked early, for a preview."""

    def __init__(self, pool: Sequence[Pattern], library: Library, shape: Shape) -> None:
        """Load all the stamps that fit the board now, so that touching the pad needs no file."""
        self.names = stamp_names(library, shape)
        self.on_the_dial = tuple(name for name in _ON_THE_DIAL if name in self.names)
        self._pool, self._cards = pool, library.cards
        self._packed: dict[str, tuple[Bytes, int]] = {}  # a bit a cell, and the width
        for name in self.names[1:]:
            try:
                cells = library.named(name)[1].cells
                self._packed[name] = np.packbits(cells, axis=1), cells.shape[1]
            except PatternError as error:
                log.warning("Cannot stamp %s, so a touch picks at random. %s", name, error)
        self._lot = self._heading = 0

    def upcoming(self, choice: str, shape: Shape) -> Cells:
        cells = turned(self._cells_of(choice), self._heading)
        fitting = turned_to_fit(cells, shape)
        return cells if fitting is None else fitting  # cut off, on a board that is too small

    def rule_of(self, choice: str) -> str | None:
        card = self._cards.get(choice)
        return card.plain_rule if card else None

    def draw(self, rng: np.random.Generator) -> None:
        self._lot, self._heading = rng.integers([len(self._pool), HEADINGS]).tolist()

    def _cells_of(self, choice: str) -> Cells:
        if choice in self._packed:
            bits, width = self._packed[choice]
            return np.unpackbits(bits, axis=1, count=width).view(bool)
        code = choice if is_apgcode(choice) else apgcode_named(choice)
        return cells_of_apgcode(code) if code else self._pool[self._lot].cells


class Cursor:
    """The place where the next stamp lands: a clear area, unless someone has moved it by hand."""

    def __init__(self, shape: Shape) -> None:
        self._place, self._placed_until = centre_of(shape), -math.inf

    def at(self, shape: Shape) -> Place:
        return self._place[0] % shape[0], self._place[1] % shape[1]

    def place(self, now: float, down: int = 0, across: int = 0) -> None:
        self._place = self._place[0] + down, self._place[1] + across
        self._placed_until = now + _REST_SECONDS

    def rest_for(self, stamp: Cells, world: World, now: float) -> Place:
        """Return the place where this stamp would land now."""
        if now >= self._placed_until:
            self._place = roomiest_place(stamp, world, near=self.at(world.shape)).centre
        return self.at(world.shape)

    def hop(self, shape: Shape, now: float) -> None:
        """Aim the next stamp at another part of the board, so that stamps are spread out."""
        if now >= self._placed_until:
            down, across = np.rint(np.multiply(_HOP_SHARES, shape)).astype(int).tolist()
            self._place = self._place[0] + down, self._place[1] + across


class Room(NamedTuple):
    centre: Place
    is_clear: bool  # the stamp arrives whole there, and nothing touches it for a while


def roomiest_place(stamp: Cells, world: World, near: Place) -> Room:
    """Return the place where a stamp has most room, judged by simulating the next generations."""
    if stamp.shape[0] > world.shape[0] or stamp.shape[1] > world.shape[1]:
        return Room(near, is_clear=False)
    soon = _meetings(stamp, world, _WHOLE_TICKS, may_cross_an_edge=world.wraps)
    later = _meetings(stamp, world, _ROOMY_TICKS, may_cross_an_edge=False)
    half_height, half_width = centre_of(stamp.shape)
    rows, columns = np.ogrid[: soon.shape[0], : soon.shape[1]]
    distance = abs(rows + half_height - near[0]) + abs(columns + half_width - near[1])
    costs = distance + np.minimum(later, _CELLS_FURTHER_FOR_MORE_ROOM)
    top, left = divmod(int(np.where(soon == soon.min(), costs, np.inf).argmin()), soon.shape[1])
    is_clear = not soon[top, left] or not world.board.population
    return Room((top + half_height, left + half_width), is_clear)


def _meetings(stamp: Cells, world: World, ticks: int, may_cross_an_edge: bool) -> Numbers:
    """For each place a stamp could go, count where it would soon hit the board's live cells."""
    margin = ticks // 2 + 1  # how far the stamp can spread
    sweep = _swept(np.pad(stamp, margin), Laws(world.rule, "dead"), ticks)
    taken = block_sums(_swept(world.board.cells, world.laws, ticks), world.wraps, _GAP_CELLS)
    taken = (
        np.pad(taken, margin, "wrap")
        if may_cross_an_edge
        else np.pad(taken, margin, constant_values=1)
    )
    taken_before = np.pad(taken.cumsum(axis=1, dtype=np.int16), [(0, 0), (1, 0)])
    height, width = np.subtract(world.shape, stamp.shape) + 1
    meetings = np.zeros((height, width), np.int32)
    for row in np.flatnonzero(sweep.any(axis=1)):
        columns, rows = np.flatnonzero(sweep[row]), taken_before[row : row + height]
        meetings += rows[:, columns[-1] + 1 :][:, :width] - rows[:, columns[0] :][:, :width]
    return meetings.astype(np.intp)


def _swept(cells: Cells, laws: Laws, ticks: int) -> Cells:
    """Return a mask of the cells that are alive at any time in the next `ticks` generations."""
    swept = cells.copy()
    for _ in range(ticks):
        cells = evolve(cells, rule=laws.rule, edges=laws.edges)
        swept |= cells
    return swept
