"""Checks values against the declared settings, wherever they come from."""

import datetime
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args, get_origin

import msgspec

from pi_life.errors import InputError, printable, spelt, suggestion
from pi_life.picture.palettes import Palette, palettes_of
from pi_life.settings.model import About, Colours, Settings

Values: TypeAlias = dict[str, Any]


class SettingError(InputError):
    """A bad key or value. The message starts with the key, for the caller to say where it was."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{printable(key)}: {cause}")
        self.key, self.cause = printable(key), cause


@dataclass(frozen=True)
class Setting:
    name: str
    annotation: Any
    about: About

    @property
    def kind(self) -> Any:
        """The type, leaving aside that it may be unset."""
        options = get_args(self.annotation)
        return options[0] if type(None) in options else self.annotation

    @property
    def flag(self) -> str:
        return self.about.flag or "--" + self.name.replace("_", "-")

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    @property
    def allowed(self) -> str:
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        if between := self.about.between:
            return "a {}number from {} to {}".format("whole " * (self.kind is int), *between)
        return {bool: "true or false", str: "text"}.get(self.kind, "a list of names")

    def checked(self, given: object, strict: bool) -> Any:
        if isinstance(given, datetime.time):  # TOML's own way to write 22:00:00
            given = given.isoformat()
        if isinstance(given, str) and not self.about.secret:
            given = given.strip()
            given = spelt(given, self.choices) or given
        try:
            number = not strict and self.kind in (int, float)
            value = msgspec.convert(self.kind(given) if number else given, self.annotation)
            if value is not None:
                self._check_limits(value)
        except InputError as error:
            raise self._refusal(given, str(error)) from None
        except (msgspec.ValidationError, ValueError):
            near = suggestion(given, self.choices) if isinstance(given, str) else ""
            quoted = strict and isinstance(given, str) and self.kind in (bool, int, float)
            advice = f"Give {self.allowed}{', without quotes' * quoted}.{near}"
            raise self._refusal(given, advice) from None
        return value

    def _check_limits(self, value: Any) -> None:
        if (between := self.about.between) and not between[0] <= value <= between[1]:
            raise InputError(f"Give {self.allowed}.")
        texts = value if isinstance(value, tuple) else [value]
        if any(
            isinstance(text, str) and re.search("[\0-\x1f\ud800-\udfff]", text) for text in texts
        ):
            raise InputError("It holds a control character, or is not UTF-8.")
        if self.about.form:
            self.about.form(value)

    def _refusal(self, given: object, advice: str) -> SettingError:
        shown = "that" if self.about.secret else printable(repr(given))
        return SettingError(self.name, f"{shown} will not do. {advice}")


SETTINGS = {name: Setting(name, *get_args(hint)) for name, hint in Settings.__annotations__.items()}
LIVE = [name for name, setting in SETTINGS.items() if setting.about.live]
DEFAULTS = Settings()


def checked(given: Mapping[str, object], *, strict: bool = True) -> Values:
    """Each value on its own. Flags are not `strict`: their numbers come as text."""
    values = {}
    for key, value in given.items():
        if key not in SETTINGS and isinstance(value, dict):
            raise SettingError(key, "only [palettes.NAME] is a heading. Other settings need none.")
        if key not in SETTINGS:
            raise SettingError(key, f"there is no such setting.{suggestion(key, SETTINGS)}")
        values[key] = (
            _palettes(value) if key == "palettes" else SETTINGS[key].checked(value, strict)
        )
    return values


def combined(settings: Settings, values: Values) -> Settings:
    """`settings` with checked `values` put in, provided that they make sense together."""
    settings = msgspec.structs.replace(settings, **values)
    palette = _one_of("palette", settings.palette, palettes_of(settings))
    if settings.night == "sun" and None in (settings.latitude, settings.longitude):
        raise SettingError("night", "'sun' needs latitude and longitude.")
    if settings.led_rows % 2:
        raise SettingError("led_rows", f"{settings.led_rows} will not do. Give an even number.")
    if not settings.stamps:
        raise SettingError("stamps", "give at least one name or file.")
    if settings.mqtt_password and not settings.mqtt_user:
        raise SettingError("mqtt_password", "it needs mqtt_user too.")
    return msgspec.structs.replace(settings, palette=palette)


def live_change(given: Mapping[str, object], settings: Settings, stamps: Collection[str]) -> Values:
    """What a remote asks for, checked as a whole against the wall as it is."""
    for key in given:
        if key not in LIVE:
            advice = suggestion(key, LIVE) or f" These can: {', '.join(LIVE)}."
            raise SettingError(key, f"this cannot be set while the wall runs.{advice}")
    values = checked(given)
    if "stamp" in values:
        values["stamp"] = _one_of("stamp", values["stamp"], stamps)
    settings = combined(settings, values)
    return {key: getattr(settings, key) for key in values}


def _one_of(key: str, name: str, names: Collection[str]) -> str:
    if found := spelt(name, names):
        return found
    listed = printable(", ".join(names), 200)
    cause = f"'{printable(name)}' will not do. Give one of {listed}.{suggestion(name, names)}"
    raise SettingError(key, cause)


def _palettes(given: object) -> dict[str, Colours]:
    if not isinstance(given, dict):
        raise SettingError("palettes", "write each under a heading such as [palettes.sea].")
    palettes = {}
    for name, table in given.items():
        try:
            if not name or name != printable(name, 40):
                raise InputError("Give it a name of up to 40 plain letters.")
            for key in table if isinstance(table, dict) else ():
                if key in SETTINGS:
                    raise InputError(f"Move '{key}' above the first [palettes] heading.")
                if key not in (keys := Colours.__struct_fields__):
                    raise InputError(f"'{printable(key)}' is unknown.{suggestion(key, keys)}")
            palettes[name] = msgspec.convert(table, Colours)
            Palette(palettes[name], DEFAULTS.background)
        except (msgspec.ValidationError, InputError) as error:
            shape = "A palette has colours, a style (shades, fate, age, lineage) and maybe a trail."
            raise SettingError(
                f"palettes.{name}", f"{printable(str(error), 200)} {shape}"
            ) from None
    return palettes
