"""Palettes. A style gives each cell a number; a table of 256 colours does the rest.

Numbers below 128 are for dead cells, the others for live ones.
"""

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Bytes
from pi_life.board import OLDEST, Board
from pi_life.engine.evolve import evolve
from pi_life.engine.rule import Edges, Rule, parse_rule
from pi_life.errors import InputError, printable
from pi_life.settings.forms import Colour, colour
from pi_life.settings.model import Colours, Settings

ALIVE = 128

BUILT_IN = {
    "mist": Colours(("#8c8c8c", "#a0a0a0", "#b4b4b4")),
    "fate": Colours(("#006652", "#258800", "#9f8500", "#9f6300"), "fate"),
    "ember": Colours(("#ffd9a0", "#ffa03c", "#e66a1e", "#b43c1a", "#84281c"), "age", "#4a1a24"),
    "lineage": Colours(
        ("#e8705a", "#e0a03c", "#b0c044", "#52c070", "#2cbcb4", "#48a0e8", "#9484f0", "#d870c0"),
        "lineage",
    ),
}
_HALVE = np.uint8(1)
_TRAIL_TICKS = 9
_MOST_COLOURS = 64

Table = NDArray[np.float64]  # (256, 3)


def palettes_of(settings: Settings) -> dict[str, Colours]:
    return BUILT_IN | settings.palettes


class Palette:
    def __init__(self, written: Colours, background: str) -> None:
        self._style = style = written.style
        colours = np.array([_colour(text) for text in written.colours], float)
        if not 1 <= len(colours) <= _MOST_COLOURS:
            raise InputError(f"Give 1 to {_MOST_COLOURS} colours.")
        if style == "fate" and len(colours) != 4:
            raise InputError("The style 'fate' takes 4 colours: born, living, lonely, crowded.")
        if written.trail and style != "age":
            raise InputError("Only the style 'age' has a trail.")
        self.table: Table = np.full((2 * ALIVE, 3), _colour(background), float)
        dead, alive = self.table[:ALIVE], self.table[ALIVE:]
        steps = np.arange(ALIVE)
        match style:
            case "shades":
                alive[:] = colours[steps * len(colours) // ALIVE]
            case "fate":
                dead[1], alive[:] = colours[0], colours[[3, 1, 2, 1]][steps % 4]
            case "age":
                alive[:] = _between(colours, np.log1p(steps) / np.log1p(OLDEST))
                trail = _colour(written.trail) if written.trail else colours[-1] / 2
                left = np.clip(1 - steps / _TRAIL_TICKS, 0, 1)[:, None] ** 1.5
                dead += (trail - dead) * left
            case "lineage":
                alive[:] = _between(np.vstack([colours, colours[0]]), steps / ALIVE)

    def numbers(self, board: Board, rule: str, edges: Edges) -> Bytes:
        alive = board.cells * np.uint8(ALIVE)
        match self._style:
            case "shades":
                return alive | board.shades >> _HALVE
            case "age":
                return alive | board.ages
            case "lineage":
                return alive | board.hues >> _HALVE
            case "fate":
                lives = evolve(board.cells, rule=rule, edges=edges)
                lonely = evolve(board.cells, rule=_only_the_lonely(rule), edges=edges)
                return alive | lives | lonely * np.uint8(2)


def _only_the_lonely(rule: str) -> str:
    """A rule that keeps just the cells with too few neighbours to survive under `rule`."""
    return str(Rule(frozenset(), frozenset(range(min(parse_rule(rule).survives, default=2)))))


def _between(colours: Table, places: NDArray[np.float64]) -> Table:
    stops = np.linspace(0, 1, len(colours))
    return np.column_stack([np.interp(places, stops, channel) for channel in colours.T])


def _colour(text: str) -> Colour:
    try:
        return colour(text)
    except InputError as error:
        raise InputError(f"'{printable(text)}' will not do. {error}") from None
