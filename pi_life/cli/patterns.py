"""pi-life patterns"""

import click
import numpy as np

from pi_life.cli.drawing import half_block_lines
from pi_life.cli.options import command_with_settings
from pi_life.errors import printable
from pi_life.geometry import size_text
from pi_life.patterns.classics import KINDS
from pi_life.patterns.library import Library
from pi_life.patterns.pattern import Pattern
from pi_life.settings.precedence import Sources

_WIDEST, _TALLEST = 400, 400  # cells; a larger drawing would only scroll past


@command_with_settings(headings=())
@click.argument("wanted", metavar="[NAME|FILE]", required=False)
def patterns(sources: Sources, wanted: str | None) -> None:
    """List the patterns, or draw one."""
    library = Library(sources.patterns_folder)
    if wanted is None:
        for name, pattern in library.patterns.items():
            click.echo(f"{name:<20} {KINDS.get(name, 'yours'):<11} {_facts(pattern)}")
        click.echo(f"\nFiles in {sources.patterns_folder} join this list.")
        return
    pattern = library.find(wanted)
    click.echo(f"{pattern.name}: {_facts(pattern).strip()}")
    cells = pattern.cells[:_TALLEST, :_WIDEST]
    for line in half_block_lines(cells):
        click.echo(f"  {line}".rstrip().encode())
    if cells.shape != pattern.cells.shape:
        click.echo(f"That is its top left {size_text(cells.shape)}.")


def _facts(pattern: Pattern) -> str:
    size, population = size_text(pattern.cells.shape), np.count_nonzero(pattern.cells)
    return f"{size:>7}  {population:>4} cells  {printable(pattern.rule)}"
