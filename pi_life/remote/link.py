"""What both remotes have of the wall: its latest snapshot to read, and commands to send."""

import math
import threading
import time
from collections.abc import Mapping

from pi_life.arrays import Frame
from pi_life.commands import Change, Send
from pi_life.errors import InputError
from pi_life.patterns.library import Library
from pi_life.settings.check import live_change
from pi_life.wall.snapshot import Snapshot

COMMANDS_A_SECOND = 400


class TooManyError(InputError):
    """Commands are coming faster than the limit."""


class Link:
    def __init__(self, send: Send, wall: Snapshot, frame: Frame, library: Library) -> None:
        self.send, self.wall, self.frame, self.library = send, wall, frame, library
        self.settings_changed = threading.Event()
        self._lock = threading.Lock()
        self._spent_until = -math.inf

    def update(self, wall: Snapshot, frame: Frame, _now: float) -> float:
        """A listener for the loop."""
        before, self.wall, self.frame = self.wall, wall, frame
        if before.settings is not wall.settings:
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
