"""This module defines what the wall saves, and how that is laid out in an SQLite file.

Every table has the same columns: a key, a checksum and a value. Each board, each entry of the
guide and each choice is a row of its own, so damage to one does not affect the others.
"""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias
from urllib.parse import quote

import msgspec
from msgspec import structs

from pi_life.errors import printable
from pi_life.life.timeline import Cause
from pi_life.objects.apgcode import cells_of_apgcode
from pi_life.objects.diary import Diary, DiaryEntry, in_order
from pi_life.objects.guide import Entry, Guide
from pi_life.settings.precedence import Choice, Choices
from pi_life.wall.history import KeptBoard, Undoable
from pi_life.wall.wall import Snapshot

VERSION = 4
_NOUN_OF_TABLE = {
    "boards": "board",
    "layers": "board",
    "guide": "guide's entry",
    "diary": "sighting",
    "choices": "setting",
    "notes": "list of",
    "files": "file",
}
_LOCK_WAIT_SECONDS = 5
_LATEST_DATE = 32e9  # about the year 3000
# These errors come from the disk or another program. Any other means that the file is damaged.
_PASSING_ERRORS = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "READONLY")

Key: TypeAlias = tuple[str, str]  # a table, and a key in it


class UnusableError(Exception):
    """A file cannot be used. The message gives the reason, worded to follow "It is"."""


class Damage(NamedTuple):
    table: str
    key: str
    is_mended: bool = False
    fault: str = "damaged"

    @property
    def text(self) -> str:
        outcome = "The spare copy stands in for it." if self.is_mended else "It is left out."
        return f"The {_NOUN_OF_TABLE[self.table]} {printable(self.key)} is {self.fault}. {outcome}"


@dataclass(frozen=True)
class State:
    boards: tuple[KeptBoard, ...] = ()  # the last shown first
    undos: tuple[Undoable, ...] = ()
    guide: Guide = field(default_factory=dict)
    choices: Choices = field(default_factory=dict)
    damage: tuple[Damage, ...] = ()  # found while reading; never saved
    diary: Diary = ()
    files: Mapping[str, bytes] = field(default_factory=dict)  # only in a backup


def state_to_save(wall: Snapshot, choices: Choices) -> State:
    history = wall.history
    hanging = history.hanging.kept(wall.own_world, Cause.OTHER_RUN, wall.now, wall.date)
    undos = tuple(undo for undo in history.undos if undo.cause is not Cause.STAMP)
    return State((hanging, *history.earlier), undos, wall.guide, choices, diary=wall.diary)


def read_state(path: Path) -> State | None:
    """Return what the file holds, or None if nothing has been saved there."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    with connected(path, "rw") as database:
        database.execute("BEGIN")
        if not _has_tables(database):
            return None
        return _state_in(_checked_rows(database))


def write_state(path: Path, state: State, *, checks_the_file: bool = False) -> None:
    """Write only the rows that have changed, in one transaction that survives a power cut."""
    rows = _rows_of(state)
    checksums = {key: _checksum(key, value) for key, value in rows.items()}
    with connected(path, "rwc") as database:
        database.execute("PRAGMA synchronous = EXTRA")
        database.execute("BEGIN IMMEDIATE")
        if not _has_tables(database):
            for table in _NOUN_OF_TABLE:
                database.execute(f"CREATE TABLE {table} (key TEXT, checksum INTEGER, value BLOB)")
        database.execute(f"PRAGMA user_version = {VERSION}")
        damaged = set()
        if checks_the_file:
            damaged = {key for key, value in _checked_rows(database) if value is None}
        # The clock may be wrong, so the order of the rows records the order of the boards.
        kept, boards = set(), [key for key in rows if key[0] == "boards"]
        for table in _NOUN_OF_TABLE:
            query = f"SELECT rowid, key, checksum FROM {table} ORDER BY rowid"
            for row_id, name, checksum in database.execute(query).fetchall():
                key = table, str(name)
                is_current = key in rows and checksums[key] == checksum and key not in damaged
                if is_current and table != "boards":
                    kept.add(key)
                elif is_current and boards[:1] == [key]:
                    kept.add(boards.pop(0))
                else:
                    database.execute(f"DELETE FROM {table} WHERE rowid = ?", [row_id])
        for key, value in rows.items():
            if key not in kept:
                row = key[1], checksums[key], value
                database.execute(f"INSERT INTO {key[0]} VALUES (?, ?, ?)", row)
        database.commit()


def sound_part_of(state: State) -> State:
    """Return the saved state without any boards or other entries that are corrupt."""
    damage = list(state.damage)

    @contextlib.contextmanager
    def checking(table: str, key: str, *dates: float) -> Iterator[None]:
        try:
            yield
            is_a_name = key.isascii() and key.replace("_", "").isalnum()
            if not is_a_name or not all(0 <= date <= _LATEST_DATE for date in dates):
                raise ValueError(key)
        except (ValueError, OverflowError, zlib.error):
            damage.append(Damage(table, key))

    for board in state.boards:
        with checking("boards", board.id, board.until, board.hung_seconds):
            board.world.unpacked()
    for apgcode, entry in state.guide.items():
        with checking("guide", apgcode, entry.first, entry.last):
            cells_of_apgcode(apgcode)
    for sighting in state.diary:
        with checking("diary", sighting.id, sighting.date):
            cells_of_apgcode(sighting.apgcode), sighting.prelude.world()
    bad = {one.key for one in damage}
    boards = tuple(
        structs.replace(board, world=structs.replace(board.world, plan=None, keyframes=()))
        for board in state.boards
        if board.id not in bad
    )
    guide = {apgcode: entry for apgcode, entry in state.guide.items() if apgcode not in bad}
    diary = tuple(sighting for sighting in state.diary if sighting.id not in bad)
    return State(boards, state.undos, guide, state.choices, tuple(damage), diary, state.files)


@contextlib.contextmanager
def connected(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """Open a database. Raise OSError if the disk is at fault, and UnusableError if the file is."""
    try:
        # Path.as_uri would import urllib.request, which is slow, and may be unreadable by now.
        uri = f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode={mode}"
        opened = sqlite3.connect(uri, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
        with contextlib.closing(opened) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("PRAGMA cache_size = 16")  # pages, since each is read only once
            yield database
    except (sqlite3.Error, UnicodeDecodeError) as error:
        name = getattr(error, "sqlite_errorname", None) or ""
        if name.removeprefix("SQLITE_").startswith(_PASSING_ERRORS):
            raise OSError(None, str(error), str(path)) from None
        raise UnusableError("damaged") from None


def _has_tables(database: sqlite3.Connection) -> bool:
    """Return whether the database has tables. Raise UnusableError if they are not usable."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    found = set(database.execute("SELECT type, name FROM sqlite_master"))
    if found and ("table", "boards") not in found:
        raise UnusableError("another program's database")
    if version > VERSION:
        raise UnusableError("from a newer pi-life")
    if any(kind != "table" for kind, _ in found):  # a view could keep a query going for ever
        raise UnusableError("damaged")
    return bool(found)


def _checked_rows(database: sqlite3.Connection) -> Iterator[tuple[Key, bytes | None]]:
    """Yield every row, with None for a value that fails its checksum."""
    if database.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
        raise UnusableError("damaged")
    for table in _NOUN_OF_TABLE:
        query = f"SELECT key, checksum, value FROM {table} ORDER BY rowid"
        for name, checksum, value in database.execute(query):
            key = table, str(name)
            is_intact = isinstance(value, bytes) and _checksum(key, value) == checksum
            yield key, value if is_intact else None


def _checksum(key: Key, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key[1].encode()))


def _rows_of(state: State) -> dict[Key, bytes]:
    rows, encode = {}, msgspec.json.encode
    for board in reversed(state.boards):
        bare = structs.replace(board, world=structs.replace(board.world, layers=b""))
        rows["layers", board.id] = board.world.layers  # so a paused board's are not rewritten
        rows["boards", board.id] = encode(bare)
    rows |= {("guide", apgcode): encode(entry) for apgcode, entry in state.guide.items()}
    rows |= {("diary", entry.id): encode(entry) for entry in state.diary}
    rows |= {("choices", key): encode(choice) for key, choice in state.choices.items()}
    rows |= {("files", name): content for name, content in state.files.items()}
    return rows | {("notes", "undos"): encode(state.undos)}


def _state_in(found: Iterator[tuple[Key, bytes | None]]) -> State:
    rows = dict(found)
    damage = [Damage(*key) for key, value in rows.items() if value is None and key[0] != "layers"]

    def decoded(table: str, kind: Any, only: str | None = None) -> dict[str, Any]:
        values = {}
        for (its_table, key), value in rows.items():
            if its_table == table and only in (None, key) and value is not None:
                try:
                    values[key] = msgspec.json.decode(value, type=kind) if kind else value
                except (ValueError, msgspec.MsgspecError, RecursionError):
                    damage.append(Damage(table, key))
        return values

    boards = []
    for board_id, bare in reversed(decoded("boards", KeptBoard).items()):
        if layers := rows.get(("layers", board_id)):
            boards.append(structs.replace(bare, world=structs.replace(bare.world, layers=layers)))
        else:
            damage.append(Damage("boards", board_id))
    undos = decoded("notes", tuple[Undoable, ...], only="undos").get("undos", ())
    guide, choices = decoded("guide", Entry), decoded("choices", Choice)
    diary, files = in_order(decoded("diary", DiaryEntry).values()), decoded("files", None)
    return State(tuple(boards), undos, guide, choices, tuple(damage), diary, files)
