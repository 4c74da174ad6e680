"""When to save: soon after a person's change, and otherwise seldom, to spare the SD card."""

import contextlib
import logging
import math
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from pi_life.settings.precedence import Choices, Sources
from pi_life.storage.state import State, UnusableError, state_of_the_wall
from pi_life.storage.store import Store
from pi_life.wall.commands import Send
from pi_life.wall.wall import Snapshot

_ROUTINE_SECONDS = 900.0  # 96 saves a day
_AFTER_THE_LAST_CHANGE_SECONDS = 1.5
_AFTER_THE_FIRST_CHANGE_SECONDS = 10.0  # for a person who does not stop
_LOOK_SECONDS = 1.0  # for what other programs have put in the file
_SPARE_SECONDS = 86_400

log = logging.getLogger(__name__)


class Saver:
    """The file is touched only in a thread of its own."""

    def __init__(
        self, store: Store, sources: Sources, opened: State, wall: Snapshot, send: Send
    ) -> None:
        self._store, self._sources, self._send = store, sources, send
        self._state = replace(opened, choices=sources.worth_keeping(opened.choices))
        self._remembered, self._last_seen = wall.remembered, (wall.changes, wall.remembered)
        self._due, self._deadline, self._next_look = _ROUTINE_SECONDS, math.inf, 0.0
        self._thread = ThreadPoolExecutor(1, "save")
        self.work: Future[None] | None = None
        self._failing = False
        for damage in opened.damage if not store.is_whole else ():
            log.warning("%s", damage.text)
        # A choice that an edit has ended must go now, or taking the edit out would bring it back.
        if self._state.choices != opened.choices or (opened.boards and not store.is_whole):
            self._deadline = -math.inf

    def attend(self, wall: Snapshot, now: float) -> float:
        """A listener for the loop, which turns at least once a second."""
        if (wall.changes, wall.remembered) != self._last_seen:
            self._last_seen = wall.changes, wall.remembered
            self._due = now + _AFTER_THE_LAST_CHANGE_SECONDS
            self._deadline = min(self._deadline, now + _AFTER_THE_FIRST_CHANGE_SECONDS)
        if self.work and not self.work.done():
            return max(now + _LOOK_SECONDS / 10, min(self._due, self._deadline))
        if self.work:
            self.work.result()
        if now >= min(self._due, self._deadline):
            self._due, self._deadline = now + _ROUTINE_SECONDS, math.inf
            self.work = self._thread.submit(self._save, wall, is_the_last=False)
        elif now >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            self.work = self._thread.submit(self._look)
        return min(self._due, self._deadline)

    def close(self, wall: Snapshot) -> None:
        self._thread.shutdown()
        self._save(wall, is_the_last=True)

    def choices_on(self, wall: Snapshot) -> Choices:
        new = {k: value for k, value in wall.remembered.items() if value != self._remembered[k]}
        return self._state.choices | (self._sources.chosen_now(new) if new else {})

    def _look(self) -> None:
        with contextlib.suppress(OSError, UnusableError):  # the next save will tell, or mend it
            for command in self._store.news():
                self._send(command)

    def _save(self, wall: Snapshot, is_the_last: bool) -> None:
        state = state_of_the_wall(wall, self.choices_on(wall))
        self._state, self._remembered = replace(state, damage=self._state.damage), wall.remembered
        try:
            if is_the_last or self._spare_is_old(wall.date):
                self._store.copy_to_the_spare(self._state, wall.date)
            else:
                self._store.save(self._state)
        except (OSError, UnusableError) as error:
            if not self._failing:
                cause = getattr(error, "strerror", error)
                log.warning("Cannot save to %s: %s. The wall goes on.", self._store.path, cause)
            self._failing = True
        else:
            self._failing = False

    def _spare_is_old(self, date: float) -> bool:
        spare = self._store.spare
        return not spare.exists() or abs(date - spare.stat().st_mtime) >= _SPARE_SECONDS
