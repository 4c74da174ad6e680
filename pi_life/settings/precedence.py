"""When a setting has several values, the first in this list wins.

1. A command-line flag, for that run only.
2. A choice made with the knob or a phone, until that setting is edited in the config file.
3. The config file.
4. The Life rule and edge wrapping given in the starting pattern's file.
5. The default.
"""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from pi_life.errors import InputError, SettingError
from pi_life.settings.check import DEFAULTS, LIVE, SETTINGS, checked, combined, live_change
from pi_life.settings.file import read_config
from pi_life.settings.model import GROUP_OF, Settings, Values
from pi_life.system.files import config_folder


class Choice(msgspec.Struct, frozen=True):
    """A setting chosen by knob or remote, which lasts until it is edited in the config file."""

    value: Any
    over: Any  # the config file's value when the choice was made
    config: str | None = None  # that file's path, or None for the usual one
    pattern: str | None = None  # the first pattern that the file named at the time


Choices = dict[str, Choice]

BROUGHT_BY_A_PATTERN = ("rule", "edges", "gardener")
_RULED_OUT_BY = {  # flags that would have no effect beside these settings
    "seeding": "pattern",
    "density": "pattern",
    "led_drop_priv_user": "led_no_drop_privs",
    "led_drop_priv_group": "led_no_drop_privs",
}


class Sources:
    """The config file and command-line flags from which the program takes its settings."""

    def __init__(
        self,
        config: Path | None,
        flags: Mapping[str, object],
        defaults: Settings = DEFAULTS,
        instead_of_the_file: Values | None = None,
    ) -> None:
        self.path = config or _usual_config()
        self._config, self._flags, self._defaults = config, flags, defaults
        self._instead_of_the_file = instead_of_the_file

    def with_defaults(self, values: Values) -> "Sources":
        return Sources(self._config, self._flags, self._defaults.changed(values))

    def with_file(self, values: Values) -> "Sources":
        """Return a copy with `values` as its config file, and without any web or MQTT flags."""
        flags = {key: value for key, value in self._flags.items() if GROUP_OF[key] != "remotes"}
        return Sources(self._config, flags, self._defaults, values)

    @cached_property
    def flags(self) -> Values:
        return checked(self._flags, from_flags=True)

    @cached_property
    def file(self) -> Values:
        return self._read()

    @cached_property
    def settings(self) -> Settings:
        """The settings from the config file and flags, without changes made by knob or phone."""
        settings = combined(self._defaults, self.file | self._overrides)
        if settings.display.display == "auto":  # the service's default is the panel
            settings = settings.changed({"display": self._defaults.display.display})
        for key, other in _RULED_OUT_BY.items():
            if key in self.flags and settings.value(other):
                source = SETTINGS[other].flag if other in self.flags else f"{other} in {self.path}"
                raise SettingError(key, f"this contradicts {source}. Leave one of them out.")
        return settings

    @property
    def other_config(self) -> str | None:
        """The config file's real path, or None if it is the usual config file."""
        path = os.path.realpath(self.path)
        return None if path == os.path.realpath(_usual_config()) else path

    @property
    def patterns_folder(self) -> Path:
        folder = self.settings.patterns.patterns_folder or "patterns"
        return Path(folder) if "patterns_folder" in self.flags else self.path.parent / folder

    def chosen_now(self, values: Values) -> Choices:
        file = self._file_now()
        return {
            key: Choice(value, file.get(key), self.other_config, file.get("pattern"))
            for key, value in values.items()
        }

    def standing(self, choices: Choices) -> Choices:
        """Return the settings chosen by knob or phone and not since edited in the config file."""
        pattern = os.path.basename(self.file.get("pattern", ""))  # a restore may move its file
        standing = {
            key: choice
            for key, choice in choices.items()
            if choice.over == self.file.get(key)
            and (
                key not in BROUGHT_BY_A_PATTERN or os.path.basename(choice.pattern or "") == pattern
            )
        }
        if "tick" in choices and "tick" not in standing:
            standing.pop("paused", None)  # a pause is a speed setting too
        return standing

    def worth_keeping(self, choices: Choices) -> Choices:
        """Return the knob and phone choices that still apply, or belong to another config file."""
        elsewhere = {key: c for key, c in choices.items() if c.config != self.other_config}
        return elsewhere | self.standing(choices)

    def without_flags(self, choices: Choices, of_pattern: Values) -> Values:
        """Return what each setting that can change while running would be without any flags."""
        chosen = {key: choice.value for key, choice in self.standing(choices).items()}
        values = of_pattern | self.file | chosen
        return {key: values.get(key, self._defaults.value(key)) for key in LIVE}

    def in_force(
        self, choices: Choices, of_pattern: Values, stamps: Collection[str] | None
    ) -> Settings:
        """Merge config file, flags, and saved knob or phone choices, skipping invalid choices."""
        values = {key: value for key, value in of_pattern.items() if key not in self.file}
        for key, choice in self.standing(choices).items():
            if "pattern" not in self.flags or key not in BROUGHT_BY_A_PATTERN:
                values[key] = choice.value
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
        """Reword an error about a setting, to name the flag or the file that it came from."""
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
        """The settings given as flags. --tick also ends a pause, unless --paused is given."""
        return {"paused": False} | self.flags if "tick" in self.flags else self.flags

    def _file_now(self) -> Values:
        """Read the config file again, since it may have been edited while the wall was running."""
        try:
            return self._read()
        except InputError:  # it may be halfway through an edit
            return self.file

    def _read(self) -> Values:
        if self._instead_of_the_file is not None:
            return self._instead_of_the_file
        return read_config(self.path) if self._config or os.path.lexists(self.path) else {}


def _usual_config() -> Path:
    return config_folder() / "config.toml"
