"""From a world to a planting.

A plan has three parts: scout ahead to the next lull; pick a moment shortly before it; try
plantings at that moment, and keep the one whose future is worth most. The work is a generator, so
that it can be done a millisecond at a time, and dropped when the world changes under it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pi_life.garden.future import LEAST_LIVELY_CELLS, Future
from pi_life.garden.scout import Scout
from pi_life.garden.stamps import Planting, Plantings
from pi_life.garden.suspects import ROUND_TICKS
from pi_life.garden.trials import Outcome, Trials
from pi_life.garden.worth import Worth
from pi_life.life.world import World
from pi_life.objects.sightings import Sighting

_LEAD_TICKS = 40  # from stamp to lull: time for a glider to fly ten cells
_HORIZON_TICKS = 6000  # no future is followed further
_FORECAST_TICKS = 1500  # how far it looks where it may not plant
_MOST_TRIES = 40_000


class _Best(NamedTuple):
    planting: Planting | None
    worth: tuple[float, int]  # in ticks; then, among equals, the cells changing at its end
    sightings: list[Sighting]


class Plan:
    def __init__(self, world: World, foreseen: list[Sighting], rng: np.random.Generator) -> None:
        self.due: int | None = None  # the generation at which to plant, or to plan again
        self.is_done = False
        self.tries = 0
        self._world, self._rng = world, rng
        self._before_planting = foreseen  # by the last plan, until this one has scouted
        self._best = _Best(None, (0, 0), [])

    @property
    def planting(self) -> Planting | None:
        """The best so far."""
        return self._best.planting

    @property
    def sightings_it_brings(self) -> list[Sighting]:
        return self._best.sightings

    @property
    def forecast(self) -> list[Sighting]:
        """Only what is certain, so nothing after the planting until that is settled."""
        return (
            self._before_planting + self._best.sightings if self.is_done else self._before_planting
        )

    def work(self, start: Future, soonest: int, values: Worth | None) -> Iterator[int]:
        """Yields the cost of each slice, in generations of one board in a stack.

        `start` is the world with its recent past. With no `values` it only forecasts.
        """
        scout = Scout(start.fork(), self._world)
        horizon = start.generation + (_HORIZON_TICKS if values else _FORECAST_TICKS)
        for cost in scout.run(horizon, stop_at_lull=values is not None):
            found = scout.sightings(until=scout.future.generation - _LEAD_TICKS)
            self._before_planting = max(self._before_planting, found, key=len)
            yield cost
        end = scout.future.generation
        if values and scout.future.lulled:
            due = end - _LEAD_TICKS
            if self._world.is_life:
                due = min(due, values.next_stamp_to_spare(start.generation, scout.sightings(due)))
            self.due = max(due, soonest)
            self._before_planting = scout.sightings(until=self.due)
            yield from Scout(start, self._world).run(self.due, stop_at_lull=False, watch=False)
            yield from self._try_plantings(start, values)
        else:
            self.due = (start.generation + end) // 2
            self._before_planting = scout.sightings(until=end - _LEAD_TICKS)
        self.is_done = True

    def _try_plantings(self, start: Future, values: Worth) -> Iterator[int]:
        start.allow_time_to_wake()
        left_alone = Scout(start.fork(), self._world)
        yield from left_alone.run(start.generation + _HORIZON_TICKS, watch=False)
        end = left_alone.future
        worth = end.generation - start.generation, end.changing_cells + LEAST_LIVELY_CELLS
        self._best = _Best(None, worth, [])

        cells = start.cells()
        trials = Trials(
            self._world, cells, start.lively_cells, Plantings(cells, self._rng, _MOST_TRIES)
        )
        trials.raise_the_bar(worth[0])
        for cost in trials.rounds():
            yield cost
            self.tries = trials.finished
            while outcome := trials.take_the_most_promising():
                yield from self._look_closely(start, outcome, values)
                trials.raise_the_bar(min(int(self._best.worth[0]), _HORIZON_TICKS))

    def _look_closely(self, start: Future, outcome: Outcome, values: Worth) -> Iterator[int]:
        scout = Scout(start.fork(), self._world)
        scout.future.add(outcome.planting.on(self._world))
        nothing_rare_for_ticks = (outcome.suspect_after_ticks or outcome.ticks) - 2 * ROUND_TICKS
        yield from scout.run(start.generation + nothing_rare_for_ticks, watch=False)
        yield from scout.run(start.generation + _HORIZON_TICKS)
        end = scout.future
        sightings = scout.sightings(until=end.generation - _LEAD_TICKS)
        ticks = end.generation - start.generation + values.worth(sightings, start.generation)
        if (ticks, end.changing_cells) > self._best.worth:
            self._best = _Best(outcome.planting, (ticks, end.changing_cells), sightings)
