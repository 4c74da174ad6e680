"""Interpret the knob's and pad's raw input. The caller supplies the time, so no timers are used."""

import math
from enum import Enum, auto
from typing import TypeAlias

from msgspec import Struct

_LONG_PRESS_SECONDS, _VERY_LONG_PRESS_SECONDS = 1.0, 5.0
_SLIP_SECONDS = 0.15  # a lone detent this close to a press is an accident
_SAME_TURN_SECONDS = 1.0  # detents so close together are one turn
_PHANTOM_TOUCH_SECONDS = 0.06  # a pad's stray pulses are shorter, and a finger stays longer
_REPEAT_SECONDS = 0.5  # between the stamps of a held pad
_STUCK_SECONDS = 60.0  # a pad held for longer is a fault, or has something leaning on it


class Turn(Struct, frozen=True):
    detents: int  # clockwise


class Push(Struct, frozen=True):
    """An event which says that the knob was pushed in or let go."""

    down: bool


class Touch(Struct, frozen=True):
    """An event which says that the pad, or a button wired instead, was pressed or released."""

    down: bool


Gesture: TypeAlias = Turn | Push | Touch


class Act(Enum):
    CLICK = auto()
    LONG_PRESS = auto()
    VERY_LONG_PRESS = auto()  # always follows a LONG_PRESS
    TOUCH = auto()
    SLIP = auto()  # the last turn was an accident of pressing the knob


Intent: TypeAlias = Act | Turn


class IntentReader:
    def __init__(self) -> None:
        self._switch_is_down = False
        self._switch_moved_at = self._turned_at = self._lone_turn_at = -math.inf
        self._doubtful_detent = 0  # counts only if another follows it
        self._ignoring_turn = False
        self._long_press_at = self.very_long_press_at = self._touch_at = self._stuck_at = math.inf

    @property
    def next_wake(self) -> float:
        return min(self._long_press_at, self.very_long_press_at, self._touch_at)

    def read(self, gesture: Gesture, now: float, wary: bool) -> Intent | None:
        """Interpret a turn, press or touch. If `wary`, ignore a one-notch turn or brief touch."""
        match gesture:
            case Turn(detents):
                return self._turn(detents, now, wary)
            case Push(down):
                return self._push(down, now)
            case Touch(down=True):
                self._touch_at = now + _PHANTOM_TOUCH_SECONDS if wary else now
                self._stuck_at = now + _STUCK_SECONDS
                return self._held_pad(now)
            case Touch():
                touch, self._touch_at = self._held_pad(now), math.inf
                return touch

    def held(self, now: float) -> Intent | None:
        """Return a long press or a touch once the knob or the pad has been held long enough."""
        if now >= self._long_press_at:
            self._long_press_at = math.inf
            self.very_long_press_at = self._switch_moved_at + _VERY_LONG_PRESS_SECONDS
            return Act.LONG_PRESS
        if now >= self.very_long_press_at:
            self.very_long_press_at = math.inf
            return Act.VERY_LONG_PRESS
        return self._held_pad(now)

    def ignore_the_rest(self) -> None:
        """Ignore further input from the knob turn or pad touch that is now in progress."""
        self._touch_at, self._ignoring_turn = math.inf, True

    def _held_pad(self, now: float) -> Act | None:
        if now < self._touch_at:
            return None
        self._touch_at = now + _REPEAT_SECONDS if now < self._stuck_at else math.inf
        return Act.TOUCH

    def _push(self, down: bool, now: float) -> Act | None:
        self._switch_is_down, self._switch_moved_at = down, now
        self.very_long_press_at = math.inf
        self._turned_at = -math.inf  # whatever turn was under way is over
        if down:
            self._long_press_at = now + _LONG_PRESS_SECONDS
            slipped, self._lone_turn_at = now - self._lone_turn_at <= _SLIP_SECONDS, -math.inf
            return Act.SLIP if slipped else None
        clicked, self._long_press_at = self._long_press_at < math.inf, math.inf
        return Act.CLICK if clicked else None

    def _turn(self, detents: int, now: float, wary: bool) -> Turn | None:
        begins = now - self._turned_at > _SAME_TURN_SECONDS
        self._turned_at, self._lone_turn_at = now, -math.inf
        if begins:
            self._doubtful_detent, self._ignoring_turn = 0, False
        is_lone = begins and abs(detents) == 1
        near_a_press = self._switch_is_down or now - self._switch_moved_at <= _SLIP_SECONDS
        if is_lone and (near_a_press or wary):
            self._doubtful_detent = detents
            if self._long_press_at < math.inf and now - self._switch_moved_at > _SLIP_SECONDS:
                self._long_press_at = now + _LONG_PRESS_SECONDS  # more detents may be coming
            return None
        detents, self._doubtful_detent = detents + self._doubtful_detent, 0
        if detents == 0:  # it has only rocked to and fro
            self._turned_at = -math.inf
            return None
        self._long_press_at = math.inf  # turning it while it is pressed is just turning
        if is_lone:
            self._lone_turn_at = now
        return None if self._ignoring_turn else Turn(detents)
