"""This module chooses the gardener's next stamp, by trying many on a copy of the board.

The search is a generator, so it can run a millisecond at a time, and be dropped if the board is
changed. Its best result so far is kept in `best`, in case time runs out.
"""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pi_life.garden import aims
from pi_life.garden.aims import Brief, Judgement, Open, StayLively, ThinOut
from pi_life.garden.cycle import next_cycle
from pi_life.garden.future import Future, cells_of
from pi_life.garden.stamps import Plantings, StampKind
from pi_life.garden.suspects import ROUND_TICKS
from pi_life.garden.trials import Outcome, Trials
from pi_life.grid import Place
from pi_life.life.plan import Cycle, Leg, Phase

_LEAST_TICKS_TO_SHARE = 1000
_CLOSE_LOOKS = 4  # stamps that are run exactly, each time the work has grown by this factor


class Task(NamedTuple):
    plants: StampKind
    must_plant: bool  # even if the board would do better by itself
    budget: float  # the share of the time until the stamp that the search may use
    aim: type[StayLively | ThinOut]


WILD = Task("any", must_plant=False, budget=0.03, aim=StayLively)
THINNING = Task("near the debris", must_plant=True, budget=0.04, aim=ThinOut)
OPENING = Task("bud", must_plant=True, budget=0.002, aim=Open)
BLOOM = Task("any", must_plant=False, budget=0.4, aim=StayLively)  # rich in rare objects
BREAKING = Task("glider", must_plant=True, budget=0.04, aim=StayLively)

_TASKS: dict[tuple[Phase, Phase], Task] = {  # by the phase before the stamp, and after it
    ("wild", "wild"): WILD,
    ("wild", "thinning"): THINNING,
    ("thinning", "thinning"): THINNING,
    ("thinning", "wild"): WILD,
    ("thinning", "bloom"): OPENING,
    ("bloom", "bloom"): BLOOM,
    ("bloom", "wild"): BREAKING,
}


class Search:
    def __init__(self, start: Future, brief: Brief, rng: np.random.Generator) -> None:
        self.start = start  # `work` advances this to the end of the plan
        self.best: Leg | None = None
        self.has_tried_stamps = False
        self._brief, self._rng = brief, rng

    def work(self, legs: Sequence[Leg]) -> Iterator[int]:
        """Search for the next stamp, pausing often to yield an estimate of the computing done."""
        start, brief = self.start, self._brief
        yield from self._go_through(legs)
        before = legs[-1].cycle
        if not brief.may_plant or (before.is_left_alone and not start.is_quiet):
            yield from self._only_forecast(before)
            return

        cycle = before = replace(before, is_left_alone=False)
        has_time = brief.ticks_ahead > 0  # otherwise the wall has reached the plan's end
        if has_time and (brief.has_blooms or before.mirror):
            cycle = next_cycle(
                before, start.world, start.generation, not start.population, self._rng
            )
        task = _TASKS[before.phase, cycle.phase]
        aim = task.aim(start, cycle, brief)

        alone = yield from aim.judge(start.fork(), None)
        is_lulling = alone.until <= start.generation + brief.notice_ticks
        self.best = self._leg(alone, before if task.must_plant else cycle, stamp=())
        if not has_time:
            return
        self.best = replace(self.best, is_hopeless=is_lulling)  # unless a stamp is found
        if task.must_plant:
            yield from self._try_stamps(task, aim, cycle, to_beat=None)
        elif is_lulling or aim.seeks_rare_things:
            yield from self._try_stamps(task, aim, cycle, to_beat=alone.score)

    def _go_through(self, legs: Sequence[Leg]) -> Iterator[int]:
        for leg in legs:
            if leg.stamp and leg.start >= self.start.generation:
                yield from self.start.run(leg.start)
                self.start.add(cells_of(leg.stamp, self.start.world))
        yield from self.start.run(legs[-1].until)

    def _only_forecast(self, cycle: Cycle) -> Iterator[int]:
        """Predict the sightings that will occur if the gardener adds no stamp for a while."""
        # The first look ahead is short, so that a new board soon has a forecast.
        ticks = min(max(self._brief.ticks_ahead, ROUND_TICKS) * 2, aims.LONGEST_LEG_TICKS)
        judgement = yield from aims.forecast_alone(self.start.fork(), ticks, cycle.is_left_alone)
        self.best = self._leg(judgement, cycle, stamp=())

    def _try_stamps(
        self, task: Task, aim: StayLively | ThinOut, cycle: Cycle, to_beat: float | None
    ) -> Iterator[int]:
        """Try many stamps, and keep the highest-scoring one in `best` if it beats `to_beat`."""
        start, brief = self.start, self._brief
        plantings = Plantings(
            start.cells(), start.world.wraps, task.plants, cycle.mirror, self._rng
        )
        if not plantings.ways:
            return
        budget = task.budget * max(brief.ticks_ahead, _LEAST_TICKS_TO_SHARE) * brief.cost_a_tick
        trials, spent, looks_at = Trials(start, plantings, aim), 0, 0
        for cost in trials.rounds():
            yield cost
            spent += cost
            is_over = spent >= budget or trials.finished >= plantings.most_tries
            if not trials.promising or (spent < looks_at and not is_over):
                continue
            for outcome in trials.take_the_best(_CLOSE_LOOKS):
                if to_beat is None or outcome.score > to_beat:
                    to_beat = yield from self._look_closely(outcome, aim, cycle, to_beat)
            self.has_tried_stamps, looks_at = True, _CLOSE_LOOKS * spent
            if is_over:
                return

    def _look_closely(
        self, outcome: Outcome, aim: StayLively | ThinOut, cycle: Cycle, to_beat: float | None
    ) -> Generator[int, None, float]:
        """Simulate one stamp exactly, keep it if it is the best yet, and return the best score."""
        future = self.start.fork()
        width = future.world.shape[1]
        stamp = tuple(divmod(index, width) for index in sorted(set(outcome.planting)))
        future.add(cells_of(stamp, future.world))
        judgement = yield from aim.judge(future, outcome)
        if to_beat is not None and judgement.score <= to_beat:
            return to_beat
        self.best = self._leg(judgement, cycle, stamp)
        return judgement.score

    def _leg(self, judgement: Judgement, cycle: Cycle, stamp: tuple[Place, ...]) -> Leg:
        start = self.start.generation
        until = max(judgement.until, start + self._brief.notice_ticks)
        return Leg(start, until, cycle, stamp, judgement.sightings)
