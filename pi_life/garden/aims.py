"""This module scores a possible stamp, by how lively or how empty the board would become.

Scoring is done twice: an estimate while thousands of stamps are tried, then exactly for the best.
"""

from collections.abc import Callable, Generator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from pi_life.garden.cycle import size_factor
from pi_life.garden.future import Future, Scout
from pi_life.garden.stamps import clearings
from pi_life.garden.suspects import ROUND_TICKS
from pi_life.garden.trials import Lanes, Outcome, Scores
from pi_life.grid import Numbers
from pi_life.life.plan import Cycle, Forecast
from pi_life.objects.sightings import ARISES_AFTER_TICKS, SIGHTING_TICKS, Followed

LONGEST_LEG_TICKS = 1800
LEAD_TICKS = 30  # from a stamp to the lull that it is to prevent

# A lively future is scored in ticks.
_FIRST_OF_ITS_KIND_TICKS = 30_000
_WORTH_OF_A_TICK_WAITED = 0.22  # since the last sighting; this spreads sightings over the day
_SHARE_IF_HARD_TO_SEE = 0.3  # at night, or cut in two by an edge
_STAMP_COST_TICKS = 400

# A thinning future is scored in cells.
_CELLS_LOST_A_QUIET_TICK = 0.02
_STILL_BELOW_CELLS = 7  # with fewer changing cells, such as a lone glider, a board is still


class Brief(NamedTuple):
    """The limits and the history that a search for the next stamp needs, besides the board."""

    may_plant: bool
    has_blooms: bool
    notice_ticks: int  # the least time to think, and so the shortest leg
    ticks_ahead: int  # how far the plan is ahead of the wall
    cost_a_tick: float
    times_seen: Mapping[str, int]  # by apgcode
    ticks_since_a_sighting: int  # at the end of the plan
    is_lit_at: Callable[[int], bool]


class Judgement(NamedTuple):
    score: float
    until: int  # when the next stamp should come
    sightings: tuple[Forecast, ...] = ()


Judging: TypeAlias = Generator[int, None, Judgement]  # yields the cost of each slice


class StayLively:
    """A way of scoring stamps that favours a long lively spell, above all with rare objects."""

    least_liveliness = 1.0

    def __init__(self, start: Future, cycle: Cycle, brief: Brief) -> None:
        self._start, self._brief = start, brief
        self.longest_ticks = LONGEST_LEG_TICKS
        if brief.has_blooms:  # so that the phase ends on time
            ticks_left = max(cycle.ends_at - start.generation, 5 * ROUND_TICKS)
            self.longest_ticks = min(LONGEST_LEG_TICKS, ticks_left)
        self.seeks_rare_things = start.world.is_life

    def rough_scores(self, lanes: Lanes) -> Scores:
        # Where no one stamp can make the board lively, the one that stirs it most is best.
        return np.minimum(lanes.ticks, self.longest_ticks) + lanes.liveliness

    def worth_of_kind(self, apgcode: str) -> float:
        times_seen = self._brief.times_seen.get(apgcode)
        if not times_seen:
            return _FIRST_OF_ITS_KIND_TICKS
        waited = self._brief.ticks_since_a_sighting
        return float(_WORTH_OF_A_TICK_WAITED * waited * (1 + 1 / times_seen**0.5))

    def judge(self, future: Future, outcome: Outcome | None) -> Judging:
        """Run a trial board until it goes quiet, and score it. With no stamp, `outcome` is None."""
        start, scout = self._start.generation, Scout(future)
        runner = scout if future.world.is_life else future
        yield from runner.run(start + self.longest_ticks, stop=lambda one: one.has_lulled)
        end = future.generation
        if future.repeats_from is not None:  # a repeating board is worth only a few rounds
            end = min(end, future.repeats_from + 3 * ROUND_TICKS)
        until = end - LEAD_TICKS if future.has_lulled else end
        quiet_ticks = future.quiet_ticks - self._start.quiet_ticks
        score = end - start - quiet_ticks + future.changing_cells / future.lively_cells
        if future.has_lulled and not clearings(future.cells(), future.world.wraps).any():
            return Judgement(0, until)  # no later stamp could revive it
        if outcome is None and until < start + LEAD_TICKS:  # no sighting is worth a lull
            return Judgement(score, until)
        if outcome is None:  # reward a future that needs no stamp
            score += min(until - start, _STAMP_COST_TICKS)

        # A rare thing is often the last to form. The next stamp must then leave it room.
        yield from runner.run(future.generation + 2 * ROUND_TICKS)
        sightings = _not_yet_counted(scout, start)
        for one in reversed(sightings):
            if until <= one.first < until + ARISES_AFTER_TICKS:  # it would count as planted
                until = one.first - ARISES_AFTER_TICKS
        score += max(map(self._worth_of, sightings), default=0)
        return Judgement(score, until, _forecasts(sightings, until))

    def _worth_of(self, sighting: Followed) -> float:
        worth, first = self.worth_of_kind(sighting.apgcode), sighting.first
        if not self._brief.is_lit_at(first) or sighting.track.is_cut_by_an_edge(first):
            return _SHARE_IF_HARD_TO_SEE * worth
        return worth


class Open(StayLively):
    """A way of scoring a bloom's first stamp: any that survives will do, and a second soon follows.

    Picking the best would start all blooms alike, and a single stamp gives too little variety.
    """

    def __init__(self, start: Future, cycle: Cycle, brief: Brief) -> None:
        super().__init__(start, cycle, brief)
        self.seeks_rare_things = False
        # In effect this is random. It is within one round, since only finished trials are scored.
        self.longest_ticks = ROUND_TICKS - cycle.blooms_until % (ROUND_TICKS // 2)

    def rough_scores(self, lanes: Lanes) -> Scores:
        return np.minimum(lanes.liveliness, 1)


class ThinOut:
    """A way of scoring stamps that favours leaving few live cells, with little quiet on the way."""

    longest_ticks = LONGEST_LEG_TICKS // 2
    seeks_rare_things = False

    def __init__(self, start: Future, _cycle: Cycle, _brief: Brief) -> None:
        # A large board needs more movement to look alive, and longer to get it back.
        self._start, self._scale = start, size_factor(start.world)
        self.least_liveliness = self._scale * _STILL_BELOW_CELLS / start.lively_cells

    def rough_scores(self, lanes: Lanes) -> Scores:
        return _thinning_score(lanes.populations(), lanes.quiet_ticks)

    def worth_of_kind(self, _apgcode: str) -> float:
        return 0

    def judge(self, future: Future, outcome: Outcome | None) -> Judging:
        """Score a trial board by how few cells it ends with. If any remain, time the next stamp."""
        ticks = outcome.ticks if outcome else 2 * ROUND_TICKS
        yield from future.run(future.generation + ticks, stop=lambda one: not one.changing_cells)
        until = future.generation
        if future.population:
            ebbs_at = max(future.lively_at, self._start.generation + ROUND_TICKS)
            lead_ticks = int(self._scale * LEAD_TICKS) - LEAD_TICKS // 2
            until = min(until, ebbs_at) - lead_ticks
        quiet_ticks = future.quiet_ticks - self._start.quiet_ticks
        return Judgement(float(_thinning_score(future.population, quiet_ticks)), until)


def forecast_alone(future: Future, ticks: int, stops_if_quiet: bool) -> Judging:
    """Run a copy of the board ahead with no stamps, to predict which rare objects will appear."""
    scout, start = Scout(future), future.generation
    runner = scout if future.world.is_life else future
    yield from runner.run(start + ticks, stop=lambda one: stops_if_quiet and one.is_quiet)
    until = future.generation
    return Judgement(0, until, _forecasts(_not_yet_counted(scout, start), until))


def _not_yet_counted(scout: Scout, generation: int) -> list[Followed]:
    return [one for one in scout.follower.sightings() if one.first + SIGHTING_TICKS >= generation]


def _thinning_score(cells_left: Numbers | int, quiet_ticks: Numbers | int) -> Scores:
    return np.asarray(-cells_left - _CELLS_LOST_A_QUIET_TICK * quiet_ticks)


def _forecasts(sightings: list[Followed], until: int) -> tuple[Forecast, ...]:
    """Return the predicted rare objects that last long enough to count before the next stamp."""
    return tuple(
        Forecast(one.apgcode, one.first, one.track.box_at(one.first))
        for one in sightings
        if one.first + SIGHTING_TICKS < until
    )
