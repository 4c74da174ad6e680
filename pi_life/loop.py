"""The only place that reads the clock for the wall, or waits."""

import contextlib
import math
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import TypeAlias

from pi_life.arrays import Frame
from pi_life.commands import Acknowledge, Command, Quit
from pi_life.displays import Display
from pi_life.wall import Snapshot, Wall

# Told how things stand after every turn of the loop, and answers when it next wants to be.
Listener: TypeAlias = Callable[[Snapshot, Frame, float], float]

_LONGEST_WAIT = 1.0
_CLOSEST_FRAMES = 1 / 125  # no panel shows more, and a flood of commands shares each frame
_MOST_COMMANDS = 64  # in one turn, so that a flood cannot hold up a tick

_THOUGHT = 0.001  # seconds that the gardener gets at a time
_REST = 3  # times as long as it took: it has a quarter of a core at most
_STARVED = 0.05  # on a wall that is never idle, it gets a thought after this long


class Loop:
    def __init__(
        self, wall: Wall, display: Display, queue: SimpleQueue[Command], ticks: float = math.inf
    ) -> None:
        self.listeners: list[Listener] = []
        self._wall, self._display, self._queue, self._ticks = wall, display, queue, ticks
        self._commands: list[Command] = []
        self._waiting: list[Acknowledge] = []
        self._shown_at = self._may_think_at = -math.inf
        self._quit = False
        self._started = time.monotonic()

    def run(self) -> None:
        while True:
            wake = self.turn(self._now(), time.time())
            if self._quit:
                return
            self._wait(wake)

    def turn(self, now: float, date: float) -> float:
        """Apply what is queued, draw if anything changed, and say when to come again."""
        while len(self._commands) < _MOST_COMMANDS and not self._queue.empty():
            self._commands.append(self._queue.get())
        commands, self._commands = self._commands, []
        for command in commands:
            match command:
                case Quit():
                    self._quit = True
                case Acknowledge():
                    self._waiting.append(command)
                case _:
                    self._wall.apply(command, now)
        self._wall.advance(now, date)

        finished = self._wall.ticks >= self._ticks
        self._quit |= finished
        if finished or now >= self._next_frame():
            self._frame, self._shown_at = self._wall.picture.frame(now), now
            self._display.show(self._frame)
        snapshot = self._wall.snapshot()
        wakes = [listener(snapshot, self._frame, now) for listener in self.listeners]
        while self._waiting:
            self._waiting.pop().done()
        return min(now + _LONGEST_WAIT, self._wall.next_wake(), self._next_frame(), *wakes)

    def _now(self) -> float:
        return time.monotonic() - self._started

    def _next_frame(self) -> float:
        change = self._wall.picture.next_change(1 / self._display.frame_rate)
        return max(change, self._shown_at + _CLOSEST_FRAMES)

    def _wait(self, wake: float) -> None:
        """Until `wake` or a command. The gardener thinks meanwhile."""
        while True:
            until = min(wake, self._think(wake))
            with contextlib.suppress(Empty):
                self._commands.append(self._queue.get(timeout=max(0, until - self._now())))
            if self._commands or self._now() >= wake:
                return

    def _think(self, wake: float) -> float:
        """Let the gardener think if there is time, and say when it may next."""
        gardener, start = self._wall.gardener, self._now()
        if not gardener or not gardener.has_work:
            return math.inf
        if start < self._may_think_at:
            return self._may_think_at
        busy = wake - start < 2 * _THOUGHT or not self._queue.empty()
        if busy and start < self._may_think_at + _STARVED:
            return math.inf
        now = start
        while gardener.has_work and now - start < _THOUGHT:
            gardener.think()
            now = self._now()
        self._may_think_at = now + _REST * (now - start)
        return self._may_think_at
