"""Where settings come from, and which wins: a flag, else the later of the file and a person."""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from pi_life.errors import InputError
from pi_life.settings.check import (
    DEFAULTS,
    LIVE,
    SETTINGS,
    SettingError,
    Values,
    checked,
    combined,
    live_change,
)
from pi_life.settings.file import read_config
from pi_life.settings.model import Settings
from pi_life.system.files import config_folder


class Sources:
    def __init__(self, config: Path | None, flags: Mapping[str, object]) -> None:
        self.path = config or config_folder() / "config.toml"
        self._required, self._flags = config is not None, flags

    @cached_property
    def flags(self) -> Values:
        flags = checked(self._flags, strict=False)
        return {"paused": False} | flags if "tick" in flags else flags

    @cached_property
    def file(self) -> Values:
        return self._read()

    @cached_property
    def settings(self) -> Settings:
        """From the file and the flags alone."""
        return combined(DEFAULTS, self.file | self.flags)

    @property
    def origin(self) -> Values:
        """What asks for a board of its own. The file's seeding is only for when one is needed."""
        given = {"pattern": self.settings.pattern} | self.flags
        return {k: given[k] for k in ("pattern", "seeding", "density") if given.get(k) is not None}

    @property
    def patterns_folder(self) -> Path:
        folder = self.settings.patterns_folder or "patterns"
        return Path(folder) if "patterns_folder" in self.flags else self.path.parent / folder

    def file_now(self) -> Values:
        with contextlib.suppress(InputError):  # caught halfway through an edit, perhaps
            return self._read()
        return self.file

    def with_choices(self, choices: Values, stamps: Collection[str]) -> Settings:
        """A choice that no longer makes sense, such as a palette since removed, is passed over."""
        settings = self.settings
        for key in reversed(LIVE):  # the place before the night that needs it
            if key in choices and key not in self.flags:
                with contextlib.suppress(SettingError):
                    settings = combined(
                        settings, live_change({key: choices[key]}, settings, stamps)
                    )
        return settings

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Makes an error about a setting name the flag or the file that it came from."""
        try:
            yield
        except SettingError as error:
            if error.key in self._flags:
                raise InputError(f"{SETTINGS[error.key].flag}: {error.cause}") from None
            raise InputError(f"{self.path}: " * (error.key in self.file) + str(error)) from None

    def _read(self) -> Values:
        return read_config(self.path) if self._required or os.path.lexists(self.path) else {}
