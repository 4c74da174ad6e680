"""What both remotes have of the wall: its latest snapshot to read, and commands to send."""

import math
import threading
import time
from collections.abc import Callable, Mapping

from pi_life.arrays import Frame
from pi_life.commands import Change, Send
from pi_life.errors import InputError
from pi_life.settings.check import live_change
from pi_life.wall import Snapshot

COMMANDS_A_SECOND = 400


class TooManyError(InputError):
    """Commands are coming faster than the limit."""


class Link:
    """A listener for the loop. `on_first_frame` is called once there is something to see."""

    wall: Snapshot
    frame: Frame

    def __init__(self, send: Send, on_first_frame: Callable[["Link"], None]) -> None:
        self.settings_changed = threading.Event()
        self.send, self._on_first_frame = send, on_first_frame
        self._lock = threading.Lock()
        self._spent_until = -math.inf

    def __call__(self, wall: Snapshot, frame: Frame, _now: float) -> float:
        before = getattr(self, "wall", None)
        self.wall, self.frame = wall, frame
        if before is None:
            self._on_first_frame(self)
        elif before.settings is not wall.settings:
            self.settings_changed.set()
        return math.inf

    def change(self, given: Mapping[str, object]) -> Change:
        return Change(live_change(given, self.wall.settings, self.wall.stamps))

    def spend(self, commands: int = 1) -> None:
        """Counts against the limit, of which one second's worth may come at once."""
        with self._lock:
            now = time.monotonic()
            spent_until = max(self._spent_until, now - 1) + commands / COMMANDS_A_SECOND
            if spent_until > now:
                raise TooManyError(f"Too many commands: the limit is {COMMANDS_A_SECOND} a second.")
            self._spent_until = spent_until
