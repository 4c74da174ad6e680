"""Which value wins.

1. A flag, for that run only.
2. A choice that a person made at the knob or a remote, until that key is edited in the file.
3. The config file.
4. The default.

A pattern brings its own rule and edges, which give way to a flag.
"""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from pi_life.errors import InputError, SettingError
from pi_life.settings.check import DEFAULTS, SETTINGS, checked, combined, live_change
from pi_life.settings.file import read_config
from pi_life.settings.model import Settings, Values
from pi_life.system.files import config_folder


class Choice(msgspec.Struct, frozen=True):
    """A value set at the knob or a remote. It holds for as long as the file says `over`."""

    value: Any
    over: Any


Choices = dict[str, Choice]


class Sources:
    """The config file and the flags of one run."""

    def __init__(self, config: Path | None, flags: Mapping[str, object]) -> None:
        self.path = config or config_folder() / "config.toml"
        self._required, self._flags = config is not None, flags

    @cached_property
    def flags(self) -> Values:
        return checked(self._flags, from_flags=True)

    @cached_property
    def file(self) -> Values:
        return self._read()

    @cached_property
    def settings(self) -> Settings:
        """From the file and the flags alone."""
        return combined(DEFAULTS, self.file | self._overrides)

    @property
    def origin(self) -> Values:
        """What asks for a board of its own. The file's seeding is only for when one is needed."""
        given = {"pattern": self.settings.patterns.pattern} | self.flags
        return {k: given[k] for k in ("pattern", "seeding", "density") if given.get(k) is not None}

    @property
    def patterns_folder(self) -> Path:
        folder = self.settings.patterns.patterns_folder or "patterns"
        return Path(folder) if "patterns_folder" in self.flags else self.path.parent / folder

    def chosen_now(self, values: Values) -> Choices:
        """Choices over the file as it is now: it may have been edited since the start."""
        try:
            file = self._read()
        except InputError:  # caught halfway through an edit, perhaps
            file = self.file
        return {key: Choice(value, over=file.get(key)) for key, value in values.items()}

    def standing(self, choices: Choices) -> Choices:
        """Those whose key has not been edited in the file since they were made."""
        standing = {key: c for key, c in choices.items() if c.over == self.file.get(key)}
        if "tick" in choices and "tick" not in standing:
            standing.pop("paused", None)  # the pause was a speed too
        return standing

    def in_force(self, choices: Choices, of_pattern: Values, stamps: Collection[str]) -> Settings:
        """A choice that no longer makes sense, such as a palette since removed, is passed over."""
        values = {key: choice.value for key, choice in self.standing(choices).items()} | of_pattern
        values = {key: value for key, value in values.items() if key not in self._overrides}
        while True:
            try:
                given = {"stamp": self.settings.patterns.stamp} | values
                return combined(self.settings, live_change(given, self.settings, stamps))
            except SettingError as error:
                if error.key not in values:
                    raise
                del values[error.key]

    @contextlib.contextmanager
    def naming_the_source(self) -> Iterator[None]:
        """Makes an error about a setting name the flag or the file that it came from."""
        try:
            yield
        except SettingError as error:
            if error.key in self._flags:
                raise InputError(f"{SETTINGS[error.key].flag}: {error.cause}") from None
            if error.key in self.file:
                raise InputError(f"{self.path}: {error}") from None
            raise

    @property
    def _overrides(self) -> Values:
        """The flags. Whoever gives a speed wants to see it, so that lifts a pause."""
        return {"paused": False} | self.flags if "tick" in self.flags else self.flags

    def _read(self) -> Values:
        return read_config(self.path) if self._required or os.path.lexists(self.path) else {}
