"""What turns, clicks and touches do, in each of the knob's modes."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeVar

from pi_life.commands import Action, Change, Stamp
from pi_life.controls import speed
from pi_life.controls.cursor import Cursor
from pi_life.controls.intents import Act, Intent, Turned
from pi_life.controls.stamps import Stamps
from pi_life.life.world import World
from pi_life.picture.hints import Hint
from pi_life.settings.model import KnobMode, Settings

Option = TypeVar("Option")

_IDLE_SECONDS = 10.0  # until the knob is back in its first mode
_BRIGHTNESS_STEP_PERCENT = 5
DIMMEST_PERCENT = 25  # still easy to see, so that no guest can hide the way back


class Dials(NamedTuple):
    """The settings that the knob can change."""

    tick: float
    paused: bool
    lit: bool
    brightness: int
    palette: str
    palettes: list[str]
    stamp: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        life, picture = settings.life, settings.picture
        return cls(
            tick=life.tick,
            paused=life.paused,
            lit=picture.on and picture.brightness > 0,
            brightness=picture.brightness,
            palette=picture.palette,
            palettes=list(picture.all_palettes),
            stamp=settings.patterns.stamp,
        )


class Knob:
    """The knob, and the pad beside it. While the wall is off, only a press does anything."""

    def __init__(self, modes: Sequence[KnobMode], cursor: Cursor, stamps: Stamps) -> None:
        self._modes, self._cursor, self._stamps = list(dict.fromkeys(modes)), cursor, stamps
        self._mode: KnobMode | None = None
        self._last_turn: tuple[int, Dials] | None = None  # and how things stood before it
        self.idle_from = -math.inf

    def action_for(self, intent: Intent, dials: Dials, now: float) -> Action | None:
        if not dials.lit:
            self._last_turn = None
            return Change({"on": True}) if intent in (Act.CLICK, Act.LONG_PRESS) else None
        if intent is Act.TOUCH:
            if now < self.idle_from:
                self.idle_from = now + _IDLE_SECONDS
            return Stamp()
        if not self._modes:
            return None
        if self._mode is None or now >= self.idle_from:
            self._mode = self._modes[0]
        self.idle_from = now + _IDLE_SECONDS
        last_turn, self._last_turn = self._last_turn, None
        match intent:
            case Turned(detents):
                self._last_turn = detents, dials
                return self._turn(detents, dials, now)
            case Act.SLIP if last_turn:
                return self._take_back(*last_turn, now)
            case Act.CLICK:
                self._mode = _stepped(self._modes, self._mode, 1)
                if self._mode in ("across", "down"):
                    self._cursor.place(now)
            case Act.LONG_PRESS:
                self.idle_from = -math.inf
                return Change({"on": False})
        return None

    def hint(self, dials: Dials, world: World, now: float) -> Hint | None:
        if now >= self.idle_from or not dials.lit:
            return None
        match self._mode:
            case "speed":
                rung = speed.rung_of(dials.tick, dials.paused)
                return Hint("paused" if dials.paused else "speed", rung, speed.TOP_RUNG)
            case "brightness":
                return Hint("brightness", dials.brightness, 100)
            case "palette":
                return Hint("palette", dials.palettes.index(dials.palette), len(dials.palettes) - 1)
            case "pattern":
                self._cursor.hold(now, until=self.idle_from)  # so a touch lands on the ghost
                names, upcoming = (
                    self._stamps.names,
                    self._stamps.upcoming(dials.stamp, world.shape),
                )
                ghost = world.placed(upcoming, self._cursor.at(now))
                return Hint("pattern", _position(names, dials.stamp), len(names) - 1, ghost=ghost)
            case "across" | "down":
                return Hint(self._mode, cursor=self._cursor.at(now))
        return None

    def _turn(self, detents: int, dials: Dials, now: float) -> Change | None:
        match self._mode:
            case "speed":
                return Change(speed.turned(dials.tick, dials.paused, detents))
            case "brightness":
                steps = round(dials.brightness / _BRIGHTNESS_STEP_PERCENT) + detents
                dimmest = min(DIMMEST_PERCENT, dials.brightness)  # the owner may have set less
                percent = min(max(steps * _BRIGHTNESS_STEP_PERCENT, dimmest), 100)
                return Change({"brightness": percent})
            case "palette":
                return Change({"palette": _stepped(dials.palettes, dials.palette, detents)})
            case "pattern":
                return Change({"stamp": _stepped(self._stamps.names, dials.stamp, detents)})
            case "across":
                self._cursor.place(now, across=detents)
            case "down":
                self._cursor.place(now, down=detents)
        return None

    def _take_back(self, detents: int, before: Dials, now: float) -> Change | None:
        """A turn back moves the cursor home. A setting gets the very value that it had."""
        change = self._turn(-detents, before, now)
        if change is None:
            return None
        keys = ("tick", "paused") if self._mode == "speed" else change.values
        return Change({key: getattr(before, key) for key in keys})


def _stepped(options: Sequence[Option], current: Option, steps: int) -> Option:
    return options[(_position(options, current) + steps) % len(options)]


def _position(options: Sequence[Option], current: Option) -> int:
    """A stamp given as an apgcode is not on the dial, and counts as its start."""
    return options.index(current) if current in options else 0
