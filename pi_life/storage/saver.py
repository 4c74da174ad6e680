"""When to save: soon after a person's change, and otherwise seldom, to spare the SD card."""

import logging
import math
import threading
from collections.abc import Mapping
from dataclasses import replace

from pi_life.settings.precedence import Choices, Sources, split_by_owner
from pi_life.storage.format import State
from pi_life.storage.store import Store
from pi_life.wall.snapshot import Chosen, Snapshot

_ROUTINE_SECONDS = 900.0  # 96 saves a day
_AFTER_THE_LAST_CHANGE_SECONDS = 1.5
_AFTER_THE_FIRST_CHANGE_SECONDS = 10.0  # for a person who does not stop

log = logging.getLogger(__name__)


class Saver:
    def __init__(self, store: Store, sources: Sources, opened: State) -> None:
        self._store, self._sources = store, sources
        self._state = replace(opened, board_choices=sources.standing(opened.board_choices))
        self._saved_chosen: Mapping[str, Chosen] = {}
        self._saved: Snapshot | None = None
        self._changes = 0
        self._due = self._deadline = math.inf
        self._writer: threading.Thread | None = None
        self._failing = False
        choices = opened.board_choices | opened.wall_choices
        if sources.standing(choices) != choices:
            self._deadline = -math.inf  # or undoing an edit of the file would bring a choice back

    def save_if_due(self, wall: Snapshot, now: float) -> float:
        if wall.changes != self._changes:
            self._changes = wall.changes
            self._due = now + _AFTER_THE_LAST_CHANGE_SECONDS
            self._deadline = min(self._deadline, now + _AFTER_THE_FIRST_CHANGE_SECONDS)
        if self._due == math.inf:
            self._due = now + _ROUTINE_SECONDS
        if now >= min(self._due, self._deadline):
            self._due, self._deadline = now + _ROUTINE_SECONDS, math.inf
            if self._writer and self._writer.is_alive():
                self._due = now + _AFTER_THE_LAST_CHANGE_SECONDS
            else:
                self._writer = threading.Thread(target=self._save, args=(wall,), name="save")
                self._writer.start()
        return min(self._due, self._deadline)

    def close(self, wall: Snapshot) -> None:
        if self._writer:
            self._writer.join()
        self._save(wall)

    def _save(self, wall: Snapshot) -> None:
        if self._has_nothing_new(wall):
            return
        board_choices, wall_choices = split_by_owner(self._new_choices(wall))
        state = replace(
            self._state,
            world=wall.own_world,
            history=wall.history,
            guide=wall.guide,
            board_choices=self._state.board_choices | board_choices,
            wall_choices=wall_choices,
        )
        try:
            self._store.save(state, wall.date)
        except OSError as error:
            if not self._failing:
                path = self._store.path
                log.warning("Cannot save to %s: %s. The wall goes on.", path, error.strerror)
            self._failing = True
        else:
            self._state, self._saved, self._saved_chosen = state, wall, wall.chosen
            self._failing = False

    def _has_nothing_new(self, wall: Snapshot) -> bool:
        if self._saved:
            return (wall.own_world, wall.changes) == (self._saved.own_world, self._saved.changes)
        # A look at the wall with other flags, in which nothing happened, leaves no copy behind.
        opened = self._state.world
        only_looked = opened is not None and opened.board is wall.own_world.board
        return bool(self._sources.trial_flags) and only_looked and wall.changes == 0

    def _new_choices(self, wall: Snapshot) -> Choices:
        new = {k: c.value for k, c in wall.chosen.items() if self._saved_chosen.get(k) != c}
        return self._sources.chosen_now(new) if new else {}
