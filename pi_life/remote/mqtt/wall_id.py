"""What tells this wall from others at an MQTT broker, where the config gives it no ID."""

import contextlib
import hashlib
import os
import re
import socket
from pathlib import Path

from pi_life.storage.migration import ran_version_1
from pi_life.system.files import replacing

_ID_FILE = "mqtt-id"
# The serial number first, since copies of one SD card have one machine ID.
_MACHINE_FILES = (Path("/proc/device-tree/serial-number"), Path("/etc/machine-id"))
_MOST_HOST_LETTERS = 33  # so that the whole is short enough to be given as mqtt_id


def wall_id(folder: Path) -> str:
    """Kept in the state folder, so that it outlasts a new host name or a new Pi."""
    if stored := _stored(folder):
        return stored
    made = _host_name() if ran_version_1(folder) else _new_id(folder)  # as 0.1.0 had it
    _store(folder, made)
    return made


def _new_id(folder: Path) -> str:
    """Not by chance, so that it is the same at each start where it cannot be stored."""
    machine = next(filter(None, map(_content, _MACHINE_FILES)), b"")
    digest = hashlib.blake2b(machine + os.fsencode(folder), digest_size=3).hexdigest()
    return f"{_host_name()[:_MOST_HOST_LETTERS]}-{digest}"


def _host_name() -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "-", socket.gethostname())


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
