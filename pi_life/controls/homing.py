"""Brings a speed that the knob has left frozen or frantic back to calm."""

import math

from pi_life.settings.model import Values

CALM_TICK_SECONDS = (0.5, 10.0)
_RESTED_SECONDS = 2.0  # the speeds that a turn only passes through are not home
_EASE_SECONDS = 4.0
_EASE_STEP_SECONDS = 0.25


class Homing:
    def __init__(self, after_seconds: float, tick: float) -> None:
        """`after_seconds` of 0 is never. `tick` is the speed that the owner has set."""
        self._after_seconds = after_seconds
        self._home_tick = self._knob_tick = tick
        self._turned_at = self._input_at = -math.inf
        self._away = self._paused_by_knob = False
        self._easing: tuple[float, float] | None = None  # since when, and from what tick

    def owner_sets(self, tick: float | None) -> None:
        """A speed, which stays. With None it is a pause or its end, which stays too."""
        if tick is not None:
            self._home_tick = self._knob_tick = tick
            self._away, self._easing = False, None
        self._paused_by_knob = False

    def knob_sets(self, tick: float, paused: bool, now: float) -> Values:
        """Gives the speed to remember, which is what a restart comes back to."""
        if not self._after_seconds:
            return {"tick": tick, "paused": paused}
        if not self._away and now - self._turned_at >= _RESTED_SECONDS:
            self._home_tick = self._knob_tick
        fastest, slowest = CALM_TICK_SECONDS
        self._away = paused or not fastest <= tick <= slowest
        self._turned_at, self._easing, self._paused_by_knob = now, None, paused
        self._knob_tick = self._home_tick if self._away else tick
        return {"tick": self._knob_tick, "paused": False}

    def notice_input(self, now: float) -> None:
        self._input_at = now

    def next_wake(self, now: float) -> float:
        if self._easing:
            return now + _EASE_STEP_SECONDS
        return self._input_at + self._after_seconds if self._away else math.inf

    def speed_now(self, tick: float, now: float) -> Values:
        """The next step of the way home, or nothing."""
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
