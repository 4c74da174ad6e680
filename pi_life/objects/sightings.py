"""What is rare, and following an object from tick to tick."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.engine.evolve import evolve
from pi_life.grid import Cells, Place, Shape, block_sums
from pi_life.life.plan import Box
from pi_life.life.symmetry import symmetries
from pi_life.life.world import World
from pi_life.objects.census import Found

_GLIDER = "xq4_153"
ARISES_AFTER_TICKS = 12  # from a stamp. Anything sooner was as good as planted.
SIGHTING_TICKS = 25  # that a rare object must keep going, untouched, to count as a sighting

Places = NDArray[np.intp]  # a row of rows, and a row of columns


def is_rare(apgcode: str) -> bool:
    """Any spaceship but the glider, and any oscillator of period 3 or more."""
    prefix = apgcode.partition("_")[0]
    if prefix.startswith("xq"):
        return apgcode != _GLIDER
    return prefix.startswith("xp") and prefix != "xp2"


class _Phase(NamedTuple):
    live: Places  # from the corner of the phase that was found
    touching: Places


class Track:
    def __init__(self, found: Found, generation: int, world: World) -> None:
        """`world` gives the board's shape and laws."""
        self.found, self._generation = found, generation
        self._shape, self._wraps = world.shape, world.wraps
        self._phases = _phases(found.cells.tobytes(), found.cells.shape, found.period, world.rule)
        self.is_rare = world.is_life and is_rare(found.apgcode)

    def corner_at(self, generation: int) -> Place:
        phase, corner = self._at(generation)
        row, column = (phase.live.min(axis=1, keepdims=True) + corner).ravel().tolist()
        return row % self._shape[0], column % self._shape[1]

    def cells_at(self, generation: int) -> NDArray[np.intp]:
        """As flat indices into the board."""
        phase, corner = self._at(generation)
        return self._on_the_board(phase.live + corner)

    def box_at(self, generation: int) -> Box:
        phase, _ = self._at(generation)
        height, width = (np.ptp(phase.live, axis=1) + 1).tolist()
        return Box(*self.corner_at(generation), height, width)

    def is_cut_by_an_edge(self, generation: int) -> bool:
        """A ship flies on, and is whole again."""
        top, left, height, width = self.box_at(generation)
        is_cut = top + height > self._shape[0] or left + width > self._shape[1]
        return is_cut and not any(self.found.travel)

    def cells_of_a_period(self) -> Cells:
        cells = np.zeros(self._shape, bool)
        for tick in range(self.found.period):
            cells.put(self.cells_at(self._generation + tick), True)
        return cells

    def is_twin_of(self, other: "Track", generation: int) -> bool:
        """Its mirror image, about the centre of the wall."""
        width, wanted = self._shape[1], set(other.cells_at(generation).tolist())
        return any(
            set((rows * width + columns).tolist()) == wanted
            for symmetry in symmetries(self._wraps)
            for rows, columns in symmetry.images(
                *np.divmod(self.cells_at(generation), width), self._shape
            )
        )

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


def without_twins(sightings: Iterable[Sighting]) -> list[Sighting]:
    kept: list[Sighting] = []
    for sighting in sightings:
        track, first = sighting.track, sighting.first
        if not any(one.first == first and one.track.is_twin_of(track, first) for one in kept):
            kept.append(sighting)
    return kept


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
