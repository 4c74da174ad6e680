"""Where an object that the census has found will be, and was, at any generation."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.arrays import Cells, Place, Shape, bordered
from pi_life.engine.census import Found
from pi_life.engine.evolve import evolve
from pi_life.life.world import World

# The lightweight, middleweight and heavyweight spaceships, the pulsar and the pentadecathlon.
RARE_APGCODES = (
    "xq4_6frc",
    "xq4_27dee6",
    "xq4_27deee6",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    "xp15_4r4z4r4",
)
SIGHTING_TICKS = 25  # that a rare object must keep going, untouched, to count as a sighting

Places = NDArray[np.intp]  # a row of rows, and a row of columns


class _Phase(NamedTuple):
    live: Places  # from the corner of the phase that was found
    touching: Places


class Track:
    def __init__(self, found: Found, generation: int, world: World) -> None:
        """`world` gives the board's shape and laws."""
        self.found, self._generation = found, generation
        self._shape, self._wraps = world.shape, world.wraps
        self._phases = _phases(found.cells.tobytes(), found.cells.shape, found.period, world.rule)
        self.is_rare = found.name is not None and found.apgcode in RARE_APGCODES

    def corner_at(self, generation: int) -> Place:
        phase, corner = self._at(generation)
        row, column = (phase.live.min(axis=1, keepdims=True) + corner).ravel().tolist()
        return row % self._shape[0], column % self._shape[1]

    def cells_at(self, generation: int) -> NDArray[np.intp]:
        """As flat indices into the board."""
        phase, corner = self._at(generation)
        return self._on_the_board(phase.live + corner)

    def holds(self, cells: Cells, generation: int) -> bool:
        """Whether it is there, whole, with no live cell touching it."""
        phase, corner = self._at(generation)
        alive = np.count_nonzero(cells.take(self._on_the_board(phase.live + corner)))
        if alive < phase.live.shape[1]:
            return False
        return not np.count_nonzero(cells.take(self._on_the_board(phase.touching + corner)))

    def _at(self, generation: int) -> tuple[_Phase, Places]:
        found = self.found
        periods, phase = divmod(generation - self._generation, found.period)
        down, across = found.travel
        corner = np.array([[found.top + periods * down], [found.left + periods * across]])
        return self._phases[phase], corner

    def _on_the_board(self, places: Places) -> NDArray[np.intp]:
        (rows, columns), (height, width) = places, self._shape
        if not self._wraps:
            inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
            rows, columns = rows[inside], columns[inside]
        flat: NDArray[np.intp] = rows % height * width + columns % width
        return flat


@lru_cache(maxsize=256)
def _phases(cells: bytes, shape: Shape, period: int, rule: str) -> list[_Phase]:
    room = period + 1  # nothing spreads by more than a cell a tick
    board, phases = np.pad(np.frombuffer(cells, bool).reshape(shape), room), []
    for _ in range(period):
        near = bordered(board, wrap=False)
        near = near[:-2] | near[1:-1] | near[2:]
        near = near[:, :-2] | near[:, 1:-1] | near[:, 2:]
        phases.append(_Phase(np.argwhere(board).T - room, np.argwhere(near & ~board).T - room))
        board = evolve(board, rule=rule, edges="dead")
    return phases
