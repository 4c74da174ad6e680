"""Paints one world, at rest, in one palette and one light."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pi_life.arrays import Bytes, Frame, bordered
from pi_life.curve import Curve
from pi_life.life.world import World
from pi_life.picture.light import Light
from pi_life.picture.palettes import NUMBERS, STYLES, Style
from pi_life.settings.palettes import Palette

_FRESH_WHITENESS = 0.6
_HALO_DIVISOR = np.uint8(16)  # each fresh cell lends so small a part of its light to those around


class Painting(NamedTuple):
    frame: Frame
    stamp_glow: Frame | None  # by itself, since it shows at once, through any fade


@dataclass(frozen=True)
class Painter:
    """Its fields are all that it goes by, so two that are equal paint alike."""

    palette: Palette
    background: str
    light: Light
    curve: Curve

    def paint(self, world: World) -> Painting:
        board, numbers = world.board, self._style.numbers(world)
        first_rows = board.cells.view(np.uint8) * np.uint8(NUMBERS)  # the live rows come second
        frame = self._colours.take(first_rows + numbers, axis=0)
        if board.fresh is None:
            return Painting(frame, None)
        stamp = np.zeros_like(frame)
        stamp[board.fresh] = self._fresh_colours[numbers[board.fresh]]
        halo = bordered(stamp // _HALO_DIVISOR, world.wraps)
        halo = halo[:-2] + halo[1:-1] + halo[2:]
        halo = halo[:, :-2] + halo[:, 1:-1] + halo[:, 2:]
        glow = np.maximum(stamp, halo)
        return Painting(np.maximum(frame, glow), glow)

    @cached_property
    def _style(self) -> Style:
        return STYLES[self.palette.style](self.palette, self.background)

    @cached_property
    def _colours(self) -> Bytes:
        dead = self.light.on(self._style.dead_colours())
        return np.vstack([dead, self.light.keeping_lit(self._style.live_colours(), self.curve)])

    @cached_property
    def _fresh_colours(self) -> Bytes:
        live = self._style.live_colours()
        return self.light.keeping_lit(live + (255 - live) * _FRESH_WHITENESS, self.curve)
