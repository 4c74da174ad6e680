"""The main loop drives the wall. No other code of the wall's sleeps or reads the clock."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import TypeAlias

from pi_life.displays import Display
from pi_life.wall.commands import Acknowledge, Command, Provided, Quit
from pi_life.wall.wall import Snapshot, Wall

# A listener gets a snapshot and the time after each turn, and returns when it next needs a call.
Listener: TypeAlias = Callable[[Snapshot, float], float]

_LONGEST_WAIT_SECONDS = 1.0
_CLOSEST_FRAMES_SECONDS = 1 / 125  # no panel is faster; a burst of commands shares a frame
_MOST_COMMANDS_A_TURN = 64  # so that a flood cannot hold up a tick

_THOUGHT_SECONDS = 0.001  # the length of one slice of background work
_REST_PER_SECOND_OF_THOUGHT = 3  # so background work uses at most a quarter of a core
_LONGEST_WITHOUT_THOUGHT_SECONDS = 0.05  # after this, background work runs even if the wall is busy


class Clock:
    def __init__(self) -> None:
        self._started = time.monotonic()

    def now(self) -> float:
        return time.monotonic() - self._started

    def date(self) -> float:
        return time.time()

    def wait(self, queue: SimpleQueue[Command], until: float) -> Command | None:
        """Return the next command, or None if none arrives by the time `until`."""
        try:
            return queue.get(timeout=max(0, until - self.now()))
        except Empty:
            return None


class Loop:
    def __init__(
        self, wall: Wall, display: Display, queue: SimpleQueue[Command], clock: Clock
    ) -> None:
        self.listeners: list[Listener] = []
        self.wall, self._display, self._queue, self._clock = wall, display, queue, clock
        self._may_think_at = -math.inf
        self.picture = wall.picture_for(display.curve, clock.now())
        self._draw(clock.now())  # show the first frame at once

    def run(self, ticks: float = math.inf) -> None:
        """Run the wall until a Quit command arrives or `ticks` generations have passed."""
        commands: list[Command] = []
        while True:
            while len(commands) < _MOST_COMMANDS_A_TURN and not self._queue.empty():
                commands.append(self._queue.get())
            wake = self._turn(commands, ticks)
            if self.wall.ticks >= ticks or any(isinstance(c, Quit) for c in commands):
                return
            command = self._wait(wake)
            commands = [command] if command else []

    def _turn(self, commands: list[Command], last_tick: float) -> float:
        """Carry out waiting commands, redraw if needed, and return when to do so again."""
        wall, now = self.wall, self._clock.now()
        for command in commands:
            if isinstance(command, Provided):
                if command.allows(wall.snapshot()):
                    wall.apply(command.action, now)
            elif not isinstance(command, Acknowledge | Quit):
                wall.apply(command, now)
        wall.advance(now, self._clock.date())
        if self._display.curve != self.picture.painter.curve:  # a WLED has reported its curve
            self.picture.paint_with(replace(self.picture.painter, curve=self._display.curve), now)
        if wall.ticks >= last_tick:
            self.picture.settle()
        if now >= self._next_frame() or wall.ticks >= last_tick:
            self._draw(now)
        snapshot = wall.snapshot()
        wakes = [listener(snapshot, now) for listener in self.listeners]
        for command in commands:
            if isinstance(command, Acknowledge):
                command.done()
        return min(now + _LONGEST_WAIT_SECONDS, wall.next_wake(), self._next_frame(), *wakes)

    def _draw(self, now: float) -> None:
        self.frame, self._drawn_at = self.picture.frame(now), now
        self._display.show(self.frame, self.picture.background(now))

    def _next_frame(self) -> float:
        change = self.picture.next_change(1 / self._display.frame_rate)
        return max(change, self._drawn_at + _CLOSEST_FRAMES_SECONDS)

    def _wait(self, wake: float) -> Command | None:
        """Do background work until the time `wake`, or return a command if one arrives first."""
        while True:
            command = self._clock.wait(self._queue, min(wake, self._think(wake)))
            if command or self._clock.now() >= wake:
                return command

    def _think(self, wake: float) -> float:
        """Do a few moments of background work if there is time, and return when to do more."""
        if not self.wall.background_work():
            return math.inf
        start = self._clock.now()
        if start < self._may_think_at:
            return self._may_think_at
        busy = wake - start < 2 * _THOUGHT_SECONDS or not self._queue.empty()
        if busy and start < self._may_think_at + _LONGEST_WITHOUT_THOUGHT_SECONDS:
            return math.inf
        end = start
        while end < start + _THOUGHT_SECONDS and (workers := self.wall.background_work()):
            for worker in workers:
                worker.think()
            end = self._clock.now()
        self._may_think_at = end + _REST_PER_SECOND_OF_THOUGHT * (end - start)
        return self._may_think_at
