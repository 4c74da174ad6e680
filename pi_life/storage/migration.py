"""This module reads save formats 1 and 2: `state.json`, and other runs' boards in `others/`.

It never changes those files. Once `wall.db` exists, they are not needed.
"""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, structs

from pi_life.engine.rule import Edges
from pi_life.life.timeline import Cause
from pi_life.objects.guide import Entry
from pi_life.settings.check import DEFAULTS
from pi_life.settings.forms import tidy_time
from pi_life.settings.model import Values
from pi_life.settings.precedence import Choices, Sources
from pi_life.storage.state import Damage, State, sound_part_of
from pi_life.wall.history import KeptBoard, PackedWorld, Undoable

_FAULTS = (msgspec.MsgspecError, zlib.error, ValueError, TypeError, OverflowError, RecursionError)

BeginningOf = Callable[[Values], str]  # gives the first board's key, from a pattern or flags


class _Version1(Struct):
    origin: Values
    choices: Choices
    generation: int
    width: int
    height: int
    layers: str


class _Version2(Struct):
    """A version 2 file. Boards and guide entries are decoded later, as any may be damaged."""

    asked: Values
    board_choices: Choices
    wall_choices: Choices
    board: Any
    earlier: list[Any] = []
    undo: list[Any] = []
    began_at: int = 0
    guide: dict[str, Any] = {}


class _OldWorld(Struct):
    generation: int
    width: int
    height: int
    rule: str
    edges: Edges
    layers: bytes


class _OldPace(Struct):
    tick: float


class _OldBoard(Struct):
    cause: Cause
    date: float
    pace: _OldPace
    board: _OldWorld
    lived_ticks: int = 0


class _OldUndo(Struct):
    id: str
    cause: Cause


def ran_version_1(folder: Path) -> bool:
    with contextlib.suppress(OSError, KeyError, *_FAULTS):
        return bool(msgspec.json.decode((folder / "state.json").read_bytes())["version"] == 1)
    return False


def migrated(sources: Sources, beginning_of: BeginningOf, folder: Path) -> State:
    """Load the save files of older pi-life versions, and merge them into one saved state."""
    # Of the copies that ran with these flags, the one that ran furthest goes on the wall.
    files, damage = {}, []
    home, others = folder / "state.json", []
    with contextlib.suppress(OSError):
        others = sorted((folder / "others").glob("*.json"), key=os.path.getmtime, reverse=True)
    for path in filter(os.path.exists, [home, *others]):
        try:
            files[path] = _version_2(msgspec.json.decode(path.read_bytes()))
        except (OSError, KeyError, *_FAULTS):
            damage.append(Damage("files", path.name))

    states = {path: _state(path, file, sources, beginning_of) for path, file in files.items()}
    if not states:
        return State(damage=tuple(damage))
    usual = next(iter(states))
    in_use = [p for p in states if p == usual or _was_run_with(files[p], sources.flags)]
    own = max(in_use, key=lambda path: sum(b.world.generation for b in states[path].boards[:1]))
    in_order = [states[own], *(state for path, state in states.items() if path != own)]

    # Each file's current board comes before all the earlier ones. Duplicates are merged.
    boards: dict[str, KeptBoard] = {}
    were_up = [board for state in in_order for board in state.boards[:1]]
    for board in were_up + [board for state in in_order for board in state.boards]:
        first = boards.setdefault(board.id, board)
        boards[board.id] = structs.replace(
            first,
            beginnings=tuple(dict.fromkeys(first.beginnings + board.beginnings)),
            hung_seconds=max(first.hung_seconds, board.hung_seconds),
        )
    # Every copy counted on from the same guide, so keep the highest count.
    entries = [entry for state in in_order for entry in state.guide.items()]
    guide = dict(sorted(entries, key=lambda entry: (entry[1].count, entry[1].last)))
    damage += [one for state in in_order for one in state.damage]
    choices = files[usual].wall_choices | files[usual].board_choices
    if "pattern" not in sources.flags:
        choices |= files[own].board_choices
    pattern = sources.file.get("pattern") if "pattern" in files[usual].asked else None
    choices = {key: structs.replace(choice, pattern=pattern) for key, choice in choices.items()}
    return replace(
        states[own],
        boards=tuple(boards.values()),
        guide=guide,
        choices=choices,
        damage=tuple(damage),
    )


def _was_run_with(file: _Version2, flags: Values) -> bool:
    old = file.asked.get("flags", {})
    return bool(old) and all(flags.get(key) == value for key, value in old.items())


def _version_2(fields: Any) -> _Version2:
    if fields["version"] == 2:
        file = msgspec.convert(fields, _Version2)
        msgspec.convert(file.asked.get("flags", {}), Values)
        return file
    old = msgspec.convert(fields, _Version1)
    board = {key: getattr(old, key) for key in ("generation", "width", "height", "layers")}
    for key in ("rule", "edges"):
        board[key] = old.choices[key].value if key in old.choices else DEFAULTS.value(key)
    for key in old.choices.keys() & {"night_start", "night_end"}:  # it kept times as typed
        if over := old.choices[key].over:
            old.choices[key] = structs.replace(old.choices[key], over=tidy_time(over))
    asked = {key: value for key, value in old.origin.items() if key == "pattern"}
    return _Version2(asked | {"origin": old.origin}, old.choices, {}, board)


def _state(path: Path, file: _Version2, sources: Sources, beginning_of: BeginningOf) -> State:
    asked, date = file.asked | file.asked.get("flags", {}), path.stat().st_mtime
    beginnings = [beginning_of(asked)]
    if "origin" in asked:  # in version 1, a run with no flags continued any board
        beginnings += ["", beginning_of(asked["origin"])]
    elif path.name == "state.json" and "flags" in file.asked:  # version 2 did too, from a copy
        beginnings.append("")

    earlier, boards, guide, damage = list(file.earlier), [], {}, []
    if file.board is not None:
        tick = file.board_choices["tick"].value if "tick" in file.board_choices else None
        pace = {"tick": tick or asked.get("tick") or sources.settings.life.tick}
        earlier.insert(0, {"cause": "other run", "date": date, "pace": pace, "board": file.board})
    for number, fields in enumerate(earlier):
        try:
            old = msgspec.convert(fields, _OldBoard)
            if old.cause is Cause.OTHER_RUN:  # version 2 did not count these boards' ticks
                began_at = file.began_at if number == 0 else 0
                old.lived_ticks = max(0, old.board.generation - began_at)
            boards.append(_kept(old, tuple(dict.fromkeys(beginnings))))
        except _FAULTS:
            damage.append(Damage("boards", f"{number + 1} of {path.name}"))
    for apgcode, fields in file.guide.items():
        try:
            # Version 2 saved only whether any had been stamped, not how many.
            guide[apgcode] = msgspec.convert(fields | {"stamped": int(fields["stamped"])}, Entry)
        except (KeyError, *_FAULTS):
            damage.append(Damage("guide", apgcode))
    undos: list[Undoable] = []
    with contextlib.suppress(IndexError, *_FAULTS):
        led_to = boards[0].id
        for undo in msgspec.convert(file.undo, list[_OldUndo]):
            made = next((board.until for board in boards if board.id == undo.id), date)
            undos.append(Undoable(undo.cause, made, led_to, back_to=undo.id))
            led_to = undo.id
    return sound_part_of(State(tuple(boards), tuple(undos), guide, damage=tuple(damage)))


def _kept(old: _OldBoard, beginnings: tuple[str, ...]) -> KeptBoard:
    """Convert a board from an old save file to the current format, keeping its ID."""
    saved, shape = old.board, (old.board.height, old.board.width)
    world = PackedWorld(
        shape, saved.rule, saved.edges, saved.generation, 0, saved.layers
    ).unpacked()
    facts = f"{shape} {saved.generation} {saved.rule} {saved.edges}".encode()
    board_id = hashlib.blake2b(facts + world.board.cells.tobytes(), digest_size=4).hexdigest()
    hung_seconds = old.lived_ticks * old.pace.tick
    return KeptBoard(board_id, PackedWorld.of(world), beginnings, hung_seconds, old.date, old.cause)
