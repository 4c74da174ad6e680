"""A board with its recent past, which tells whether it is lively and for how long it stays so."""

import copy
from collections import deque
from collections.abc import Callable

from pi_life.engine.packed import PackedStepper

LEAST_LIVELY_CELLS = 24  # three gliders make about this much
_SHORT_PERIOD_TICKS = 2  # blinkers repeat after this
_LONG_PERIOD_TICKS = 30  # and pulsars and most others within this

# A lively board earns the right to a few quiet ticks. When that is spent, the lull has begun.
_MOST_PATIENCE_TICKS = 6.0
_PATIENCE_EARNED_A_TICK = 0.003
_REPEAT_CHECK_TICKS = 64  # between looks for a board that has come round again


class Future:
    def __init__(self, stepper: PackedStepper, plane: int) -> None:
        height, width = stepper.shape
        self.stepper = stepper
        self.tick = 0
        self.changing_cells = 0
        self.lively_cells = max(LEAST_LIVELY_CELLS, height * width / 100)
        self.patience_ticks = _MOST_PATIENCE_TICKS
        self._past = deque([plane] * _LONG_PERIOD_TICKS, maxlen=_LONG_PERIOD_TICKS)
        self._seen: set[int] = set()
        self._repeats = False

    @property
    def plane(self) -> int:
        return self._past[-1]

    @plane.setter
    def plane(self, plane: int) -> None:
        self._past[-1] = plane

    @property
    def lively(self) -> bool:
        return self.changing_cells >= self.lively_cells

    @property
    def lulled(self) -> bool:
        """Too quiet for too long, or going round in circles as a flock of gliders does."""
        return self.patience_ticks < 0 or self._repeats

    def fork(self) -> "Future":
        twin = copy.copy(self)
        twin._past, twin._seen, twin._repeats = self._past.copy(), set(), False
        return twin

    def record(self, plane: int) -> None:
        """Takes `plane` as the next generation."""
        self._go_on(1, lambda _before: plane, stop_at_lull=False)

    def advance(self, ticks: int) -> None:
        self._go_on(ticks, self.stepper.step, stop_at_lull=False)

    def advance_until_lulled(self, most_ticks: int) -> None:
        self._go_on(most_ticks, self.stepper.step, stop_at_lull=True)

    def _go_on(self, ticks: int, step: Callable[[int], int], stop_at_lull: bool) -> None:
        past, plane, lively_cells = self._past, self.plane, self.lively_cells
        tick, patience, changing = self.tick, self.patience_ticks, self.changing_cells
        for tick in range(self.tick + 1, self.tick + ticks + 1):
            plane = step(plane)
            since_short, since_long = plane ^ past[-_SHORT_PERIOD_TICKS], plane ^ past[0]
            changing = min(since_short.bit_count(), since_long.bit_count())
            past.append(plane)
            if changing < lively_cells:
                patience -= 1
            elif patience < 0:
                patience = 0
            elif patience + _PATIENCE_EARNED_A_TICK < _MOST_PATIENCE_TICKS:
                patience += _PATIENCE_EARNED_A_TICK
            else:
                patience = _MOST_PATIENCE_TICKS
            if stop_at_lull and patience < 0:
                break
            if stop_at_lull and tick % _REPEAT_CHECK_TICKS == 0 and self._has_come_round():
                break
        self.tick, self.patience_ticks, self.changing_cells = tick, patience, changing

    def _has_come_round(self) -> bool:
        fingerprint = hash(self.plane)
        self._repeats = fingerprint in self._seen
        self._seen.add(fingerprint)
        return self._repeats
