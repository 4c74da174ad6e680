"""This module builds a wall from the settings, either to show it live or to record a clip."""

import contextlib
import hashlib
import logging
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from pi_life.controls.free_pins import control_pins
from pi_life.controls.stamping import Stamps, stamp_names
from pi_life.errors import DeviceError, InputError, SettingError, printable
from pi_life.grid import MOST_BOARD_SIDE, Shape
from pi_life.life.seeding import spelt_out
from pi_life.life.world import World
from pi_life.patterns.library import Library
from pi_life.patterns.pattern import Pattern
from pi_life.settings import forms
from pi_life.settings.check import DEFAULTS
from pi_life.settings.model import Settings, Values
from pi_life.settings.precedence import Sources
from pi_life.storage import last_good
from pi_life.storage.migration import migrated
from pi_life.storage.state import State
from pi_life.storage.store import Store
from pi_life.system.account import as_owner_of
from pi_life.system.command_line import SERVICE_UNIT
from pi_life.system.files import state_folder
from pi_life.system.machine import Machine
from pi_life.wall.boards import Opening
from pi_life.wall.live_settings import LiveSettings
from pi_life.wall.wall import Wall

_USUAL_SHAPE, _LARGEST_SHAPE = (32, 64), (MOST_BOARD_SIDE, MOST_BOARD_SIDE)

log = logging.getLogger(__name__)


class Start:
    """A builder of walls, which loads the configured patterns before any display is opened."""

    def __init__(self, sources: Sources, spare_files: Mapping[str, bytes] = {}) -> None:
        """Load the patterns, reading any file named in `spare_files` from the copy there."""
        self.sources = sources
        size, patterns = sources.settings.life.size, sources.settings.patterns
        self.library = Library(sources.patterns_folder, must_exist=bool(patterns.patterns_folder))
        spares = {name: self.library.add_spare(name, text) for name, text in spare_files.items()}
        with _concerning("stamps"):
            self._pool = [spares.get(name) or self.library.find(name) for name in patterns.stamps]
        self.shape = forms.size(size) if size else _USUAL_SHAPE
        self._pattern, self._pattern_laws = None, {}
        if patterns.pattern is not None:
            with _concerning("pattern"):
                self._pattern = spares.get(patterns.pattern) or self.library.find(patterns.pattern)
                rule, grid = self._pattern.laws()
                self._pattern_laws["rule"] = str(rule)
                if edges := self._pattern.own_edges():
                    self._pattern_laws["edges"] = edges
                if grid:
                    forms.check_shape(grid.shape)
                    self.shape = self.shape if "size" in sources.flags else grid.shape

    @property
    def named_files(self) -> dict[str, Path]:
        patterns = self.sources.settings.patterns
        names = {*patterns.stamps, patterns.stamp, patterns.pattern or "random"} - {"random"}
        return {name: path for name in sorted(names) if (path := self.library.file_of(name))}

    def check(self, shape: Shape | None = None) -> None:
        """Raise any error that the settings would cause on a board of this shape."""
        settings = self.sources.settings
        if settings.controls.controls:
            control_pins(settings.controls, settings.panel)
        if "stamps" in self.sources.file | self.sources.flags:  # the default ones fit any board
            with _concerning("stamps"):
                for pattern in self._pool:
                    pattern.as_stamp(shape or _LARGEST_SHAPE)
        self.settings(State(), shape or _LARGEST_SHAPE)
        if shape:
            forms.check_shape(shape)
            if self._pattern:
                with _concerning("pattern"):
                    self._pattern.on_board(shape)

    def settings(self, saved: State, shape: Shape = _LARGEST_SHAPE) -> Settings:
        stamps = stamp_names(self.library, shape)
        return self.sources.in_force(saved.choices, self._pattern_laws, stamps)

    def wall(
        self,
        shape: Shape,
        saved: State,
        date: float,
        watched: bool = True,
        world: World | None = None,
    ) -> Wall:
        """Build the wall. With `watched=False`, it does not identify the objects on its board."""
        live = LiveSettings(
            self.settings(saved, shape),
            self.sources.without_flags(saved.choices, self._pattern_laws),
            watches_a_pattern="pattern" in self.sources.flags,
        )
        opening = Opening(
            shape,
            _beginning(self.sources.file, self.sources.flags, self._pattern),
            self._pattern.on_board(shape) if self._pattern else None,
            saved.boards,
            saved.undos,
            world,
        )
        stamps = Stamps(self._pool, self.library, shape)
        return Wall(live, stamps, opening, (saved.guide, saved.diary) if watched else None, date)


def in_spite_of_a_fault(sources: Sources) -> Start:
    """Load the wall's settings. If the config file is faulty, use the last one that worked."""
    refuse_the_wrong_wall()
    try:
        with sources.naming_the_source():
            return Start(sources)
    except InputError as error:
        last = last_good.recall()
        if last is None or sources.other_config:
            raise
        start = Start(sources.with_file(last.values), spare_files=last.patterns)
        log.warning("%s Going on with the last config that worked.", error)
        return start


def wall_store(sources: Sources) -> Store:
    return Store(sources, partial(migrated, sources, partial(_old_beginning, sources)))


def saved_wall(sources: Sources) -> State:
    with as_owner_of(state_folder()), naming_the_file(state_folder()):
        return wall_store(sources).read()


def advice_to_use_sudo() -> str | None:
    """Return advice to use sudo if the only saved wall is the system service's, else None."""
    has_own_wall = any(state_folder().glob("wall*.db")) or any(state_folder().glob("state.json"))
    if has_own_wall or os.environ.get("STATE_DIRECTORY") or not Machine().has(SERVICE_UNIT):
        return None
    command = printable(shlex.join(["sudo", "pi-life", *sys.argv[1:]]), 400)
    return f"The wall on this machine belongs to the service. Use: {command}"


def refuse_the_wrong_wall() -> None:
    if advice := advice_to_use_sudo():
        raise InputError(advice)


@contextlib.contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeviceError(f"Cannot use {error.filename or path}: {error.strerror}.") from None


def _beginning(file: Values, flags: Values, pattern: Pattern | None) -> str:
    """Return text that identifies the starting board the user asked for, or "" for the default.

    A random fill set in the config file counts as the default, as it only applies to new boards.
    """
    if pattern:
        facts = f"{pattern.cells.shape}".encode() + np.packbits(pattern.cells).tobytes()
        return f"pattern {hashlib.blake2b(facts, digest_size=8).hexdigest()}"
    usual, asked = (
        spelt_out("life", values.get("seeding", DEFAULTS.life.seeding), values.get("density"))
        for values in (file, file | flags)
    )
    return "" if asked == usual else "{} {}".format(*asked)


def _old_beginning(sources: Sources, asked: Values) -> str:
    """Return text that identifies the starting board in an older save, which named patterns."""
    name = asked.get("pattern")
    try:
        pattern = Library(sources.patterns_folder).find(name) if name else None
    except InputError:  # its file has gone
        return f"pattern {name}"
    return _beginning(sources.file, asked, pattern)


@contextlib.contextmanager
def _concerning(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise SettingError(key, str(error)) from None
