"""From a world to a planting.

A plan has three parts: run ahead to the next lull; pick a moment shortly before it; try stamps
at that moment, and keep the one whose future lasts longest. The work is a generator, so that it
can be done a millisecond at a time, and dropped when the world changes under it.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from pi_life.arrays import Cells, drawn
from pi_life.garden.future import LEAST_LIVELY_CELLS, Future
from pi_life.geometry import HEADINGS, turned
from pi_life.life.world import World

_GLIDER_PHASES = drawn(".O. ..O OOO"), drawn("O.O .OO .O.")
_GLIDERS = [turned(phase, heading) for phase in _GLIDER_PHASES for heading in range(HEADINGS)]
_STAMP_SIDE_CELLS = 3  # so none has more than 9 cells
_GAP_CELLS = 2  # empty all round a stamp, so that it is born on its own
_CLEARING_CELLS = _STAMP_SIDE_CELLS + 2 * _GAP_CELLS
_SPARK_DENSITY = 0.6

_MOST_TRIES, _GLIDER_ONLY_TRIES = 512, 64
_LEAD_TICKS = 40  # from stamp to lull: time for a glider to fly ten cells
_WAKING_TICKS = 30  # that a stamp may take to wake a board that has lulled already
_POOR_GAIN_TICKS = 150  # when gliders do no better, sparks are tried too
_HORIZON_TICKS = 20_000  # no future is followed further
_CELLS_A_SLICE, _MOST_GENERATIONS_A_SLICE = 200_000, 32


@dataclass(frozen=True)
class Planting:
    cells: Cells  # a whole board's worth


class Plan:
    def __init__(
        self, world: World, present: Future, notice_ticks: int, rng: np.random.Generator
    ) -> None:
        """`present` is the world with its recent past. No stamp comes within `notice_ticks`."""
        self.tick: int | None = None  # when to plant
        self.planting: Planting | None = None  # the best so far
        self.tries = 0
        self._world, self._rng = world, rng
        cells = world.board.cells.size
        self._slice = max(1, min(_MOST_GENERATIONS_A_SLICE, _CELLS_A_SLICE // cells))
        self.work = self._work(present, notice_ticks)

    def _work(self, present: Future, notice_ticks: int) -> Iterator[int]:
        """Yields the generations that each slice took."""
        scout = yield from self._to_its_lull(present.fork())
        self.tick = max(scout.tick - _LEAD_TICKS, present.tick + notice_ticks)
        start = present.fork()
        while start.tick < self.tick:
            start.advance(min(self._slice, self.tick - start.tick))
            yield self._slice

        cells = start.stepper.unpack(start.plane)
        left_alone = yield from self._to_its_lull(_trial(start, None))
        to_beat = (left_alone.tick, left_alone.changing_cells + LEAST_LIVELY_CELLS)
        while self.tries < _MOST_TRIES and to_beat[0] < start.tick + _HORIZON_TICKS:
            poor = to_beat[0] - left_alone.tick < _POOR_GAIN_TICKS
            sparks_turn = self.tries > _GLIDER_ONLY_TRIES and self.tries % 2 == 1
            planting = self._candidate(cells, spark=poor and (sparks_turn or not start.lively))
            if planting:
                trial = yield from self._to_its_lull(_trial(start, planting))
                if (trial.tick, trial.changing_cells) > to_beat:
                    self.planting, to_beat = planting, (trial.tick, trial.changing_cells)
            self.tries += 1
            yield 2

    def _to_its_lull(self, future: Future) -> Generator[int, None, Future]:
        horizon = future.tick + _HORIZON_TICKS
        while not future.lulled and future.tick < horizon:
            before = future.tick
            future.advance_until_lulled(self._slice)
            yield future.tick - before
        return future

    def _candidate(self, cells: Cells, spark: bool) -> Planting | None:
        """A glider, or a spark of random cells, somewhere empty. None if no room is found."""
        rows, columns = (side - _CLEARING_CELLS + 1 for side in cells.shape)
        if min(rows, columns) < 1:
            return None
        for spot in self._rng.integers(rows * columns, size=self._slice).tolist():
            top, left = divmod(spot, columns)
            if np.count_nonzero(cells[top : top + _CLEARING_CELLS, left : left + _CLEARING_CELLS]):
                continue
            if spark:
                stamp = self._rng.random((_STAMP_SIDE_CELLS, _STAMP_SIDE_CELLS)) < _SPARK_DENSITY
            else:
                stamp = _GLIDERS[self._rng.integers(len(_GLIDERS))]
            centre = top + _CLEARING_CELLS // 2, left + _CLEARING_CELLS // 2
            return Planting(self._world.placed(stamp, centre))
        return None


def _trial(start: Future, planting: Planting | None) -> Future:
    trial = start.fork()
    if planting:
        trial.plane |= trial.stepper.pack(planting.cells)
    allow_time_to_wake(trial)
    return trial


def allow_time_to_wake(future: Future) -> None:
    if future.patience_ticks < 0:
        future.patience_ticks = _WAKING_TICKS
