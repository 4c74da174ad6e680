"""A board and the laws that it lives under."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pi_life.arrays import Cells, Place, Shape
from pi_life.engine.evolve import evolve
from pi_life.engine.rule import Edges, parse_rule
from pi_life.geometry import placed
from pi_life.life.board import Board


class Laws(NamedTuple):
    rule: str
    edges: Edges

    def mean_the_same_as(self, other: "Laws") -> bool:
        return parse_rule(self.rule) == parse_rule(other.rule) and self.edges == other.edges


@dataclass(frozen=True)
class World:
    board: Board
    rule: str  # as its owner spelt it
    edges: Edges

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
        """Under another rule, the same cells may be another object."""
        return parse_rule(self.rule) == parse_rule("life")

    def next_cells(self) -> Cells:
        return evolve(self.board.cells, rule=self.rule, edges=self.edges)

    def stepped(self, rng: np.random.Generator) -> "World":
        board = self.board.followed_by(self.next_cells(), self.wraps, rng)
        return World(board, self.rule, self.edges)

    def with_board(self, board: Board) -> Self:
        return replace(self, board=board)

    def resized(self, shape: Shape) -> Self:
        """With the cells that fit, from the top left corner."""
        if shape == self.shape:
            return self
        return self.with_board(self.board.laid_over(self.board, shape))

    def placed(self, pattern: Cells, centre: Place) -> Cells:
        """Where `pattern` would land, as a whole board's worth of cells."""
        return placed(pattern, centre, self.shape, self.wraps)


class Layout(NamedTuple):
    """A world as a file gives it: with no colours yet."""

    cells: Cells
    rule: str
    edges: Edges
    generation: int = 0

    def world(self, rng: np.random.Generator) -> World:
        board = replace(Board.of(self.cells, rng), generation=self.generation)
        return World(board, self.rule, self.edges)
