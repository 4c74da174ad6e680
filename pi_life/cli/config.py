"""pi-life config"""

import click

from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start, wall_store
from pi_life.settings.file import config_text
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State


@command_with_settings(headings=())
def config(sources: Sources) -> None:
    """Print a commented config file with the values in force."""
    start = Start(sources)
    remembers = sources.settings.life.seed is None
    saved = wall_store(sources).read() if remembers else State()
    click.echo(config_text(start.settings(start.stamps(), saved)).encode(), nl=False)
