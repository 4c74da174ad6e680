"""This module checks values from any source against the declared settings."""

import datetime
import json
import re
import textwrap
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

import msgspec

from pi_life.errors import InputError, SettingError, printable, refuse_a_password, spelt, suggestion
from pi_life.objects.apgcode import cells_of_apgcode, is_apgcode
from pi_life.objects.names import NAMES, apgcode_named, in_full
from pi_life.settings import forms
from pi_life.settings.model import GROUP_OF, GROUPS, SettingInfo, Settings, Values
from pi_life.settings.palettes import Palette, StyleName, check_palette

DEFAULTS = Settings()

_CONTROL_CHARACTER_OR_BAD_UTF_8 = re.compile("[\0-\x1f\ud800-\udfff]")
_LONGEST_PALETTE_NAME = 40


@dataclass(frozen=True)
class Setting:
    name: str
    annotation: Any
    info: SettingInfo

    @property
    def kind(self) -> Any:
        """The type of the setting's value when it is not None."""
        options = get_args(self.annotation)
        return options[0] if type(None) in options else self.annotation

    @property
    def default(self) -> Any:
        return DEFAULTS.value(self.name)

    @property
    def heading(self) -> str:
        return GROUPS[GROUP_OF[self.name]].heading

    @property
    def flag(self) -> str:
        return self.info.flag or "--" + self.name.replace("_", "-")

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else self.info.choices

    @property
    def item_choices(self) -> tuple[str, ...]:
        """The names that a list setting may contain, or () if any name is allowed."""
        return get_args(get_args(self.kind)[0]) if get_origin(self.kind) is tuple else ()

    @property
    def allowed(self) -> str:
        """A description of the allowed values, worded to follow "Give" in a message."""
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        if self.info.between:
            number = "a whole number" if self.kind is int else "a number"
            return "{} from {} to {}".format(number, *self.info.between)
        if self.kind is bool:
            return "true or false"
        if self.item_choices:
            return f"a list of any of {', '.join(self.item_choices)}, or none"
        example = json.dumps(self.default or self.info.example)
        return f"{'text in quotes' if self.kind is str else 'a list of names'}, as in {example}"

    def checked(self, given: object, from_flag: bool) -> Any:
        if isinstance(given, datetime.time):  # TOML's own way to write 22:00:00
            given = given.isoformat()
        if isinstance(given, str) and not self.info.secret:
            given = spelt(given.strip(), self.choices) or given.strip()
        if self.item_choices and given in ("none", ["none"]):
            given = []
        elif self.item_choices and isinstance(given, list):
            given = [spelt(str(item), self.item_choices) or item for item in given]
        try:
            is_number_as_text = from_flag and self.kind in (int, float)
            value = self.kind(given) if is_number_as_text else given
            if self.info.tidy and value is not None:
                value = self.info.tidy(value)
            value = msgspec.convert(value, self.annotation)
            if value is not None:
                self._check_limits(value)
        except InputError as error:
            raise self._refusal(given, str(error)) from None
        except (msgspec.ValidationError, ValueError):
            raise self._refusal(given, self._advice(given, from_flag)) from None
        return value

    def _check_limits(self, value: Any) -> None:
        between = self.info.between
        if between and not between[0] <= value <= between[1]:
            raise InputError(f"Give {self.allowed}.")
        if self.choices and value not in self.choices:
            raise InputError(f"Give {self.allowed}.{suggestion(value, self.choices)}")
        for item in value if isinstance(value, tuple) else [value]:
            if isinstance(item, str) and _CONTROL_CHARACTER_OR_BAD_UTF_8.search(item):
                raise InputError("It holds a control character, or is not UTF-8.")
            if isinstance(item, str) and self.name not in ("mqtt_host", "mqtt_password"):
                refuse_a_password(item)
        if self.info.form:
            self.info.form(value)

    def _advice(self, given: object, from_flag: bool) -> str:
        if not isinstance(given, str):
            return f"Give {self.allowed}."
        if self.kind in (bool, int, float) and not from_flag:
            return f"Give {self.allowed}, without quotes."
        return f"Give {self.allowed}.{suggestion(given, self.choices)}"

    def _refusal(self, given: object, advice: str) -> SettingError:
        may_hold_a_password = self.info.secret or "@" in repr(given) or self.name == "mqtt_host"
        shown = "that" if may_hold_a_password else printable(repr(given))
        if advice.startswith(shown):
            return SettingError(self.name, advice)
        return SettingError(self.name, f"{shown} is not allowed. {advice}")


SETTINGS = {
    name: Setting(name, *get_args(hint))
    for group in GROUPS.values()
    for name, hint in group.__annotations__.items()
}
LIVE = [name for name, setting in SETTINGS.items() if setting.info.live]


def checked(given: Mapping[str, object], *, from_flags: bool = False) -> Values:
    """Check each setting's value by itself and return them all tidied. Numbers may be text."""
    values = {}
    for key, value in given.items():
        if key in forms.LACKED_BY_THE_BINDING:
            raise SettingError(key, "the driver's Python binding lacks this option. Leave it out.")
        if key not in SETTINGS and isinstance(value, dict):
            raise SettingError(key, "only [palettes.NAME] is a heading. Other settings need none.")
        if key not in SETTINGS:
            raise SettingError(key, f"there is no such setting.{suggestion(key, SETTINGS)}")
        if key == "palettes":
            values[key] = _palettes(value)
        else:
            values[key] = SETTINGS[key].checked(value, from_flags)
    if values.get("mqtt_host") is not None:
        values |= _broker(values)
    return values


def _broker(values: Values) -> Values:
    """Split an MQTT URL into separate settings, so that its password is kept secret too."""
    try:
        parts = forms.broker(values["mqtt_host"])
        parts = {key: SETTINGS[key].checked(part, False) for key, part in parts.items()}
    except InputError as error:
        raise SettingError("mqtt_host", str(error)) from None
    for key, part in parts.items():
        if key != "mqtt_host" and values.get(key, part) != part:
            raise SettingError(key, "this contradicts mqtt_host. Leave one of them out.")
    return parts


def combined(settings: Settings, values: Values) -> Settings:
    """Return `settings` with `values` applied. Raise SettingError if any of them conflict."""
    settings = settings.changed(values)
    night, remotes = settings.night, settings.remotes
    if night.night == "sun" and None in (night.latitude, night.longitude):
        key = _first_given(values, "night", "latitude", "longitude")
        raise SettingError(key, "'sun' needs latitude and longitude.")
    if night.night == "clock" and night.night_start == night.night_end:
        raise SettingError(
            _first_given(values, "night_end", "night_start", "night"),
            f"night would start and end at {night.night_end}, and so never come. Give two "
            "different times, or another kind of night.",
        )
    if settings.display.display == "wled" and not settings.display.wled_host:
        raise SettingError("display", "'wled' needs wled_host (--wled-host), the device's name.")
    if settings.controls.half_step and settings.controls.quarter_step:
        raise SettingError("quarter_step", "this contradicts half_step. Leave one of them out.")
    if settings.panel.led_rows % 2:
        raise SettingError("led_rows", f"{settings.panel.led_rows} is odd. Give an even number.")
    if not settings.patterns.stamps:
        raise SettingError("stamps", "give at least one name or file.")
    if remotes.mqtt_password and not remotes.mqtt_user:
        raise SettingError("mqtt_password", "it needs mqtt_user too.")
    palette = _one_of("palette", settings.picture.palette, settings.picture.all_palettes)
    return settings.changed({"palette": palette})


def live_change(
    given: Mapping[str, object], settings: Settings, stamps: Collection[str] | None
) -> Values:
    """Return new values for a running wall's settings, once checked against its current ones."""
    for key in given:
        if key not in LIVE:
            advice = suggestion(key, LIVE) or f" These can: {', '.join(LIVE)}."
            raise SettingError(key, f"this cannot be set while the wall runs.{advice}")
    values = checked(given)
    if "stamp" in values and stamps is not None:
        values["stamp"] = _stamp(values["stamp"], stamps)
    settings = combined(settings, values)
    return {key: settings.value(key) for key in values}


def _stamp(name: str, stamps: Collection[str]) -> str:
    name = in_full(name)
    if not spelt(name, stamps) and (code := apgcode_named(name)):
        return NAMES[code]
    if spelt(name, stamps) or not is_apgcode(name):
        return _one_of("stamp", name, stamps)
    try:
        cells_of_apgcode(name)
    except InputError as error:
        raise SettingError("stamp", str(error)) from None
    return name.lower()


def _first_given(values: Values, *keys: str) -> str:
    return next((key for key in keys if key in values), keys[0])


def _one_of(key: str, name: str, names: Collection[str]) -> str:
    if found := spelt(name, names):
        return found
    listed = textwrap.shorten(printable(", ".join(names), 300), 200, placeholder=" ..")
    cause = f"there is no '{printable(name)}'. Give one of {listed}.{suggestion(name, names)}"
    raise SettingError(key, cause)


def _palettes(given: object) -> dict[str, Palette]:
    if not isinstance(given, dict):
        raise SettingError("palettes", "write each under a heading such as [palettes.sea].")
    palettes = {}
    for name, table in given.items():
        try:
            palettes[name] = _palette(name, table)
        except (msgspec.ValidationError, InputError) as error:
            styles = ", ".join(get_args(StyleName))
            advice = f"A palette has colours, a style ({styles}) and maybe a trail."
            cause = f"{printable(str(error), 200)} {advice}"
            raise SettingError(f"palettes.{name}", cause) from None
    return palettes


def _palette(name: str, table: object) -> Palette:
    if not name or name != printable(name, _LONGEST_PALETTE_NAME):
        raise InputError(f"Give it a name of up to {_LONGEST_PALETTE_NAME} plain letters.")
    known = Palette.__struct_fields__
    for key in table if isinstance(table, dict) else ():
        if key in SETTINGS:
            raise InputError(f"Move '{key}' above the first [palettes] heading.")
        if key not in known:
            raise InputError(f"'{printable(key)}' is unknown.{suggestion(key, known)}")
    palette = msgspec.convert(table, Palette)
    check_palette(palette)
    return palette
