"""What turns and presses mean. Time is passed in, so a long press needs no timer thread."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, Self, TypeVar

from pi_life.commands import Action, Change, Gesture, Push, Stamp, Touch, Turn
from pi_life.controls import speed
from pi_life.controls.cursor import Cursor
from pi_life.controls.stamps import Stamps
from pi_life.life.world import World
from pi_life.picture.hints import Hint
from pi_life.settings.model import Settings

Choice = TypeVar("Choice")

_IDLE_SECONDS = 4.0  # until the knob is back on speed
_LONG_PRESS_SECONDS = 1.0
_REPEAT_SECONDS = 0.5  # between the stamps of a held pad
_STUCK_SECONDS = 60.0  # a pad held for longer is a fault, or has something leaning on it
_BRIGHTNESS_STEP, _HALF_BRIGHT = 5, 50


class Dials(NamedTuple):
    """The settings that the knob can change."""

    tick: float
    paused: bool
    on: bool
    brightness: int
    palette: str
    palettes: list[str]
    stamp: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        life, picture, stamp = settings.life, settings.picture, settings.patterns.stamp
        palettes = list(picture.all_palettes)
        return cls(
            life.tick, life.paused, picture.on, picture.brightness, picture.palette, palettes, stamp
        )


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

    def interpret(self, gesture: Gesture, dials: Dials, now: float) -> Action | None:
        if now >= self.idle_from:
            self._mode = Mode.SPEED
        match gesture:
            case Push(down=True):
                self._long_press_at = now + _LONG_PRESS_SECONDS
            case Push(down=False):
                clicked, self._long_press_at = self._long_press_at < math.inf, math.inf
                if clicked and dials.on:
                    self._mode, self.idle_from = (
                        _stepped(list(Mode), self._mode, 1),
                        now + _IDLE_SECONDS,
                    )
                    if self._mode is Mode.ACROSS:
                        self._cursor.take(now)
            case Turn(detents) if dials.on:
                self.idle_from = now + _IDLE_SECONDS
                return self._turn(detents, dials, now)
            case Touch(down=True) if dials.on:
                self._repeat_at, self._stuck_at = now + _REPEAT_SECONDS, now + _STUCK_SECONDS
                if self._mode is not Mode.SPEED:
                    self.idle_from = now + _IDLE_SECONDS
                return Stamp()
            case Touch(down=False):
                self._repeat_at = math.inf
        return None

    def held(self, dials: Dials, now: float) -> Action | None:
        """What comes of holding on until now."""
        if now >= self._long_press_at:
            self._long_press_at, self.idle_from = math.inf, -math.inf
            if dials.brightness == 0:  # from a remote. It looks off, so this turns it on.
                return Change({"on": True, "brightness": _HALF_BRIGHT})
            return Change({"on": not dials.on})
        if now >= self._repeat_at:
            self._repeat_at = now + _REPEAT_SECONDS if now < self._stuck_at else math.inf
            return Stamp() if dials.on else None
        return None

    def hint(self, dials: Dials, world: World, now: float) -> Hint:
        cursor, shape = self._cursor.at(now), self._cursor.shape
        match self._mode:
            case Mode.SPEED:
                return Hint("level", speed.rung_of(dials.tick, dials.paused), speed.TOP_RUNG)
            case Mode.ACROSS:
                return Hint("across", cursor=cursor)
            case Mode.DOWN:
                return Hint("down", cursor=cursor)
            case Mode.PATTERN:
                names, upcoming = self._stamps.names, self._stamps.upcoming(dials.stamp, shape)
                ghost = world.placed(upcoming, cursor)
                return Hint("choice", names.index(dials.stamp), len(names) - 1, ghost=ghost)
            case Mode.PALETTE:
                palettes = dials.palettes
                return Hint("choice", palettes.index(dials.palette), len(palettes) - 1)
            case Mode.BRIGHTNESS:
                return Hint("upright level", dials.brightness, 100)

    def _turn(self, detents: int, dials: Dials, now: float) -> Change | None:
        match self._mode:
            case Mode.SPEED:
                return Change(speed.turned(dials.tick, dials.paused, detents))
            case Mode.ACROSS:
                self._cursor.take(now, across=detents)
            case Mode.DOWN:
                self._cursor.take(now, down=detents)
            case Mode.PATTERN:
                return Change({"stamp": _stepped(self._stamps.names, dials.stamp, detents)})
            case Mode.PALETTE:
                palette = _stepped(dials.palettes, dials.palette, detents)
                return Change({"palette": palette})
            case Mode.BRIGHTNESS:
                # Never down to nothing: a dark wall would hide the way back.
                steps = round(dials.brightness / _BRIGHTNESS_STEP) + detents
                return Change({"brightness": min(max(steps * _BRIGHTNESS_STEP, 1), 100)})
        return None


def _stepped(choices: Sequence[Choice], current: Choice, steps: int) -> Choice:
    return choices[(choices.index(current) + steps) % len(choices)]
