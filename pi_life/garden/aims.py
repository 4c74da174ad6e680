"""What makes one future better than another: to stay lively and show something, or to thin out."""

from collections.abc import Callable, Generator, Mapping
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from pi_life.garden.future import LEAST_LIVELY_CELLS, Future, Scout
from pi_life.garden.trials import Lanes, Outcome, Scores
from pi_life.grid import Numbers
from pi_life.life.plan import Forecast
from pi_life.objects.sightings import ARISES_AFTER_TICKS, SIGHTING_TICKS, Sighting, without_twins

_LEAD_TICKS = 40  # from stamp to lull: time for a glider to fly ten cells
_AFTERMATH_TICKS = 30  # past the lull, in which a rare thing may still settle
_TICKS_TO_NOTICE = 45  # an oscillator, by its coming round again
_REPEAT_TICKS = 90  # that a board may go round in circles

# All worth is in ticks of liveliness.
_FIRST_OF_ITS_KIND_TICKS = 30_000
_SIGHTING_TICKS_WORTH = 1000  # and up to twice that, for a kind that has been seen only once
_LONG_SIGHTING_TICKS = 250  # one that lasts so long is worth half as much again
_SHARE_IN_THE_DARK = _SHARE_CUT_BY_AN_EDGE = 0.3
_TICKS_LOST_A_QUIET_TICK = 0.8

# A sighting is paid for with a shorter future, and so with more stamps. These keep them seldom.
TICKS_A_STAMP = {"wrap": 700, "dead": 450}  # dead edges swallow much of what is planted
MOST_TICKS_IN_HAND = 3000
_LEAST_EAGERNESS = 0.08

# In thinning, worth is in cells.
_LONGEST_THINNING_TICKS = 900
_STILL_BELOW_CELLS = 7  # changing: a lone glider is no reason to go on
_EMPTY_WORTH_CELLS = 12
_CELLS_LOST_A_QUIET_TICK = 0.04
_SLOW_EBB_TICKS, _SLOW_EBB_WORTH_CELLS = 400, 5  # so that it is seen to thin, and does not just end
_THINNING_LEAD_TICKS, _LONGEST_EBB_TICKS, _BLANK_TICKS = 8, 30, 2


class Verdict(NamedTuple):
    worth: float
    until: int  # when the next stamp should come
    sightings: tuple[Forecast, ...] = ()


# When a stamp may come: before a lull, only once a person's own board has lulled, or not at all.
Interference: TypeAlias = Literal["in good time", "at the lull", "never"]
Judging: TypeAlias = Generator[int, None, Verdict]  # yields the cost of each slice
_HAS_ENDED: dict[Interference, Callable[[Future], bool]] = {
    "in good time": lambda future: future.has_lulled,
    "at the lull": lambda future: future.patience_ticks < 0,
    "never": lambda _future: False,
}


class StayLively:
    def __init__(
        self,
        start: Future,
        longest_ticks: int,
        ticks_in_hand: int,
        times_seen: Mapping[str, int],
        is_lit_at: Callable[[int], bool],
        interference: Interference = "in good time",
    ) -> None:
        self._interference = interference
        self.longest_ticks = longest_ticks
        self.least_liveliness = 1.0
        self.worth_of_kind: Callable[[str], float] | None = None
        # On an empty board, the quickest way to something rare would open every bloom.
        if start.world.is_life and start.population:
            self.worth_of_kind = self._worth_of_kind
        self._start, self._times_seen, self._is_lit_at = start, times_seen, is_lit_at
        self._eagerness = min(max(1 + ticks_in_hand / MOST_TICKS_IN_HAND, _LEAST_EAGERNESS), 1)
        self._has_one_on_the_way = False

    def scores(self, lanes: Lanes) -> Scores:
        # Where no one stamp can make the board lively, the one that stirs it most is best.
        return np.minimum(lanes.ticks, self.longest_ticks) + lanes.liveliness

    def judge(self, future: Future, outcome: Outcome | None) -> Judging:
        """Without an `outcome`, nothing has been planted. That one must be judged first."""
        start, scout = self._start.generation, Scout(future)
        watches = future.world.is_life and (
            outcome is None or outcome.has_rare_things or self._has_one_on_the_way
        )
        runner = scout if watches else future
        interference = "in good time" if outcome else self._interference
        yield from runner.run(start + self.longest_ticks, stop=_HAS_ENDED[interference])
        end, quiet_ticks = future.generation, future.quiet_ticks - self._start.quiet_ticks
        stir, until = future.changing_cells / future.lively_cells, end
        if interference == "in good time" and future.has_lulled:
            if future.repeats_from is not None:
                end = min(end, max(start, future.repeats_from) + _REPEAT_TICKS)
            until = end - _LEAD_TICKS
            yield from runner.run(future.generation + _AFTERMATH_TICKS + _TICKS_TO_NOTICE)

        sightings = [
            one
            for one in without_twins(scout.sightings)
            if one.counts
            and start - SIGHTING_TICKS <= one.first < end + _AFTERMATH_TICKS
            and not (outcome and start <= one.first < start + ARISES_AFTER_TICKS)
        ]
        if outcome is None:
            self._has_one_on_the_way = any(one.first < start + _LEAD_TICKS * 2 for one in sightings)
        for one in sorted(sightings, key=lambda one: -one.first):
            if until <= one.first < until + ARISES_AFTER_TICKS:  # the next stamp would spoil it
                until = one.first - ARISES_AFTER_TICKS
        worth = end - start + stir - _TICKS_LOST_A_QUIET_TICK * quiet_ticks
        if outcome is None and until < start + _LEAD_TICKS:  # nothing is worth a lull
            return Verdict(worth + LEAST_LIVELY_CELLS / future.lively_cells, until)
        if outcome is None:  # a stamp is saved
            worth += min(until - start, TICKS_A_STAMP[future.world.edges])
        kinds = {one.track.found.apgcode: self._worth_of(one) for one in sightings}
        sure = (one for one in sightings if one.first + SIGHTING_TICKS < until)
        return Verdict(worth + sum(kinds.values()), until, tuple(map(_forecast_of, sure)))

    def _worth_of_kind(self, apgcode: str) -> float:
        times_seen = self._times_seen.get(apgcode)
        if not times_seen:
            return _FIRST_OF_ITS_KIND_TICKS
        return float(self._eagerness * _SIGHTING_TICKS_WORTH * (1 + 1 / times_seen**0.5))

    def _worth_of(self, sighting: Sighting) -> float:
        worth = self._worth_of_kind(sighting.track.found.apgcode)
        worth *= 1 + min((sighting.last - sighting.first) / _LONG_SIGHTING_TICKS, 1) / 2
        if not self._is_lit_at(sighting.first):
            worth *= _SHARE_IN_THE_DARK
        if sighting.track.is_cut_by_an_edge(sighting.first):
            worth *= _SHARE_CUT_BY_AN_EDGE
        return worth


class ThinOut:
    longest_ticks: int = _LONGEST_THINNING_TICKS
    worth_of_kind: Callable[[str], float] | None = None

    def __init__(self, start: Future) -> None:
        self._start, self.least_liveliness = start, _STILL_BELOW_CELLS / start.lively_cells

    def scores(self, lanes: Lanes) -> Scores:
        return _worth_of_thinning(lanes.populations(), lanes.ticks, lanes.quiet_ticks)

    def judge(self, future: Future, outcome: Outcome | None) -> Judging:
        start = self._start.generation
        ticks = outcome.ticks if outcome else self.longest_ticks
        yield from future.run(start + ticks, stop=lambda one: one.changing_cells == 0)
        end, left = future.generation, future.population
        # The next stamp comes while the board still moves. The last is followed by a short blank.
        until = min(end, max(future.lively_at, start) + _LONGEST_EBB_TICKS) - _THINNING_LEAD_TICKS
        if not left:
            until = end + _BLANK_TICKS
        quiet_ticks = future.quiet_ticks - self._start.quiet_ticks
        return Verdict(float(_worth_of_thinning(left, end - start, quiet_ticks)), until)


def _worth_of_thinning(left: Numbers | int, ticks: Numbers | int, quiet: Numbers | int) -> Scores:
    slowness = np.minimum((ticks - quiet) / _SLOW_EBB_TICKS, 1)
    worth = np.where(left, -left, _EMPTY_WORTH_CELLS) + _SLOW_EBB_WORTH_CELLS * slowness
    return np.asarray(worth - _CELLS_LOST_A_QUIET_TICK * quiet)


def _forecast_of(sighting: Sighting) -> Forecast:
    track, first = sighting.track, sighting.first
    return Forecast(track.found.apgcode, first, track.box_at(first))
