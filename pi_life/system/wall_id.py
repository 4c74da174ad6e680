"""What tells this wall from others at an MQTT broker, where the config gives it no ID."""

import contextlib
import hashlib
import os
import re
import socket
from pathlib import Path

import msgspec

from pi_life.system.files import replacing

_ID_FILE = "mqtt-id"
# The serial number first, since copies of one SD card have one machine ID.
_MACHINE_FILES = (Path("/proc/device-tree/serial-number"), Path("/etc/machine-id"))
_MOST_HOST_LETTERS = 33  # so that the whole is short enough to be given as mqtt_id


class _Versioned(msgspec.Struct):
    version: int


def wall_id(folder: Path) -> str:
    """Kept in the state folder, so that it outlasts a new host name or a new Pi."""
    # In this order: a save in another thread keeps the ID before it replaces the old state.
    is_old = _has_version_1_state(folder)
    if stored := _stored(folder):
        return stored
    made = _host_name() if is_old else _new_id(folder)
    _store(folder, made)
    return made


def keep_an_old_walls_id(folder: Path) -> None:
    """Version 0.1.0 went by the host name, and only its state file shows that it ran here."""
    if not _stored(folder) and _has_version_1_state(folder):
        _store(folder, _host_name())


def _new_id(folder: Path) -> str:
    """Not by chance, so that it is the same at each start where it cannot be stored."""
    machine = next(filter(None, map(_content, _MACHINE_FILES)), b"")
    digest = hashlib.blake2b(machine + os.fsencode(folder), digest_size=3).hexdigest()
    return f"{_host_name()[:_MOST_HOST_LETTERS]}-{digest}"


def _host_name() -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "-", socket.gethostname())


def _has_version_1_state(folder: Path) -> bool:
    try:
        return msgspec.json.decode(_content(folder / "state.json"), type=_Versioned).version == 1
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return False


def _stored(folder: Path) -> str | None:
    text = _content(folder / _ID_FILE).decode(errors="replace").strip()
    return text if re.fullmatch(r"[A-Za-z0-9_-]{1,255}", text) else None


def _store(folder: Path, text: str) -> None:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / _ID_FILE) as file:
            file.write(f"{text}\n".encode())


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
