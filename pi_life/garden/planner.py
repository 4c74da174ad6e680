"""Finds the next leg of a plan: go on to where the last one ends, and try stamps there.

The work is a generator, so that it can be done a millisecond at a time, and dropped when the world
changes under it. At any moment `best` is the leg to take if the time is up.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pi_life.garden.aims import MOST_TICKS_IN_HAND, TICKS_A_STAMP, Interference, StayLively, ThinOut
from pi_life.garden.cycle import next_cycle
from pi_life.garden.future import WAKING_TICKS, Future, cells_of, rare_objects_on
from pi_life.garden.stamps import Plantings, StampKind
from pi_life.garden.trials import Outcome, Trials
from pi_life.grid import Numbers
from pi_life.life.plan import Cycle, Leg
from pi_life.life.world import BareWorld
from pi_life.objects.sightings import Track

_LONGEST_LEG_TICKS, _LEAST_ROOM_TICKS = 1800, 150
_BLOOM_TRIES_A_WAY = 4
_MOST_CELLS_TO_CALM = 96 * 64  # with one small stamp
_WINDOW_SIDE_CELLS = 48
_FAIR_TRIES = 100
_OPENING_TRIES = 1500  # few, or the best opening would always be much the same

# A search may spend so much of the work that there is time for before its stamp. The plan then
# settles at a steady distance ahead, and a bloom, which is rich in rare things, gets the most.
_SHARE_OF_THE_TIME = {"wild": 0.12, "thinning": 0.04, "bloom": 0.5}
_LEAST_TICKS_OF_WORK = {"wild": 120, "thinning": 450, "bloom": 450}
_CLOSE_LOOKS, _LAST_CLOSE_LOOKS = 2, 8


class Brief(NamedTuple):
    """What a search is told, besides the board."""

    is_tended: bool
    may_plant: bool  # not while the wall is at the end of the plan, with no time to think
    has_blooms: bool
    notice_ticks: int  # the least time to think, and so the shortest leg
    ticks_ahead: int  # of the wall
    cost_a_tick: float
    times_seen: Mapping[str, int]  # by apgcode
    is_lit_at: Callable[[int], bool]


class Search:
    def __init__(self, start: Future, brief: Brief, rng: np.random.Generator) -> None:
        self.start = start  # which the work takes to the end of the plan
        self.best: Leg | None = None
        self.has_had_a_fair_try = False
        self._brief, self._rng = brief, rng
        self._worth = -np.inf

    def work(self, legs: Sequence[Leg]) -> Iterator[int]:
        """Yields the cost of each slice, in generations of one board in a stack."""
        start, brief, world = self.start, self._brief, self.start.world
        for leg in legs:
            if leg.stamp and leg.start >= start.generation:
                yield from start.run(leg.start)
                start.add(cells_of(leg.stamp, world))
        yield from start.run(legs[-1].until)

        before = cycle = legs[-1].cycle
        if brief.may_plant and brief.has_blooms:
            is_empty = not start.population
            cycle = next_cycle(before, start.generation, is_empty, world.wraps, self._rng)
        if brief.may_plant:  # so that to leave it alone is judged as a stamp is
            start.allow_time_to_wake()
        aim = self._aim_for(cycle)
        yield from self._look_closely(aim, cycle, None)
        assert self.best
        if not brief.may_plant or self._can_wait(self.best):
            return

        is_lulling = self.best.until <= start.generation + brief.notice_ticks
        self.best = replace(self.best, is_hopeless=is_lulling and cycle.phase != "thinning")
        kind: StampKind = "any"
        if before.phase == "bloom" and cycle.phase == "wild":
            kind, self._worth = "glider", -np.inf  # it must break the mirror
        elif cycle.phase == "bloom" and not start.population:
            kind, self._worth = "scrap", -np.inf  # it must not stay blank
        elif cycle.phase == "thinning" and is_lulling:
            self._worth = -np.inf  # it must not stand still
        yield from self._try(kind, aim, replace(cycle, is_left_alone=False))

    def _aim_for(self, cycle: Cycle) -> StayLively | ThinOut:
        start, brief = self.start, self._brief
        if cycle.phase == "thinning":
            return ThinOut(start)
        ticks = _LONGEST_LEG_TICKS
        if brief.has_blooms and not cycle.is_left_alone:
            phase_ends = cycle.blooms_until if cycle.phase == "bloom" else cycle.thins_at
            ticks = min(ticks, max(phase_ends - start.generation, _LEAST_ROOM_TICKS))
        interference: Interference = "at the lull" if cycle.is_left_alone else "in good time"
        if not brief.is_tended:
            interference = "never"  # and the near future first, since it is told a leg at a time
            ticks = min(ticks, max(2 * brief.ticks_ahead, 2 * WAKING_TICKS))
        in_hand, seen = cycle.ticks_in_hand, brief.times_seen
        return StayLively(start, ticks, in_hand, seen, brief.is_lit_at, interference)

    def _can_wait(self, left_alone: Leg) -> bool:
        cycle, ticks = left_alone.cycle, left_alone.until - left_alone.start
        if cycle.phase == "thinning":  # a large board must settle by itself first
            is_large = self.start.world.board.cells.size > _MOST_CELLS_TO_CALM
            return is_large and ticks > 0.9 * ThinOut.longest_ticks
        seeks_sightings = self.start.world.is_life and not cycle.is_left_alone
        return not seeks_sightings and ticks > 2 * WAKING_TICKS

    def _try(self, kind: StampKind, aim: StayLively | ThinOut, cycle: Cycle) -> Iterator[int]:
        start, brief, is_thinning = self.start, self._brief, cycle.phase == "thinning"
        board_indices = np.arange(start.world.board.cells.size).reshape(start.world.shape)
        is_a_window = is_thinning and board_indices.size > _MOST_CELLS_TO_CALM
        if is_a_window:
            start, board_indices = _window_on(start, board_indices, self._rng)
        world = start.world
        share_of_the_board = board_indices.size / self.start.world.board.cells.size
        symmetry = cycle.symmetry if cycle.phase == "bloom" else None
        plantings = Plantings(start.cells(), world.wraps, kind, symmetry, self._rng)
        if is_thinning:
            plantings.keep_near(start.cells(), world.wraps, clear_of_the_edges=is_a_window)
        if not plantings.ways:
            return
        trials = Trials(start, plantings, aim)
        if aim.worth_of_kind:
            for found in (yield from rare_objects_on(start.cells(), world)):
                trials.pass_over(Track(found, start.generation, world).cells_of_a_period())

        most_tries = plantings.ways * (_BLOOM_TRIES_A_WAY if symmetry else 1)
        if kind == "scrap":
            most_tries = _OPENING_TRIES
        ticks_of_work = max(
            _SHARE_OF_THE_TIME[cycle.phase] * brief.ticks_ahead, _LEAST_TICKS_OF_WORK[cycle.phase]
        )
        spent = next_look = 0
        for cost in trials.rounds():
            cost = round(cost * share_of_the_board)
            yield cost
            spent += cost
            is_over = spent >= ticks_of_work * brief.cost_a_tick or trials.finished >= most_tries
            if (is_over or spent >= next_look) and trials.promising:
                next_look = 4 * spent
                for _ in range(_LAST_CLOSE_LOOKS if is_over else _CLOSE_LOOKS):
                    to_beat = -np.inf if is_a_window else self._worth  # a window scores only itself
                    if trials.promising and trials.promising[0].score > to_beat:
                        outcome = trials.promising.pop(0)
                        planting = board_indices.take(outcome.planting).tolist()
                        outcome = outcome._replace(planting=planting)
                        yield from self._look_closely(aim, cycle, outcome)
                self.has_had_a_fair_try = trials.finished >= _FAIR_TRIES
                if is_over:
                    return

    def _look_closely(
        self, aim: StayLively | ThinOut, cycle: Cycle, outcome: Outcome | None
    ) -> Iterator[int]:
        future, start = self.start.fork(), self.start.generation
        planting = sorted(set(outcome.planting)) if outcome else []
        stamp = tuple(divmod(index, future.world.shape[1]) for index in planting)
        if stamp:
            future.add(cells_of(stamp, future.world))
        worth, until, sightings = yield from aim.judge(future, outcome)
        if worth > self._worth:
            until = max(until, start + self._brief.notice_ticks)
            in_hand = cycle.ticks_in_hand + until - start
            if stamp:
                in_hand -= TICKS_A_STAMP[future.world.edges]
            in_hand = min(max(in_hand, -MOST_TICKS_IN_HAND), MOST_TICKS_IN_HAND)
            cycle = replace(cycle, ticks_in_hand=in_hand)
            self._worth, self.best = worth, Leg(start, until, cycle, stamp, sightings)


def _window_on(start: Future, indices: Numbers, rng: np.random.Generator) -> tuple[Future, Numbers]:
    """Around some of the debris, with the board's index for each of its cells.

    Most of a large board is out of a stamp's reach, so trying it all would be wasted.
    """
    cells, world = start.cells(), start.world
    for axis, middle in enumerate(rng.choice(np.argwhere(cells)).tolist()):
        side = min(_WINDOW_SIDE_CELLS, world.shape[axis])
        first = middle - side // 2
        if not world.wraps:
            first = min(max(first, 0), world.shape[axis] - side)
        indices = indices.take(np.arange(first, first + side), axis, mode="wrap")
    return Future(BareWorld(cells.take(indices), world.rule, "dead").coloured(rng)), indices
