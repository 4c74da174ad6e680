"""Decide what the knob and the pad do. A turn changes the thing selected, such as the speed."""

import math
from collections.abc import Sequence
from typing import TypeAlias, TypeVar

from pi_life.controls import speed
from pi_life.controls.intents import Act, Intent, Turn
from pi_life.controls.speed import Speed
from pi_life.controls.stamping import Cursor, Stamps
from pi_life.life.world import World
from pi_life.picture.hints import Hint
from pi_life.settings.model import KnobMode, Settings, Values

Option = TypeVar("Option")

_IDLE_SECONDS = 10.0  # until the knob is back in its first mode
_BRIGHTNESS_STEP_PERCENT = 5
DIMMEST_PERCENT = 25  # bright enough that a guest can see to turn it up again


Effect: TypeAlias = Speed | Values | Act | None  # `Values` are settings to change


class Knob:
    """Tracks which setting the knob adjusts. If the wall is off, only pressing the knob works."""

    def __init__(self, modes: Sequence[KnobMode], cursor: Cursor, stamps: Stamps) -> None:
        self._modes, self._cursor, self._stamps = list(dict.fromkeys(modes)), cursor, stamps
        self._mode: KnobMode | None = None
        self._last_turn: tuple[int, Settings] | None = None  # detents, and the settings before
        self.idle_from = -math.inf

    def effect_of(self, intent: Intent, settings: Settings, now: float) -> Effect:
        if intent is Act.VERY_LONG_PRESS:
            return intent if self._modes else None
        if not settings.picture.is_lit:
            self._last_turn = None
            return {"on": True} if intent in (Act.CLICK, Act.LONG_PRESS) else None
        if intent is Act.TOUCH:
            if now < self.idle_from:
                self.idle_from = now + _IDLE_SECONDS
            return Act.TOUCH
        if not self._modes:
            return None
        if self._mode is None or now >= self.idle_from:
            self._mode = self._modes[0]
        self.idle_from = now + _IDLE_SECONDS
        last_turn, self._last_turn = self._last_turn, None
        match intent:
            case Turn(detents):
                self._last_turn = detents, settings
                return self._turn(detents, settings, now)
            case Act.SLIP if last_turn:
                return self._take_back(*last_turn, now)
            case Act.CLICK:
                self._mode = _stepped(self._modes, self._mode, 1)
                if self._mode in ("across", "down"):
                    self._cursor.place(now)
            case Act.LONG_PRESS:
                self.idle_from = -math.inf
                return {"on": False}
        return None

    def mode_at(self, now: float) -> KnobMode | None:
        """Return which setting the knob would adjust if turned now, or None if it is locked."""
        return self._mode if now < self.idle_from else next(iter(self._modes), None)

    def hint(self, settings: Settings, world: World, now: float) -> Hint | None:
        if now >= self.idle_from or not settings.picture.is_lit:
            return None
        match self._mode:
            case "speed":
                rung = speed.rung_of(settings.life.tick, settings.life.paused)
                return Hint("paused" if settings.life.paused else "speed", rung, speed.TOP_RUNG)
            case "brightness":
                return Hint("brightness", settings.picture.brightness, 100)
            case "palette":
                palettes = list(settings.picture.all_palettes)
                return Hint("palette", palettes.index(settings.picture.palette), len(palettes) - 1)
            case "pattern":
                names, stamp = self._stamps.on_the_dial, settings.patterns.stamp
                upcoming = self._stamps.upcoming(stamp, world.shape)
                ghost = world.touched_at(upcoming, self._cursor.rest_for(upcoming, world, now))
                return Hint("pattern", _position(names, stamp), len(names) - 1, ghost=ghost)
            case "across" | "down":
                return Hint(self._mode, cursor=self._cursor.at(world.shape))
        return None

    def _turn(self, detents: int, settings: Settings, now: float) -> Effect:
        match self._mode:
            case "speed":
                return speed.turned(Speed.of(settings), detents)
            case "brightness":
                percent = settings.picture.brightness
                steps = round(percent / _BRIGHTNESS_STEP_PERCENT) + detents
                dimmest = min(DIMMEST_PERCENT, percent)  # the owner may have set less
                percent = min(max(steps * _BRIGHTNESS_STEP_PERCENT, dimmest), 100)
                return {"brightness": percent}
            case "palette":
                palettes = list(settings.picture.all_palettes)
                return {"palette": _stepped(palettes, settings.picture.palette, detents)}
            case "pattern":
                return {
                    "stamp": _stepped(self._stamps.on_the_dial, settings.patterns.stamp, detents)
                }
            case "across":
                self._cursor.place(now, across=detents)
            case "down":
                self._cursor.place(now, down=detents)
        return None

    def _take_back(self, detents: int, before: Settings, now: float) -> Effect:
        """Undo an accidental turn of the knob, putting back the setting or the stamp's aim."""
        effect = self._turn(-detents, before, now)
        if self._mode == "speed":
            return Speed.of(before)
        return {key: before.value(key) for key in effect} if isinstance(effect, dict) else None


def _stepped(options: Sequence[Option], current: Option, steps: int) -> Option:
    return options[(_position(options, current) + steps) % len(options)]


def _position(options: Sequence[Option], current: Option) -> int:
    return options.index(current) if current in options else 0
