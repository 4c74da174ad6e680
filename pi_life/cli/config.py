"""pi-life config"""

import click

from pi_life.cli.start import Start
from pi_life.settings.file import config_text
from pi_life.settings.sources import Sources
from pi_life.system.files import state_folder
from pi_life.system.memory import Memory


def show_config(sources: Sources) -> None:
    start = Start(sources)
    remembers = sources.settings.seed is None
    _, choices = Memory(state_folder(), sources).peek() if remembers else (None, {})
    settings = start.settings(start.stamps(), choices)
    click.echo(config_text(settings).encode(), nl=False)
