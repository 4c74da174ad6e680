"""pi-life patterns"""

import click

from pi_life.cli.drawing import half_block_lines
from pi_life.cli.options import command_with_settings
from pi_life.errors import printable
from pi_life.geometry import size_text
from pi_life.patterns.library import Card, Library
from pi_life.settings.precedence import Sources

_WIDEST, _TALLEST = 400, 400  # cells; a larger drawing would only scroll past


@command_with_settings(headings=())
@click.argument("wanted", metavar="[NAME|FILE]", required=False)
def patterns(sources: Sources, wanted: str | None) -> None:
    """List the patterns, or draw one."""
    is_named = bool(sources.settings.patterns.patterns_folder)
    library = Library(sources.patterns_folder, must_exist=is_named)
    if wanted is None:
        for name, card in library.cards.items():
            click.echo(f"{name:<20} {card.kind:<11} {_facts(card)}")
        click.echo(f"\nFiles in {sources.patterns_folder} join this list.")
        return
    pattern = library.find(wanted)
    click.echo(f"{pattern.name}: {_facts(Card.of(pattern)).strip()}")
    cells = pattern.cells[:_TALLEST, :_WIDEST]
    for line in half_block_lines(cells):
        click.echo(f"  {line}".rstrip().encode())
    if cells.shape != pattern.cells.shape:
        click.echo(f"That is its top left {size_text(cells.shape)}.")


def _facts(card: Card) -> str:
    return f"{size_text(card.shape):>7}  {card.population:>4} cells  {printable(card.rule)}"
