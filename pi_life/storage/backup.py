"""A backup is the whole wall in one file: the saved state, the config and the patterns."""

import contextlib
import itertools
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from pi_life.errors import InputError
from pi_life.settings.check import DEFAULTS
from pi_life.settings.file import config_text
from pi_life.settings.model import Values
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State, UnusableError, read_state, sound_part_of, write_state
from pi_life.system.files import MEMORY_FOLDER, drafted, replacing, state_folder

CONFIG, PATTERNS, MQTT_ID = "config.toml", "patterns/", "mqtt-id"
AUTHORITY_NAME = ".mqtt-ca.pem"  # it goes with the patterns, whose library ignores hidden files
_AUTHORITY = PATTERNS + AUTHORITY_NAME
_CERTIFICATE = re.compile(rb"(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----")
_MOST_BYTES = 400_000_000
_KIND_OF_START = {
    b"PK": "a zip archive. Unpack it first",
    b"\x1f\x8b": "a gzip file. Unpack it first",
    b"{": "JSON, not a backup. To go on from a state.json, stop the wall, put that file alone in "
    "the state folder, and start the wall",
}


def as_backup(state: State, sources: Sources, patterns: list[Path]) -> State:
    """Return the state with the config and every pattern file added, leaving out secrets."""
    paths = {MQTT_ID: state_folder() / MQTT_ID}

    def packed(path: Path) -> str:
        name = os.fsencode(path.name).decode(errors="backslashreplace")  # it may not be UTF-8
        names = itertools.chain([name], (f"{number} {name}" for number in itertools.count(2)))
        return next(PATTERNS + n for n in names if paths.setdefault(PATTERNS + n, path) == path)

    def moved(pattern: str) -> str:
        return packed(Path(pattern)) if os.path.isabs(pattern) else pattern

    for path in patterns:
        packed(path.absolute())
    values: Values = dict(sources.file)
    if "pattern" in values:
        values["pattern"] = moved(values["pattern"])
    if "stamps" in values:
        values["stamps"] = tuple(map(moved, values["stamps"]))
    files = {}
    for name, path in paths.items():
        with contextlib.suppress(FileNotFoundError):
            files[name] = path.read_bytes()
    with contextlib.suppress(KeyError, OSError):  # copy only certificates, never a private key
        files[_AUTHORITY] = b"\n".join(_CERTIFICATE.findall(Path(values["mqtt_ca"]).read_bytes()))
        values["mqtt_ca"] = _AUTHORITY
    # The config is written from its values, since a comment may hold an old password.
    files[CONFIG] = config_text(DEFAULTS.changed(values), spelt_out=values).encode()
    return replace(state, undos=(), choices=sources.standing(state.choices), files=files)


def write_backup(path: Path, backup: State) -> None:
    with replacing(path) as draft:
        write_state(Path(draft.name), backup)


def opened_backup(backup: State) -> BinaryIO:
    """Write the backup to a temporary file and open it. If the disk fails, use memory instead."""

    def opened_in(folder: Path) -> BinaryIO:
        with drafted(folder / "pi-life.backup") as draft:
            write_state(draft, backup)
            return draft.open("rb")

    try:
        return opened_in(state_folder())
    except OSError:
        return opened_in(MEMORY_FOLDER)


def read_backup(path: Path) -> State:
    """Return what the backup holds, or raise an InputError that says what the file is instead."""
    try:
        if path.stat().st_size > _MOST_BYTES or not path.is_file():
            raise UnusableError(f"not a file of up to {_MOST_BYTES // 10**6} MB, as a backup is")
        with path.open("rb") as file:
            start = file.read(16).removeprefix(b"\xef\xbb\xbf")
        if start and not start.startswith(b"SQLite format 3"):
            kinds = (kind for first, kind in _KIND_OF_START.items() if start.startswith(first))
            raise UnusableError(next(kinds, "not a backup of a wall"))
        return sound_part_of(read_state(path) or State())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnusableError as why:
        raise InputError(f"{path} is {why}.") from None
