"""What is rare, and following an object from tick to tick."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.engine.evolve import evolve
from pi_life.grid import Cells, Place, Shape, block_sums
from pi_life.life.world import World
from pi_life.objects.census import Found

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
        self.is_rare = world.is_life and found.apgcode in RARE_APGCODES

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


class Sighting(NamedTuple):
    track: Track
    first: int  # the generations through which it is known to stand free
    last: int

    @property
    def counts(self) -> bool:
        return self.track.is_rare and self.last - self.first >= SIGHTING_TICKS


class Follower:
    """Follows objects from the tick at which they arose until something touches them."""

    def __init__(self, cells_at: Callable[[int], Cells | None]) -> None:
        """`cells_at` gives the board of a generation, or None if that is too long ago."""
        self.going: list[Sighting] = []
        self._cells_at = cells_at

    def take_up(self, track: Track, generation: int) -> Sighting:
        first = generation
        while (cells := self._cells_at(first - 1)) is not None and track.holds(cells, first - 1):
            first -= 1
        self.going.append(Sighting(track, first, generation))
        return self.going[-1]

    def follow_to(self, now: int) -> list[Sighting]:
        """Gives those that have ended."""
        followed = [self._followed(sighting, now) for sighting in self.going]
        self.going = [sighting for sighting, goes_on in followed if goes_on]
        return [sighting for sighting, goes_on in followed if not goes_on]

    def _followed(self, sighting: Sighting, now: int) -> tuple[Sighting, bool]:
        track, first, last = sighting
        for generation in [now] if sighting.counts else range(min(last + 1, now), now + 1):
            cells = self._cells_at(generation)
            if cells is not None and not track.holds(cells, generation):
                return Sighting(track, first, last), False
            last = generation
        return Sighting(track, first, last), True


@lru_cache(maxsize=256)
def _phases(cells: bytes, shape: Shape, period: int, rule: str) -> list[_Phase]:
    room = period + 1  # nothing spreads by more than a cell a tick
    board, phases = np.pad(np.frombuffer(cells, bool).reshape(shape), room), []
    for _ in range(period):
        near = block_sums(board, wrap=False)
        phases.append(_Phase(np.argwhere(board).T - room, np.argwhere(near & ~board).T - room))
        board = evolve(board, rule=rule, edges="dead")
    return phases
