"""This module keeps a plan of stamps some hours ahead of the wall, and says when to plant each."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from msgspec.structs import replace

from pi_life.garden.aims import LEAD_TICKS, Brief
from pi_life.garden.cycle import after_a_stamp, can_bloom, first_cycle
from pi_life.garden.future import Future, cells_of
from pi_life.garden.planner import Search
from pi_life.garden.stamps import Plantings
from pi_life.grid import Cells
from pi_life.life.plan import Cycle, Leg, Plan
from pi_life.life.seeding import care_for
from pi_life.life.timeline import Cause, Event, Timeline
from pi_life.objects.guide import Guide
from pi_life.objects.sightings import SIGHTING_TICKS
from pi_life.settings.model import Settings

# The least time to think, from the start of a search to its stamp. One stamp cannot wake a large
# board, so there they follow more closely.
_LEAST_NOTICE_TICKS, _MOST_NOTICE_TICKS = 2, 10
_NOTICE_TICKS_TIMES_CELLS = 100_000
_MOST_TICKS_AHEAD = 8000
_HOPELESS_TICKS = 35  # how long a lull lasts before the wall may be seeded again

# Work is counted in generations, not seconds, so that a recording is the same on any machine.
_CELLS_A_TICK = 7_000_000
_URGENT_GENERATIONS_A_TICK = 12_000  # on a board of any size, since it must not stand still


class Gardener:
    """The planner of stamps. Its plan is kept with the board, so saving and undo cover both."""

    def __init__(
        self,
        timeline: Timeline,
        settings: Callable[[], Settings],
        is_lit_at: Callable[[int], bool],
        guide: Guide | None,
        is_loaded: bool,
        rng: np.random.Generator,
    ) -> None:
        """Start planning stamps, if gardening is on, and predicting sightings, if given `guide`."""
        self._timeline, self._settings, self._is_lit_at = timeline, settings, is_lit_at
        self._rng, self._forecasts = rng, guide is not None
        # It counts on from the guide, so that the timing of a census cannot alter a seeded run.
        self._times_seen = Counter({code: entry.count for code, entry in (guide or {}).items()})
        is_newly_seeded = not is_loaded and timeline.world.board.generation == 0
        self._start_on_a_board(is_loaded, may_bloom=is_newly_seeded)

    def _start_on_a_board(self, is_loaded: bool, may_bloom: bool) -> None:
        world = self._timeline.world
        self._present, self._care = Future(world), care_for(world.rule)
        self._began_at = self._stamped_at = self._sighted_at = world.board.generation
        self._ailing_ticks = 0
        notice = _NOTICE_TICKS_TIMES_CELLS // world.board.cells.size
        self._notice_ticks = min(max(notice, _LEAST_NOTICE_TICKS), _MOST_NOTICE_TICKS)
        if world.plan is None:
            self._plan_anew(first_cycle(world, is_loaded, may_bloom, self._rng))
        else:
            self._search_on(self._present)
            self.heed_the_settings()
        self._allowance = self._allowance_a_tick()

    def _search_on(self, future: Future) -> None:
        """Start searching for the stamp that will follow those already planned."""
        legs, ticks_ahead, now = self._plan.legs, self._ticks_ahead, self._present.generation
        planned = [one for leg in legs for one in leg.sightings if one.first + SIGHTING_TICKS > now]
        sighted_at = max((one.first for one in planned), default=self._sighted_at)
        brief = Brief(
            may_plant=self._plants,
            has_blooms=self._plan.has_blooms,
            notice_ticks=self._notice_ticks,
            ticks_ahead=ticks_ahead,
            cost_a_tick=self._usual_allowance(),
            times_seen=self._times_seen + Counter(one.apgcode for one in planned),
            ticks_since_a_sighting=max(legs[-1].until - sighted_at, LEAD_TICKS),
            is_lit_at=self._is_lit_at,
        )
        self._search = Search(future.fork(), brief, self._rng)
        self._work: Iterator[int] = self._search.work(legs)

    @property
    def has_work(self) -> bool:
        has_a_use = self._plants or (self._forecasts and self._timeline.world.is_life)
        is_stuck = self._plan.legs[-1].is_hopeless and self._ticks_ahead > self._notice_ticks
        is_ahead = self._ticks_ahead > _MOST_TICKS_AHEAD
        return has_a_use and self._allowance > 0 and not is_ahead and not is_stuck

    def think(self) -> None:
        """Work for a moment on planning the gardener's next stamp, then return to the caller."""
        try:
            self._allowance -= next(self._work)
        except StopIteration:
            self._settle(soonest=self._present.generation + 1)

    def heed_the_settings(self) -> None:
        is_tended, has_blooms = self._wishes()
        if (is_tended, has_blooms) != (self._plan.is_tended, self._plan.has_blooms):
            cycle = self._leg.cycle
            goes_on = has_blooms or (cycle.mirror and not is_tended)  # nothing breaks that mirror
            self._plan_anew(cycle if goes_on else replace(cycle, phase="wild"))

    def follow(self, event: Event) -> None:
        board = event.after.board
        match event.cause:
            case Cause.STEP:
                self._present.record(board.cells)
                self._allowance = self._allowance_a_tick()
                self._note_the_tick()
            case Cause.PLANTING:
                self._present.add(board.cells)
                self._stamped_at = board.generation
                if not self._leg.stamp or self._leg.start != board.generation:  # an untried stamp
                    self._plan_anew(self._leg.cycle)
            case Cause.STAMP:
                self._present.add(board.cells)
                assert event.before.cycle
                self._plan_anew(after_a_stamp(event.before.cycle, event.after))
                self._allowance = self._allowance_a_tick()
            case Cause.RESEED | Cause.GARDENER:
                self._start_on_a_board(is_loaded=False, may_bloom=True)
            case Cause.LOAD | Cause.SHOW:
                self._start_on_a_board(is_loaded=True, may_bloom=False)
            case _:  # such as new edges, under which a bloom may go on
                was_a_bloom = bool(event.before.cycle and event.before.cycle.mirror)
                self._start_on_a_board(is_loaded=False, may_bloom=was_a_bloom)

    def care(self) -> Cells | Literal["reseed"] | None:
        """Return what the board needs at this tick: a mask of cells to add, "reseed" or None."""
        if not self._plan.is_tended:
            return None
        if self._is_hopeless():
            return "reseed"
        best = self._search.best
        if self._ticks_ahead == 0 and best and (best.stamp or self._search.has_tried_stamps):
            self._settle(soonest=self._present.generation)  # the time is up
        leg, generation = self._leg, self._present.generation
        if leg.start == generation and leg.stamp:
            return cells_of(leg.stamp, self._timeline.world)
        is_overdue = generation >= max(leg.until, self._stamped_at + self._notice_ticks)
        if self._plants and is_overdue and self._present.has_lulled and not leg.is_hopeless:
            return self._any_spark()
        return None

    @property
    def _plan(self) -> Plan:
        assert self._timeline.world.plan
        return self._timeline.world.plan

    @property
    def _leg(self) -> Leg:
        return self._plan.leg_at(self._present.generation)

    @property
    def _ticks_ahead(self) -> int:
        return self._plan.legs[-1].until - self._present.generation

    @property
    def _plants(self) -> bool:
        return self._plan.is_tended and self._care.takes_stamps

    def _wishes(self) -> tuple[bool, bool]:
        settings = self._settings()
        has_blooms = settings.life.blooms and can_bloom(self._timeline.world)
        return settings.gardening, settings.gardening and has_blooms

    def _plan_anew(self, cycle: Cycle) -> None:
        generation, (is_tended, has_blooms) = self._present.generation, self._wishes()
        self._timeline.note(plan=Plan((Leg(generation, generation, cycle),), is_tended, has_blooms))
        self._search_on(self._present)

    def _settle(self, soonest: int) -> None:
        """Add the best stamp found to the gardener's plan. If its time has passed, plan again."""
        leg, generation = self._search.best, self._present.generation
        assert leg
        if leg.until <= generation or (leg.stamp and leg.start < soonest):
            self._plan_anew(self._leg.cycle)
            return
        legs = (*(one for one in self._plan.legs if one.until > generation), leg)
        self._timeline.note(plan=replace(self._plan, legs=legs))
        self._search_on(self._search.start)

    def _any_spark(self) -> Cells | None:
        """Return an untried stamp to wake the board, for when there was no time to search."""
        world, mirror = self._timeline.world, self._leg.cycle.mirror
        plantings = Plantings(world.board.cells, world.wraps, "spark", mirror, self._rng)
        if not plantings.ways:
            return None
        cells = np.zeros(world.shape, bool)
        cells.put(plantings.take(1), True)
        return cells

    def _usual_allowance(self) -> float:
        return _CELLS_A_TICK / self._timeline.world.board.cells.size

    def _allowance_a_tick(self) -> float:
        if self._ticks_ahead > LEAD_TICKS:
            return self._usual_allowance()
        return max(self._usual_allowance(), _URGENT_GENERATIONS_A_TICK)

    def _note_the_tick(self) -> None:
        board, (least, most) = self._timeline.world.board, self._care.healthy_share
        for sighting in self._leg.sightings:
            if sighting.first + SIGHTING_TICKS == board.generation:
                self._times_seen[sighting.apgcode] += 1
                self._sighted_at = sighting.first
        if self._present.has_lulled or not least <= board.population / board.cells.size <= most:
            self._ailing_ticks += 1
        else:
            self._ailing_ticks = 0

    def _is_hopeless(self) -> bool:
        if not self._care.takes_stamps:
            has_had_its_chance = self._present.generation - self._began_at >= _HOPELESS_TICKS
            return has_had_its_chance and self._ailing_ticks > 0
        return self._ailing_ticks >= _HOPELESS_TICKS and self._leg.is_hopeless
