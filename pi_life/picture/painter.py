"""Paint a still frame of the board, in one palette and at one brightness."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pi_life.displays.curve import Curve
from pi_life.grid import Bytes, Cells, Frame, block_sums
from pi_life.picture.aurora import Aurora
from pi_life.picture.light import Light, as_bytes
from pi_life.picture.oklab import Colours
from pi_life.picture.styles import Age, Fate, Lineage, Scene, Shades, Style
from pi_life.settings.palettes import Palette

STYLES: dict[str, type[Style]] = {
    "shades": Shades,
    "fate": Fate,
    "age": Age,
    "lineage": Lineage,
    "aurora": Aurora,
}
_MELTING_TICKS = 35  # how long a person's stamp takes to lose its own colour
_FRESH_STRENGTH = 0.6  # of the way to white or, on paper, to black
_HALO_SHARE = 1 / 16  # how much of a newly stamped cell's light spills onto each neighbour


class Painting(NamedTuple):
    frame: Frame
    stamp_area: Cells | None  # these cells show at once, even during a fade


@dataclass(frozen=True)
class Painter:
    """The options that decide how a board is drawn. Equal options always give the same image."""

    palette: Palette
    background: str
    light: Light
    curve: Curve
    date: float  # as Unix time would be, if the wall's time zone were UTC

    @cached_property
    def lit_background(self) -> Colours:
        return self.light.dimmed(self._style.background, self.curve)

    def paint(self, scene: Scene) -> Painting:
        board, numbers = scene.world.board, self._style.numbers(scene)
        first_live_row = numbers.dtype.type(len(self._dead_colours))
        frame = self._colours.take(numbers + board.cells.view(np.uint8) * first_live_row, axis=0)
        if board.touched is not None and self._touch_colour is not None:
            touched = board.touched > 0
            shares = np.minimum(board.touched[touched] / _MELTING_TICKS, 1)[:, np.newaxis]
            frame[touched] = as_bytes(
                frame[touched] + shares * (self._touch_colour - frame[touched])
            )
        if board.fresh is None:
            return Painting(frame, None)
        fresh_colours = self._fresh_colours[numbers[board.fresh]]
        near = block_sums(board.fresh.view(np.uint8), scene.world.wraps)
        halo = (near > 0) & ~board.cells
        shares = _HALO_SHARE * near[halo][:, np.newaxis]
        frame[halo] = as_bytes(frame[halo] + shares * (self._fresh_colours.mean(0) - frame[halo]))
        frame[board.fresh] = as_bytes(fresh_colours)
        return Painting(frame, halo | board.fresh)

    @cached_property
    def _style(self) -> Style:
        return STYLES[self.palette.style](
            self.palette, self.background, self.date, self.light.warmth
        )

    @cached_property
    def _dead_colours(self) -> Colours:
        return self._style.dead_colours(self.light, self.curve)

    @cached_property
    def _colours(self) -> Bytes:
        return as_bytes(np.vstack([self._dead_colours, self._lit(self._style.live_colours())]))

    @cached_property
    def _fresh_colours(self) -> Colours:
        live, extreme = self._style.live_colours(), 0 if self._style.on_paper else 255
        return self._lit(live + (extreme - live) * _FRESH_STRENGTH)

    @cached_property
    def _touch_colour(self) -> Colours | None:
        colour = self._style.touch_colour()
        return None if colour is None else self._lit(colour)

    def _lit(self, live: Colours) -> Colours:
        return self.light.keeping_apart(live, self._dead_colours, self._style.on_paper, self.curve)
