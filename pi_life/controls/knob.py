"""What turns and presses mean. Time is passed in, so a long press needs no timer thread."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import TypeVar

from pi_life.board import placed
from pi_life.commands import Action, Change, Gesture, Push, Stamp, Touch, Turn
from pi_life.controls import speed
from pi_life.controls.cursor import Cursor
from pi_life.controls.stamps import Stamps
from pi_life.picture.hints import Hint
from pi_life.picture.palettes import palettes_of
from pi_life.settings.model import Settings

Choice = TypeVar("Choice")

IDLE = 4.0  # seconds until the knob is back on speed
_LONG_PRESS = 1.0
_REPEAT = 0.5  # seconds between the stamps of a held pad
_STUCK = 60.0  # a pad held for longer is a fault, or has something leaning on it
_BRIGHTNESS_STEP, _HALF_BRIGHT = 5, 50


class Mode(Enum):
    SPEED = auto()
    ACROSS = auto()
    DOWN = auto()
    PATTERN = auto()
    PALETTE = auto()
    BRIGHTNESS = auto()


class Knob:
    """The knob, and the pad beside it. While the wall is off, only a long press does anything."""

    def __init__(self, cursor: Cursor, stamps: Stamps) -> None:
        self._cursor, self._stamps = cursor, stamps
        self._mode = Mode.SPEED
        self.idle_from = -math.inf
        self._long_press_at = self._repeat_at = self._stuck_at = math.inf

    @property
    def next_wake(self) -> float:
        return min(self._long_press_at, self._repeat_at)

    def interpret(self, gesture: Gesture, settings: Settings, now: float) -> Action | None:
        if now >= self.idle_from:
            self._mode = Mode.SPEED
        match gesture:
            case Push(down=True):
                self._long_press_at = now + _LONG_PRESS
            case Push(down=False):
                clicked, self._long_press_at = self._long_press_at < math.inf, math.inf
                if clicked and settings.on:
                    self._mode, self.idle_from = _stepped(list(Mode), self._mode, 1), now + IDLE
                    if self._mode is Mode.ACROSS:
                        self._cursor.take(now)
            case Turn(detents) if settings.on:
                self.idle_from = now + IDLE
                return self._turn(detents, settings, now)
            case Touch(down=True) if settings.on:
                self._repeat_at, self._stuck_at = now + _REPEAT, now + _STUCK
                if self._mode is not Mode.SPEED:
                    self.idle_from = now + IDLE
                return Stamp()
            case Touch(down=False):
                self._repeat_at = math.inf
        return None

    def held(self, settings: Settings, now: float) -> Action | None:
        """What comes of holding on until now."""
        if now >= self._long_press_at:
            self._long_press_at, self.idle_from = math.inf, -math.inf
            if settings.brightness == 0:  # from a remote. It looks off, so this turns it on.
                return Change({"on": True, "brightness": _HALF_BRIGHT})
            return Change({"on": not settings.on})
        if now >= self._repeat_at:
            self._repeat_at = now + _REPEAT if now < self._stuck_at else math.inf
            return Stamp() if settings.on else None
        return None

    def hint(self, settings: Settings, now: float) -> Hint:
        cursor, shape = self._cursor.at(now), self._cursor.shape
        match self._mode:
            case Mode.SPEED:
                return Hint("level", speed.rung_of(settings.tick, settings.paused), speed.TOP_RUNG)
            case Mode.ACROSS:
                return Hint("across", cursor=cursor)
            case Mode.DOWN:
                return Hint("down", cursor=cursor)
            case Mode.PATTERN:
                names, upcoming = self._stamps.names, self._stamps.upcoming(settings.stamp, shape)
                ghost = placed(upcoming, cursor, shape, settings.edges)
                return Hint("choice", names.index(settings.stamp), len(names) - 1, ghost=ghost)
            case Mode.PALETTE:
                palettes = list(palettes_of(settings))
                return Hint("choice", palettes.index(settings.palette), len(palettes) - 1)
            case Mode.BRIGHTNESS:
                return Hint("upright level", settings.brightness, 100)

    def _turn(self, detents: int, settings: Settings, now: float) -> Change | None:
        match self._mode:
            case Mode.SPEED:
                return Change(speed.turned(settings.tick, settings.paused, detents))
            case Mode.ACROSS:
                self._cursor.take(now, across=detents)
            case Mode.DOWN:
                self._cursor.take(now, down=detents)
            case Mode.PATTERN:
                return Change({"stamp": _stepped(self._stamps.names, settings.stamp, detents)})
            case Mode.PALETTE:
                palette = _stepped(list(palettes_of(settings)), settings.palette, detents)
                return Change({"palette": palette})
            case Mode.BRIGHTNESS:
                # Never down to nothing: a dark wall would hide the way back.
                steps = round(settings.brightness / _BRIGHTNESS_STEP) + detents
                return Change({"brightness": min(max(steps * _BRIGHTNESS_STEP, 1), 100)})
        return None


def _stepped(choices: Sequence[Choice], current: Choice, steps: int) -> Choice:
    return choices[(choices.index(current) + steps) % len(choices)]
