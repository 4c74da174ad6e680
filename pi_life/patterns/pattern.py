"""This module defines a pattern, and how one is placed on a board."""

import re
from dataclasses import dataclass

import numpy as np

from pi_life.engine.rule import Edges, Rule, parse_rule
from pi_life.errors import InputError, printable
from pi_life.grid import Cells, Place, Shape, centre_of, size_text, turned_to_fit
from pi_life.life.world import BareWorld


class PatternError(InputError):
    """A pattern that cannot be read or used. The message names the file and the cause."""


@dataclass(frozen=True)
class Grid:
    """The size and edges of the board that a pattern file asks for."""

    shape: Shape
    edges: Edges


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: Cells  # cropped to the live cells
    rule: str = "B3/S23"  # as Golly spells it, with any grid after a colon
    name: str = ""
    from_centre: Place | None = None  # the top left cell's offset, if the file gives one
    generation: int = 0  # of a board that a wall has saved
    edges: Edges | None = None  # the edges that suit it, if its rule names no grid

    def laws(self) -> tuple[Rule, Grid | None]:
        """Return the pattern's rule and board limits. Raise PatternError if unsupported."""
        spelling, colon, suffix = self.rule.partition(":")
        try:
            rule = parse_rule(spelling)
        except InputError as error:
            raise self._error(f"its rule cannot run here: {error}") from None
        if not colon:
            return rule, None
        grid = re.fullmatch(r"([TP])([1-9][0-9]{0,8})(?:,([1-9][0-9]{0,8}))?", suffix.upper())
        if not grid:
            raise self._error(
                f"its grid ':{printable(suffix)}' cannot run here. A plain torus (:T64,32) "
                "or a plane with dead edges (:P64,32) can."
            )
        kind, width, height = grid.groups()
        return rule, Grid((int(height or width), int(width)), "wrap" if kind == "T" else "dead")

    def as_stamp(self, shape: Shape) -> Cells:
        """Return the cells, with a quarter turn if they need it to fit a board of this shape."""
        self.laws()
        cells = turned_to_fit(self.cells, shape)
        if cells is None:
            raise self._error(
                f"it is {size_text(self.cells.shape)} cells and does not fit the board, "
                f"which is {size_text(shape)}."
            )
        return cells

    def on_board(self, shape: Shape) -> Cells:
        """Return a board with the pattern centred, or placed where its file says it belongs."""
        _, grid = self.laws()
        if grid and grid.shape != shape:
            raise self._error(
                f"it needs its own {size_text(grid.shape)} grid ({self.rule}), "
                f"and the board is {size_text(shape)}. It can still be used as a stamp."
            )
        cells = self.as_stamp(shape)
        room = np.subtract(shape, cells.shape)
        before = room // 2
        if grid and self.from_centre:
            before = np.add(centre_of(shape), self.from_centre)
            if cells is not self.cells or (before < 0).any() or (before > room).any():
                raise self._error(f"it lies outside its own grid ({self.rule}).")
        return np.pad(cells, np.column_stack([before, room - before]))

    def own_edges(self) -> Edges | None:
        _, grid = self.laws()
        return grid.edges if grid else self.edges

    def bare_world(self, shape: Shape, usual_edges: Edges) -> BareWorld:
        """Return a board that holds only this pattern, under the pattern's own rule."""
        rule, _ = self.laws()
        edges = self.own_edges() or usual_edges
        return BareWorld(self.on_board(shape), str(rule), edges, self.generation)

    def _error(self, cause: str) -> PatternError:
        return PatternError(f"'{printable(self.name)}' cannot be used, because {cause}")
