"""One future, followed exactly: whether it stays lively, and the rare things that arise in it."""

import copy
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator

import numpy as np

from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import parse_rule
from pi_life.garden.suspects import LOOKS_BACK_TICKS, suspects
from pi_life.grid import Cells, Place
from pi_life.life.world import World
from pi_life.objects.census import Found, search
from pi_life.objects.sightings import Follower, Sighting, Track, is_rare

LEAST_LIVELY_CELLS = 24  # three gliders make about this much
_PAST_TICKS = 64
_SHORT_PERIOD_TICKS = 2  # blinkers repeat after this
_LONG_PERIOD_TICKS = 30  # and pulsars and most others within this

# A lively board earns the right to a few quiet ticks. When that is spent, the lull has begun.
_MOST_PATIENCE_TICKS = 6.0
_PATIENCE_EARNED_A_TICK = 0.003
WAKING_TICKS = 30  # that a stamp may take to wake a board that has lulled already

_REPEAT_CHECK_TICKS = 12  # between looks for a board that has come round again
_MOST_FINGERPRINTS = 512

# Work is counted in generations of one board in a stack, and never by what a cache has saved, so
# that a seed gives the same day on any machine. These take as long as so many.
_COST_OF_A_TICK, _COST_OF_A_LOOK, _COST_OF_A_CENSUS = 30, 1500, 5000
_USUAL_CELLS = 64 * 32
_LOOK_TICKS = 15
_CENSUS_STEPS_A_SLICE = 16
_CELLS_A_SLICE = 200_000


class Future:
    def __init__(self, world: World) -> None:
        self.world = world  # for its shape and laws
        self._stepper = PackedStepper(world.shape, parse_rule(world.rule), world.edges)
        self.generation = self.lively_at = world.board.generation
        self.changing_cells = self.quiet_ticks = 0
        self.lively_cells = max(LEAST_LIVELY_CELLS, world.board.cells.size / 100)
        self.patience_ticks = _MOST_PATIENCE_TICKS
        self.repeats_from: int | None = None  # it goes round in circles, as a flock of gliders does
        self._past = deque([self._stepper.pack(world.board.cells)] * _PAST_TICKS, _PAST_TICKS)
        self._fingerprints: dict[int, int] = {}  # with the generation of each

    @property
    def has_lulled(self) -> bool:
        return self.patience_ticks < 0 or self.repeats_from is not None

    @property
    def population(self) -> int:
        return self._past[-1].bit_count()

    def cells(self, ticks_ago: int = 0) -> Cells:
        return self._stepper.unpack(self._past[-1 - ticks_ago])

    def cells_at(self, generation: int) -> Cells | None:
        ticks_ago = self.generation - generation
        is_known = ticks_ago < _PAST_TICKS and generation >= self.world.board.generation
        return self.cells(ticks_ago) if is_known else None

    def fork(self) -> "Future":
        twin = copy.copy(self)
        twin._past, twin._fingerprints = self._past.copy(), self._fingerprints.copy()
        return twin

    def add(self, cells: Cells) -> None:
        self._past[-1] |= self._stepper.pack(cells)
        self.allow_time_to_wake()

    def allow_time_to_wake(self) -> None:
        self._fingerprints, self.repeats_from = {}, None
        if self.patience_ticks < 0:
            self.patience_ticks = WAKING_TICKS

    def record(self, cells: Cells) -> None:
        """Takes `cells` as the next generation."""
        self._go_on(1, lambda _before: self._stepper.pack(cells), None)

    def run(self, until: int, stop: Callable[["Future"], bool] | None = None) -> Iterator[int]:
        """Yields the cost of each slice."""
        slice_ticks = max(_CELLS_A_SLICE // self.world.board.cells.size, 1)
        while self.generation < until:
            before = self.generation
            has_stopped = self._go_on(min(slice_ticks, until - before), self._stepper.step, stop)
            yield _COST_OF_A_TICK * (self.generation - before)
            if has_stopped:
                return

    def _go_on(
        self, ticks: int, step: Callable[[int], int], stop: Callable[["Future"], bool] | None
    ) -> bool:
        past = self._past
        for _ in range(ticks):
            plane = step(past[-1])
            since_short = (plane ^ past[-_SHORT_PERIOD_TICKS]).bit_count()
            since_long = (plane ^ past[-_LONG_PERIOD_TICKS]).bit_count()
            past.append(plane)
            self.generation += 1
            self.changing_cells = min(since_short, since_long)
            if self.changing_cells < self.lively_cells:
                self.patience_ticks -= 1
                self.quiet_ticks += 1
            else:
                earned = max(0, self.patience_ticks + _PATIENCE_EARNED_A_TICK)
                self.patience_ticks = min(earned, _MOST_PATIENCE_TICKS)
                self.lively_at = self.generation
            if self.generation % _REPEAT_CHECK_TICKS == 0 and self.repeats_from is None:
                self._look_for_a_repeat(hash(plane))
            if stop and stop(self):
                return True
        return False

    def _look_for_a_repeat(self, fingerprint: int) -> None:
        self.repeats_from = self._fingerprints.get(fingerprint)
        self._fingerprints[fingerprint] = self.generation
        if len(self._fingerprints) > _MOST_FINGERPRINTS:
            del self._fingerprints[next(iter(self._fingerprints))]


class Scout:
    """Runs a future, and follows what is rare in it."""

    def __init__(self, future: Future) -> None:
        self.future = future
        self._follower, self._ended = Follower(future.cells_at), list[Sighting]()

    @property
    def sightings(self) -> list[Sighting]:
        return self._ended + self._follower.going

    def run(self, until: int, stop: Callable[[Future], bool] | None = None) -> Iterator[int]:
        future = self.future
        while future.generation < until:
            yield from future.run(min(until, future.generation + _LOOK_TICKS), stop)
            self._ended += self._follower.follow_to(future.generation)
            yield from self._look()
            if stop and stop(future):
                return

    def _look(self) -> Iterator[int]:
        future, world, now = self.future, self.future.world, self.future.generation
        boards = {
            ago: future.cells(ago).view(np.uint8)[..., np.newaxis] for ago in LOOKS_BACK_TICKS
        }
        among = np.logical_or.reduce(suspects(boards))[..., 0]
        for sighting in self._follower.going:
            among.put(sighting.track.cells_at(now), False)
        yield _on_this_board(_COST_OF_A_LOOK, world)
        if not among.any():
            return
        for found in (yield from rare_objects_on(future.cells(), world, among)):
            self._follower.take_up(Track(found, now, world), now)
            yield 0  # a bloom brings four at once


def rare_objects_on(
    cells: Cells, world: World, among: Cells | None = None
) -> Generator[int, None, list[Found]]:
    """Yields the cost of each slice. `world` gives the laws."""
    rare = []
    for count, found in enumerate(search(cells, world.rule, world.edges, among), 1):
        if found and is_rare(found.apgcode):
            rare.append(found)
        if count % _CENSUS_STEPS_A_SLICE == 0:
            yield 0
    yield _on_this_board(_COST_OF_A_CENSUS, world)
    return rare


def _on_this_board(cost: int, world: World) -> int:
    """Such work grows less with the board than a generation does."""
    return round(cost * min(max(_USUAL_CELLS / world.board.cells.size, 0.1), 1))


def cells_of(stamp: Iterable[Place], world: World) -> Cells:
    """As a whole board's worth."""
    cells = np.zeros(world.shape, bool)
    for place in stamp:
        cells[place] = True
    return cells
