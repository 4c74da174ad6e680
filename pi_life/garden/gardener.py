"""Follows the timeline, keeps a plan for the world as it is, and says when to act on it."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import parse_rule
from pi_life.garden.future import Future
from pi_life.garden.planner import Plan, Planting, allow_time_to_wake
from pi_life.life.timeline import Cause, Event
from pi_life.life.world import World

_NOTICE_TICKS = 12  # the least from the start of a plan to its stamp: time to think

# Reseed only when the board has been quiet this long, and this many stamps would not help.
_HOPELESS_TICKS, _HOPELESS_TRIES = 45, 200

# Work is counted in generations, not seconds, so that a recording is the same on any machine.
_CELLS_A_TICK = 16_000_000
_LEAST_GENERATIONS_A_TICK, _MOST_GENERATIONS_A_TICK = 100, 1500
_FULL_EFFORT_WITHIN_TICKS = 100  # of the stamp; until then, a quarter will do


class Gardener:
    _plan: Plan
    _notice_ticks: int

    def __init__(self, world: World, rng: np.random.Generator) -> None:
        self._rng = rng
        self._start_on(world)

    @property
    def has_work(self) -> bool:
        return not self._plan_is_done and self._allowance > 0

    def think(self, time_is_up: Callable[[], bool] = lambda: False) -> None:
        """Works on the plan, for as long as this tick's allowance and the caller's time last."""
        while self.has_work:
            tries = self._plan.tries
            generations = next(self._plan.work, None)
            self._failed_tries += self._plan.tries - tries
            if generations is None:
                self._plan_is_done = True
            else:
                self._allowance -= generations
            if time_is_up():
                return

    def follow(self, event: Event) -> None:
        self._world = event.after
        present, cells = self._present, event.after.board.cells
        match event.cause:
            case Cause.STEP:
                present.record(present.stepper.pack(cells))
                self._renew_allowance()
                if present.patience_ticks >= 0:
                    self._failed_tries = 0
            case Cause.STAMP | Cause.PLANTING:
                present.plane = present.stepper.pack(cells)
                if event.cause is Cause.PLANTING:
                    allow_time_to_wake(present)
                self._failed_tries = 0
                self._replan()
            case _:
                self._start_on(event.after)

    def care(self) -> Planting | Literal["reseed"] | None:
        """What should be done to the board at this tick."""
        if self._plan.tick is None or self._present.tick < self._plan.tick:
            return None
        planting = self._plan.planting
        if planting is None and not self._plan_is_done:  # a high speed on a slow machine
            self._notice_ticks *= 2
        else:
            self._notice_ticks = max(self._least_notice_ticks, self._notice_ticks // 2)
        if planting:
            return planting
        quiet_ticks = -self._present.patience_ticks
        if quiet_ticks >= _HOPELESS_TICKS and self._failed_tries >= _HOPELESS_TRIES:
            return "reseed"
        self._replan()
        return None

    def _start_on(self, world: World) -> None:
        stepper = PackedStepper(world.shape, parse_rule(world.rule), world.edges)
        self._world, self._present = world, Future(stepper, stepper.pack(world.board.cells))
        cells = world.board.cells.size
        generations = min(_CELLS_A_TICK // cells, _MOST_GENERATIONS_A_TICK)
        self._allowance = self._full_allowance = max(generations, _LEAST_GENERATIONS_A_TICK)
        # One stamp cannot wake a large board, so there they must be able to follow more closely.
        self._least_notice_ticks = max(2, min(_NOTICE_TICKS, 100_000 // cells))
        self._notice_ticks = self._least_notice_ticks
        self._failed_tries = 0
        self._replan()

    def _replan(self) -> None:
        self._plan = Plan(self._world, self._present, self._notice_ticks, self._rng)
        self._plan_is_done = False

    def _renew_allowance(self) -> None:
        self._allowance = self._full_allowance
        due = self._plan.tick
        if due is not None and due - self._present.tick > _FULL_EFFORT_WITHIN_TICKS:
            self._allowance //= 4
