"""This module defines a board with its rule and edges, as immutable values."""

import zlib
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pi_life.engine.evolve import evolve
from pi_life.engine.rule import Edges, parse_rule
from pi_life.grid import MOST_BOARD_CELLS, Bytes, Cells, Place, Shape, bordered, placed
from pi_life.life.lineage import founding_hues, fresh_hue, inherited_hues
from pi_life.life.plan import Cycle, Plan

OLDEST_TICKS = 127
TOUCH_TICKS = 50
_TOUCH_LOST_AT_BIRTH_TICKS = 3  # so that a touch fades as it spreads
_SHADES = 256

Origin = Literal["rules", "seeding", "person", "gardener"]  # of a generation's last change


@dataclass(frozen=True, eq=False)
class Board:
    cells: Cells
    ages: Bytes  # ticks since each cell was born or died, up to OLDEST_TICKS
    shades: Bytes  # picked at random at birth
    hues: Bytes  # handed down by the parents
    generation: int = 0
    fresh: Cells | None = None  # stamped by a person since the last tick
    touched: Bytes | None = None  # ticks left in which each cell is known to come from such a stamp

    @classmethod
    def of(cls, cells: Cells, rng: np.random.Generator) -> Self:
        ages = np.where(cells, 0, OLDEST_TICKS).astype(np.uint8)
        shades = rng.integers(_SHADES, size=cells.shape, dtype=np.uint8)
        return cls(cells, ages, shades, founding_hues(cells.shape, rng))

    @property
    def shape(self) -> Shape:
        return self.cells.shape

    @property
    def layers(self) -> tuple[NDArray[Any], ...]:
        return self.cells, self.ages, self.shades, self.hues

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.cells))

    def followed_by(self, cells: Cells, wraps: bool, rng: np.random.Generator) -> "Board":
        """Return the next generation's board, with ages and colours worked out for `cells`."""
        ages = np.minimum(self.ages, OLDEST_TICKS - 1) + np.uint8(1)
        np.putmask(ages, cells != self.cells, 0)
        births = np.flatnonzero(cells & ~self.cells)
        shade_lots, hue_lots = rng.random((2, births.size))
        shades, hues = self.shades.copy(), self.hues.copy()
        shades.put(births, shade_lots * _SHADES)
        hues.put(births, inherited_hues(self.cells, self.hues, births, wraps, hue_lots))
        touched = self._touch_handed_on(cells, wraps)
        return Board(cells, ages, shades, hues, self.generation + 1, touched=touched)

    def _touch_handed_on(self, cells: Cells, wraps: bool) -> Bytes | None:
        if self.touched is None or self.touched.max() <= 1:
            return None
        around = bordered(self.touched, wraps)
        around = np.maximum(np.maximum(around[:-2], around[1:-1]), around[2:])
        parents = np.maximum(np.maximum(around[:, :-2], around[:, 1:-1]), around[:, 2:])
        loss = np.uint8(_TOUCH_LOST_AT_BIRTH_TICKS)
        inherited = np.maximum(parents, loss) - loss
        touched: Bytes = np.maximum(np.where(self.cells, self.touched, inherited), 1) - np.uint8(1)
        touched[~cells] = 0
        return touched

    def stamped(self, stamp: Cells, rng: np.random.Generator) -> Self:
        """Return the board with the cells of a board-sized mask added, all in one new hue."""
        born = stamp & ~self.cells
        ages, shades, hues = self.ages.copy(), self.shades.copy(), self.hues.copy()
        ages[born] = 0
        shades[born] = rng.integers(_SHADES, size=np.count_nonzero(born))
        hues[born] = fresh_hue(self.cells, self.hues, rng)
        return replace(self, cells=self.cells | stamp, ages=ages, shades=shades, hues=hues)

    def marked_fresh(self, stamp: Cells) -> Self:
        touched = np.zeros(self.shape, np.uint8) if self.touched is None else self.touched.copy()
        touched[stamp] = TOUCH_TICKS
        fresh = stamp if self.fresh is None else stamp | self.fresh
        return replace(self, fresh=fresh, touched=touched)

    def laid_over(self, under: "Board", shape: Shape) -> "Board":
        """Return this board over another, top left corners together, cut or padded to `shape`."""
        height, width = shape
        result = Board(
            cells=np.zeros(shape, bool),
            ages=np.full(shape, OLDEST_TICKS, np.uint8),
            shades=np.zeros(shape, np.uint8),
            hues=np.zeros(shape, np.uint8),
            generation=self.generation,
        )
        for board in (under, self):
            for layer, part in zip(result.layers, board.layers, strict=True):
                layer[: part.shape[0], : part.shape[1]] = part[:height, :width]
        return result


class Laws(NamedTuple):
    rule: str
    edges: Edges

    def mean_the_same_as(self, other: "Laws") -> bool:
        return parse_rule(self.rule) == parse_rule(other.rule) and self.edges == other.edges


class Prelude(Struct, frozen=True):
    """A compressed copy of the cells of an earlier generation."""

    shape: Shape
    edges: Edges
    generation: int
    cells: bytes  # a bit a cell, under zlib

    @classmethod
    def of(cls, cells: Cells, edges: Edges, generation: int) -> "Prelude":
        return cls(cells.shape, edges, generation, zlib.compress(np.packbits(cells).data))

    def world(self) -> "BareWorld":
        """Unpack the cells. Raise ValueError or zlib.error if they are damaged."""
        bits = np.frombuffer(zlib.decompressobj().decompress(self.cells, MOST_BOARD_CELLS), "B")
        cells = np.unpackbits(bits)[: self.shape[0] * self.shape[1]].reshape(self.shape)
        if not cells.size:
            raise ValueError("damaged")
        return BareWorld(cells.view(bool), "B3/S23", self.edges, self.generation)


class Keyframe(Struct, frozen=True):
    """A saved recent board, from which the ticks until the next saved one can be replayed."""

    board: Prelude
    origin: Origin


@dataclass(frozen=True)
class World:
    board: Board
    rule: str  # as its owner spelt it
    edges: Edges
    plan: Plan | None = None  # the gardener's. It holds until someone else changes the board.
    keyframes: tuple[Keyframe, ...] = ()  # the watcher's, the earliest first

    @property
    def shape(self) -> Shape:
        return self.board.shape

    @property
    def wraps(self) -> bool:
        return self.edges == "wrap"

    @property
    def laws(self) -> Laws:
        return Laws(self.rule, self.edges)

    @property
    def is_life(self) -> bool:
        """True if the rule is Conway's Life, the only rule under which objects have names."""
        return parse_rule(self.rule) == parse_rule("life")

    @property
    def cycle(self) -> Cycle | None:
        return self.plan.leg_at(self.board.generation).cycle if self.plan else None

    def next_cells(self) -> Cells:
        return evolve(self.board.cells, rule=self.rule, edges=self.edges)

    def stepped(self, rng: np.random.Generator) -> "World":
        board = self.board.followed_by(self.next_cells(), self.wraps, rng)
        return World(board, self.rule, self.edges, self.plan, self.keyframes)

    def with_board(self, board: Board) -> Self:
        return replace(self, board=board, plan=None, keyframes=())

    def resized(self, shape: Shape) -> Self:
        """Return the world at another size, keeping the cells that fit from the top left."""
        if shape == self.shape:
            return self
        return self.with_board(self.board.laid_over(self.board, shape))

    def placed(self, pattern: Cells, centre: Place) -> Cells:
        """Return a board-sized mask of the cells that `pattern` would cover at `centre`."""
        return placed(pattern, centre, self.shape, self.wraps)

    def touched_at(self, pattern: Cells, centre: Place) -> Cells:
        """Return the cells that a person's stamp would add, with their mirror images in a bloom."""
        cells, cycle = self.placed(pattern, centre), self.cycle
        return cycle.mirror.mirrored(cells) if cycle and cycle.mirror else cells


class BareWorld(NamedTuple):
    """A board with its rule and edges but no colours yet, as it is read from a file."""

    cells: Cells
    rule: str
    edges: Edges
    generation: int = 0

    def coloured(self, rng: np.random.Generator) -> World:
        board = replace(Board.of(self.cells, rng), generation=self.generation)
        return World(board, self.rule, self.edges)
