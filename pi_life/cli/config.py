"""pi-life config"""

import contextlib

import click

from pi_life.cli.start import Start
from pi_life.settings.check import Values
from pi_life.settings.file import config_text
from pi_life.settings.sources import Sources
from pi_life.system.files import state_folder
from pi_life.system.memory import Memory
from pi_life.system.state import StateError


def show_config(sources: Sources) -> None:
    start = Start(sources)
    choices: Values = {}
    if sources.settings.seed is None:
        with contextlib.suppress(StateError, OSError):
            _, choices = Memory(state_folder(), sources.file_now).peek()
    settings = start.settings(start.stamps(), choices)
    click.echo(config_text(settings).encode(), nl=False)
