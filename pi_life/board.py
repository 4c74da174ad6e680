"""The cells, and what each carries for the palettes. A board is never changed, only replaced."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Bytes, Cells, Place, Shape
from pi_life.engine.evolve import evolve
from pi_life.engine.rule import Edges
from pi_life.lineage import founding_hues, fresh_hue, inherited_hues

OLDEST = 127


@dataclass(frozen=True, eq=False)
class Board:
    cells: Cells
    ages: Bytes  # ticks since each cell was born or died, up to OLDEST
    shades: Bytes  # drawn by lot at birth
    hues: Bytes  # handed down by the parents
    generation: int = 0
    fresh: Cells | None = None  # stamped by a person since the last tick

    @classmethod
    def of(cls, cells: Cells, rng: np.random.Generator) -> Self:
        ages = np.where(cells, 0, OLDEST).astype(np.uint8)
        shades = rng.integers(256, size=cells.shape, dtype=np.uint8)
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

    def stepped(self, rule: str, edges: Edges, rng: np.random.Generator) -> "Board":
        cells = evolve(self.cells, rule=rule, edges=edges)
        ages = (self.ages + (self.ages < OLDEST)) * (cells == self.cells)
        births = (cells > self.cells).ravel().nonzero()[0]
        lots, luck = rng.random((2, births.size))
        shades, hues = self.shades.copy(), self.hues.copy()
        shades.put(births, lots * 256)
        hues.put(births, inherited_hues(self.cells, self.hues, births, edges == "wrap", luck))
        return Board(cells, ages, shades, hues, self.generation + 1)

    def stamped(self, stamp: Cells, rng: np.random.Generator, *, glowing: bool) -> Self:
        """With the cells of `stamp`, a whole board's worth, born as one new family."""
        born = stamp & ~self.cells
        shades, hues = self.shades.copy(), self.hues.copy()
        shades[born] = rng.integers(256, size=np.count_nonzero(born))
        hues[born] = fresh_hue(self.cells, self.hues, rng)
        fresh = (stamp if self.fresh is None else stamp | self.fresh) if glowing else self.fresh
        cells, ages = self.cells | stamp, self.ages * ~born
        return replace(self, cells=cells, ages=ages, shades=shades, hues=hues, fresh=fresh)

    def laid_over(self, under: "Board", shape: Shape | None = None) -> "Board":
        """This board on top of another, top left corners together, cut to `shape` if given."""
        height, width = shape or np.maximum(self.shape, under.shape)
        blank = np.zeros((height, width), np.uint8)
        result = Board(blank > 0, blank + OLDEST, blank.copy(), blank.copy(), self.generation)
        for board in (under, self):
            for layer, part in zip(result.layers, board.layers, strict=True):
                layer[: part.shape[0], : part.shape[1]] = part[:height, :width]
        return result


def placed(pattern: Cells, centre: Place, shape: Shape, edges: Edges) -> Cells:
    """An empty board with `pattern` around `centre`: wrapped over an edge, or kept inside it."""
    lines = []
    for middle, length, side in zip(centre, pattern.shape, shape, strict=True):
        first = middle - length // 2
        if edges == "dead":
            first = max(0, min(first, side - length))
        lines.append(np.arange(first, first + min(length, side)) % side)
    board = np.zeros(shape, bool)
    board[np.ix_(*lines)] = pattern[: shape[0], : shape[1]]
    return board
