"""Which value wins.

1. A flag, for that run only.
2. A choice that a person made at the knob or a remote, until that key is edited in the file.
3. The config file.
4. The rule and the edges that the first pattern brings.
5. The default.
"""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from pi_life.arrays import Shape
from pi_life.engine.rule import parse_rule
from pi_life.errors import InputError, SettingError, plain_spelling
from pi_life.geometry import size_text
from pi_life.settings import forms
from pi_life.settings.check import DEFAULTS, OF_THE_BOARD, SETTINGS, checked, combined, live_change
from pi_life.settings.file import read_config
from pi_life.settings.model import GROUP_OF, Settings, Values
from pi_life.system.files import config_folder


class Choice(msgspec.Struct, frozen=True):
    """A value set at the knob or a remote. It holds for as long as the file says `over`."""

    value: Any
    over: Any


Choices = dict[str, Choice]

_GROUPS_OF_THE_ART = ("life", "patterns", "picture", "night")
_SIZING_FLAGS = ("fit", "led_rows", "led_cols", "led_chain", "led_parallel", "led_pixel_mapper")
MAKE_ANOTHER_BOARD = ("pattern", "rule", "edges")
_RULED_OUT_BY = {  # flags that would have no effect beside these settings
    "seeding": "pattern",
    "density": "pattern",
    "led_drop_priv_user": "led_no_drop_privs",
    "led_drop_priv_group": "led_no_drop_privs",
}


def split_by_owner(choices: Choices) -> tuple[Choices, Choices]:
    """Those that belong to the board, and those that belong to the wall."""
    of_board = {key: choice for key, choice in choices.items() if key in OF_THE_BOARD}
    return of_board, {key: choice for key, choice in choices.items() if key not in of_board}


def in_one_spelling(values: Values) -> Values:
    """So that two ways to ask for the same board compare equal."""
    values = dict(values)
    if pattern := values.get("pattern"):
        path = os.path.expanduser(pattern)
        is_file = os.sep in path or os.path.isfile(path)
        values["pattern"] = os.path.realpath(path) if is_file else plain_spelling(pattern)
    if rule := values.get("rule"):
        values["rule"] = str(parse_rule(rule))
    if size := values.get("size"):
        values["size"] = size_text(forms.size(size))
    return values


class Sources:
    """The config file and the flags of one run."""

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
        """As if the file said this, and with no remotes."""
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
        """From the file and the flags alone."""
        settings = combined(self._defaults, self.file | self._overrides)
        if settings.display.display == "auto":  # which, for the service, is the panel
            settings = settings.changed({"display": self._defaults.display.display})
        for key, other in _RULED_OUT_BY.items():
            if key in self.flags and settings.value(other):
                source = SETTINGS[other].flag if other in self.flags else f"{other} in {self.path}"
                raise SettingError(key, f"this contradicts {source}. Leave one of them out.")
        return settings

    @property
    def other_config(self) -> str | None:
        """The config file's true path, unless it is the usual one."""
        path = os.path.realpath(self.path)
        return None if path == os.path.realpath(_usual_config()) else path

    @property
    def trial_flags(self) -> Values:
        """All but those that only say where the wall shows and who may control it."""
        return in_one_spelling(
            {
                key: value
                for key, value in self.flags.items()
                if GROUP_OF[key] in _GROUPS_OF_THE_ART or key in _SIZING_FLAGS
            }
        )

    def asked_of_the_board(self, shape: Shape | None) -> Values:
        """What makes a board another board, if it is edited in the file."""
        asked = in_one_spelling({k: v for k, v in self.file.items() if k in MAKE_ANOTHER_BOARD})
        if self.settings.display.fit:
            asked["size"] = "fit"
        elif shape:
            asked["size"] = size_text(shape)
        return asked

    @property
    def origin(self) -> Values:
        """What asks for a board of its own. The file's seeding is only for when one is needed."""
        given = {"pattern": self.settings.patterns.pattern} | self.flags
        keys = [key for key in ("pattern", "seeding", "density") if given.get(key) is not None]
        return in_one_spelling({key: given[key] for key in keys})

    @property
    def patterns_folder(self) -> Path:
        folder = self.settings.patterns.patterns_folder or "patterns"
        return Path(folder) if "patterns_folder" in self.flags else self.path.parent / folder

    def chosen_now(self, values: Values) -> Choices:
        file = self._file_now()
        return {key: Choice(value, over=file.get(key)) for key, value in values.items()}

    def standing_now(self, choices: Choices) -> Choices:
        return self.standing(choices, self._file_now())

    def standing(self, choices: Choices, file: Values | None = None) -> Choices:
        """Those whose key has not been edited in the file since they were made."""
        file = self.file if file is None else file
        standing = {key: choice for key, choice in choices.items() if choice.over == file.get(key)}
        if "tick" in choices and "tick" not in standing:
            standing.pop("paused", None)  # the pause was a speed too
        return standing

    def in_force(
        self, choices: Choices, of_pattern: Values, stamps: Collection[str] | None
    ) -> Settings:
        """A choice that no longer makes sense, such as a palette since removed, is passed over."""
        values = {key: value for key, value in of_pattern.items() if key not in self.file}
        values |= {key: choice.value for key, choice in self.standing(choices).items()}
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

    def _file_now(self) -> Values:
        """It may have been edited since the start."""
        try:
            return self._read()
        except InputError:  # caught halfway through an edit, perhaps
            return self.file

    def _read(self) -> Values:
        if self._instead_of_the_file is not None:
            return self._instead_of_the_file
        return read_config(self.path) if self._config or os.path.lexists(self.path) else {}


def _usual_config() -> Path:
    return config_folder() / "config.toml"
