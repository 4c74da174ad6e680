"""The `boards`, `backup` and `restore` commands list, copy and bring back saved boards."""

import contextlib
import itertools
import os
import shlex
import time
from collections.abc import Iterator
from pathlib import Path

import click

from pi_life.cli import devices
from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start, in_spite_of_a_fault, naming_the_file, saved_wall, wall_store
from pi_life.engine.rule import parse_rule
from pi_life.errors import DeviceError, InputError
from pi_life.grid import size_text
from pi_life.life.timeline import ENDINGS
from pi_life.picture.night import local_time
from pi_life.settings.model import NightSettings
from pi_life.settings.precedence import Sources
from pi_life.storage.backup import as_backup, read_backup, write_backup
from pi_life.storage.restore import restore_wall
from pi_life.storage.state import State
from pi_life.system.account import as_owner_of
from pi_life.system.command_line import as_typed
from pi_life.system.files import replacing, state_folder
from pi_life.system.lock import restore_lock, wall_lock
from pi_life.system.machine import Machine
from pi_life.wall.history import KeptBoard, find_board
from pi_life.wall.words import counted, duration

_HANDOVER_SECONDS = 60  # long enough for a small Pi to save a large wall and stop
_ROW = "{:<9} {:<17} {:>11} {:>7} {:>9}  {:<13} {:<5} {:>14}  {}"
_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@command_with_settings(headings=())
@click.option("--restore", metavar="ID", help="Put that board back on the wall.")
def boards(sources: Sources, restore: str | None) -> None:
    """List the wall's boards, or bring one back."""
    sources = in_spite_of_a_fault(sources).sources
    state = saved_wall(sources)
    if restore is None:
        _list(state, sources.in_force(state.choices, {}, None).night)
        return
    board, request = find_board(state.boards, restore), wall_store(sources).board_request
    with as_owner_of(state_folder()), naming_the_file(request), replacing(request) as file:
        file.write(board.id.encode())
    click.echo(f"The wall goes back to {board.id} now or, if it is not running, when it starts.")
    click.echo("The board that it has until then is kept.")


@command_with_settings(headings=())
@click.argument("file", type=_FILE)
def backup(sources: Sources, file: Path) -> None:
    """Write the boards, guide, diary, settings and patterns to FILE. It holds no secrets."""
    start, target = in_spite_of_a_fault(sources), Path(os.path.realpath(file))
    if target.parent == state_folder().resolve() or target == sources.path.resolve():
        raise InputError(f"{file} is among the wall's own files. Put the backup elsewhere.")
    state = _backup_of(start)
    with naming_the_file(file):
        if target.exists() and (not target.is_file() or target.stat().st_size):
            _check_it_is_a_backup_of(state, file)
        if not state.boards:
            raise InputError(f"There is nothing to back up: no wall is saved in {state_folder()}.")
        write_backup(target, state)
    click.echo(f"{file} has {_contents(state)}, as they were last saved.")
    _tell_of_damage(state)


@command_with_settings(headings=())
@click.argument("file", type=_FILE)
def restore(sources: Sources, file: Path) -> None:
    """Put the wall back as it was in the backup FILE. The present wall is backed up first."""
    start, saved = in_spite_of_a_fault(sources), read_backup(file)
    is_an_undo = file.resolve().parent == state_folder().resolve() and file.suffix == ".backup"
    if not saved.boards and not is_an_undo:
        raise InputError(f"{file} is empty or damaged: it holds no board.")
    if sources.path.exists() and not sources.path.is_file():
        raise InputError(f"{sources.path} is not a regular file, so it cannot take the settings.")
    with naming_the_file(state_folder()), _the_wall_stopped():
        present = _backup_of(start)
        stem = state_folder() / time.strftime("before-restore-%Y-%m-%d-%H%M%S")
        names = (Path(f"{stem}-{number}.backup") for number in itertools.count(1))
        with as_owner_of(state_folder()):
            write_backup(undo := next(name for name in names if not name.exists()), present)
        click.echo(f"The present wall is backed up. To undo this: {_restoring(undo, sources)}")
        restore_wall(saved, present, start.sources, is_an_undo, _check)
    click.echo(f"The wall is now as it was at the backup, with {_contents(saved)}.")
    _tell_of_damage(saved)


def _backup_of(start: Start) -> State:
    state = saved_wall(start.sources)
    with as_owner_of(state_folder()), naming_the_file(start.sources.patterns_folder):
        return as_backup(state, start.sources, start.library.files)


def _check_it_is_a_backup_of(state: State, file: Path) -> None:
    try:
        ids = {board.id for board in read_backup(file).boards}
    except InputError as error:
        raise InputError(f"{error} It has been left as it is. Give another name.") from None
    if ids and ids.isdisjoint(board.id for board in state.boards):
        raise InputError(
            f"{file} is a backup of another wall. Give another name or, to bring that wall here, "
            f"use: {as_typed(f'restore {shlex.quote(str(file))}')}"
        )


def _restoring(file: Path, sources: Sources) -> str:
    config = ["--config", str(sources.path.absolute())] if sources.other_config else []
    return as_typed(shlex.join(["restore", str(file), *config]))


def _check(sources: Sources) -> None:
    devices.check_settings(Start(sources), Machine())


@contextlib.contextmanager
def _the_wall_stopped() -> Iterator[None]:
    """Have any running wall save and stand by during the `with` block, then start again."""
    with contextlib.ExitStack() as held:
        for lock in (restore_lock(), wall_lock()):
            held.callback(lock.release)
            with as_owner_of(state_folder()):
                if not lock.take(_HANDOVER_SECONDS):
                    raise DeviceError("Another pi-life has the wall, and does not let go. Stop it.")
        yield


def _list(state: State, clock: NightSettings) -> None:
    if state.boards[1:]:
        heads = "ID", "Until", "Generation", "Alive", "Size", "Rule", "Edges", "Shown for"
        click.echo(_ROW.format(*heads, "Ended by"))
        click.echo("\n".join(_row(board, clock) for board in state.boards[1:]))
        click.echo(f"\nTo bring one back: {as_typed(f'boards --restore {state.boards[1].id}')}")
    else:
        click.echo("There are no earlier boards. One is kept whenever the board is replaced.")
    for board in state.boards[:1]:
        click.echo(
            f"On the wall: {board.id}, {size_text(board.world.shape)}, saved at generation "
            f"{board.world.generation:,}. It has been shown for {duration(board.hung_seconds)}."
        )
    _tell_of_damage(state)


def _row(board: KeptBoard, clock: NightSettings) -> str:
    return _ROW.format(
        board.id,
        f"{local_time(board.until, clock):%Y-%m-%d %H:%M}",
        f"{board.world.generation:,}",
        f"{board.world.population:,}",
        size_text(board.world.shape),
        str(parse_rule(board.world.rule)),
        board.world.edges,
        duration(board.hung_seconds),
        ENDINGS.get(board.cause, ""),
    )


def _contents(state: State) -> str:
    boards, kinds = counted(len(state.boards), "board"), counted(len(state.guide), "kind")
    return f"{boards}, {kinds} and {counted(len(state.diary), 'sighting')}"


def _tell_of_damage(state: State) -> None:
    for damage in state.damage:
        click.echo(damage.text)
