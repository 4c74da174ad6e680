"""pi-life sightings"""

import itertools
import time

import click

from pi_life.cli.drawing import half_block_lines
from pi_life.cli.options import command_with_settings
from pi_life.cli.start import wall_store
from pi_life.engine.apgcode import cells_of_apgcode
from pi_life.engine.names import NAMES
from pi_life.errors import printable
from pi_life.guide.entries import Entry, rarest_first
from pi_life.settings.precedence import Sources
from pi_life.system.account import as_owner_of
from pi_life.system.files import state_folder

_PICTURE_COLUMNS = 18


@command_with_settings(headings=())
def sightings(sources: Sources) -> None:
    """Print the field guide: each kind of object that the wall has seen, the rarest last."""
    store = wall_store(sources)
    with as_owner_of(state_folder()):
        state = store.read()
    if not state.guide:
        click.echo("Nothing has been seen yet. The guide is saved with the wall, every 15 minutes.")
    for apgcode, entry in reversed(rarest_first(state.guide)):
        picture = half_block_lines(cells_of_apgcode(apgcode))
        for drawing, fact in itertools.zip_longest(picture, _facts(apgcode, entry), fillvalue=""):
            click.echo(f"  {drawing:<{_PICTURE_COLUMNS}} {fact}".rstrip().encode())
        click.echo()
    for damage in state.damage:
        if damage.table != "boards":
            click.echo(damage.text)


def _facts(apgcode: str, entry: Entry) -> list[str]:
    first, last = (time.strftime("%Y-%m-%d", time.localtime(t)) for t in (entry.first, entry.last))
    title = f"{NAMES[apgcode]} ({apgcode})" if apgcode in NAMES else printable(apgcode)
    facts = [title, f"{entry.count:,} seen, first on {first} and last on {last}"]
    return [*facts, "stamped by a person"] if entry.stamped else facts
