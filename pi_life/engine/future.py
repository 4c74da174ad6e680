"""A board run ahead of time, to see for how long it stays lively."""

import copy
from collections import deque

from pi_life.engine.packed import PackedWorld

LEAST_ACTIVITY = 24  # cells; three gliders make about this much
_SHORT, _LONG = 2, 30  # blinkers repeat after 2 ticks; pulsars and most others within 30

# A lively board earns the right to a few quiet ticks. When that is spent, the lull has begun.
_MOST_PATIENCE = 6.0
_PATIENCE_EARNED = 0.003
_REPEAT_CHECK = 64  # ticks between looks for a board that has come round again


class Future:
    """A board with its recent past. `advance` moves it on until it lulls."""

    def __init__(self, world: PackedWorld, plane: int) -> None:
        self.world = world
        self.tick = 0
        self.activity = 0
        self.patience = _MOST_PATIENCE
        self.lively_from = max(LEAST_ACTIVITY, world.shape[0] * world.shape[1] / 100)
        self._past = deque([plane] * _LONG, maxlen=_LONG)
        self._seen: set[int] = set()
        self._repeats = False

    @property
    def plane(self) -> int:
        return self._past[-1]

    @plane.setter
    def plane(self, plane: int) -> None:
        self._past[-1] = plane

    @property
    def lulled(self) -> bool:
        """Too quiet for too long, or going round in circles as a flock of gliders does."""
        return self.patience < 0 or self._repeats

    def fork(self) -> "Future":
        twin = copy.copy(self)
        twin._past, twin._seen, twin._repeats = self._past.copy(), set(), False
        return twin

    def advance(self, ticks: int, *, through_lulls: bool = False) -> None:
        past, step, lively_from = self._past, self.world.step, self.lively_from
        plane, patience, activity, tick = self.plane, self.patience, self.activity, self.tick
        for tick in range(self.tick + 1, self.tick + ticks + 1):
            plane = step(plane)
            activity = min((plane ^ past[-_SHORT]).bit_count(), (plane ^ past[0]).bit_count())
            past.append(plane)
            if activity < lively_from:
                patience -= 1
            elif (patience := patience + _PATIENCE_EARNED) > _MOST_PATIENCE:
                patience = _MOST_PATIENCE
            elif patience < 0 and through_lulls:
                patience = 0
            if not through_lulls and (patience < 0 or (not tick % _REPEAT_CHECK and self._again())):
                break
        self.tick, self.patience, self.activity = tick, patience, activity

    def _again(self) -> bool:
        fingerprint = hash(self.plane)
        self._repeats = fingerprint in self._seen
        self._seen.add(fingerprint)
        return self._repeats
