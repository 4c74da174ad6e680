"""This module tracks settings that change while the wall runs, and which changes to save."""

from collections.abc import Mapping
from typing import Any

from pi_life.controls.speed import Homing, Speed
from pi_life.settings.model import Settings, Values

_RELIT_PERCENT = 50  # for a wall that is turned on at a brightness of 0
_OF_A_PATTERN = ("tick", "paused", "gardener")  # not saved while a pattern is being watched


class LiveSettings:
    """The running wall's settings. Their rule and edges are initial values; a board has its own."""

    def __init__(self, settings: Settings, remembered: Values, watches_a_pattern: bool) -> None:
        self.in_force, self.remembered = settings, remembered
        self.watches_a_pattern = watches_a_pattern  # for the whole run, by --pattern
        self.homing = self._new_homing()
        self._before_the_show: tuple[Values, Homing] | None = None

    def choose(self, values: Mapping[str, Any]) -> None:
        if values.get("on") and "brightness" not in values and not self.in_force.picture.brightness:
            values = {**values, "brightness": _RELIT_PERCENT}
        if "tick" in values or "paused" in values:
            self.homing.owner_sets(values.get("tick"))
        self.in_force = self.in_force.changed(values)
        self._remember(values)

    def turn_to(self, speed: Speed, now: float) -> None:
        """Apply a speed chosen with the knob. Save it too, unless it is very fast or slow."""
        self.in_force = self.in_force.changed(speed._asdict())
        self._remember(self.homing.knob_sets(speed, now)._asdict())

    def ease_home(self, now: float) -> None:
        if values := self.homing.speed_now(self.in_force.life.tick, now):
            self.in_force = self.in_force.changed(values)

    def begin_show(self) -> None:
        own = {key: self.in_force.value(key) for key in _OF_A_PATTERN}
        self._before_the_show = self._before_the_show or (own, self.homing)
        self.in_force, self.homing = self.in_force.changed({"gardener": False}), self._new_homing()

    def end_show(self) -> None:
        if self._before_the_show:
            (own, self.homing), self._before_the_show = self._before_the_show, None
            self.in_force = self.in_force.changed(own)

    def _remember(self, values: Mapping[str, Any]) -> None:
        if self._before_the_show or self.watches_a_pattern:
            values = {key: value for key, value in values.items() if key not in _OF_A_PATTERN}
        self.remembered = {**self.remembered, **values}

    def _new_homing(self) -> Homing:
        return Homing(self.in_force.controls.home_after, self.in_force.life.tick)
