"""A board with its recent past, which tells whether it is lively and for how long it stays so."""

import copy
from collections import deque
from collections.abc import Callable

from pi_life.engine.packed import PackedStepper
from pi_life.engine.rule import parse_rule
from pi_life.grid import Cells
from pi_life.life.world import World

LEAST_LIVELY_CELLS = 24  # three gliders make about this much
PAST_TICKS = 40
_SHORT_PERIOD_TICKS = 2  # blinkers repeat after this
_LONG_PERIOD_TICKS = 30  # and pulsars and most others within this

# A lively board earns the right to a few quiet ticks. When that is spent, the lull has begun.
_MOST_PATIENCE_TICKS = 6.0
_PATIENCE_EARNED_A_TICK = 0.003
WAKING_TICKS = 30  # that a stamp may take to wake a board that has lulled already

_REPEAT_CHECK_TICKS = 12  # between looks for a board that has come round again
_MOST_FINGERPRINTS = 512


class Future:
    def __init__(self, world: World) -> None:
        self._stepper = PackedStepper(world.shape, parse_rule(world.rule), world.edges)
        self.generation = world.board.generation
        self.changing_cells = 0
        self.lively_cells = max(LEAST_LIVELY_CELLS, world.board.cells.size / 100)
        self.patience_ticks = _MOST_PATIENCE_TICKS
        self.repeats = False  # it is going round in circles, as a flock of gliders does
        self._past = deque([self._stepper.pack(world.board.cells)] * PAST_TICKS, PAST_TICKS)
        self._fingerprints = deque[int](maxlen=_MOST_FINGERPRINTS)

    @property
    def lulled(self) -> bool:
        return self.patience_ticks < 0 or self.repeats

    def cells(self, ticks_ago: int = 0) -> Cells:
        return self._stepper.unpack(self._past[-1 - ticks_ago])

    def cells_at(self, generation: int) -> Cells | None:
        ticks_ago = self.generation - generation
        return self.cells(ticks_ago) if ticks_ago < PAST_TICKS else None

    def fork(self) -> "Future":
        twin = copy.copy(self)
        twin._past, twin._fingerprints = self._past.copy(), self._fingerprints.copy()
        return twin

    def add(self, cells: Cells) -> None:
        self._past[-1] |= self._stepper.pack(cells)
        self._forget_repeats()

    def _forget_repeats(self) -> None:
        self._fingerprints.clear()
        self.repeats = False

    def allow_time_to_wake(self) -> None:
        self._forget_repeats()
        if self.patience_ticks < 0:
            self.patience_ticks = WAKING_TICKS

    def record(self, cells: Cells) -> None:
        """Takes `cells` as the next generation."""
        self._go_on(1, lambda _before: self._stepper.pack(cells), stop_at_lull=False)

    def advance(self, ticks: int, stop_at_lull: bool) -> None:
        self._go_on(ticks, self._stepper.step, stop_at_lull)

    def _go_on(self, ticks: int, step: Callable[[int], int], stop_at_lull: bool) -> None:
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
            else:
                earned = max(0, self.patience_ticks + _PATIENCE_EARNED_A_TICK)
                self.patience_ticks = min(earned, _MOST_PATIENCE_TICKS)
            if self.generation % _REPEAT_CHECK_TICKS == 0:
                fingerprint = hash(plane)
                self.repeats = fingerprint in self._fingerprints
                self._fingerprints.append(fingerprint)
            if stop_at_lull and self.lulled:
                return
