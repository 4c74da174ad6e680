"""pi-life boards, backup and restore"""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from pi_life.cli.options import command_with_settings
from pi_life.cli.start import in_spite_of_a_fault, wall_store
from pi_life.engine.rule import parse_rule
from pi_life.errors import DeviceError, InputError, printable
from pi_life.grid import size_text
from pi_life.life.timeline import ENDINGS
from pi_life.picture.night import local_time
from pi_life.settings.model import NightSettings
from pi_life.settings.precedence import Sources
from pi_life.storage import backup as backups
from pi_life.storage.state import State
from pi_life.system.account import as_owner_of
from pi_life.system.files import state_folder
from pi_life.wall.history import KeptBoard, find_board

_ROW = "{:<9} {:<17} {:>11} {:>7} {:>9}  {:<13} {:<5} {:>10}  {}"
_SECONDS_OF_UNIT = {"days": 86_400, "hours": 3600, "minutes": 60}
_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@command_with_settings(headings=())
@click.option("--restore", metavar="ID", help="Put that board back on the wall.")
def boards(sources: Sources, restore: str | None) -> None:
    """List the wall's boards, or bring one back."""
    sources = in_spite_of_a_fault(sources).sources
    store = wall_store(sources)
    with as_owner_of(state_folder()), _naming(store.path):
        state = store.read()
        if restore is None:
            _list(state, sources.in_force(state.choices, {}, None).night)
            return
        board = find_board(state.boards, restore)
        store.save(state)
        store.ask_to_restore(board.id)
    click.echo(f"The wall goes back to {board.id} now or, if it is not running, when it starts.")
    click.echo("The board that it has until then is kept.")


@command_with_settings(headings=())
@click.argument("file", type=_FILE)
def backup(sources: Sources, file: Path) -> None:
    """Write the boards, guide, diary, settings and patterns to FILE. It holds no secrets."""
    start, folder = in_spite_of_a_fault(sources), state_folder()
    sources = start.sources
    if file.resolve().parent == folder.resolve() or file.resolve() == sources.path.resolve():
        raise InputError(f"{file} is among the wall's own files. Put the backup elsewhere.")
    with _naming(file):
        if not backups.may_be_replaced(file):
            raise InputError(f"{file} is there already, and is no backup. Give another name.")
        with as_owner_of(folder):
            state = wall_store(sources).read()
            files = backups.own_files(sources, start.library.files, folder)
        backups.write_backup(file, backups.Backup(state, files))
    click.echo(f"{file} has {_contents(state)}, as they were last saved.")
    _tell_of_damage(state)


@command_with_settings(headings=())
@click.argument("file", type=_FILE)
def restore(sources: Sources, file: Path) -> None:
    """Bring a backup into this wall. Nothing that is here is lost."""
    sources = in_spite_of_a_fault(sources).sources
    saved, store = backups.read_backup(file), wall_store(sources)
    with _naming(sources.path.parent):
        written = backups.restore_settings(saved.files, sources)
    with as_owner_of(state_folder()), _naming(store.path):
        state, brought = backups.with_backup(store.read(), saved.state)
        store.save(state)
        backups.restore_mqtt_id(saved.files, state_folder())
        if brought:
            store.ask_to_restore(brought[0].id)
    click.echo(f"Brought in {_contents(saved.state)}.")
    if brought:
        click.echo(f"The wall shows {brought[0].id} now or, if it is not running, when it starts.")
    for path in written:
        is_spare = path.parent == sources.path.parent and path != sources.path
        advice = f" To use it, rename it to {sources.path.name} before the wall next starts."
        click.echo(f"Wrote {printable(str(path), 400)}.{advice if is_spare else ''}")
    click.echo("Settings and patterns take effect at the wall's next start.")
    _tell_of_damage(saved.state)


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeviceError(f"Cannot use {error.filename or path}: {error.strerror}.") from None


def _list(state: State, clock: NightSettings) -> None:
    if state.boards[1:]:
        heads = "ID", "Until", "Generation", "Alive", "Size", "Rule", "Edges", "Hung for"
        click.echo(_ROW.format(*heads, "Ended by"))
        click.echo("\n".join(_row(board, clock) for board in state.boards[1:]))
        click.echo("\nTo bring one back: pi-life boards --restore ID")
    else:
        click.echo("There are no earlier boards. One is kept whenever the board is replaced.")
    for board in state.boards[:1]:
        click.echo(
            f"On the wall: {board.id}, {size_text(board.world.shape)}, saved at generation "
            f"{board.world.generation:,}. It has hung for {_duration(board.hung_seconds)}."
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
        _duration(board.hung_seconds),
        ENDINGS.get(board.cause, ""),
    )


def _duration(seconds: float) -> str:
    for unit, length in _SECONDS_OF_UNIT.items():
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} s"


def _contents(state: State) -> str:
    boards = "1 board" if len(state.boards) == 1 else f"{len(state.boards)} boards"
    return f"{boards}, {len(state.guide)} kinds and {len(state.diary)} sightings"


def _tell_of_damage(state: State) -> None:
    for damage in state.damage:
        click.echo(damage.text)
