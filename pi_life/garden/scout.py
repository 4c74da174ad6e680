"""Follows one future exactly, and notes the rare things that arise in it."""

from collections.abc import Iterator

import numpy as np

from pi_life.garden.future import Future
from pi_life.garden.suspects import ROUND_TICKS, suspects
from pi_life.grid import Bytes
from pi_life.life.world import World
from pi_life.objects.census import search
from pi_life.objects.sightings import SIGHTING_TICKS, Follower, Sighting, Track

# Work is counted in generations of one board in a stack. One of these takes as long as so many.
_COST_OF_A_TICK = 40
_CELLS_A_SLICE = 200_000


class Scout:
    def __init__(self, future: Future, world: World) -> None:
        """`world` gives the board's shape and laws."""
        self.future, self._world = future, world
        self._start = future.generation
        self._follower, self._ended = Follower(future.cells_at), list[Sighting]()
        self._pulsars_before: Bytes | None = None
        self._slice_ticks = min(max(_CELLS_A_SLICE // world.board.cells.size, 1), ROUND_TICKS)

    def sightings(self, until: int) -> list[Sighting]:
        """Those that arose since the start, and have lasted long enough by generation `until`."""
        return [
            sighting
            for sighting in self._ended + self._follower.going
            if sighting.first > self._start
            and sighting.counts
            and sighting.first + SIGHTING_TICKS <= until
        ]

    def run(self, until: int, *, stop_at_lull: bool = True, watch: bool = True) -> Iterator[int]:
        """Yields the cost of each slice of the work."""
        future, watch = self.future, watch and self._world.is_life
        while future.generation < until and not (stop_at_lull and future.lulled):
            before = future.generation
            round_end = before + ROUND_TICKS - before % ROUND_TICKS
            future.advance(min(self._slice_ticks, round_end - before, until - before), stop_at_lull)
            if watch and future.generation == round_end:
                self._ended += self._follower.follow_to(round_end)
                yield from self._look_for_new_ones()
            yield _COST_OF_A_TICK * (future.generation - before)

    def _look_for_new_ones(self) -> Iterator[int]:
        now = self.future.generation
        boards = [self.future.cells(ticks_ago) for ticks_ago in (0, 2, ROUND_TICKS)]
        ships, pulsars = suspects(*(board.view(np.uint8)[..., np.newaxis] for board in boards))
        lines = ships if self._pulsars_before is None else ships | pulsars & self._pulsars_before
        self._pulsars_before, among = pulsars, lines[..., 0].view(bool)
        for sighting in self._follower.going:
            among.put(sighting.track.cells_at(now), False)
        if not np.count_nonzero(among):
            return
        for found in search(boards[0], self._world.rule, self._world.edges, among):
            if found is None:
                yield _COST_OF_A_TICK
            elif (track := Track(found, now, self._world)).is_rare:
                self._follower.take_up(track, now)
