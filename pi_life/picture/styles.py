"""A style colours the board: it gives each cell a number, and looks that up in a colour table."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.displays.curve import Curve
from pi_life.engine.evolve import evolve
from pi_life.engine.rule import Rule, parse_rule
from pi_life.grid import Bytes
from pi_life.life.world import OLDEST_TICKS, World
from pi_life.objects.sightings import Track
from pi_life.picture.light import Light
from pi_life.picture.oklab import Colours, is_light, lab_of, rgb_of
from pi_life.settings.forms import colour
from pi_life.settings.palettes import Palette

ColourIndices = NDArray[np.unsignedinteger[Any]]

_NUMBERS = 128
_EVERY_NUMBER = np.arange(_NUMBERS)
_TRAIL_TICKS = 9
_TRAIL_STRENGTH_ON_PAPER = 0.16  # trail colours are dark, and would look strong on a light ground
_DARKER_THAN_PAPER = 0.24  # in lightness, at the least


class Scene(NamedTuple):
    world: World
    notable: Sequence[Track] = ()  # the spaceships and rare objects on it


class Style(ABC):
    changes_with_time = False

    def __init__(self, palette: Palette, background: str, date: float, darkness: float) -> None:
        self.background = np.array(colour(background), float)
        self.on_paper = is_light(self.background)
        self._palette, self._date, self._darkness = palette, date, darkness
        self._colours = np.array([colour(text) for text in palette.colours], float)

    @abstractmethod
    def numbers(self, scene: Scene) -> ColourIndices:
        """Return each cell's index into the table of live colours or, if dead, of dead ones."""

    @abstractmethod
    def live_colours(self) -> Colours:
        """Return the table of colours for live cells, at full brightness."""

    def dead_colours(self, light: Light, curve: Curve) -> Colours:
        """Return the table of colours for dead cells, dimmed to the given brightness."""
        return light.dimmed(self._dead_in_full_light(), curve)

    def touch_colour(self) -> Colours | None:
        """Return the undimmed colour of cells that grow from a person's stamp, if there is one."""
        return None

    def _dead_in_full_light(self) -> Colours:
        return np.tile(self.background, (_NUMBERS, 1))

    def _gradient(self, colours: Colours, places: NDArray[np.float64]) -> Colours:
        """Sample a gradient of the colours at `places`, from 0 for the first to 1 for the last."""
        if self.on_paper:
            lab = lab_of(colours)
            lab[:, 0] = np.minimum(lab[:, 0], lab_of(self.background)[0] - _DARKER_THAN_PAPER)
            colours = rgb_of(lab)
        stops = np.linspace(0, 1, len(colours))
        return np.column_stack([np.interp(places, stops, channel) for channel in colours.T])


class Shades(Style):
    def numbers(self, scene: Scene) -> Bytes:
        return scene.world.board.shades // np.uint8(2)

    def live_colours(self) -> Colours:
        return self._colours[_EVERY_NUMBER * len(self._colours) // _NUMBERS]


class Fate(Style):
    _CROWDED, _LIVES, _LONELY = np.arange(3, dtype=np.uint8)

    def numbers(self, scene: Scene) -> Bytes:
        world = scene.world
        fewest_to_survive = min(parse_rule(world.rule).survives, default=2)
        only_the_lonely = Rule(born=frozenset(), survives=frozenset(range(fewest_to_survive)))
        lonely = evolve(world.board.cells, rule=str(only_the_lonely), edges=world.edges)
        lives = world.next_cells()
        # No cell both lives and is lonely, so each gets one number, or 0 for crowded.
        numbers: Bytes = lives.view(np.uint8) * self._LIVES + lonely.view(np.uint8) * self._LONELY
        return numbers

    def live_colours(self) -> Colours:
        _born, living, lonely, crowded = self._colours
        table = np.tile(living, (_NUMBERS, 1))
        table[self._LONELY], table[self._CROWDED] = lonely, crowded
        return table

    def _dead_in_full_light(self) -> Colours:
        born, *_ = self._colours
        table = super()._dead_in_full_light()
        table[self._LIVES] = born
        return table


class Age(Style):
    def numbers(self, scene: Scene) -> Bytes:
        return scene.world.board.ages

    def live_colours(self) -> Colours:
        colours = self._colours
        if self.on_paper and colours[0].sum() > colours[-1].sum():
            colours = colours[::-1]  # so that the young still stand out most
        return self._gradient(colours, np.log1p(_EVERY_NUMBER) / np.log1p(OLDEST_TICKS))

    def _dead_in_full_light(self) -> Colours:
        trail = colour(self._palette.trail) if self._palette.trail else self._colours[-1] / 2
        strength = np.clip(1 - _EVERY_NUMBER / _TRAIL_TICKS, 0, 1) ** 1.5
        if self.on_paper:
            strength *= _TRAIL_STRENGTH_ON_PAPER
        table: Colours = self.background + np.outer(strength, trail - self.background)
        return table


class Lineage(Style):
    def numbers(self, scene: Scene) -> Bytes:
        return scene.world.board.hues // np.uint8(2)

    def live_colours(self) -> Colours:
        wheel = np.vstack([self._colours, self._colours[0]])
        return self._gradient(wheel, _EVERY_NUMBER / _NUMBERS)
