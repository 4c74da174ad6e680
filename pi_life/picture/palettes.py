"""The styles of palette. Each gives every cell a number, and has a colour for every number."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Bytes
from pi_life.engine.evolve import evolve
from pi_life.engine.rule import Rule, parse_rule
from pi_life.life.board import OLDEST_TICKS
from pi_life.life.world import World
from pi_life.settings.forms import colour
from pi_life.settings.palettes import Palette

Table = NDArray[np.float64]  # a row of red, green and blue for each number

NUMBERS = 128  # for dead cells, and as many again for live ones
_EVERY_NUMBER = np.arange(NUMBERS)
_TRAIL_TICKS = 9


class Style(ABC):
    def __init__(self, palette: Palette, background: str) -> None:
        self._palette = palette
        self._colours = np.array([colour(text) for text in palette.colours], float)
        self._background = np.array(colour(background), float)

    @abstractmethod
    def numbers(self, world: World) -> Bytes: ...

    @abstractmethod
    def live_colours(self) -> Table: ...

    def dead_colours(self) -> Table:
        return np.tile(self._background, (NUMBERS, 1))


class Shades(Style):
    def numbers(self, world: World) -> Bytes:
        return world.board.shades // np.uint8(2)

    def live_colours(self) -> Table:
        return self._colours[_EVERY_NUMBER * len(self._colours) // NUMBERS]


class Fate(Style):
    _CROWDED, _LIVES, _LONELY = np.arange(3, dtype=np.uint8)

    def numbers(self, world: World) -> Bytes:
        fewest_to_survive = min(parse_rule(world.rule).survives, default=2)
        only_the_lonely = Rule(born=frozenset(), survives=frozenset(range(fewest_to_survive)))
        lonely = evolve(world.board.cells, rule=str(only_the_lonely), edges=world.edges)
        lives = world.next_cells()
        # No cell both lives and is lonely, so each gets one number, or 0 for crowded.
        numbers: Bytes = lives.view(np.uint8) * self._LIVES + lonely.view(np.uint8) * self._LONELY
        return numbers

    def live_colours(self) -> Table:
        _born, living, lonely, crowded = self._colours
        table = np.tile(living, (NUMBERS, 1))
        table[self._LONELY], table[self._CROWDED] = lonely, crowded
        return table

    def dead_colours(self) -> Table:
        born, *_ = self._colours
        table = super().dead_colours()
        table[self._LIVES] = born
        return table


class Age(Style):
    def numbers(self, world: World) -> Bytes:
        return world.board.ages

    def live_colours(self) -> Table:
        return _gradient(self._colours, np.log1p(_EVERY_NUMBER) / np.log1p(OLDEST_TICKS))

    def dead_colours(self) -> Table:
        trail = colour(self._palette.trail) if self._palette.trail else self._colours[-1] / 2
        strength = np.clip(1 - _EVERY_NUMBER / _TRAIL_TICKS, 0, 1) ** 1.5
        table: Table = self._background + np.outer(strength, trail - self._background)
        return table


class Lineage(Style):
    def numbers(self, world: World) -> Bytes:
        return world.board.hues // np.uint8(2)

    def live_colours(self) -> Table:
        wheel = np.vstack([self._colours, self._colours[0]])
        return _gradient(wheel, _EVERY_NUMBER / NUMBERS)


STYLES: dict[str, type[Style]] = {"shades": Shades, "fate": Fate, "age": Age, "lineage": Lineage}


def _gradient(colours: Table, places: NDArray[np.float64]) -> Table:
    """The colours at `places`, from 0 for the first to 1 for the last."""
    stops = np.linspace(0, 1, len(colours))
    return np.column_stack([np.interp(places, stops, channel) for channel in colours.T])
