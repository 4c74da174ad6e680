"""Keeps the board lively by the rules alone, with one small stamp shortly before each lull.

A plan has three parts: run ahead to the next lull; pick a moment shortly before it; try stamps
at that moment, and keep the one whose future lasts longest. The plan is a generator, so that it
can be worked on a millisecond at a time, and dropped when the board changes under it.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pi_life.arrays import Cells, Place, drawn
from pi_life.engine.future import LEAST_ACTIVITY, Future
from pi_life.engine.packed import PackedWorld
from pi_life.engine.rule import Edges, Rule
from pi_life.engine.seeding import turned

_GLIDERS = [turned(drawn(phase), n) for phase in (".O. ..O OOO", "O.O .OO .O.") for n in range(8)]
_SIDE = 3  # of every stamp, so none has more than 9 cells
_GAP = 2  # empty cells all round it, so that it is born on its own
_CLEARING = _SIDE + 2 * _GAP

_CANDIDATES, _GLIDERS_FIRST = 512, 64
_LEAD = 40  # ticks from stamp to lull: time for a glider to fly ten cells
_NOTICE = 12  # the least ticks from the start of a plan to its stamp: time to think
_GRACE = 30  # quiet ticks that a stamp may take to wake a board that has lulled already
_POOR = 150  # ticks gained; when gliders do no better, sparks are tried too
_HORIZON = 20_000  # ticks; no future is followed further

# Reseed only when the board has been quiet this long, and this many stamps would not help.
_HOPELESS_TICKS, _HOPELESS_STAMPS = 45, 200

# Work is counted in generations, not seconds, so that a recording is the same on any machine.
_CELLS_A_TICK, _LEAST_A_TICK, _MOST_A_TICK = 16_000_000, 100, 1500
_HURRY = 100  # ticks before the stamp; until then, a quarter of that will do
_CELLS_A_SLICE, _MOST_A_SLICE = 200_000, 32

Work = Iterator[int]  # yields the generations that each slice took


@dataclass(frozen=True)
class Planting:
    cells: Cells
    centre: Place


class Gardener:
    def __init__(self, cells: Cells, rule: Rule, edges: Edges, rng: np.random.Generator) -> None:
        self._world = PackedWorld(cells.shape, rule, edges)
        self._rng = rng
        self._present = Future(self._world, self._world.pack(cells))
        self._clearing = self._world.pack(np.ones_like(cells[:_CLEARING, :_CLEARING]))
        self._ration = max(_LEAST_A_TICK, min(_MOST_A_TICK, _CELLS_A_TICK // cells.size))
        self._slice = max(1, min(_MOST_A_SLICE, _CELLS_A_SLICE // cells.size))
        self._allowance = self._ration
        # One stamp cannot wake a large board, so there they must be able to follow more closely.
        self._notice = self._least_notice = max(2, min(_NOTICE, 100_000 // cells.size))
        self._useless_stamps = self._tried = 0
        self._moment: int | None = None
        self._best: Planting | None = None
        self._work: Work | None = self._plan()

    @property
    def has_work(self) -> bool:
        return self._work is not None and self._allowance > 0

    def think(self) -> None:
        """Work on the plan for one short slice."""
        if self._work is not None:
            if (spent := next(self._work, None)) is None:
                self._work = None
            else:
                self._allowance -= spent

    def replan(self, cells: Cells) -> None:
        """The board has changed other than by the rules."""
        self._present.plane = self._world.pack(cells)
        self._useless_stamps = 0
        self._start_plan()

    def tend(self) -> Planting | Literal["reseed"] | None:
        """Follow the board through one tick. What is returned must be done to it at once."""
        present = self._present
        present.advance(1, through_lulls=True)
        at_leisure = self._moment is not None and self._moment - present.tick > _HURRY
        self._allowance = self._ration // 4 if at_leisure else self._ration
        if present.patience >= 0:
            self._useless_stamps = 0
        if self._moment is None or present.tick < self._moment:
            return None
        planting = self._best
        if planting:
            self._plant(present, planting)
            self._useless_stamps = 0
        elif present.patience <= -_HOPELESS_TICKS and self._useless_stamps >= _HOPELESS_STAMPS:
            return "reseed"
        # At a high speed on a slow machine, the moment can come before a stamp is found.
        too_soon = self._work is not None and planting is None
        self._notice = 2 * self._notice if too_soon else max(self._least_notice, self._notice // 2)
        self._start_plan()
        return planting

    def _start_plan(self) -> None:
        self._moment, self._best, self._tried, self._work = None, None, 0, self._plan()

    def _plan(self) -> Work:
        scout = yield from self._to_its_lull(self._present.fork())
        self._moment = max(scout.tick - _LEAD, self._present.tick + self._notice)
        start = self._present.fork()
        while start.tick < self._moment:
            start.advance(min(self._slice, self._moment - start.tick), through_lulls=True)
            yield self._slice

        left_alone = yield from self._to_its_lull(self._trial(start, None))
        to_beat = (left_alone.tick, left_alone.activity + LEAST_ACTIVITY)
        quiet = start.activity < start.lively_from  # too late for a glider
        while self._tried < _CANDIDATES and to_beat[0] < start.tick + _HORIZON:
            poor = to_beat[0] - left_alone.tick < _POOR
            spark = poor and (quiet or (self._tried > _GLIDERS_FIRST and self._tried % 2 == 1))
            if planting := self._candidate(start.plane, spark):
                trial = yield from self._to_its_lull(self._trial(start, planting))
                if (trial.tick, trial.activity) > to_beat:
                    self._best, to_beat = planting, (trial.tick, trial.activity)
            self._tried += 1
            self._useless_stamps += 1
            yield 2

    def _to_its_lull(self, future: Future) -> Generator[int, None, Future]:
        horizon = future.tick + _HORIZON
        while not future.lulled and future.tick < horizon:
            before = future.tick
            future.advance(self._slice)
            yield future.tick - before
        return future

    def _trial(self, start: Future, planting: Planting | None) -> Future:
        trial = start.fork()
        self._plant(trial, planting)
        return trial

    def _plant(self, future: Future, planting: Planting | None) -> None:
        if planting:
            corner = planting.centre[0] - 1, planting.centre[1] - 1
            future.plane |= self._world.moved(self._world.pack(planting.cells), corner)
        if future.patience < 0:
            future.patience = _GRACE

    def _candidate(self, plane: int, spark: bool) -> Planting | None:
        """A glider, or a spark of random cells, somewhere empty. None if no room is found."""
        height, width = (side - _CLEARING + 1 for side in self._world.shape)
        if min(height, width) < 1:
            return None
        for spot in self._rng.integers(height * width, size=self._slice).tolist():
            row, column = divmod(spot, width)
            if not plane & self._world.moved(self._clearing, (row, column)):
                cells = (
                    self._rng.random((_SIDE, _SIDE)) < 0.6
                    if spark
                    else _GLIDERS[self._rng.integers(len(_GLIDERS))]
                )
                return Planting(cells, (row + _GAP + 1, column + _GAP + 1))
        return None
