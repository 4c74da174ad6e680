"""This module runs a copy of the board ahead, to see if it stays lively and what arises on it."""

import copy
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator

import numpy as np

from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import parse_rule
from pi_life.garden.suspects import LOOKS_BACK_TICKS, ROUND_TICKS, suspects
from pi_life.grid import Cells, Place
from pi_life.life.world import World
from pi_life.objects.census import Found, search
from pi_life.objects.sightings import PAST_TICKS, Follower, Track, is_rare

_LEAST_LIVELY_CELLS = 24  # three gliders make about this much
_LULL_TICKS = 14  # of quiet in a row
_WAKING_TICKS = 18
_FINGERPRINT_TICKS, _MOST_FINGERPRINTS = 12, 1000

# Work is counted in generations of one board in a stack, and never in seconds, so that a seed
# gives the same day on any machine. These are the costs of an exact tick and a census.
_COST_OF_A_TICK, _COST_OF_A_CENSUS = 30, 2500
CELLS_A_SLICE = 300_000  # a slice of work must not hold the wall's loop up


class Future:
    def __init__(self, world: World) -> None:
        self.world = world  # for its shape and laws
        self.generation = world.board.generation
        self.lively_cells = max(_LEAST_LIVELY_CELLS, world.board.cells.size / 100)
        self.changing_cells = self.quiet_ticks = 0
        self._stepper = PackedStepper(world.shape, parse_rule(world.rule), world.edges)
        self._past = deque([self._stepper.pack(world.board.cells)] * PAST_TICKS, PAST_TICKS)
        self._stamped_at: tuple[int, ...] = ()
        self.lively_at = self.generation
        self.repeats_from: int | None = None  # the generation from which the board repeats
        self._fingerprints: dict[int, int] = {}  # of some past boards, with their generations

    @property
    def is_quiet(self) -> bool:
        return self.generation >= self.lively_at + _LULL_TICKS

    @property
    def has_lulled(self) -> bool:
        return self.is_quiet or self.repeats_from is not None

    @property
    def population(self) -> int:
        return self._past[-1].bit_count()

    def cells(self, ticks_ago: int = 0) -> Cells:
        return self._stepper.unpack(self._past[-1 - ticks_ago])

    def cells_at(self, generation: int) -> Cells | None:
        ticks_ago = self.generation - generation
        is_known = ticks_ago < PAST_TICKS and generation >= self.world.board.generation
        return self.cells(ticks_ago) if is_known else None

    def was_stamped_at(self, generation: int) -> bool:
        return generation in self._stamped_at

    def fork(self) -> "Future":
        twin = copy.copy(self)
        twin._past, twin._fingerprints = self._past.copy(), self._fingerprints.copy()
        return twin

    def add(self, cells: Cells) -> None:
        self._past[-1] |= self._stepper.pack(cells)
        self._stamped_at = (self.generation, *self._stamped_at[:PAST_TICKS])
        self._fingerprints, self.repeats_from = {}, None
        if self.changing_cells < self.lively_cells:  # give the stamp time to wake the board
            self.lively_at = self.generation + _WAKING_TICKS

    def record(self, cells: Cells) -> None:
        """Move this copy of the board on by one generation, using cells computed elsewhere."""
        self._go_on_to(self._stepper.pack(cells))

    def run(self, until: int, stop: Callable[["Future"], bool] | None = None) -> Iterator[int]:
        """Run the board to generation `until`, or until `stop` returns true.

        This generator pauses often, and each time yields an estimate of the computing just done.
        """
        slice_ticks = max(CELLS_A_SLICE // self.world.board.cells.size, 1)
        while self.generation < until:
            for ticks in range(1, min(slice_ticks, until - self.generation) + 1):
                self._go_on_to(self._stepper.step(self._past[-1]))
                if stop and stop(self):
                    yield _COST_OF_A_TICK * ticks
                    return
            yield _COST_OF_A_TICK * ticks

    def _go_on_to(self, plane: int) -> None:
        past = self._past
        self.generation += 1
        # Blinkers are the same after two ticks, and most other oscillators after a round.
        self.changing_cells = min(
            (plane ^ past[-2]).bit_count(), (plane ^ past[-ROUND_TICKS]).bit_count()
        )
        if self.changing_cells < self.lively_cells:
            self.quiet_ticks += 1
        else:
            self.lively_at = self.generation
        past.append(plane)
        if self.generation % _FINGERPRINT_TICKS == 0 and self.repeats_from is None:
            self.repeats_from = self._fingerprints.get(hash(plane))
            if len(self._fingerprints) == _MOST_FINGERPRINTS:
                self._fingerprints = {}
            self._fingerprints[hash(plane)] = self.generation


class Scout:
    """A helper that runs a copy of the board ahead, and tracks the rare objects that appear."""

    def __init__(self, future: Future) -> None:
        self.future = future
        self.follower = Follower(future.cells_at, future.was_stamped_at)

    def run(self, until: int, stop: Callable[[Future], bool] | None = None) -> Iterator[int]:
        future = self.future
        while future.generation < until:
            yield from future.run(min(until, future.generation + ROUND_TICKS // 2), stop)
            self.follower.follow_to(future.generation)
            yield from self._look()
            if stop and stop(future):
                return

    def _look(self) -> Iterator[int]:
        future, world, now = self.future, self.future.world, self.future.generation
        boards = {
            ago: future.cells(ago).view(np.uint8)[..., np.newaxis] for ago in LOOKS_BACK_TICKS
        }
        among = np.logical_or.reduce(suspects(boards))[..., 0]
        for one in self.follower.going:
            among.put(one.track.cells_at(now), False)
        yield _COST_OF_A_TICK * ROUND_TICKS
        if among.any():
            for found in (yield from rare_objects_on(future.cells(), world, among)):
                self.follower.take_up(Track(found, now, world), now)
                yield 0  # a bloom brings up to eight at once


def rare_objects_on(
    cells: Cells, world: World, among: Cells | None = None
) -> Generator[int, None, list[Found]]:
    """Return the rare objects on a board. As a generator, it pauses often to report work done."""
    rare = []
    for count, found in enumerate(search(cells, world.rule, world.edges, among), 1):
        if found and is_rare(found.apgcode):
            rare.append(found)
        if count % 16 == 0:  # each step of a census is very short
            yield 0
    yield _COST_OF_A_CENSUS
    return rare


def cells_of(stamp: Iterable[Place], world: World) -> Cells:
    """Return the stamp as a mask the size of the board."""
    cells = np.zeros(world.shape, bool)
    for place in stamp:
        cells[place] = True
    return cells
