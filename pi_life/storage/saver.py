"""The wall is saved soon after a person changes it, and otherwise seldom, to spare the SD card."""

import contextlib
import logging
import math
from concurrent.futures import Future, ThreadPoolExecutor

from pi_life.settings.precedence import Choices, Sources
from pi_life.storage.state import State, UnusableError, state_to_save
from pi_life.storage.store import Store
from pi_life.system.lock import Lock, restore_lock
from pi_life.system.machine import FORGETFUL_OVERLAY, Machine
from pi_life.wall.commands import Restore, Send
from pi_life.wall.wall import Snapshot

IS_A_COPY = "Another pi-life has the wall. This is a copy of it, and nothing here is saved."

_ROUTINE_SECONDS = 900.0  # 96 saves a day
_AFTER_THE_LAST_CHANGE_SECONDS = 1.5
_AFTER_THE_FIRST_CHANGE_SECONDS = 10.0  # the longest wait, if the changes keep coming
_RETRY_SECONDS = 10.0
_LOOK_SECONDS = 1.0  # between checks for requests from the command line
_SPARE_SECONDS = 86_400

log = logging.getLogger(__name__)


class StartAgain(Exception):  # noqa: N818
    """The saved wall is no longer the one that is running, so the program must start again."""


class Saver:
    """An object that loads the saved wall, and then saves it regularly in a background thread."""

    def __init__(self, store: Store, sources: Sources, lock: Lock | None, send: Send) -> None:
        """Load the saved wall. A run with a fixed random seed neither loads nor saves it."""
        self._is_seeded = sources.settings.life.seed is not None
        if self._is_seeded and lock:
            lock.release()
            lock = None
        self._store, self._sources, self._lock, self._send = store, sources, lock, send
        self._thread = ThreadPoolExecutor(1, "save")
        self.work: Future[None] | None = None
        self._failure: str | None = None  # why the last save failed
        self._is_forgetful = Machine().is_on_an_overlay_in_memory(store.folder)
        self._has_checked_the_file, self._has_read_the_file = False, True
        try:
            self.opened = State() if self._is_seeded else store.read()
        except OSError:  # show the older spare, but save nothing until the main file can be read
            self.opened, self._has_read_the_file = State(), False
            with contextlib.suppress(OSError):
                self.opened = store.read_the_spare()
        for damage in self.opened.damage:
            log.warning("%s", damage.text)
        self._choices = sources.worth_keeping(self.opened.choices)

    def begin(self, wall: Snapshot) -> None:
        """Schedule the first save at once, so that a faulty SD card is noticed early."""
        self._remembered, self._last_seen = wall.remembered, (wall.changes, wall.remembered)
        self._due, self._deadline, self._next_look = -math.inf, math.inf, 0.0

    def problem(self) -> str | None:
        """Return a sentence that says why the wall is not being saved, or None if all is well."""
        if self._lock is None:
            return None if self._is_seeded else IS_A_COPY
        return self._failure or (FORGETFUL_OVERLAY if self._is_forgetful else None)

    def attend(self, wall: Snapshot, now: float) -> float:
        """Start any save that is due, and return when the next is. Call at least once a second."""
        if self._lock is None:
            return math.inf
        if (wall.changes, wall.remembered) != self._last_seen:
            self._last_seen = wall.changes, wall.remembered
            self._due = now + _AFTER_THE_LAST_CHANGE_SECONDS
            self._deadline = min(self._deadline, now + _AFTER_THE_FIRST_CHANGE_SECONDS)
        if self.work and not self.work.done():
            return max(now + _LOOK_SECONDS / 10, min(self._due, self._deadline))
        if self.work:
            self.work.result()
        if self._failure:
            self._due = min(self._due, now + _RETRY_SECONDS)
        if now >= min(self._due, self._deadline):
            self._due, self._deadline = now + _ROUTINE_SECONDS, math.inf
            self.work = self._thread.submit(self._save, wall, is_the_last=False)
        elif now >= self._next_look:
            self._next_look = now + _LOOK_SECONDS
            self.work = self._thread.submit(self._look_for_requests)
        return min(self._due, self._deadline)

    def close(self, wall: Snapshot) -> None:
        self._thread.shutdown()
        if self._lock and self._has_read_the_file:
            with contextlib.suppress(StartAgain):
                self._save(wall, is_the_last=True)

    def choices_on(self, wall: Snapshot) -> Choices:
        new = {k: value for k, value in wall.remembered.items() if value != self._remembered[k]}
        return self._choices | (self._sources.chosen_now(new) if new else {})

    def _look_for_requests(self) -> None:
        if restore_lock().is_held_by_another():
            raise StartAgain
        with contextlib.suppress(OSError):
            board_id = self._store.board_request.read_text(errors="replace")
            self._store.board_request.unlink()
            self._send(Restore(board_id))

    def _save(self, wall: Snapshot, is_the_last: bool) -> None:
        self._choices, self._remembered = self.choices_on(wall), wall.remembered
        state, store = state_to_save(wall, self._choices), self._store
        try:
            if not self._has_read_the_file:
                store.read()
                raise StartAgain
            if self._lock and not self._lock.take():  # the card was read-only at the start
                raise StartAgain
            saved_at = store.spare.stat().st_mtime if store.spare.exists() else -math.inf
            renews_the_spare = is_the_last or abs(wall.date - saved_at) >= _SPARE_SECONDS
            store.save(state, checks_the_file=renews_the_spare or not self._has_checked_the_file)
            if renews_the_spare:
                store.save_the_spare(state, wall.date)
            self._failure, self._has_checked_the_file = None, True
        except (OSError, UnusableError) as error:
            cause, path = getattr(error, "strerror", error), getattr(error, "filename", store.path)
            self._failure = f"The wall is not being saved: cannot use {path} ({cause})."
            log.warning("%s", self._failure)
