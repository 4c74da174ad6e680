"""What the wall saves, and how that lies in an SQLite file.

Every table has the same columns: a key, a checksum and a value. So each board, each entry of the
guide and each choice is written alone, and damage to one of them costs no other.
"""

import contextlib
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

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

VERSION = 3
TABLES = ("boards", "layers", "guide", "diary", "choices", "notes", "files")
_LOCK_WAIT_SECONDS = 10
_LATEST_DATE = 32e9  # about the year 3000
# The disk, or another program, stands in the way. Any other error means that the file is damaged.
_PASSING_ERRORS = ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOMEM", "PERM", "READONLY")

Key: TypeAlias = tuple[str, str]  # a table, and a key in it
Rows: TypeAlias = dict[Key, bytes]  # in the order in which they were written


class UnusableError(Exception):
    """Why a file cannot be used: 'damaged', 'newer' or 'empty'."""


class Damage(NamedTuple):
    table: str
    key: str
    is_mended: bool = False

    @property
    def text(self) -> str:
        thing = {
            "boards": "The board",
            "guide": "The guide's entry",
            "diary": "The sighting",
            "file": "The file",
        }
        outcome = "The spare copy stands in for it." if self.is_mended else "It is left out."
        name = printable(self.key)
        if self.table == "newer file":
            return f"The file {name} is from a newer pi-life. {outcome}"
        return f"{thing.get(self.table, 'The saved')} {name} is damaged. {outcome}"


@dataclass(frozen=True)
class State:
    boards: tuple[KeptBoard, ...] = ()  # the last shown first
    undos: tuple[Undoable, ...] = ()
    guide: Guide = field(default_factory=dict)
    choices: Choices = field(default_factory=dict)
    damage: tuple[Damage, ...] = ()
    diary: Diary = ()


def state_of_the_wall(wall: Snapshot, choices: Choices) -> State:
    history = wall.history
    hanging = history.hanging.kept(wall.own_world, Cause.OTHER_RUN, wall.now, wall.date)
    return State((hanging, *history.earlier), history.undos, wall.guide, choices, diary=wall.diary)


def rows_of(state: State) -> Rows:
    """Boards come in the order in which they were shown, since no clock can be trusted with it."""
    rows: Rows = {}
    for board in reversed(state.boards):
        bare = structs.replace(board, world=structs.replace(board.world, layers=b""))
        rows["layers", board.id] = board.world.layers  # apart, as a paused board's do not change
        rows["boards", board.id] = msgspec.json.encode(bare)
    rows |= {("guide", code): msgspec.json.encode(entry) for code, entry in state.guide.items()}
    rows |= {("diary", entry.id): msgspec.json.encode(entry) for entry in state.diary}
    rows |= {("choices", key): msgspec.json.encode(one) for key, one in state.choices.items()}
    rows["notes", "undos"] = msgspec.json.encode(state.undos)
    rows["notes", "lost"] = msgspec.json.encode([d for d in state.damage if not d.is_mended])
    return rows


def state_of(rows: Mapping[Key, bytes | None]) -> State:
    """A row that is None is damaged."""
    damage = []

    def table(name: str, kind: Any, key_wanted: str | None = None) -> dict[str, Any]:
        values = {}
        for (table_name, key), value in rows.items():
            if table_name == name and key_wanted in (None, key):
                try:
                    values[key] = msgspec.json.decode(value or b"", type=kind)
                except (ValueError, msgspec.MsgspecError, RecursionError):
                    damage.append(Damage(name, key))
        return values

    boards = []
    for board_id, bare in reversed(table("boards", KeptBoard).items()):
        if layers := rows.get(("layers", board_id)):
            boards.append(structs.replace(bare, world=structs.replace(bare.world, layers=layers)))
        else:
            damage.append(Damage("boards", board_id))
    undos = table("notes", tuple[Undoable, ...], "undos").get("undos", ())
    guide, choices = table("guide", Entry), table("choices", Choice)
    diary = in_order(table("diary", DiaryEntry).values())
    lost_before = table("notes", list[Damage], "lost").get("lost", [])
    damage += [one for one in lost_before if not rows.get((one.table, one.key))]
    return State(tuple(boards), undos, guide, choices, tuple(dict.fromkeys(damage)), diary)


def sound_part_of(state: State) -> State:
    """For a state that has come from elsewhere, where a checksum says too little."""
    boards, guide, damage = [], {}, list(state.damage)
    for board in state.boards:
        try:
            board.world.unpacked()
            _check_dates(board.until, board.hung_seconds)
            _check_id(board.id)
            boards.append(structs.replace(board, world=structs.replace(board.world, plan=None)))
        except (ValueError, OverflowError, zlib.error):
            damage.append(Damage("boards", board.id))
    for apgcode, entry in state.guide.items():
        try:
            cells_of_apgcode(apgcode)
            _check_dates(entry.first, entry.last)
            guide[apgcode] = entry
        except ValueError:
            damage.append(Damage("guide", apgcode))
    diary = []
    for sighting in state.diary:
        try:
            cells_of_apgcode(sighting.apgcode), sighting.prelude.world()
            _check_dates(sighting.date)
            _check_id(sighting.id)
            diary.append(sighting)
        except (ValueError, OverflowError, zlib.error):
            damage.append(Damage("diary", sighting.id))
    return State(tuple(boards), state.undos, guide, state.choices, tuple(damage), tuple(diary))


def _check_id(text: str) -> None:
    if not (text.isascii() and text.isalnum()):
        raise ValueError(text)


def _check_dates(*dates: float) -> None:
    if not all(0 <= date <= _LATEST_DATE for date in dates):
        raise ValueError(dates)


def checksum(key: Key, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key[1].encode()))


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.execute = connection.execute

    def rows(self, *tables: str) -> dict[Key, bytes | None]:
        """With None for each that is damaged."""
        return dict(row for table in tables for row in self.rows_in(table))

    def rows_in(self, table: str, key: str | None = None) -> Iterator[tuple[Key, bytes | None]]:
        query = f"SELECT key, checksum, value FROM {table} WHERE ?1 IS NULL OR key = ?1"
        for found, expected, value in self.execute(f"{query} ORDER BY rowid", [key]):
            name = table, str(found)
            is_intact = isinstance(value, bytes) and checksum(name, value) == expected
            yield name, value if is_intact else None

    def get(self, key: Key) -> bytes | None:
        return dict(self.rows_in(*key)).get(key)

    def put(self, key: Key, value: bytes) -> None:
        """As the last row of its table."""
        self.delete(key)
        self.execute(
            f"INSERT INTO {key[0]} VALUES (?, ?, ?)", [key[1], checksum(key, value), value]
        )

    def delete(self, key: Key) -> None:
        self.execute(f"DELETE FROM {key[0]} WHERE key = ?", [key[1]])

    def check(self) -> None:
        if self.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise UnusableError("damaged")


@contextlib.contextmanager
def reading(path: Path) -> Iterator[Database]:
    with connected(path) as connection:
        connection.execute("BEGIN")
        if _version_of(connection) != VERSION:
            raise UnusableError("empty")
        yield Database(connection)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Database]:
    """All or nothing, even if the power fails. The file is made if need be."""
    with connected(path, mode="rwc") as connection:
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("BEGIN IMMEDIATE")
        if _version_of(connection) != VERSION:
            for table in TABLES:
                connection.execute(f"CREATE TABLE {table} (key TEXT, checksum INTEGER, value BLOB)")
            connection.execute(f"PRAGMA user_version = {VERSION}")
        yield Database(connection)
        connection.commit()


@contextlib.contextmanager
def connected(path: Path, mode: str = "rw") -> Iterator[sqlite3.Connection]:
    """Raises OSError where the disk is at fault, and UnusableError where the file is."""
    try:
        uri = f"{path.absolute().as_uri()}?mode={mode}"
        opened = sqlite3.connect(uri, timeout=_LOCK_WAIT_SECONDS, isolation_level=None, uri=True)
        with contextlib.closing(opened) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
            connection.execute("PRAGMA cache_size = 16")  # pages. Each is read only once.
            yield connection
    except (sqlite3.Error, UnicodeDecodeError) as error:
        name = getattr(error, "sqlite_errorname", None) or ""
        if name.removeprefix("SQLITE_").startswith(_PASSING_ERRORS):
            raise OSError(None, str(error)) from None
        raise UnusableError("damaged") from None


def _version_of(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise UnusableError("newer")
    return version
