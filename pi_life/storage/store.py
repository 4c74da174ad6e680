"""The wall's one file and its spare copy, which other runs may be saving to as well."""

import contextlib
import itertools
import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import structs

from pi_life.objects.diary import in_order
from pi_life.objects.guide import Entry, united
from pi_life.storage.state import (
    TABLES,
    Damage,
    Database,
    Key,
    State,
    UnusableError,
    checksum,
    connected,
    reading,
    rows_of,
    state_of,
    writing,
)
from pi_life.system.files import replacing, sweep_drafts
from pi_life.wall.commands import Adopt, Command, Restore
from pi_life.wall.history import new_board_id

_REQUEST = ("notes", "restore")

log = logging.getLogger(__name__)


class Store:
    def __init__(self, folder: Path, migrated: Callable[[Path], State]) -> None:
        """`migrated` gives what an earlier version left in the folder."""
        self.path, self.spare = folder / "wall.db", folder / "wall.spare.db"
        self.is_whole = False  # the file has all that `read` gave
        self._migrated = migrated
        self._checksums: dict[Key, int] = {}  # of each row, as this run last found it or left it
        self._own_keys: set[Key] = set()  # the rows of the state that it last read or saved
        self._new_ids: dict[str, str] = {}  # for boards that another run has taken further
        self._looked_at: tuple[int, int] | None = None

    def read(self) -> State:
        """Changes nothing. What is damaged comes from the spare copy."""
        try:
            rows = _rows_of_file(self.path)
        except (UnusableError, OSError) as error:
            return self._without_the_file(str(error) if isinstance(error, UnusableError) else "")
        self._checksums = {key: checksum(key, value) for key, value in rows.items() if value}
        state = state_of(rows)
        self._own_keys = set(rows_of(state))  # so what is damaged is left where it lies
        self.is_whole = all(rows.values())
        if not self.is_whole:
            with contextlib.suppress(UnusableError, OSError):
                return _mended(state, state_of(_rows_of_file(self.spare)))
        return state

    def save(self, state: State) -> None:
        """Writes only what has changed. Raises OSError."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._write(state)
        except UnusableError as why:
            names = (self.path.with_name(f"wall.{why}-{n}.db") for n in itertools.count(1))
            aside = self.path.rename(next(name for name in names if not os.path.lexists(name)))
            log.warning("The saved wall is %s. It is kept as %s, and written anew.", why, aside)
            self._write(state)
        self.is_whole = True

    def copy_to_the_spare(self, state: State, date: float) -> None:
        """After a check of the whole file, so that no damage is copied over a sound spare."""
        self.is_whole = False
        self.save(state)
        sweep_drafts(self.spare)
        with replacing(self.spare) as draft, connected(self.path) as connection:
            connection.execute("VACUUM INTO ?", [draft.name])
        os.utime(self.spare, (date, date))

    def ask_to_restore(self, board_id: str) -> None:
        """The wall finds the request within a second, or when it next starts."""
        with writing(self.path) as database:
            database.put(_REQUEST, board_id.encode())

    def news(self) -> list[Command]:
        """What other programs have saved, or asked for, since the last look."""
        status = self.path.stat()
        if (status.st_mtime_ns, status.st_size) == self._looked_at:
            return []
        with reading(self.path) as database:
            rows = {
                key: value
                for key, value in database.rows("boards", "guide", "diary").items()
                if value and self._is_news(key, value)
            }
            for table, board_id in list(rows):
                if table == "boards":
                    rows["layers", board_id] = database.get(("layers", board_id)) or b""
            request = database.get(_REQUEST)
        theirs = state_of(rows)
        self._checksums |= {key: checksum(key, rows[key]) for key in rows if key[0] != "guide"}
        commands: list[Command] = [Adopt(theirs.boards, theirs.guide, theirs.diary)] if rows else []
        if request:
            with writing(self.path) as database:
                database.delete(_REQUEST)
            commands.append(Restore(request.decode(errors="replace")))
        self._looked_at = status.st_mtime_ns, status.st_size
        return commands

    def _is_news(self, key: Key, value: bytes) -> bool:
        if key[0] != "guide":
            return key not in self._checksums
        return checksum(key, value) != self._checksums.get(key)

    def _without_the_file(self, fault: str) -> State:
        try:
            state, has_a_spare = state_of(_rows_of_file(self.spare)), True
        except (UnusableError, OSError):
            state, has_a_spare = self._migrated(self.path.parent), False
        if not fault:
            return state
        damage = Damage("newer file" if fault == "newer" else "file", self.path.name, has_a_spare)
        return replace(state, damage=(damage, *state.damage))

    def _write(self, state: State) -> None:
        with writing(self.path) as database:
            saved = self._checksums
            if not self.is_whole or not database.get(("notes", "undos")):
                database.check()
                intact = {key for table in TABLES for key, row in database.rows_in(table) if row}
                saved = {key: number for key, number in saved.items() if key in intact}

            def is_theirs(key: Key) -> bool:
                found = database.get(key)
                return found is not None and checksum(key, found) != saved.get(key)

            rows = rows_of(self._with_new_ids(state))
            for board in state.boards:
                key = "boards", self._new_ids.get(board.id, board.id)
                is_changed = checksum(key, rows[key]) != saved.get(key)
                if is_changed and is_theirs(key) and database.get(key) != rows[key]:
                    self._new_ids[board.id] = new_board_id()
            if self._new_ids:
                rows = rows_of(self._with_new_ids(state))

            checksums = {key: checksum(key, value) for key, value in rows.items()}
            changed = [key for key in rows if checksums[key] != saved.get(key)]
            dropped = [
                key
                for key in self._own_keys - rows.keys()
                if not is_theirs(("boards", key[1]) if key[0] == "layers" else key)
            ]
            for key in dropped:
                database.delete(key)
            for key in changed:
                is_shared = key[0] == "guide" and is_theirs(key)
                database.put(key, _both(database, key, rows[key]) if is_shared else rows[key])
            boards = [key for key in rows if key[0] == "boards"]
            if boards and boards[-1] not in changed and set(boards) & set(changed):
                last_shown = boards[-1]  # which it must stay
                database.put(last_shown, database.get(last_shown) or rows[last_shown])
        self._checksums, self._own_keys = self._checksums | checksums, set(rows)
        for key in dropped:  # so that it is news if a backup brings it back
            self._checksums.pop(key, None)

    def _with_new_ids(self, state: State) -> State:
        def new(board_id: str) -> str:
            return self._new_ids.get(board_id, board_id)

        boards = (structs.replace(board, id=new(board.id)) for board in state.boards)
        undos = (
            structs.replace(undo, led_to=new(undo.led_to), back_to=new(undo.back_to))
            for undo in state.undos
            if isinstance(undo.back_to, str)  # stamps are undone only until a restart
        )
        return replace(state, boards=tuple(boards), undos=tuple(undos))


def _rows_of_file(path: Path) -> dict[Key, bytes | None]:
    with reading(path) as database:
        database.check()
        return database.rows(*TABLES)


def _mended(state: State, spare: State) -> State:
    """With all that only the spare has, since the damage may have hit a name too."""
    ids = {board.id for board in state.boards}
    missing = [board for board in spare.boards if board.id not in ids]
    was_up = [b for b in missing[:1] if all(b.until >= other.until for other in state.boards[:1])]
    boards = (*was_up, *state.boards, *missing[len(was_up) :])
    guide, choices = {**spare.guide, **state.guide}, spare.choices | state.choices
    diary = in_order(state.diary + spare.diary)
    names = {*(board.id for board in boards), *(entry.id for entry in diary), *guide, *choices}
    damage = tuple(one._replace(is_mended=one.key in names) for one in state.damage)
    return State(boards, state.undos, guide, choices, damage, diary)


def _both(database: Database, key: Key, ours: bytes) -> bytes:
    """A guide's entry that another run has changed too."""
    one, other = (
        {key[1]: msgspec.json.decode(entry, type=Entry)}
        for entry in (database.get(key) or ours, ours)
    )
    return msgspec.json.encode(united(one, other)[key[1]])
