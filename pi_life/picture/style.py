"""What a style of palette is: a number for every cell, and a colour for every number."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.curve import Curve
from pi_life.life.track import Track
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.oklab import Colours, is_light
from pi_life.settings.forms import colour
from pi_life.settings.palettes import Palette

Numbers = NDArray[np.unsignedinteger[Any]]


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
    def numbers(self, scene: Scene) -> Numbers:
        """For a live cell, its row in `live_colours`, and for a dead one in `dead_colours`."""

    @abstractmethod
    def live_colours(self) -> Colours:
        """In full light."""

    @abstractmethod
    def dead_colours(self, light: Light, curve: Curve) -> Colours:
        """In this light."""
