"""The knob picks the speed from a list of fixed speeds, called rungs. The lowest pauses Life."""

import math
from typing import NamedTuple, Self

import numpy as np

from pi_life.settings.model import Settings, Values

# Each rung is about 1.25 times as fast as the last. The two ranges meet at the default, 2.4 s.
_SLOW, _FAST = np.geomspace(60, 2.4, 15), np.geomspace(2.4, 1 / 60, 23)
TICKS: list[float] = [*(float(f"{tick:.3g}") for tick in [*_SLOW, *_FAST[1:-1]]), 1 / 60]
TOP_RUNG = len(TICKS)

CALM_TICK_SECONDS = (0.5, 10.0)
_RESTED_SECONDS = 2.0  # a speed must be kept this long to become the usual one
_EASE_SECONDS = 4.0
_EASE_STEP_SECONDS = 0.25


class Speed(NamedTuple):
    tick: float
    paused: bool

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.life.tick, settings.life.paused)


def rung_of(tick: float, paused: bool) -> int:
    nearest = min(TICKS, key=lambda rung: abs(math.log(rung / tick)))
    return 0 if paused else 1 + TICKS.index(nearest)


def at_rung(rung: int) -> Values:
    if rung < 1:
        return {"paused": True}
    return {"paused": False, "tick": TICKS[min(rung, TOP_RUNG) - 1]}


def turned(speed: Speed, detents: int) -> Speed | None:
    """Return the speed after a turn of the knob, or None if it can go no further that way."""
    tick, paused = speed
    if paused:  # whatever paused it, a turn up resumes at the speed it had
        return Speed(tick, paused=False) if detents > 0 else None
    if detents > 0 and tick <= TICKS[-1]:
        return None
    if detents > 0:  # from between two rungs, the first detent goes to the next one
        return speed._replace(**at_rung(sum(rung >= tick for rung in TICKS) + detents))
    return speed._replace(**at_rung(sum(rung > tick for rung in TICKS) + 1 + detents))


class Homing:
    """A timer that gradually restores the usual speed if the knob is left very fast or slow."""

    def __init__(self, after_seconds: float, tick: float) -> None:
        """Take `tick` as the usual speed, to resume after `after_seconds` idle (0 for never)."""
        self._after_seconds = after_seconds
        self._home_tick = self._knob_tick = tick
        self._turned_at = self._input_at = -math.inf
        self._away = self._paused_by_knob = False
        self._easing: tuple[float, float] | None = None  # since when, and from what tick

    def owner_sets(self, tick: float | None) -> None:
        """Make `tick` the usual speed. None means that the owner only paused or resumed."""
        if tick is not None:
            self._home_tick = self._knob_tick = tick
            self._away, self._easing = False, None
        self._paused_by_knob = False

    def knob_sets(self, speed: Speed, now: float) -> Speed:
        """Note a speed set with the knob, and return the speed to save for the next start."""
        if not self._after_seconds:
            return speed
        tick, paused = speed
        if not self._away and now - self._turned_at >= _RESTED_SECONDS:
            self._home_tick = self._knob_tick
        fastest, slowest = CALM_TICK_SECONDS
        self._away = paused or not fastest <= tick <= slowest
        self._turned_at, self._easing, self._paused_by_knob = now, None, paused
        self._knob_tick = self._home_tick if self._away else tick
        return Speed(self._knob_tick, paused=False)

    def notice_input(self, now: float) -> None:
        self._input_at = now

    def next_wake(self, now: float) -> float:
        if self._easing:
            return now + _EASE_STEP_SECONDS
        return self._input_at + self._after_seconds if self._away else math.inf

    def speed_now(self, tick: float, now: float) -> Values:
        """Return settings that move the speed toward its usual value, or {} if it is not time."""
        if self._easing is None:
            if not self._away or now < self._input_at + self._after_seconds:
                return {}
            self._easing = now, tick
        since, from_tick = self._easing
        progress = (now - since) / _EASE_SECONDS
        unpause = {"paused": False} if self._paused_by_knob else {}
        if progress >= 1:
            self.owner_sets(self._home_tick)
            return {"tick": self._home_tick, **unpause}
        eased = from_tick * (self._home_tick / from_tick) ** progress
        return {"tick": float(f"{eased:.3g}"), **unpause}
