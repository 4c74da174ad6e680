"""Paints one board, at rest, in one palette and one light."""

import numpy as np

from pi_life.arrays import Frame, bordered
from pi_life.board import Board
from pi_life.picture.light import Light
from pi_life.picture.palettes import ALIVE, Palette, palettes_of
from pi_life.settings.model import Settings


class Painter:
    def __init__(self, settings: Settings, light: Light) -> None:
        self.light = light
        self._rule, self._edges = settings.rule, settings.edges
        self._palette = Palette(palettes_of(settings)[settings.palette], settings.background)
        dead, alive = np.split(self._palette.table, [ALIVE])
        self._colours = np.vstack([light.on(dead, stay_lit=False), light.on(alive)])
        self._glowing = np.tile(light.on(alive + (255 - alive) * 0.6), (2, 1))

    @staticmethod
    def depends_on(settings: Settings) -> object:
        return settings.palette, settings.rule, settings.edges

    def paint(self, board: Board) -> tuple[Frame, Frame | None]:
        """The board, and by itself the glow of any fresh stamp."""
        numbers = self._palette.numbers(board, self._rule, self._edges)
        frame = self._colours.take(numbers, axis=0)
        if board.fresh is None:
            return frame, None
        stamp = np.zeros_like(frame)
        stamp[board.fresh] = self._glowing[numbers[board.fresh]]
        halo = bordered(stamp >> 4, self._edges == "wrap")
        halo = halo[:-2] + halo[1:-1] + halo[2:]
        halo = halo[:, :-2] + halo[:, 1:-1] + halo[:, 2:]
        glow = np.maximum(stamp, halo)
        return np.maximum(frame, glow), glow
