"""Follows the timeline, keeps a plan for the world as it is, and says when to act on it."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np

from pi_life.garden.future import Future
from pi_life.garden.planner import Plan
from pi_life.garden.stamps import any_spark
from pi_life.garden.worth import Worth
from pi_life.grid import Cells
from pi_life.life.seeding import care_for
from pi_life.life.timeline import Cause, Event
from pi_life.life.world import World
from pi_life.objects.sightings import Sighting

# The least time to think, from the start of a plan to its stamp. One stamp cannot wake a large
# board, so there they follow more closely.
_LEAST_NOTICE_TICKS, _MOST_NOTICE_TICKS = 2, 12
_NOTICE_TICKS_TIMES_CELLS = 100_000

# Reseed only when the board has been quiet this long, and this many stamps would not help.
_HOPELESS_TICKS, _HOPELESS_TRIES = 45, 200

# Work is counted in generations, not seconds, so that a recording is the same on any machine.
_CELLS_A_TICK = 8_000_000
_LEAST_GENERATIONS_A_TICK, _MOST_GENERATIONS_A_TICK = 200, 8000
_EFFORT_WITH_NOTHING_RARE_TO_FIND = 0.15
_SCOUTING_EFFORT = 16  # while it does not yet know when the lull comes
_URGENT_EFFORT = 4  # while it has nothing to plant
_LEAST_URGENT_GENERATIONS_A_TICK = 2000


class Gardener:
    _plan: Plan
    _work: Iterator[int]  # held here, since in the plan it would keep a dropped one in memory

    def __init__(
        self, world: World, tends: bool, is_lit_at: Callable[[int], bool], rng: np.random.Generator
    ) -> None:
        """Unless it `tends` the board, it only forecasts."""
        self.tends, self._is_lit_at, self._rng = tends, is_lit_at, rng
        self._start_on(world)

    @property
    def has_work(self) -> bool:
        return self._has_a_use and not self._plan.is_done and self._allowance > 0

    @property
    def forecast(self) -> Sighting | None:
        """The next one, unless someone intervenes."""
        coming = [s for s in self._plan.forecast if s.first > self._present.generation]
        return min(coming, key=lambda sighting: sighting.first, default=None)

    def think(self) -> None:
        """One short slice of work on the plan."""
        self._allowance -= next(self._work, 0)

    def follow(self, event: Event) -> None:
        self._world, board = event.after, event.after.board
        match event.cause:
            case Cause.STEP:
                self._present.record(board.cells)
                self._allowance = self._allowance_a_tick()
                self._note_health()
            case Cause.STAMP:
                self._present.add(board.cells)
                self._failed_tries = 0
                self._replan(foreseen=[])
                self._allowance = self._allowance_a_tick()
            case Cause.PLANTING:
                self._present.add(board.cells)
                self._replan(foreseen=self._plan.sightings_it_brings)
            case _:
                self._start_on(event.after)

    def care(self) -> Cells | Literal["reseed"] | None:
        """What should be done to the board at this tick: a stamp, as a whole board's worth."""
        plan, present = self._plan, self._present
        if self.tends and self._is_hopeless():
            return "reseed"
        if plan.due is None:  # even the scout is behind: a high speed on a slow machine
            is_due = present.lulled and present.generation >= self._planned_at + self._notice_ticks
        else:
            is_due = present.generation >= plan.due
        if not is_due:
            return None
        if plan.planting and self._values:
            self._values.note_stamp(present.generation, plan.sightings_it_brings)
            self._failed_tries = 0
            present.allow_time_to_wake()
            return plan.planting.on(self._world)
        self._failed_tries += _HOPELESS_TRIES if plan.is_done else plan.tries
        if self._values and not plan.is_done and plan.tries < _HOPELESS_TRIES:
            # There was no time for a fair try, and liveliness comes first.
            if spark := any_spark(self._world.board.cells, self._rng):
                return spark.on(self._world)
            self._failed_tries += _HOPELESS_TRIES
        self._replan(foreseen=plan.forecast)
        return None

    def _start_on(self, world: World) -> None:
        self._world, self._present, self._care = world, Future(world), care_for(world.rule)
        plants = self.tends and self._care.takes_stamps
        self._values = Worth(world.board.generation, self._is_lit_at) if plants else None
        self._has_a_use = plants or world.is_life
        notice = _NOTICE_TICKS_TIMES_CELLS // world.board.cells.size
        self._notice_ticks = min(max(notice, _LEAST_NOTICE_TICKS), _MOST_NOTICE_TICKS)
        self._failed_tries = self._ailing_ticks = 0
        self._started_at = world.board.generation
        self._replan(foreseen=[])
        self._allowance = self._allowance_a_tick()

    def _replan(self, foreseen: list[Sighting]) -> None:
        self._plan, self._planned_at = (
            Plan(self._world, foreseen, self._rng),
            self._present.generation,
        )
        soonest = self._planned_at + self._notice_ticks
        self._work = self._plan.work(self._present.fork(), soonest, self._values)

    def _allowance_a_tick(self) -> float:
        generations = _CELLS_A_TICK / self._world.board.cells.size
        generations = min(max(generations, _LEAST_GENERATIONS_A_TICK), _MOST_GENERATIONS_A_TICK)
        if self._plan.due is None:
            return max(_SCOUTING_EFFORT * generations, _LEAST_URGENT_GENERATIONS_A_TICK)
        if self._plan.planting is None:
            return max(_URGENT_EFFORT * generations, _LEAST_URGENT_GENERATIONS_A_TICK)
        if self._world.is_life:
            return generations
        return _EFFORT_WITH_NOTHING_RARE_TO_FIND * generations

    def _note_health(self) -> None:
        board, (least, most) = self._world.board, self._care.healthy_share
        if self._present.lulled or not least <= board.population / board.cells.size <= most:
            self._ailing_ticks += 1
        else:
            self._ailing_ticks = self._failed_tries = 0

    def _is_hopeless(self) -> bool:
        if not self._care.takes_stamps:
            has_had_its_chance = self._present.generation - self._started_at >= _HOPELESS_TICKS
            return has_had_its_chance and self._ailing_ticks > 0
        return self._ailing_ticks >= _HOPELESS_TICKS and self._failed_tries >= _HOPELESS_TRIES
