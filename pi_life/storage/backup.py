"""The whole wall in one file: the saved state, the config and the owner's patterns. No secrets."""

import contextlib
import hashlib
import itertools
import os
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from pi_life.errors import InputError
from pi_life.objects.diary import in_order
from pi_life.objects.guide import united
from pi_life.settings.check import DEFAULTS
from pi_life.settings.file import config_text
from pi_life.settings.model import Values
from pi_life.settings.precedence import Sources
from pi_life.storage.state import (
    TABLES,
    State,
    UnusableError,
    reading,
    rows_of,
    sound_part_of,
    state_of,
    writing,
)
from pi_life.system.files import replacing
from pi_life.wall.history import KeptBoard

_CONFIG, _PATTERNS, _MQTT_ID = "config.toml", "patterns/", "mqtt-id"
_SQLITE_START = b"SQLite format 3"
_MOST_BYTES = 400_000_000


class Backup(NamedTuple):
    state: State
    files: Mapping[str, bytes]


def own_files(sources: Sources, patterns: list[Path], state_folder: Path) -> dict[str, bytes]:
    """The config is written out from its values, since a comment may hold an old password.

    Every pattern file goes into the folder beside it, wherever this machine keeps them.
    """
    paths = {_MQTT_ID: state_folder / _MQTT_ID}

    def packed(path: Path) -> str:
        name = os.fsencode(path.name).decode(errors="backslashreplace")  # it may not be UTF-8
        choices = itertools.chain([name], (f"{n} {name}" for n in itertools.count(2)))
        return next(
            _PATTERNS + one for one in choices if paths.setdefault(_PATTERNS + one, path) == path
        )

    def moved(pattern: str) -> str:
        return packed(Path(pattern)) if os.path.isabs(pattern) else pattern

    values: Values = sources.file | {"patterns_folder": None}
    if "pattern" in values:
        values["pattern"] = moved(values["pattern"])
    if "stamps" in values:
        values["stamps"] = tuple(map(moved, values["stamps"]))
    for path in patterns:
        packed(path.absolute())
    files = {_CONFIG: config_text(DEFAULTS.changed(values)).encode()} if sources.file else {}
    for name, path in paths.items():
        with contextlib.suppress(FileNotFoundError):
            files[name] = path.read_bytes()
    return files


def may_be_replaced(path: Path) -> bool:
    """Only an earlier backup may, or nothing."""
    if not path.is_file():
        return True
    with path.open("rb") as file:
        return file.read(len(_SQLITE_START)) in (b"", _SQLITE_START)


def write_backup(path: Path, backup: Backup) -> None:
    rows = rows_of(replace(backup.state, undos=()))
    rows |= {("files", name): content for name, content in backup.files.items()}
    with replacing(path) as draft, writing(Path(draft.name)) as database:
        for key, value in rows.items():
            database.put(key, value)


def backup_bytes(backup: Backup) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write_backup(path := Path(folder, "backup"), backup)
        return path.read_bytes()


def read_backup(path: Path) -> Backup:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path}: too large. A backup has {_MOST_BYTES // 10**6} MB at most.")
        with reading(path) as database:
            kinds = database.execute("SELECT DISTINCT type FROM sqlite_master").fetchall()
            if kinds != [("table",)]:  # a view could keep a query going for ever
                raise UnusableError("damaged")
            rows = database.rows(*TABLES)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnusableError as why:
        if str(why) == "newer":
            raise InputError(f"{path} is from a newer pi-life. Upgrade this one first.") from None
        raise InputError(f"{path} is damaged, or is not from 'pi-life backup'.") from None
    files = {name: value for (table, name), value in rows.items() if table == "files" and value}
    return Backup(sound_part_of(state_of(rows)), files)


def with_backup(own: State, saved: State) -> tuple[State, list[KeptBoard]]:
    """All of both, and the backup's boards as they are now called. The wall's own choices win."""
    by_id = {board.id: board for board in own.boards}
    brought = []
    for board in saved.boards:
        if (
            board.id in by_id and by_id[board.id].world.layers != board.world.layers
        ):  # at another age
            digest = hashlib.blake2b(board.id.encode() + board.world.layers, digest_size=4)
            board = structs.replace(board, id=digest.hexdigest())
        brought.append(board)
    new = (board for board in brought if board.id not in by_id)
    boards = (*own.boards[:1], *new, *own.boards[1:])
    guide, choices = united(own.guide, saved.guide), saved.choices | own.choices
    diary = in_order(own.diary + saved.diary)
    return replace(own, boards=boards, guide=guide, diary=diary, choices=choices), brought


def restore_settings(files: Mapping[str, bytes], sources: Sources) -> list[Path]:
    """The config and the patterns. One that is there already stays, with the backup's beside it."""
    written = []
    for name, content in files.items():
        if name == _CONFIG and content != own_files(sources, [], sources.path.parent).get(_CONFIG):
            written += _put_beside(sources.path, content)
        elif name.startswith(_PATTERNS) and Path(name).name.strip(".") and "\0" not in name:
            written += _put_beside(sources.patterns_folder / Path(name).name, content)
    return written


def restore_mqtt_id(files: Mapping[str, bytes], state_folder: Path) -> None:
    if _MQTT_ID in files and not (state_folder / _MQTT_ID).exists():
        _put_beside(state_folder / _MQTT_ID, files[_MQTT_ID])


def _put_beside(path: Path, content: bytes) -> list[Path]:
    stem, dot, suffix = path.name.partition(".")
    others = (path.with_name(f"{stem}-restored-{n}{dot}{suffix}") for n in itertools.count(1))
    for free in itertools.chain([path], others):
        if not os.path.lexists(free):
            break
        if free.is_file() and free.read_bytes() == content:
            return []
    free.parent.mkdir(parents=True, exist_ok=True)
    with replacing(free) as file:
        file.write(content)
    return [free]
