"""This module reads and writes the config file."""

import json
import os
import re
import textwrap
import tomllib
from collections.abc import Collection
from pathlib import Path

import msgspec

from pi_life.errors import InputError, SettingError
from pi_life.settings.check import SETTINGS, Setting, checked
from pi_life.settings.model import GROUPS, Settings, Values

_MOST_BYTES = 2**18


def read_config(path: Path) -> Values:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return parse_config(file.read(_MOST_BYTES + 1), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None


def parse_config(text: str, path: Path) -> Values:
    """Parse and check config text, treating it as the contents of the file at `path`."""
    if len(text) > _MOST_BYTES:
        raise InputError(f"{path}: too large: a config file has at most 256 KB.")
    try:
        values = checked(tomllib.loads(text))
    except SettingError as error:
        raise InputError(f"{path}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {_syntax_advice(text, str(error))}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: a number is too long, or brackets nested too deeply.") from None
    for key, value in values.items():
        if SETTINGS[key].info.path:
            values[key] = _beside(path, value)
    return values


def _syntax_advice(text: str, complaint: str) -> str:
    """Return advice on a TOML syntax error. Never quote the line, which may hold a password."""
    where = re.search(r"at line (\d+)", complaint)
    line = text.split("\n")[int(where[1]) - 1] if where else text.rstrip().rpartition("\n")[2]
    key = re.match(r"\s*(\w+)\s*[=:]", line)
    if key and key[1] in SETTINGS:
        complaint = f"{key[1]}: {complaint}. Give {SETTINGS[key[1]].allowed}"
    return f'{complaint}. Each line reads key = value, once, with any text in "straight quotes".'


def _beside(config: Path, value: str | tuple[str, ...]) -> object:
    if isinstance(value, tuple):
        return tuple(_beside(config, item) for item in value)
    path = os.path.join(config.absolute().parent, os.path.expanduser(value))
    is_a_path = os.sep in value and not re.match(r"\w+://|catagolue\.", value, re.IGNORECASE)
    return path if is_a_path or os.path.exists(path) else value


def config_text(settings: Settings, spelt_out: Collection[str] = ()) -> str:
    """Return a config file's text, with defaults commented out unless named in `spelt_out`."""
    lines = ["# pi-life's settings. A line that starts with # shows a default."]
    for group in GROUPS.values():
        lines += ["", "", f"# ---- {group.heading} ----"]
        for name in group.__struct_fields__:
            if name != "palettes":
                lines += ["", *_entry(SETTINGS[name], settings.value(name), name in spelt_out)]
    lines += ["", "", "# ---- Palettes: keep these last ----", ""]
    lines += [f"# {SETTINGS['palettes'].info.help}"]
    for name, palette in settings.picture.palettes.items():
        entries = msgspec.structs.asdict(palette).items()
        lines += [f"[palettes.{_toml(name)}]", *(f"{k} = {_toml(v)}" for k, v in entries if v), ""]
    if not settings.picture.palettes:
        lines += ["# [palettes.sea]", '# style = "age"', '# colours = ["#d8fff4", "#0b4a70"]']
    return "\n".join(lines).rstrip() + "\n"


def _entry(setting: Setting, value: object, is_spelt_out: bool) -> list[str]:
    limits = f" Give {setting.allowed}." if setting.choices or setting.info.between else ""
    comment = [f"# {line}" for line in textwrap.wrap(setting.info.help + limits, 98)]
    if value is None:
        return [*comment, f"# {setting.name} ="]
    if setting.info.secret:
        return [*comment, f"# {setting.name} = (set, but never printed)"]
    line = f"{setting.name} = {_toml(value)}"
    return [*comment, f"# {line}" if value == setting.default and not is_spelt_out else line]


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)  # TOML writes these simple values as JSON does
