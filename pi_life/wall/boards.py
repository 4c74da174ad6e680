"""New boards for the wall, and old ones at a new size."""

import numpy as np

from pi_life.arrays import Shape
from pi_life.life.board import Board
from pi_life.life.seeding import seeded
from pi_life.life.world import World
from pi_life.settings.model import LifeSettings


class BoardMaker:
    def __init__(
        self, settings: LifeSettings, seeding: np.random.Generator, colouring: np.random.Generator
    ) -> None:
        self._settings, self._seeding, self._colouring = settings, seeding, colouring

    def seeded(self, shape: Shape, rule: str) -> Board:
        cells = seeded(shape, rule, self._settings.seeding, self._settings.density, self._seeding)
        return Board.of(cells, self._colouring)

    def resized(self, world: World, shape: Shape, seed_new_room: bool) -> World:
        if world.shape == shape:
            return world
        under = self.seeded(shape, world.rule) if seed_new_room else world.board
        return world.with_board(world.board.laid_over(under, shape))
