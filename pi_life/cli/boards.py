"""pi-life boards"""

import time

import click

from pi_life.cli.devices import give_up_root
from pi_life.cli.options import command_with_settings
from pi_life.errors import DeviceError, printable
from pi_life.geometry import size_text
from pi_life.life.history import Earlier
from pi_life.life.timeline import ENDINGS
from pi_life.settings.precedence import Sources
from pi_life.storage.restoring import RestoreNote
from pi_life.storage.store import Store
from pi_life.system.files import state_folder

_ROW = "{:<9} {:<17} {:>11} {:>7} {:>9}  {:<13} {}"


@command_with_settings(headings=())
@click.option("--restore", metavar="ID", help="Put that board back on the wall.")
def boards(sources: Sources, restore: str | None) -> None:
    """List the earlier boards, or bring one back."""
    give_up_root(sources.settings.panel, state_folder())
    store = Store(sources)
    history = store.peek().history
    if restore is not None:
        _restore(history.find(restore), RestoreNote(store))
    elif history.boards:
        click.echo(_ROW.format("ID", "Until", "Generation", "Alive", "Size", "Rule", "Ended by"))
        for earlier in history.boards:
            click.echo(_row(earlier))
        click.echo("\nTo bring one back: pi-life boards --restore ID")
    else:
        click.echo("There are no earlier boards. One is kept whenever the board is replaced.")


def _restore(earlier: Earlier, note: RestoreNote) -> None:
    try:
        note.leave(earlier.id)
    except OSError as error:
        raise DeviceError(f"Cannot write {note.path}: {error.strerror}.") from None
    click.echo(f"The wall goes back to {earlier.id} now or, if it is not running, when it starts.")
    click.echo("The board that it has until then is kept.")


def _row(earlier: Earlier) -> str:
    world = earlier.world
    return _ROW.format(
        earlier.id,
        time.strftime("%Y-%m-%d %H:%M", time.localtime(earlier.date)),
        f"{world.board.generation:,}",
        f"{world.board.population:,}",
        size_text(world.shape),
        printable(world.rule),
        ENDINGS[earlier.cause],
    )
