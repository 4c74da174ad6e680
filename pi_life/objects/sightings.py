"""This module decides which objects are rare, and follows objects from tick to tick."""

import itertools
from collections import deque
from collections.abc import Callable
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
ARISES_AFTER_TICKS = 12  # an object that appears sooner after a stamp counts as planted
SIGHTING_TICKS = 25  # how long a rare object must last, untouched, to count as a sighting
_SAME_OBJECT_TICKS = 100  # an object that recovers from a touch within this time is not new
PAST_TICKS = 64  # how far a follower can look back

Places = NDArray[np.intp]  # a row of rows, and a row of columns


def is_rare(apgcode: str) -> bool:
    """Return whether an object is rare: any ship but the glider, or any period of 3 or more."""
    prefix = apgcode.partition("_")[0]
    if prefix.startswith("xq"):
        return apgcode != _GLIDER
    return prefix.startswith("xp") and prefix != "xp2"


class _Phase(NamedTuple):
    live: Places  # from the corner of the phase that was found
    touching: Places


class Track:
    def __init__(self, found: Found, generation: int, world: World) -> None:
        self.found, self._generation = found, generation
        self._shape, self._wraps = world.shape, world.wraps
        self._phases = _phases(found.cells.tobytes(), found.cells.shape, found.period, world.rule)
        self.is_rare = world.is_life and is_rare(found.apgcode)

    def corner_at(self, generation: int) -> Place:
        phase, corner = self._at(generation)
        row, column = (phase.live.min(axis=1, keepdims=True) + corner).ravel().tolist()
        return row % self._shape[0], column % self._shape[1]

    def cells_at(self, generation: int) -> NDArray[np.intp]:
        """Return the object's live cells at a generation, as flat indices into the board."""
        phase, corner = self._at(generation)
        return self._on_the_board(phase.live + corner)

    def box_at(self, generation: int) -> Box:
        phase, _ = self._at(generation)
        height, width = (np.ptp(phase.live, axis=1) + 1).tolist()
        return Box(*self.corner_at(generation), height, width)

    def is_cut_by_an_edge(self, generation: int) -> bool:
        """Return whether a stationary object is split across two opposite edges of the board."""
        top, left, height, width = self.box_at(generation)
        is_cut = top + height > self._shape[0] or left + width > self._shape[1]
        return is_cut and not any(self.found.travel)

    def cells_of_a_period(self) -> Cells:
        cells = np.zeros(self._shape, bool)
        for tick in range(self.found.period):
            cells.put(self.cells_at(self._generation + tick), True)
        return cells

    def is_twin_of(self, other: "Track", generation: int) -> bool:
        """Return whether two objects are the same, or mirror images about the board's centre."""
        places = np.divmod(self.cells_at(generation), self._shape[1])
        every = symmetries(self._shape, self._wraps)
        rows, columns = np.stack([i for one in every for i in one.images(*places, self._shape)], 1)
        images = rows * self._shape[1] + columns
        wanted = np.sort(other.cells_at(generation))
        return images.shape[1] == len(wanted) and bool((np.sort(images) == wanted).all(1).any())

    def holds(self, cells: Cells, generation: int) -> bool:
        """Return whether the whole object is on the board, with no other live cell touching it."""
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


class Followed(NamedTuple):
    """An object, and the generations in which it is known to have touched no other live cell."""

    track: Track
    first: int
    last: int
    has_arisen: bool  # by the rules alone, and not straight from a stamp or a new board

    @property
    def apgcode(self) -> str:
        return self.track.found.apgcode

    @property
    def has_lasted(self) -> bool:
        return self.last - self.first >= SIGHTING_TICKS

    def repeats(self, earlier: "Followed") -> bool:
        is_soon_after = self.first - earlier.last <= _SAME_OBJECT_TICKS
        is_alike = is_soon_after and self.apgcode == earlier.apgcode
        return is_alike and self.track.is_twin_of(earlier.track, self.first)


class Follower:
    """A tracker that follows objects from the tick when they arose until something hits them."""

    def __init__(
        self, cells_at: Callable[[int], Cells | None], was_stamped_at: Callable[[int], bool]
    ) -> None:
        """Start tracking no objects. `cells_at(n)` gives generation n, or None if it is too old."""
        self.going: list[Followed] = []
        self._ended: deque[Followed] = deque(maxlen=PAST_TICKS)
        self._cells_at, self._was_stamped_at = cells_at, was_stamped_at

    def is_a_sighting(self, one: Followed) -> bool:
        """Return whether an object counts as a rare sighting. No other code decides this.

        A sighting is a rare object that arose by the rules, and lasted. Mirror images count once,
        and an object that recovers from a brief collision is not counted again.
        """
        if not (one.track.is_rare and one.has_arisen and one.has_lasted):
            return False
        earlier = itertools.takewhile(lambda other: other is not one, self._in_order())
        known = (other for other in earlier if other.has_lasted or not other.has_arisen)
        return not any(map(one.repeats, known))

    def sightings(self) -> list[Followed]:
        return list(filter(self.is_a_sighting, self._in_order()))

    def _in_order(self) -> list[Followed]:
        return sorted((*self._ended, *self.going), key=lambda one: one.first)

    def take_up(self, track: Track, generation: int, is_new: bool = False) -> Followed:
        """Start tracking an object, and look back through recent boards for when it appeared."""
        # If those do not go back far enough, `is_new` says whether to count it as newly formed.
        first = generation
        while (cells := self._cells_at(first - 1)) is not None and track.holds(cells, first - 1):
            first -= 1
        just_before = range(first - ARISES_AFTER_TICKS + 1, first + 1)
        was_stamped = any(map(self._was_stamped_at, just_before))
        has_arisen = (is_new or cells is not None) and not was_stamped
        self.going.append(Followed(track, first, generation, has_arisen))
        return self.going[-1]

    def follow_to(self, now: int) -> None:
        going, self.going = self.going, []
        for one in going:
            for generation in [now] if one.has_lasted else range(min(one.last + 1, now), now + 1):
                cells = self._cells_at(generation)
                if cells is not None and not one.track.holds(cells, generation):
                    if one.track.is_rare:
                        self._ended.append(one)
                    break
                one = one._replace(last=generation)
            else:
                self.going.append(one)


@lru_cache(maxsize=256)
def _phases(cells: bytes, shape: Shape, period: int, rule: str) -> list[_Phase]:
    room = period + 1  # nothing spreads by more than a cell a tick
    board, phases = np.pad(np.frombuffer(cells, bool).reshape(shape), room), []
    for _ in range(period):
        near = block_sums(board, wrap=False)
        phases.append(_Phase(np.argwhere(board).T - room, np.argwhere(near & ~board).T - room))
        board = evolve(board, rule=rule, edges="dead")
    return phases
